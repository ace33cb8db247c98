"""Members report games, and confirm, dispute or take back what was reported."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

import sqlalchemy as sa

from bot.club import _boards
from bot.club._careers import load_rows, start_of
from bot.club._packed import PackedCareer, steps_before
from bot.club._seats import Seat, open_seat
from bot.club.ledger import Book, Change, Ledger
from bot.club.settings import MAIN_POOL, Confirmation
from bot.club.values import LIVE, WAITING, Member, Person, Player, Result, State
from bot.errors import KibitzError
from bot.ratings.elo import RatingChange, rate
from bot.storage.tables import edits, now, results

UNDO_WINDOW = timedelta(days=1)


class AlreadyRecordedError(KibitzError):
    pass


@dataclass(frozen=True)
class Report:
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


@dataclass(frozen=True)
class Outcome:
    """A result with what it did to both ratings, or would do if it counted."""

    result: Result
    first: RatingChange
    second: RatingChange
    confirmer: Player | None  # who, besides an organiser, can make it count
    board: str | None = None  # the tournament board that it settles, in words


async def report(ledger: Ledger, server_id: int, reporter: Member, game: Report) -> Outcome:
    """Enter it as a game of its own. `file_report` looks for an earlier report first."""
    async with ledger.change(server_id, "report", reporter.id) as change:
        player, opponent = await _players(change, reporter, game)
        await _free_source(change, reporter, game)
        return await _enter(change, reporter, game, player, opponent)


async def _players(change: Change, reporter: Member, game: Report) -> tuple[Player, Player]:
    player, opponent = await change.enrol(game.player), await change.enrol(game.opponent)
    if player.id == opponent.id:
        raise KibitzError("A game needs two different players.")
    if player.user_id != reporter.id and not reporter.is_organiser:
        raise KibitzError("Only an organiser can record a game for other players.")
    return player, opponent


async def _free_source(change: Change, reporter: Member, game: Report) -> None:
    for earlier in await change.results(results.c.source == game.source, limit=1):
        if earlier.state in LIVE or not game.url:
            raise AlreadyRecordedError(f"That game is already recorded, as #{earlier.id}.")
        if earlier.state is State.VOID and not reporter.is_organiser:
            raise KibitzError(f"An organiser voided that game (#{earlier.id}). Ask them.")
        await change.update(results, {earlier.id: {"source": None}})


async def _enter(
    change: Change, reporter: Member, game: Report, player: Player, opponent: Player
) -> Outcome:
    """Call `_free_source` first."""
    is_trusted = game.is_proven and change.settings.trusts_proven
    counts = is_trusted or _counts_at_once(change, reporter, player, opponent, game.score)
    seats = await _boards.seats_between(change, player.id, opponent.id)
    seat = _seat_among(change, seats, game, player, opponent)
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
        "board_id": seat.board_id if seat else None,
        "state": (State.COUNTED if counts else State.PENDING).value,
        "source": game.source,
        "url": game.url,
    }
    [result_id] = await change.add_results([row])
    await change.finish()
    return await outcome(change, result_id)


def _seat_among(
    book: Book, seats: list[Seat], game: Report, player: Player, opponent: Player
) -> Seat | None:
    """Of the pair's tournament boards, the open one that a report settles."""
    if game.board_id:
        if seat := next((s for s in seats if s.board_id == game.board_id and s.is_open), None):
            return seat
        raise KibitzError("That board is no longer open. See /tournament round.")
    white = {True: player.id, False: opponent.id, None: None}[game.player_is_white]
    pool = book.settings.pool(game.pool) if game.pool else None
    return open_seat(seats, game.played_on.toordinal(), pool, white)


def _counts_at_once(
    book: Book, reporter: Member, player: Player, opponent: Player, score: float
) -> bool:
    rule = book.settings.confirmation
    # An organiser's own win over a member waits like anyone's, so that both players see it.
    nobody_else_can = opponent.user_id is None or rule is Confirmation.ORGANISER
    if reporter.is_organiser and (player.user_id != reporter.id or nobody_else_can):
        return True
    if rule is Confirmation.ORGANISER:
        return False
    return score == 0 or (rule is Confirmation.NOBODY and opponent.user_id is not None)


