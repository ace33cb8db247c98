"""Members report games, and confirm, dispute or take back what was reported."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

import sqlalchemy as sa

from bot.club.boards import lookup
from bot.club.boards.open_boards import PairedBoard, open_board
from bot.club.closed_seasons import NEXT_RESULT, closed_season_at
from bot.club.ledger.change import Change
from bot.club.ledger.reader import LedgerReader
from bot.club.ledger.since import latest_change
from bot.club.ratings.careers import load_rows, start_of
from bot.club.ratings.elo import RatingChange, rate
from bot.club.ratings.packed import PackedCareer, steps_before
from bot.club.settings import Confirmation
from bot.club.values import DAYS_A_ROUND, LIVE, WAITING, Member, Person, Player, Result, State, Wish
from bot.errors import KibitzError
from bot.storage.tables import changes, edits, now, results

UNDO_WINDOW = timedelta(days=1)
_MOST_TAKEN_BACK = 100  # looked at


class AlreadyRecordedError(KibitzError):
    pass


@dataclass(frozen=True)
class ResultReport:
    player: Person
    opponent: Person
    score: float  # the player's
    played_on: date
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

    def day_on(self, seat: PairedBoard | None) -> int:
        """Its date, if it is the game of this board."""
        day = self.played_on.toordinal()
        return seat.day_of_game(day) if seat and not self.is_dated else day

    def suits(self, seat: PairedBoard) -> bool:
        """A linked game is a board's only if its clock and its own date fit."""
        return not self.url or (seat.suits(self.clock) and seat.day <= (self.site_day or seat.day))


@dataclass(frozen=True)
class RatedResult:
    """A result with what it did to both ratings, or would do if it counted."""

    result: Result
    first: RatingChange
    second: RatingChange
    confirmer: Player | None  # who, besides an organiser, can make it count
    board: str | None = None  # the tournament board that it settles, in words
    as_of: int = 0  # the ledger's latest change
    may_dispute: Sequence[int] = ()  # the members for whom it counts without their word
    closed_season: str | None = None  # the one that it waits to enter
    unsuited_board: str | None = None  # the pair's open one, which this linked game is not
    taken_back: Result | None = None  # what its reporter said at first
    wish: Wish | None = None  # what a player has just asked for, and could not do alone


async def _players(change: Change, reporter: Member, game: ResultReport) -> tuple[Player, Player]:
    player, opponent = await change.enrol(game.player), await change.enrol(game.opponent)
    if player.id == opponent.id:
        raise KibitzError("A game needs two different players.")
    if player.user_id != reporter.id and not reporter.is_organiser:
        raise KibitzError("Only an organiser can record a game for other players.")
    return player, opponent


async def _free_source(change: Change, reporter: Member, game: ResultReport) -> None:
    for earlier in await change.results(results.c.source == game.source, limit=1):
        if earlier.state in LIVE or not game.url:
            raise AlreadyRecordedError(f"That game is already recorded, as #{earlier.id}.")
        if earlier.state is State.VOID and not reporter.is_organiser:
            raise KibitzError(f"An organiser voided that game (#{earlier.id}). Ask them.")
        await change.update(results, {earlier.id: {"source": None}})


async def _enter(
    change: Change, reporter: Member, game: ResultReport, player: Player, opponent: Player
) -> RatedResult:
    """Call `_free_source` first."""
    seats = await lookup.boards_between(change, player.id, opponent.id)
    seat = _seat_among(change, seats, game, player, opponent)
    unsuited = None if seat else next((s for s in seats if s.is_open and not game.suits(s)), None)
    if seat and not game.is_dated:
        white_score = game.score if player.id == seat.white else 1 - game.score
        await lookup.require_unrecorded(change, seat, white_score)
    # With no clock to go by, only the opponent can say that a linked game is the board's.
    is_trusted = game.is_proven and change.settings.trusts_proven and not (seat and not seat.clock)
    needs_organiser = await _needs_organiser(change, reporter, game, game.day_on(seat))
    counts = is_trusted or _counts_at_once(change, reporter, player, opponent, game.score)
    counts = counts and not (needs_organiser or game.is_by_claim)
    if seat and game.player_is_white is None:
        game = replace(game, player_is_white=seat.white == player.id)
    swap = game.player_is_white is False
    row = {
        "first_id": (opponent if swap else player).id,
        "second_id": (player if swap else opponent).id,
        "score": 1 - game.score if swap else game.score,
        "first_is_white": game.player_is_white is not None,
        "day": game.played_on.toordinal(),
        "pool": seat.pool if seat else change.settings.pool(game.pool),
        "board_id": seat.board_id if seat else 0 if unsuited else None,
        "needs_organiser": needs_organiser,
        "state": (State.COUNTED if counts else State.PENDING).value,
        "source": game.source,
        "url": game.url,
    }
    [result_id] = await change.add_results([row])
    # As an edit, so that the day of the report is still known if the game was a casual one.
    await change.update(results, {result_id: {"day": game.day_on(seat)}})
    await change.finish()
    return replace(
        await rated_result(change, result_id), unsuited_board=unsuited and unsuited.label
    )


