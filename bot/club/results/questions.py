"""/elo from the report to the ledger, with the questions on the way and what their buttons need."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.club.ledger.actions import Action
from bot.club.ledger.ledger import Ledger
from bot.club.ledger.reader import IS_LIVE, LedgerReader, games_of
from bot.club.players import details
from bot.club.players.names import Directory, Name
from bot.club.results.reporting import ResultReport
from bot.club.results.second_reports import Fate, Filed, file_as_another_game, file_report
from bot.club.standings import known_players
from bot.club.values import DAYS_APART, DAYS_LATE, NAME_LENGTH, Guest, Member, Player, name_key
from bot.errors import KibitzError
from bot.storage.drafts import DraftStore, GoneError
from bot.storage.tables import players, results
from bot.text import one_line

_KIND = "report"  # the first key of such a draft


@dataclass(frozen=True)
class _ReportDraft:
    report: ResultReport
    server: int
    mistaken_for: int | None = None  # the result that it was taken to be about


@dataclass(frozen=True)
class Handled:
    filed: Filed
    draft_id: str | None  # for saying that it was another game


@dataclass(frozen=True)
class WhichPlayer:
    """The guest's name is near to somebody's, so nothing has been recorded yet."""

    written: str
    candidates: Sequence[Player]
    draft_id: str


class ResultReports:
    def __init__(self, ledger: Ledger, drafts: DraftStore) -> None:
        self._ledger, self._drafts = ledger, drafts

    async def take(
        self, server_id: int, reporter: Member, game: ResultReport
    ) -> Handled | WhichPlayer:
        if isinstance(game.opponent, Guest):
            name = Name(one_line(game.opponent.name, NAME_LENGTH))
            async with self._ledger.read(server_id) as reader:
                found, known = await reader.find(game.opponent), await known_players(reader)
                if not (found and (found.user_id or found.is_listed)):
                    await _require_not_on_a_card(reader, game)
            near = await asyncio.to_thread(_in_question, known, name, found)
            own_id = game.player.id if isinstance(game.player, Member) else None
            if others := [p for p in near if not p.user_id or p.user_id != own_id]:
                draft_id = await self._drafts.put(reporter.id, _ReportDraft(game, server_id))
                return WhichPlayer(name.text, others, draft_id)
        return await self.file(server_id, reporter, game)

    async def identify(
        self, server_id: int, reporter: Member, draft_id: str, player_id: int
    ) -> Handled:
        """With 0, the opponent is a new guest. An organiser's answer is remembered."""
        game = (await self._draft(server_id, reporter, draft_id)).report
        written, meant = one_line(game.opponent.name, NAME_LENGTH), []
        if player_id:
            async with self._ledger.read(server_id) as reader:
                if not (meant := await reader.players(players.c.id == player_id, reader.is_known)):
                    raise KibitzError("This server has no such player.")
            game = replace(game, opponent=meant[0].person)
        handled = await self.file(server_id, reporter, game)
        await self._drafts.discard(draft_id)
        if meant and reporter.is_organiser:
            async with self._ledger.change(server_id, Action.SPELLING, reporter) as change:
                player = await change.enrol(meant[0].person)
                spellings = details.with_spellings(player, [written])
                await change.update(players, {player.id: {"spellings": spellings}})
        return handled

    async def answer(
        self, server_id: int, reporter: Member, draft_id: str, is_same_game: bool
    ) -> Handled:
        draft = await self._draft(server_id, reporter, draft_id)
        if is_same_game:
            handled = await self.file(server_id, reporter, draft.report, is_same_game=True)
        else:
            filed = await file_as_another_game(
                self._ledger, server_id, reporter, draft.report, draft.mistaken_for
            )
            handled = Handled(filed, None)
        await self._drafts.discard(draft_id)
        return handled

    async def withdraw_naming(
        self, user_id: int | None, names: Mapping[int, Collection[str]]
    ) -> None:
        """Drop the unanswered reports that name somebody. `names` has their names by server."""
        for draft_id, owner in (await self._drafts.owners_of(_KIND)).items():
            with suppress(GoneError):
                draft = await self._drafts.get(_ReportDraft, draft_id, owner)
                keys = set(map(name_key, names.get(draft.server, ())))
                if any(
                    who.id == user_id if isinstance(who, Member) else name_key(who.name) in keys
                    for who in (draft.report.player, draft.report.opponent)
                ):
                    await self._drafts.discard(draft_id)

    async def file(
        self, server_id: int, reporter: Member, game: ResultReport, is_same_game: bool = False
    ) -> Handled:
        filed = await file_report(self._ledger, server_id, reporter, game, is_same_game)
        if filed.fate is Fate.NEW or filed.is_certain:
            return Handled(filed, None)
        mistaken_for = None if filed.fate is Fate.UNCLEAR else filed.outcome.result.id
        draft = _ReportDraft(game, server_id, mistaken_for)
        return Handled(filed, await self._drafts.put(reporter.id, draft))

    async def _draft(self, server_id: int, reporter: Member, draft_id: str) -> _ReportDraft:
        draft = await self._drafts.get(_ReportDraft, draft_id, reporter.id)
        if draft.server != server_id:
            raise KibitzError("That report belongs to another server.")
        return draft


async def _require_not_on_a_card(reader: LedgerReader, game: ResultReport) -> None:
    """A league game would count again, against a new guest with the visitor's name."""
    day = game.played_on.toordinal()
    met = [each.id for each in await reader.visitors_called(game.opponent.name)]
    if met and (own := await reader.find(game.player)):
        lately = results.c.day.between(day - DAYS_LATE, day + DAYS_APART)
        for result in await reader.results(
            games_of(*met), games_of(own.id), lately, IS_LIVE, limit=1
        ):
            raise KibitzError(
                f"That game against a visitor is recorded already, as {result.label}. "
                "If it is wrong, tell your captain or an organiser."
            )


def _in_question(known: Sequence[Player], name: Name, found: Player | None) -> list[Player]:
    directory = Directory(known)
    if found is None or found.id not in directory.by_id:
        return directory.exact(name) or directory.near(name)
    rivals = directory.rivals(name.text, found)
    return [found, *rivals] if rivals else []
