"""From whatever a member brought to exactly one finished game, a question, or a refusal."""

import asyncio
import copy
import logging
from collections import Counter
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Self

import aiohttp

from bot.config import Settings
from bot.errors import Answers, KibitzError, NotFoundError, Option, Question, SiteError
from bot.games.examine import Written, examine, examine_pgn
from bot.games.game import DRAW, UNKNOWN_RESULT, WHITE_SCORES, FoundGame, Game
from bot.games.links import (
    CHESSCOM,
    LICHESS,
    USERNAME,
    ChesscomGame,
    LichessGame,
    LichessMoves,
    LichessStudy,
    Link,
    OddLink,
    odd_links,
)
from bot.games.numbers import LATEST_SECOND, sensible
from bot.runtime.processes import Runner, in_thread
from bot.sites.chesscom import Chesscom, read_archived
from bot.sites.fair_play import Asker, FairPlay
from bot.sites.lichess import Lichess
from bot.sites.lichess_export import STILL_PLAYING, read_export

_log = logging.getLogger(__name__)
SITE_NAMES = {"lichess": "Lichess", "chesscom": "Chess.com"}


class NameNeeded(KibitzError):
    """Answer with a player's Chess.com name under the key "name"."""


class _Candidate(NamedTuple):
    ended: float
    read: Callable[[], FoundGame]


