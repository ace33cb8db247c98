"""Get a game reviewed: from the store, from Lichess's scores, or from the engines."""

import asyncio
import json
import logging
from collections import OrderedDict
from dataclasses import dataclass
from typing import Any, Self

from bot.analysis import Analysis, Effort
from bot.engine import plan
from bot.engine.analyser import Analyser, Watcher
from bot.engine.budgets import expected_nodes
from bot.errors import EngineError, KibitzError
from bot.games.game import Game
from bot.review.build import build_review
from bot.review.review import Review
from bot.review.store import ReviewStore, StoredReview, review_id
from bot.runtime.processes import Turns
from bot.scoring.labels import Scheme

_log = logging.getLogger(__name__)
_REVIEWS_IN_MEMORY = 24
_PATIENCE_SECONDS = 20


@dataclass(frozen=True)
class Request:
    game: Game
    effort: Effort
    scheme: Scheme
    given: Analysis | None = None  # Lichess's

    def to_json(self) -> dict[str, Any]:
        given = self.given and self.given.to_json()
        return vars(self) | {"game": self.game.to_json(), "given": given}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        given = data["given"] and Analysis.from_json(data["given"])
        game = Game.from_json(data["game"])
        return cls(game, Effort(data["effort"]), Scheme(data["scheme"]), given)

    @property
    def work_key(self) -> str:
        """Equal for requests that one analysis can serve."""
        if self.given:
            return _imported_id(self.game, self.given)
        return f"{self.game.fingerprint} {self.effort}"

    @property
    def nodes(self) -> int:
        return expected_nodes(self.game, self.effort, is_beside_lichess=self.given is not None)


class Reviewer:
    def __init__(self, analyser: Analyser, store: ReviewStore) -> None:
        self.analyser, self.store = analyser, store
        self._built = OrderedDict[tuple[str, Scheme], Review]()
        self._building = Turns()

    async def ready(self, request: Request) -> StoredReview | None:
        """The review, if it takes no search. One from Lichess's scores may still lack lines."""
        if request.given:
            stored = await self.store.get(_imported_id(request.game, request.given))
            analysis: Analysis | None = stored.analysis if stored else request.given
        else:
            key = _search_key(request, await self.analyser.engine_name())
            stored = await self.store.get(review_id(request.game, key))
            analysis = stored.analysis if stored else await self.store.analysis(key)
        # They differ if a player's name has been erased from the stored one.
        if stored and stored.game == request.game:
            return stored
        return await self.keep(request, analysis) if analysis else None

    async def known_analysis(self, request: Request) -> Analysis | None:
        """One that needs no more search. Unlike `ready`, this stores nothing."""
        if not request.given:
            key = _search_key(request, await self.analyser.engine_name())
            return await self.store.analysis(key)
        stored = await self.store.get(_imported_id(request.game, request.given))
        return stored.analysis if stored and stored.analysis.is_checked else None

    async def analyse(self, request: Request, watch: Watcher) -> Analysis:
        return await self.analyser.analyse(request.game, request.effort, watch, request.given)

    async def keep(self, request: Request, analysis: Analysis) -> StoredReview:
        game, given = request.game, request.given
        key = None if given else _search_key(request, analysis.scored_by)
        name = _imported_id(game, given) if given else review_id(game, key or "")
        stored = StoredReview(name, game, analysis)
        await self.store.put(stored, key)
        for scheme in Scheme:
            self._built.pop((stored.id, scheme), None)
        return stored

    async def review(self, stored: StoredReview, scheme: Scheme) -> Review:
        """Recent reviews stay in memory, because a member steps through one many times."""
        key = (stored.id, scheme)
        stored = await self.with_checks(stored)
        async with self._building.of(key):
            review = self._built.pop(key, None)
            if review is None or review.analysis.is_checked != stored.analysis.is_checked:
                review = await asyncio.to_thread(build_review, stored.game, stored.analysis, scheme)
            self._built[key] = review
        if len(self._built) > _REVIEWS_IN_MEMORY:
            self._built.popitem(last=False)
        return review

    async def with_checks(self, stored: StoredReview) -> StoredReview:
        """One from an earlier release gets them when it is first opened. Its scores stay."""
        if stored.analysis.is_checked or not stored.analysis.effort:
            return stored
        async with self._building.of(stored.id):
            stored = await self.store.get(stored.id) or stored
            game, analysis = stored.game, stored.analysis
            if analysis.is_checked or not analysis.effort:
                return stored
            try:
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    analysis = await self.analyser.analyse(
                        game, analysis.effort, lambda _: None, analysis
                    )
            except (EngineError, TimeoutError) as error:
                _log.warning("Review %s opens without reasons: %r", stored.id, error)
                return stored
            return await self.store.add_checks(StoredReview(stored.id, game, analysis))

    def forget_built(self) -> None:
        self._built.clear()

    async def stored(self, review_id: str) -> StoredReview:
        if (stored := await self.store.get(review_id)) is None:
            raise KibitzError("That review is no longer stored. Send the game again.")
        return stored

    async def load(self, review_id: str, scheme: Scheme) -> Review:
        return await self.review(await self.stored(review_id), scheme)


def _search_key(request: Request, engine: str) -> str:
    return f"{request.game.fingerprint} {request.effort} {plan.VERSION} {engine}"


def _imported_id(game: Game, given: Analysis) -> str:
    return review_id(game, json.dumps(given.to_json()))
