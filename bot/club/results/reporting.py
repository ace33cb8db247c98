"""A reported game is entered as a result, which counts at once or waits to be confirmed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Annotated, Any, Self

import sqlalchemy as sa
from pydantic import PlainSerializer, PlainValidator

from bot.club.ledger.change import Change
from bot.club.ledger.closed_seasons import NEXT_RESULT, closed_season_at
from bot.club.ledger.history import latest_change
from bot.club.ledger.open_boards import PairedBoard, open_board
from bot.club.ledger.reader import LedgerReader, live_between
from bot.club.ratings.careers import load_rows, start_of
from bot.club.ratings.elo import RatingChange, rate
from bot.club.ratings.replay import PackedCareer, steps_before
from bot.club.settings import Confirmation
from bot.club.values import (
    DAYS_A_ROUND,
    LIVE,
    WAITING,
    Guest,
    Member,
    Person,
    Player,
    Result,
    State,
    Wish,
)
from bot.errors import KibitzError
from bot.storage.tables import changes, edits, results

_MOST_TAKEN_BACK = 100  # looked at
_MOST_A_DAY = 100  # games of one pair


def _read_person(stored: Any) -> Person:
    user_id, name = stored
    return Member(user_id, name) if user_id else Guest(name)


_Person = Annotated[
    Person,
    PlainValidator(_read_person),
    PlainSerializer(lambda who: [who.id if isinstance(who, Member) else None, who.name]),
]
_Day = Annotated[date, PlainValidator(date.fromordinal), PlainSerializer(date.toordinal)]


@dataclass(frozen=True)
class ResultReport:
    """It is stored in drafts, so rename no field."""

    player: _Person
    opponent: _Person
    score: float  # the player's
    played_on: _Day
    source: str  # the Discord event or the game's link
    pool: str | None = None
    player_is_white: bool | None = None
    url: str | None = None
    board_id: int | None = None  # the tournament board that it is said to be
    is_proven: bool = False  # the site gave the result, and both have proved their accounts
    clock: str | None = None  # a linked game's TimeControl
    site_day: int | None = None  # when the site says that it was played
    is_by_claim: bool = False  # nobody named a player: an unproven link led to them
    is_dated: bool = True  # else nobody said when it was played, and `played_on` is today

    def day_on(self, board: PairedBoard | None) -> int:
        """Its date, if it is the game of this board."""
        day = self.played_on.toordinal()
        return board.day_of_game(day) if board and not self.is_dated else day

    def suits(self, board: PairedBoard) -> bool:
        """A linked game is a board's only if its clock and its own date fit."""
        is_in_time = board.day <= (self.site_day or board.day)
        return not self.url or (board.suits(self.clock) and is_in_time)


@dataclass(frozen=True)
class RatedResult:
    """A result with what it did to both ratings, or would do if it counted."""

    result: Result
    first: RatingChange
    second: RatingChange
    confirmer: Player | None
    board: str | None = None  # the tournament board that it settles, in words
    as_of: int = 0  # the ledger's latest change
    may_dispute: Sequence[int] = ()
    closed_season: str | None = None  # the one that it waits to enter
    unsuited_board: str | None = None  # the pair's open one, which this linked game is not
    taken_back: Result | None = None  # what its reporter said at first
    wish: Wish | None = None  # what a player has just asked for, and could not do alone