class GameFinder:
    def __init__(self, lichess: Lichess, chesscom: Chesscom) -> None:
        self.lichess, self.chesscom = lichess, chesscom
        self.unknown_links = Counter({LICHESS: 0, CHESSCOM: 0})  # by host
        self.run: Runner = in_thread

    def reading_with(self, run: Runner) -> Self:
        """The same finder, for one member's texts."""
        own = copy.copy(self)
        own.run = run
        return own

    @property
    def fair_play(self) -> FairPlay:
        return FairPlay(self.lichess, self.chesscom, self.run)

    def site(self, key: str) -> Lichess | Chesscom:
        return self.lichess if key == "lichess" else self.chesscom

    async def find(self, text: str, answers: Answers, asker: Asker) -> FoundGame:
        """Read a link, a PGN or the word "last", and apply the fair-play rules."""
        if text.strip().lower() == "last":
            found = await self._vouched_for(await self._latest(asker.accounts, answers), asker)
        else:
            found = await self._from_text(text, answers, asker)
        return _with_result(found, answers)

    async def notice_odd_links(self, text: str) -> list[OddLink]:
        """Log and count those that are not understood: a site may have moved its games."""
        found = await self.run(len(text), odd_links, text)
        self._notice(found)
        return found

    async def follow(self, link: Link, answers: Answers, asker: Asker) -> FoundGame:
        match link:
            case LichessGame():
                found = await asyncio.to_thread(read_export, await self.lichess.game(link))
                return await self._vouched_for(replace(found, ply=link.ply, side=link.side), asker)
            case LichessStudy():
                text = await self.lichess.study(link)
                found = await self._from_pgn(text, answers, asker, link.broadcast)
                return replace(found, game=replace(found.game, url=link.url), ply=link.ply)
            case LichessMoves():
                return await self._from_pgn(link.moves, answers, asker)
            case ChesscomGame():
                found = await self._from_chesscom(link, answers, asker.accounts)
                return await self._vouched_for(found, asker)

    def _notice(self, odd: Sequence[OddLink]) -> None:
        for link in odd:
            if not link.is_unpublished:
                _log.warning(
                    "A link that looks like a game is not understood: %s%s", link.host, link.path
                )
                self.unknown_links[link.host] += 1

    async def _from_text(self, text: str, answers: Answers, asker: Asker) -> FoundGame:
        odd, content = await self.run(len(text), examine, text, answers)
        self._notice(odd)
        if isinstance(content, KibitzError):
            raise content
        if isinstance(content, Written):
            return await self._checked(content, asker)
        return await self.follow(content, answers, asker)

    async def _from_pgn(
        self, text: str, answers: Answers, asker: Asker, is_broadcast: bool = False
    ) -> FoundGame:
        written = await self.run(len(text), examine_pgn, text, answers)
        if is_broadcast and not written.has_result:
            raise KibitzError(STILL_PLAYING)
        return await self._checked(replace(written, named=()) if is_broadcast else written, asker)

    async def _checked(self, written: Written, asker: Asker) -> FoundGame:
        readable = None if isinstance(written.game, KibitzError) else written.game
        published = await self.fair_play.require_finished(readable, asker, written.named)
        if isinstance(game := written.game, KibitzError):
            raise game
        if published and game.result == UNKNOWN_RESULT:
            game = replace(game, result=published.game.result)
        if game.white.account or game.black.account:
            game = replace(game, is_typed=not (published and _agree(game, published.game)))
        # Anyone can type an [%eval], so only scores fetched from Lichess count as Lichess's.
        return FoundGame(game, published.analysis if published else None)

    async def _vouched_for(self, found: FoundGame, asker: Asker) -> FoundGame:
        """A live game's moves can be imported to a site, or replayed there."""
        await self.fair_play.require_finished(found.game, asker, is_from_a_site=True)
        return found

    async def _from_chesscom(
        self, link: ChesscomGame, answers: Answers, accounts: Mapping[str, str]
    ) -> FoundGame:
        given = answers.get("name")
        if given is not None and not USERNAME.fullmatch(given):
            raise KibitzError("That is not a Chess.com username. Paste the game's PGN instead.")
        names = (given, link.username, *link.players, accounts.get("chesscom"))
        searched: list[str] = []
        failures: list[SiteError] = []
        for name in dict.fromkeys(name.lower() for name in names if name):
            try:
                if archived := await self.chesscom.game(link, name):
                    return await asyncio.to_thread(read_archived, archived, answers)
                searched.append(name)
            except NotFoundError as unknown:
                # A name that was only guessed at may be nobody's.
                if name == (given or link.username or "").lower():
                    failures.append(unknown)
            except SiteError as failure:
                failures.append(failure)
        if failures:
            raise failures[0]
        if link.kind == "computer":
            raise KibitzError(
                "Chess.com does not publish most games against its bots. Paste the PGN."
            )
        missing = not_among_games_of(searched)
        if given or link.username:
            raise NotFoundError(missing, "Paste its PGN instead.")
        ask = "Chess.com finds a game only by a player's name. Give either player's, or the PGN."
        raise NameNeeded(f"{missing} {ask}" if searched else ask)

    async def _latest(self, accounts: Mapping[str, str], answers: Answers) -> FoundGame:
        """If one site fails, the other's game is taken, with a remark that says so."""
        if not accounts:
            raise KibitzError("Tell me your Lichess or Chess.com name with /link first.")
        outcomes = await asyncio.gather(
            self._latest_on_chesscom(accounts.get("chesscom"), answers),
            self._latest_on_lichess(accounts.get("lichess")),
            return_exceptions=True,
        )
        failures: list[SiteError] = []
        candidates: list[_Candidate] = []
        for outcome in outcomes:
            if isinstance(outcome, SiteError):
                failures.append(outcome)
            elif isinstance(outcome, BaseException):
                raise outcome
            elif outcome:
                candidates.append(outcome)
        for candidate in sorted(candidates, key=lambda candidate: -candidate.ended):
            try:
                found = await asyncio.to_thread(candidate.read)
            except SiteError as failure:
                failures.append(failure)
                continue
            remarks = (f"You may have a later game on the other site. {each}" for each in failures)
            return replace(found, remarks=tuple(remarks))
        if len(failures) > 1:
            raise SiteError(" ".join(map(str, failures)))
        if failures:
            raise failures[0]
        raise NotFoundError(f"I found no finished game by {' or '.join(accounts.values())}.")

    async def _latest_on_lichess(self, name: str | None) -> _Candidate | None:
        if not name or not (export := await self.lichess.latest_game(name)):
            return None
        ended = export.get("lastMoveAt") or export.get("createdAt")
        try:
            millis = sensible(ended, LATEST_SECOND * 1000)
        except ValueError:
            raise SiteError(
                "Lichess does not say when your latest game was.", "Send its link."
            ) from None
        return _Candidate(millis / 1000, partial(read_export, export))

    async def _latest_on_chesscom(self, name: str | None, answers: Answers) -> _Candidate | None:
        if not name or not (archived := await self.chesscom.latest_game(name)):
            return None
        return _Candidate(archived["end_time"], partial(read_archived, archived, answers))


@asynccontextmanager
async def open_finder(settings: Settings) -> AsyncIterator[GameFinder]:
    async with aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar()) as session:
        yield GameFinder(Lichess(settings.lichess, session), Chesscom(settings.chesscom, session))


def not_among_games_of(names: Sequence[str]) -> str:
    return (
        f"That game is not among the finished games of {' or '.join(names)} on Chess.com. "
        "A game that has just ended can take a while to appear."
    )


def _agree(one: Game, other: Game) -> bool:
    return (one.white, one.black, one.result) == (other.white, other.black, other.result)


def _with_result(found: FoundGame, answers: Answers) -> FoundGame:
    if found.game.result != UNKNOWN_RESULT:
        return found
    if (answer := answers.get("result")) in WHITE_SCORES:
        return replace(found, game=replace(found.game, result=answers["result"]))
    if answer == UNKNOWN_RESULT:
        raise KibitzError("Good luck! Send it again once it has finished.")
    endings = {"White won": "1-0", "Black won": "0-1", "Draw": DRAW, "Still playing": "*"}
    raise Question(
        "This game has no result, and only finished games are reviewed. How did it end?",
        [Option(label, "result", result) for label, result in endings.items()],
    )
