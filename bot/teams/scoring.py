"""A card's games go into the ledger, and onto their match's boards."""

from collections import Counter
from collections.abc import Hashable, Mapping
from datetime import date
from typing import Any, NamedTuple

import sqlalchemy as sa

from bot.club.ledger.change import Change
from bot.club.ledger.reader import IS_LIVE, LedgerReader, games_of
from bot.club.players.likeness import spelling_key
from bot.club.settings import UNRATED, Confirmation
from bot.club.values import DAYS_LATE, LIVE, Member, Player, Result, State, name_key
from bot.errors import KibitzError
from bot.storage.tables import match_boards, matches, results
from bot.teams.captaincy import require_may_date, require_not_ruled_on, require_own_word
from bot.teams.store import load_teams, match_numbered, write_boards
from bot.teams.values import HOME, SIDES, TeamMatch
from bot.tournaments.points import WHITE_SCORE

_MOST_COMPARED = 50


class CardGame(NamedTuple):
    players: tuple[Player | None, Player | None]  # home and away
    marks: str | None


async def enter_card(
    change: Change, by: Member, match: TeamMatch, pool: str, games: Mapping[int, CardGame]
) -> None:
    """Of a card that `check_card` has passed. `match` has its date, colours and size."""
    assert match.day
    await redate(change, by, match_numbered(await load_teams(change), match.id), match.day)
    waits = change.settings.confirmation is Confirmation.ORGANISER and not by.is_organiser
    state, wanted = State.PENDING if waits else State.COUNTED, {}
    for number, game in sorted(games.items()):
        board, (home, away) = match.boards[number - 1], game.players
        earlier = await change.result(board.result_id) if board.result_id else None
        result_id = None
        if home and away and game.marks in WHITE_SCORE:
            row = _result_row(match, number, game, pool)
            if not (earlier and earlier.state in (*LIVE, State.VOID)):
                earlier = await recorded_already(change, match.day, game)
            if earlier:
                result_id = await _correct(change, by, earlier, row, state)
            else:
                new = {
                    "state": state.value,
                    "source": None,
                    "board_id": 0,
                    "needs_organiser": waits,
                }
                [result_id] = await change.add_results([row | new])
        elif earlier and earlier.state in LIVE:
            await change.update(results, {earlier.id: {"state": State.WITHDRAWN.value}})
        elif earlier and earlier.state is State.VOID and not game.marks:
            result_id = earlier.id  # so that the ruling still holds
        wanted[number] = {
            "home_id": home and home.id,
            "away_id": away and away.id,
            "result_id": result_id,
            "marks": None if result_id else game.marks,
        }
    await write_boards(change, match, wanted)
    fixed = {"home_has_white": match.home_has_white, "boards": len(match.boards)}
    await change.update(matches, {match.id: fixed})


async def redate(change: Change, by: Member, match: TeamMatch, day: date) -> None:
    """Of a match that has results, or is getting them. Its games go with it."""
    await require_may_date(change, by, match, day)
    if day != match.day:
        played = [b.result_id for b in match.boards if b.result_id and b.result_state in LIVE]
        await change.update(results, {own: {"day": day.toordinal()} for own in played})
        await change.update(matches, {match.id: {"day": day.toordinal()}})


async def check_card(
    reader: LedgerReader,
    by: Member,
    match: TeamMatch,
    day: date,
    pool: str,
    games: Mapping[int, CardGame],
) -> None:
    """Boards that are not in `games` stay. A player who is new, and any visitor, has the id 0."""
    kept = (b.players for b in match.boards if b.has_result and b.number not in games)
    playing = [p for both in (*kept, *(game.players for game in games.values())) for p in both if p]
    seats = Counter(map(_seat, playing))
    if twice := next((player for player in playing if seats[_seat(player)] > 1), None):
        raise KibitzError(
            f"{twice.name} is on two boards. For two rounds in one evening, enter a card for each."
        )
    await require_may_date(reader, by, match, day)
    scored = {_seat(p) for game in games.values() if game.marks for p in game.players if p}
    for board in match.boards:
        game, sat = games.get(board.number), [*map(_seat, board.players)]
        was = sat, board.marks or board.reported
        is_changed = game and ([*map(_seat, game.players)], game.marks) != was
        # A voided game cannot come back on another board either.
        if is_changed or (board.result_state is State.VOID and scored.intersection(sat)):
            await require_own_word(reader, by, board)
    for number, game in () if by.is_organiser else games.items():
        is_unrated = pool == UNRATED or any(p and p.visiting == 0 for p in game.players)
        if (
            is_unrated
            and (own := await recorded_already(reader, day, game))
            and own.pool != UNRATED
        ):
            raise KibitzError(
                f"Board {number} is result {own.label}, which is rated, and would be so no longer. "
                "Give the visitor's rating, or ask an organiser to enter the card."
            )