@dataclass(frozen=True)
class Filing:
    """A report on its way into the ledger, with both of its players enrolled."""

    change: Change
    reporter: Member
    game: ResultReport
    player: Player
    opponent: Player

    @classmethod
    async def begin(cls, change: Change, reporter: Member, game: ResultReport) -> Self:
        player, opponent = await change.enrol(game.player), await change.enrol(game.opponent)
        if player.id == opponent.id:
            raise KibitzError("A game needs two different players.")
        if player.user_id != reporter.id and not reporter.is_organiser:
            raise KibitzError("Only an organiser can record a game for other players.")
        return cls(change, reporter, game, player, opponent)

    async def free_source(self) -> None:
        """A link whose result came to nothing may be reported again."""
        for earlier in await self.change.results(results.c.source == self.game.source, limit=1):
            if earlier.state in LIVE or not self.game.url:
                raise KibitzError(f"That game is already recorded, as #{earlier.id}.")
            if earlier.state is State.VOID and not self.reporter.is_organiser:
                raise KibitzError(f"An organiser voided that game (#{earlier.id}). Ask them.")
            await self.change.update(results, {earlier.id: {"source": None}})

    async def boards(self) -> tuple[list[PairedBoard], PairedBoard | None]:
        """The pair's tournament boards, and the open one that this report settles."""
        game, player, opponent = self.game, self.player, self.opponent
        boards = await self.change.boards.between(player.id, opponent.id)
        if game.board_id:
            for board in boards:
                if board.board_id == game.board_id and board.is_open:
                    return boards, board
            raise KibitzError("That board is no longer open. See /tournament round.")
        white = {True: player.id, False: opponent.id, None: None}[game.player_is_white]
        pool = self.change.settings.pool(game.pool) if game.pool else None
        suitable = filter(game.suits, boards)
        return boards, open_board(suitable, game.played_on.toordinal(), pool, white)

    async def enter(self) -> RatedResult:
        """As a game of its own. Call `free_source` first."""
        change, game, player, opponent = self.change, self.game, self.player, self.opponent
        boards, board = await self.boards()
        misfits = (each.label for each in boards if each.is_open and not game.suits(each))
        unsuited = None if board else next(misfits, None)
        if board and not game.is_dated:
            white_score = game.score if player.id == board.white else 1 - game.score
            await require_unrecorded(change, board, white_score)
        # With no clock to go by, only the opponent can say that a linked game is the board's.
        is_trusted = game.is_proven and change.settings.trusts_proven and (not board or board.clock)
        needs_organiser = await self._needs_organiser(game.day_on(board))
        counts = is_trusted or counts_at_once(change, self.reporter, player, opponent, game.score)
        counts = counts and not (needs_organiser or game.is_by_claim)
        if board and game.player_is_white is None:
            game = replace(game, player_is_white=board.white == player.id)
        swap = game.player_is_white is False
        row = {
            "first_id": (opponent if swap else player).id,
            "second_id": (player if swap else opponent).id,
            "score": 1 - game.score if swap else game.score,
            "first_is_white": game.player_is_white is not None,
            "day": game.played_on.toordinal(),
            "pool": board.pool if board else change.settings.pool(game.pool),
            "board_id": board.board_id if board else 0 if unsuited else None,
            "needs_organiser": needs_organiser,
            "state": (State.COUNTED if counts else State.PENDING).value,
            "source": game.source,
            "url": game.url,
        }
        [result_id] = await change.add_results([row])
        # As an edit, so that the day of the report is still known if the game was a casual one.
        await change.update(results, {result_id: {"day": game.day_on(board)}})
        await change.finish()
        return replace(await rated_result(change, result_id), unsuited_board=unsuited)

    async def _needs_organiser(self, day: int) -> bool:
        """An unproven link earns nobody a point, and no member adds to a closed season."""
        if self.game.is_by_claim and (self.game.score < 1 or self.game.player != self.reporter):
            return True
        if self.reporter.is_organiser:
            return False
        return bool(await closed_season_at(self.change, day, NEXT_RESULT))


async def require_unrecorded(reader: LedgerReader, board: PairedBoard, white_score: float) -> None:
    """A round that is published after it was played may have games that were reported then."""
    if not (board.is_dated and board.day < reader.settings.today.toordinal()):
        return
    before = (results.c.day == board.day, results.c.id <= board.last_result_id)
    alike = (live_between(board.white, board.black), results.c.board_id.is_(None), *before)
    for result in await reader.results(*alike, limit=_MOST_A_DAY):
        if result.as_stored(board.white, white_score) == result.score:
            raise KibitzError(
                f"#{result.id}, {result.first.name} {result.score_text} {result.second.name}, is "
                "recorded on this round's date already. If it is this game, an organiser puts it "
                f"on its board with /tournament result recorded:{result.id}. If this is another "
                "game, give its date: in /tournament result or /elo."
            )


def counts_at_once(
    reader: LedgerReader, reporter: Member, player: Player, opponent: Player, score: float
) -> bool:
    rule = reader.settings.confirmation
    # An organiser's own win over a member waits like anyone's, so that both players see it.
    nobody_else_can = opponent.user_id is None or rule is Confirmation.ORGANISER
    if reporter.is_organiser and (player.user_id != reporter.id or nobody_else_can):
        return True
    if rule is Confirmation.ORGANISER:
        return False
    return score == 0 or (rule is Confirmation.NOBODY and opponent.user_id is not None)


