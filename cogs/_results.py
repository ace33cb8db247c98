"""A reported result as a line, and as a message with its buttons."""

from collections.abc import Sequence

import chess
from discord import ActionRow, ButtonStyle, Embed, Message

from bot.club.dates import spelt_out
from bot.club.ledger import Change, Movement
from bot.club.reporting import Outcome
from bot.club.settings import MAIN_POOL, UNRATED
from bot.club.values import LIVE, WAITING, Result, State, score_text
from bot.scoring.rounding import decimals, whole
from cogs import _routes as routes
from cogs._cards import AMBER, DISCS, GREEN, GREY, Card, Component, add_field, button, embed, plain
from cogs._people import named

_MOVERS_SHOWN = 15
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


def headline(result: Result) -> str:
    return f"{named(result.first)} {result.score_text} {named(result.second)}"


def result_line(result: Result) -> str:
    pool = "" if result.pool == MAIN_POOL else f" · {plain(result.pool)}"
    state = "" if result.state is State.COUNTED else f" · {result.state}"
    if other := other_version(result):
        state += f" (the other player says {other})"
    return f"`#{result.id}` {headline(result)} · {spelt_out(result.played_on)}{pool}{state}"


def other_version(result: Result) -> str | None:
    """The score that a disputing player reported, if they did."""
    if result.state is not State.DISPUTED or result.second_score in (None, result.score):
        return None
    return score_text(result.second_score or 0)


def result_card(outcome: Outcome) -> Card:
    result, confirmer = outcome.result, outcome.confirmer
    counts, waits = result.state is State.COUNTED, result.state in WAITING
    who = named(confirmer) if confirmer else "an organiser"
    footer = [f"Result #{result.id}", spelt_out(result.played_on)]
    shown = embed(
        headline(result),
        _STATES.get(result.state, f"Waiting for {who} to confirm. It does not count yet."),
        outcome.board and f"{plain(outcome.board)}.",
        colour=GREEN if counts else AMBER if waits else GREY,
        footer=" · ".join(footer + [result.pool] * (result.pool != MAIN_POOL)),
    )
    shown.url = result.url
    if other := other_version(result):
        shown.description = f"{shown.description} The other player reported {other}."
    sides = (
        (result.first, outcome.first, chess.WHITE),
        (result.second, outcome.second, chess.BLACK),
    )
    for player, rating, colour in sides if (counts or waits) and result.pool != UNRATED else ():
        lines = [
            f"{whole(rating.before)} → **{whole(rating.after)}** ({signed_change(rating.change)})",
            f"Expected score {decimals(rating.expected, 2)}",
        ]
        disc = f"{DISCS[colour]} " if result.first_is_white else ""
        add_field(shown, disc + named(player), lines, inline=True)
    asked = confirmer.user_id if confirmer and result.state is State.PENDING else None
    text = f"<@{asked}>, is this right?" if asked else ""
    return Card(shown, [_buttons(result)], text=text, ping=[asked] if asked else [])


def state_shown(card: Message, result_id: int) -> State:
    """Of a card that can still be pressed, by its buttons."""
    rows = (row for row in card.components if isinstance(row, ActionRow))
    offered = {component.custom_id for row in rows for component in row.children}
    if routes.DISPUTE.id(result_id) in offered:
        return State.PENDING
    return State.DISPUTED if routes.CONFIRM.id(result_id) in offered else State.COUNTED


def _buttons(result: Result) -> list[Component]:
    row = []
    if result.state in WAITING:
        row.append(button("Confirm", routes.CONFIRM.id(result.id), ButtonStyle.success))
    if result.state is State.PENDING:
        row.append(button("Dispute", routes.DISPUTE.id(result.id), ButtonStyle.danger))
    if result.state in LIVE:
        label = "Reject" if result.state is State.DISPUTED else "Undo"
        row.append(button(label, routes.WITHDRAW.id(result.id)))
    if result.url:
        row.append(button("Review", routes.REVIEW_RESULT.id(result.id)))
    if result.board_id and result.state in LIVE:
        row.append(button("It was a casual game", routes.CASUAL.id(result.id)))
    return row


def ways_back(shown: Embed, change: Change) -> list[Component]:
    """A change's buttons. If it voided doubles, the embed is made to say so."""
    if not change.id:
        return []
    row = [button("Undo", routes.UNDO.id(change.id))]
    if change.doubles:
        add_field(shown, "Recorded under both names", list(map(str, change.doubles)))
        row.append(button("Those were different games", routes.NOT_DOUBLES.id(change.id)))
    return row


def change_card(change: Change, title: str, *lines: str, with_ratings: bool = True) -> Card:
    """What was done, whose rating moved, and a way back."""
    shown = embed(title, *lines, colour=GREEN, footer=f"Change {change.id}" if change.id else "")
    if with_ratings:
        add_movements(shown, change.moved)
    return Card(shown, [ways_back(shown, change)])


def add_movements(shown: Embed, moved: Sequence[Movement]) -> None:
    movers = sorted(moved, key=lambda each: -abs(each.after - each.before))
    moves = [
        plain(m.name if m.pool == MAIN_POOL else f"{m.name} ({m.pool})")
        + f" {whole(m.before)} → **{whole(m.after)}** ({signed_change(m.after - m.before)})"
        for m in movers[:_MOVERS_SHOWN]
    ]
    moves += [f"…and {len(movers) - len(moves):,} more"] * (len(movers) > len(moves))
    add_field(shown, "Ratings", moves or ["No rating moved."])