def _seat(player: Player | None) -> Hashable:
    if player and (player.is_visitor or not player.id):
        return spelling_key(player.name), player.visiting
    return player and player.id


def _result_row(match: TeamMatch, number: int, game: CardGame, pool: str) -> dict[str, Any]:
    (home, away), score = game.players, WHITE_SCORE[game.marks or ""]
    assert home and away and match.day
    home_has_white = match.has_white(HOME, number)
    first, second = (away, home) if home_has_white is False else (home, away)
    return {
        "first_id": first.id,
        "second_id": second.id,
        "score": score if first is home else 1 - score,
        "first_is_white": home_has_white is not None,
        "day": match.day.toordinal(),
        "pool": UNRATED if 0 in (home.visiting, away.visiting) else pool,
    }


async def _correct(
    change: Change, by: Member, earlier: Result, row: dict[str, Any], state: State
) -> int:
    is_same_game = {earlier.first.id, earlier.second.id} == {row["first_id"], row["second_id"]}
    if is_same_game or UNRATED not in (earlier.pool, row["pool"]):
        row = row | {"pool": earlier.pool}  # which an organiser may have chosen
    is_same = is_same_game and earlier.as_stored(row["first_id"], row["score"]) == earlier.score
    if is_same and earlier.state in LIVE and not by.is_organiser:
        row = row | {"day": earlier.played_on.toordinal()}
    else:
        await require_not_ruled_on(change, by, earlier)
        row = row | {"state": state.value, "needs_organiser": state is State.PENDING}
    if not is_same:
        row["second_score"] = None
    await change.update(results, {earlier.id: row})
    return earlier.id


async def recorded_already(reader: LedgerReader, day: date, game: CardGame) -> Result | None:
    """A player may have reported it themselves, with their opponent taken for a new guest."""
    return next((each for each, is_it in await reports_like(reader, day, game) if is_it), None)


async def reports_like(
    reader: LedgerReader, day: date, game: CardGame
) -> list[tuple[Result, bool]]:
    """Results on no card that may be this game, each with whether its name and score agree."""
    home, away = game.players
    if not (home and away and game.marks in WHITE_SCORE):
        return []
    own, other = (away, home) if home.is_visitor else (home, away)
    score = WHITE_SCORE[game.marks] if own is home else 1 - WHITE_SCORE[game.marks]
    on_a_card = sa.exists().where(match_boards.c.result_id == results.c.id)
    lately = results.c.day.between(day.toordinal(), day.toordinal() + DAYS_LATE * other.is_visitor)
    free, found = (IS_LIVE, ~on_a_card, sa.func.coalesce(results.c.board_id, 0) == 0), []
    for result in await reader.results(games_of(own.id), lately, *free, limit=_MOST_COMPARED):
        met = result.second if result.first.id == own.id else result.first
        is_outsider = other.is_visitor and (met.is_visitor or not (met.user_id or met.is_listed))
        is_them = met.id == other.id or (
            is_outsider and spelling_key(met.name) == spelling_key(other.name)
        )
        if is_them or (is_outsider and result.played_on == day):
            found.append((result, is_them and result.as_stored(own.id, score) == result.score))
    return found


async def forfeit(change: Change, by: Member, match: TeamMatch, name: str) -> None:
    """The team of that name loses every board that has no result. That corrects a forfeit too."""
    sides = [side for side in SIDES if name_key(name) in name_key(match.names[side])]
    sides = [side for side in sides if name_key(name) == name_key(match.names[side])] or sides
    if len(sides) != 1 or not match.is_known:
        raise KibitzError(f"Say which team forfeits: {' or '.join(match.names)}.")
    marks = "-+" if sides[0] == HOME else "+-"
    is_forfeited = all(board.marks == marks[::-1] for board in match.boards)
    lost = [board for board in match.boards if is_forfeited or not board.has_result]
    for board in lost:
        await require_own_word(change, by, board)
    await redate(change, by, match, match.day or change.settings.today)
    await write_boards(change, match, {b.number: {"marks": marks, "result_id": None} for b in lost})