async def rated_result(reader: LedgerReader, result_id: int) -> RatedResult:
    result = await reader.result(result_id)
    rows = await load_rows(reader.connection, result.pool, (result.first.id, result.second.id))
    place = (result.played_on.toordinal(), result.id)
    starts = {row.id: start_of(row, reader.settings, result.pool) for row in rows}
    careers = {row.id: PackedCareer(starts[row.id], steps_before(row.steps, place)) for row in rows}
    first, second, k = careers[result.first.id], careers[result.second.id], reader.settings.fixed_k
    awaits_organiser = result.needs_organiser and result.state in WAITING
    season = await closed_season_at(reader, *place) if awaits_organiser else None
    return RatedResult(
        result,
        rate(first.rating, second.rating, result.score, first.k_at(place, k)),
        rate(second.rating, first.rating, 1 - result.score, second.k_at(place, k)),
        confirmer_of(reader, result),
        await reader.boards.label_of(result.board_id) if result.board_id else None,
        await latest_change(reader),
        await may_dispute(reader, result),
        season.name if season else None,
        taken_back=await taken_back_before(reader, result),
    )


async def taken_back_before(reader: LedgerReader, result: Result) -> Result | None:
    """For whoever confirms it: the worst other score that its reporter has taken back."""
    if result.state not in WAITING:
        return None
    pair, day = (result.first.id, result.second.id), result.played_on.toordinal()
    is_off_the_board = results.c.board_id == 0 if result.board_id else sa.false()
    latest = await day_off_its_board(reader, result)  # its round may be dated long before
    undone = await reader.results(
        *(side.in_(pair) for side in results.c["first_id", "second_id"]),
        (results.c.state == State.WITHDRAWN.value) | is_off_the_board,
        results.c.reporter_id == result.reporter_id,
        results.c.day.between(day - DAYS_A_ROUND, latest + DAYS_A_ROUND),
        limit=_MOST_TAKEN_BACK,
    )
    others = [r for r in undone if r.as_stored(result.first.id, result.score) != r.score]
    own = result.second if result.second.user_id == result.reporter_id else result.first
    return min(others, key=lambda earlier: earlier.as_stored(own.id, earlier.score), default=None)


async def may_dispute(reader: LedgerReader, result: Result) -> list[int]:
    """The members for whom it counts without their word."""
    sides = ((result.first, result.score), (result.second, 1 - result.score))
    scores = {player.user_id: score for player, score in sides if player.user_id}
    if result.state is not State.COUNTED:
        return []
    # A win too, if it is only the loser's word: made-up losses would lift a friend up the table.
    against = [
        own
        for own, score in scores.items()
        if own != result.reporter_id and (score < 1 or result.reporter_id in scores)
    ]
    return [own for own in against if not await has_spoken(reader, result, own)]


async def has_spoken(reader: LedgerReader, result: Result, user_id: int) -> bool:
    """Whether they have reported, confirmed or questioned it."""
    about = (edits.c.subject == results.name, edits.c.row_id == result.id)
    own = (changes.c.id == edits.c.change_id, changes.c.actor_id == user_id)
    return bool(await reader.connection.scalar(sa.select(sa.exists().where(*about, *own))))


def confirmer_of(reader: LedgerReader, result: Result) -> Player | None:
    """Who, besides an organiser, can make it count."""
    if result.needs_organiser or reader.settings.confirmation is Confirmation.ORGANISER:
        return None
    others = [p for p in (result.first, result.second) if p.user_id != result.reporter_id]
    return others[0] if len(others) == 1 and others[0].user_id else None


async def day_off_its_board(reader: LedgerReader, result: Result) -> int:
    """A report that only took its round's date goes back to the day that it was made."""
    reported, taken = await _days_reported_and_taken(reader, result)
    return reported if result.played_on.toordinal() == taken else result.played_on.toordinal()


async def day_on_its_board(reader: LedgerReader, result: Result) -> int:
    reported, taken = await _days_reported_and_taken(reader, result)
    return taken if result.played_on.toordinal() == reported else result.played_on.toordinal()


async def _days_reported_and_taken(reader: LedgerReader, result: Result) -> tuple[int, int]:
    """The day of its report, and the one that it took from its round, or else 0 twice."""
    own = sa.select(edits.c.before, edits.c.after).filter_by(subject=results.name, row_id=result.id)
    for before, after in await reader.connection.execute(own.order_by(edits.c.change_id).limit(1)):
        if before.get("state") == State.WITHDRAWN and "day" in after:
            return before["day"], after["day"]
    return 0, 0
