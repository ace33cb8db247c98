"""A reported result as a line, and as a message with its buttons."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import chess
from discord import ButtonStyle, Embed

from bot.club.dates import spelt_out
from bot.club.ledger.change import Change
from bot.club.ratings.careers import Movement
from bot.club.results.reporting import RatedResult
from bot.club.settings import MAIN_POOL, UNRATED
from bot.club.values import LIVE, WAITING, Result, State, score_text
from bot.scoring.rounding import decimals, whole
from cogs.common import routes
from cogs.common.people import named
from cogs.common.replies import (
    AMBER,
    DISCS,
    GREEN,
    GREY,
    Component,
    Reply,
    add_field,
    button,
    embed,
    plain,
)

_MOVERS_SHOWN = 15
_MAY_DISPUTE = "if this is wrong, press Dispute."
_STATES = {
    State.COUNTED: "Recorded.",
    State.DISPUTED: "Disputed. It does not count unless an organiser confirms it.",
    State.VOID: "Voided by an organiser. It does not count.",
    State.EXPIRED: "Nobody confirmed it in time. It does not count.",
    State.WITHDRAWN: "Undone. It does not count.",
}


def signed_change(points: float) -> str:
    size = decimals(abs(points), 1)
    return f"{'±' if not size else '+' if points > 0 else '−'}{size}"


def _headline(result: Result) -> str:
    return f"{named(result.first)} {result.score_text} {named(result.second)}"


def result_line(result: Result, *, may_date_guests: bool = False) -> str:
    """When a guest plays is for organisers, and for their opponent, to know."""
    day = f" · {spelt_out(result.played_on)}" if may_date_guests or not result.has_a_guest else ""
    pool = "" if result.pool == MAIN_POOL else f" · {plain(result.pool)}"
    state = "" if result.state is State.COUNTED else f" · {result.state}"
    state += " · counts, but is in question" * result.is_questioned
    if other := other_version(result):
        state += f" (the other player says {other})"
    elif result.state is State.DISPUTED and result.board_id and result.second_score is not None:
        state += " (the score is agreed; was it their tournament game?)"
    return f"`#{result.id}` {_headline(result)}{day}{pool}{state}"


def other_version(result: Result) -> str | None:
    """The score that a disputing player reported, if they did."""
    is_disputed = result.state is State.DISPUTED or result.is_questioned
    if not is_disputed or result.second_score in (None, result.score):
        return None
    return score_text(result.second_score or 0)


def mentions(user_ids: Iterable[int]) -> str:
    return " ".join(f"<@{user_id}>" for user_id in user_ids)


def result_reply(outcome: RatedResult) -> Reply:
    result, confirmer = outcome.result, outcome.confirmer
    counts, waits = result.state is State.COUNTED, result.state in WAITING
    who = named(confirmer) if confirmer else "an organiser"
    footer = [f"Result #{result.id}"] + [spelt_out(result.played_on)] * (not result.has_a_guest)
    is_rated = (counts or waits) and result.pool != UNRATED
    if is_rated:
        expected = (decimals(rating.expected, 2) for rating in (outcome.first, outcome.second))
        footer.append("Expected {}–{}".format(*expected))
    shown = embed(
        _headline(result),
        _STATES.get(result.state, f"It counts once {who} confirms."),
        *_remarks(outcome),
        colour=GREEN if counts else AMBER if waits else GREY,
        footer=" · ".join(footer + [result.pool] * (result.pool != MAIN_POOL)),
    )
    shown.url = None if result.has_a_guest else result.url  # it shows their site name
    if other := other_version(result):
        shown.description = f"{shown.description} The other player reported {other}."
    sides = (result.first, outcome.first, chess.WHITE), (result.second, outcome.second, chess.BLACK)
    for player, rating, colour in sides if is_rated else ():
        line = (
            f"{whole(rating.before)} → **{whole(rating.after)}** ({signed_change(rating.change)})"
        )
        line = f"{whole(rating.before)}, visiting" if player.is_visitor else line
        disc = f"{DISCS[colour]} " if result.first_is_white else ""
        add_field(shown, disc + named(player), [line], inline=True)
    told, words = _to_tell(outcome)
    text = f"{mentions(told)}, {words}" if told else ""
    return Reply(shown, [_buttons(outcome)], text=text, ping=told)


def watched_game_reply(played: RatedResult) -> Reply:
    """A player who had reported the game is told too, as Lichess may have overruled them."""
    reply, result = result_reply(played), played.result
    reporter = result.reporter_id
    if not reporter or reporter not in (result.first.user_id, result.second.user_id):
        return reply
    text = f"{reply.text}\n<@{reporter}>, you reported this game. This is its result on Lichess."
    return replace(reply, text=text.strip(), ping=[*reply.ping, reporter])


def _remarks(outcome: RatedResult) -> Iterator[str]:
    result = outcome.result
    if outcome.board:
        yield f"{plain(outcome.board)}."
    if outcome.unsuited_board:
        yield f"Its clock or date does not fit {plain(outcome.unsuited_board)}, which stays open."
    if outcome.closed_season:
        yield f"Its date is in {plain(outcome.closed_season)}, a closed season."
    elif result.needs_organiser and result.state in WAITING:
        yield "It goes by a linked name that is not proven."
    if outcome.taken_back:
        yield taken_back_line(outcome.taken_back)
    if result.is_questioned:
        yield "A player has asked for it to be changed. It counts until that is answered."


def taken_back_line(earlier: Result) -> str:
    fate = "took that back" if earlier.state is State.WITHDRAWN else "that is off the board"
    return f"⚠ Its reporter first said {_headline(earlier)} (#{earlier.id}), and {fate}."


def _to_tell(outcome: RatedResult) -> tuple[Sequence[int], str]:
    result, confirmer = outcome.result, outcome.confirmer
    if result.state is not State.PENDING:
        return outcome.may_dispute, _MAY_DISPUTE
    if confirmer and confirmer.user_id:
        return [confirmer.user_id], "is this right?"
    sides = (result.first.user_id, result.second.user_id) if result.needs_organiser else ()
    others = [own for own in sides if own and own != result.reporter_id]
    return others, _MAY_DISPUTE


def _buttons(outcome: RatedResult) -> list[Component]:
    def acting(
        label: str, route: routes.Route[int], style: ButtonStyle = ButtonStyle.secondary
    ) -> Component:
        return button(label, routes.as_of(route.id(result.id), outcome.as_of), style)

    result, row = outcome.result, []
    if result.state in WAITING:
        row.append(acting("Confirm", routes.CONFIRM, ButtonStyle.success))
    if result.state is State.PENDING or outcome.may_dispute:
        row.append(acting("Dispute", routes.DISPUTE, ButtonStyle.danger))
    if result.state in LIVE:
        row.append(acting("Reject" if result.state is State.DISPUTED else "Undo", routes.WITHDRAW))
    if result.url:
        row.append(button("Review", routes.REVIEW_RESULT.id(result.id)))
    if result.board_id and result.state in LIVE:
        row.append(acting("It was a casual game", routes.CASUAL))
    return row


def _ways_back(shown: Embed, change: Change) -> list[Component]:
    """A change's buttons. The embed is made to say what else a merge did."""
    if not change.id:
        return []
    row = [button("Undo", routes.UNDO.id(change.id))]
    if names := dict.fromkeys(plain(season.name) for season in change.seasons_merged_in):
        said = f"Both had played, and are now one player in {', '.join(names)}."
        lines = [said, "Their opponents' ratings there may move."]
        add_field(shown, "⚠ A closed season's table changes", lines)
    if change.doubles:
        add_field(shown, "Recorded under both names", list(map(str, change.doubles)))
        row.append(button("Those were different games", routes.NOT_DOUBLES.id(change.id)))
    return row


def change_reply(change: Change, title: str, *lines: str, with_ratings: bool = True) -> Reply:
    """What was done, whose rating moved, and a way back."""
    shown = embed(title, *lines, colour=GREEN, footer=f"Change {change.id}" if change.id else "")
    if with_ratings:
        add_movements(shown, change.moved)
    return Reply(shown, [_ways_back(shown, change)])


def add_movements(shown: Embed, moved: Sequence[Movement]) -> None:
    movers = sorted(moved, key=lambda each: -abs(each.after - each.before))
    moves = [
        plain(m.name if m.pool == MAIN_POOL else f"{m.name} ({m.pool})")
        + f" {whole(m.before)} → **{whole(m.after)}** ({signed_change(m.after - m.before)})"
        for m in movers[:_MOVERS_SHOWN]
    ]
    moves += [f"…and {len(movers) - len(moves):,} more"] * (len(movers) > len(moves))
    add_field(shown, "Ratings", moves or ["No rating moved."])