async def confirm(ledger: Ledger, server_id: int, member: Member, result_id: int) -> Outcome:
    async with ledger.change(server_id, "confirm", member.id) as change:
        result = await change.result(result_id)
        _require_state(result, *WAITING)
        confirmer = _confirmer(change, result)
        if not (member.is_organiser or (confirmer and confirmer.user_id == member.id)):
            who = f"{confirmer.name} or an organiser" if confirmer else "an organiser"
            raise KibitzError(f"Only {who} can confirm this result.")
        if _is_other_player(result, member):
            await change.update(results, {result.id: {"second_score": result.score}})
        return await _set_state(change, result, State.COUNTED)


async def dispute(ledger: Ledger, server_id: int, member: Member, result_id: int) -> Outcome:
    async with ledger.change(server_id, "dispute", member.id) as change:
        result = await change.result(result_id)
        _require_state(result, State.PENDING)
        if not (member.is_organiser or _is_other_player(result, member)):
            raise KibitzError("Only the opponent or an organiser can dispute this result.")
        return await _set_state(change, result, State.DISPUTED)


async def withdraw(ledger: Ledger, server_id: int, member: Member, result_id: int) -> Outcome:
    """A reporter takes back a slip, before anyone else has had a say in it."""
    async with ledger.change(server_id, "withdraw", member.id) as change:
        result = await change.result(result_id)
        _require_state(result, *LIVE)
        if not member.is_organiser:
            if member.id != result.reporter_id:
                raise KibitzError(
                    "Only whoever reported this result, or an organiser, can undo it."
                )
            if result.state is State.COUNTED and not await _is_fresh(change, result_id):
                raise KibitzError("That result has settled. Ask an organiser to change it.")
        rejected = member.id != result.reporter_id and result.state in WAITING
        return await _set_state(change, result, State.VOID if rejected else State.WITHDRAWN)


async def unseat(ledger: Ledger, server_id: int, member: Member, result_id: int) -> Outcome:
    """The game was a casual one, so it goes to the main pool and its board is open again."""
    async with ledger.change(server_id, "not a tournament game", member.id) as change:
        result = await change.result(result_id)
        _require_state(result, *LIVE)
        if not result.board_id:
            raise KibitzError(f"Result #{result.id} is no tournament game.")
        is_untouched = result.state is State.PENDING or await _is_fresh(change, result_id)
        if not (member.is_organiser or (member.id == result.reporter_id and is_untouched)):
            raise KibitzError(
                "Only an organiser can change that, or whoever reported it, before it has settled."
            )
        await change.update(results, {result.id: {"board_id": 0, "pool": MAIN_POOL}})
        await change.finish()
        return await outcome(change, result.id)


async def outcome(book: Book, result_id: int) -> Outcome:
    result = await book.result(result_id)
    rows = await load_rows(book.connection, result.pool, (result.first.id, result.second.id))
    place = (result.played_on.toordinal(), result.id)
    careers = {
        row.id: PackedCareer(
            start_of(row, book.settings, result.pool), steps_before(row.steps, place)
        )
        for row in rows
    }
    first, second, k = careers[result.first.id], careers[result.second.id], book.settings.fixed_k
    return Outcome(
        result,
        rate(first.rating, second.rating, result.score, first.k_at(place, k)),
        rate(second.rating, first.rating, 1 - result.score, second.k_at(place, k)),
        _confirmer(book, result),
        await _boards.label_of(book, result.board_id) if result.board_id else None,
    )


def _confirmer(book: Book, result: Result) -> Player | None:
    if book.settings.confirmation is Confirmation.ORGANISER:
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


async def _is_fresh(book: Book, result_id: int) -> bool:
    history = sa.select(sa.func.count()).where(
        edits.c.subject == "results", edits.c.row_id == result_id
    )
    recent = results.c.reported_at > now() - UNDO_WINDOW
    untouched = await book.connection.scalar(history) == 1
    return untouched and bool(await book.results(results.c.id == result_id, recent, limit=1))


async def _set_state(change: Change, result: Result, state: State) -> Outcome:
    await change.update(results, {result.id: {"state": state.value}})
    await change.finish()
    return await outcome(change, result.id)