async def _needs_organiser(
    reader: LedgerReader, reporter: Member, game: ResultReport, day: int
) -> bool:
    """An unproven link earns nobody a point, and no member adds to a closed season."""
    if game.is_by_claim and (game.score < 1 or game.player != reporter):
        return True
    return not reporter.is_organiser and bool(await closed_season_at(reader, day, NEXT_RESULT))


def _seat_among(
    reader: LedgerReader,
    seats: list[PairedBoard],
    game: ResultReport,
    player: Player,
    opponent: Player,
) -> PairedBoard | None:
    """Of the pair's tournament boards, the open one that a report settles."""
    if game.board_id:
        if seat := next((s for s in seats if s.board_id == game.board_id and s.is_open), None):
            return seat
        raise KibitzError("That board is no longer open. See /tournament round.")
    white = {True: player.id, False: opponent.id, None: None}[game.player_is_white]
    pool = reader.settings.pool(game.pool) if game.pool else None
    return open_board(filter(game.suits, seats), game.played_on.toordinal(), pool, white)


def _counts_at_once(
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
    careers = {
        row.id: PackedCareer(
            start_of(row, reader.settings, result.pool), steps_before(row.steps, place)
        )
        for row in rows
    }
    first, second, k = careers[result.first.id], careers[result.second.id], reader.settings.fixed_k
    is_held = result.needs_organiser and result.state in WAITING
    season = await closed_season_at(reader, *place) if is_held else None
    return RatedResult(
        result,
        rate(first.rating, second.rating, result.score, first.k_at(place, k)),
        rate(second.rating, first.rating, 1 - result.score, second.k_at(place, k)),
        _confirmer(reader, result),
        await lookup.label_of(reader, result.board_id) if result.board_id else None,
        await latest_change(reader),
        await _may_dispute(reader, result),
        season.name if season else None,
        taken_back=await taken_back_before(reader, result),
    )


async def taken_back_before(reader: LedgerReader, result: Result) -> Result | None:
    """For whoever confirms it: the worst other score that its reporter has taken back."""
    if result.state not in WAITING:
        return None
    pair, day = (result.first.id, result.second.id), result.played_on.toordinal()
    is_off_the_board = results.c.board_id == 0 if result.board_id else sa.false()
    latest = await lookup.day_off_its_board(reader, result)  # its round may be dated long before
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


async def _may_dispute(reader: LedgerReader, result: Result) -> list[int]:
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
    return [own for own in against if not await _has_spoken(reader, result, own)]


async def _has_spoken(reader: LedgerReader, result: Result, user_id: int) -> bool:
    """Whether they have reported, confirmed or questioned it."""
    about = (edits.c.subject == results.name, edits.c.row_id == result.id)
    own = (changes.c.id == edits.c.change_id, changes.c.actor_id == user_id)
    return bool(await reader.connection.scalar(sa.select(sa.exists().where(*about, *own))))


def _confirmer(reader: LedgerReader, result: Result) -> Player | None:
    if result.needs_organiser or reader.settings.confirmation is Confirmation.ORGANISER:
        return None
    others = [p for p in (result.first, result.second) if p.user_id != result.reporter_id]
    return others[0] if len(others) == 1 and others[0].user_id else None


def _is_other_player(result: Result, member: Member) -> bool:
    """Whether they played in it, and somebody else reported it."""
    plays = member.id in (result.first.user_id, result.second.user_id)
    return plays and member.id != result.reporter_id


def _require_state(result: Result, *allowed: State) -> None:
    if result.state not in allowed:
        said = {State.COUNTED: "already counts", State.EXPIRED: "has expired"}
        raise KibitzError(f"Result #{result.id} {said.get(result.state, f'is {result.state}')}.")


async def _is_fresh(reader: LedgerReader, result_id: int) -> bool:
    history = sa.select(sa.func.count()).where(
        edits.c.subject == "results", edits.c.row_id == result_id
    )
    recent = results.c.reported_at > now() - UNDO_WINDOW
    untouched = await reader.connection.scalar(history) == 1
    return untouched and bool(await reader.results(results.c.id == result_id, recent, limit=1))


async def _set_state(change: Change, result: Result, state: State) -> RatedResult:
    await change.update(results, {result.id: {"state": state.value}})
    await change.finish()
    return await rated_result(change, result.id)
