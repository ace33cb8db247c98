"""The messages that stand in the channel: the entry list, check-in, a round and its reminder."""

from collections.abc import Iterable, Sequence
from datetime import UTC

from discord import ButtonStyle
from discord.utils import format_dt

from bot.club.settings import MAIN_POOL, UNRATED
from bot.club.values import State
from bot.text import counted
from bot.tournaments.boards.states import EventState
from bot.tournaments.event import Board, Entrant, Event, Round, points_text
from bot.tournaments.points import BYE_NAMES, Mark
from bot.tournaments.printouts import marks_text
from bot.tournaments.tiebreaks import NAMES
from cogs.common import routes
from cogs.common.replies import (
    AMBER,
    BLUE,
    GREEN,
    GREY,
    Reply,
    add_field,
    button,
    embed,
    listed,
    multiple_choice,
    plain,
)
from cogs.common.results import mentions

BOARDS_ROOM = 3600
_MOST_PINGED = 80  # whose mentions fit in one message


def name_of(event: Event, entrant_id: int) -> str:
    return plain(event.by_id[entrant_id].name)


def names_of(entrants: Iterable[Entrant]) -> str:
    names = [plain(entrant.name) for entrant in entrants]
    return listed(names, 700).replace("\n", ", ")


def calling(event: Event, boards: Sequence[Board], words: str, reply: Reply) -> Reply:
    """The same reply, with a ping for the members on those boards."""
    users = (event.by_id[side].user_id for board in boards for side in board.sides)
    pinged = list(dict.fromkeys(filter(None, users)))[:_MOST_PINGED]
    text = f"{words} {mentions(pinged)}" if pinged else ""
    return Reply(reply.embed, reply.rows, text=text, ping=pinged)


def rule_lines(event: Event) -> list[str]:
    rated = "rated" if event.pool == MAIN_POOL else f"rated in {plain(event.pool)}"
    facts = [event.format.name[0].upper() + event.format.name[1:]]
    facts += [counted(event.total_rounds, "round")] * bool(event.total_rounds)
    facts.append("not rated" if event.pool == UNRATED else rated)
    facts += [f"{event.clock} on Lichess"] if event.clock else []
    lines = [" · ".join(facts)]
    if event.format.takes_booked_byes:
        halves = f"{counted(event.half_byes, 'half-point bye')} each" if event.half_byes else None
        lines.append(
            f"Pairing bye: {points_text(event.bye_points)}. A round off: {halves or 'no points'}."
        )
    if event.round_days:
        lines.append(f"Open boards get a reminder after {counted(event.round_days, 'day')}.")
    return [*lines, f"Tie-breaks: {', '.join(NAMES[code] for code in event.tiebreaks) or 'none'}."]


def entries_reply(event: Event) -> Reply:
    is_open = event.is_open_to_entries
    state = "Entries are closed."
    if is_open:
        state = f"You can join until round {event.format.last_entry_round(event)} is paired."
    elif event.is_over:
        state = "It was called off." if event.state is EventState.CANCELLED else "It is over."
    shown = embed(
        plain(event.name),
        *rule_lines(event),
        state,
        colour=BLUE if is_open else GREY,
        footer="" if event.rounds else "Organisers: /tournament add, then /tournament pair.",
    )
    playing = [entrant for entrant in event.entrants if entrant.is_playing]
    lines = [f"{plain(e.name)} · {e.rating or 'unrated'}" for e in playing]
    add_field(shown, f"Players ({len(playing)})", lines or ["Nobody yet."])
    if is_open and (warning := event.format.dead_end_warning(event)):
        add_field(shown, "⚠ It needs enough players", [warning])
    row = [button("Join", routes.JOIN.id(event.id, True), ButtonStyle.success)] * is_open
    row += [button("Leave", routes.JOIN.id(event.id, False))] * (is_open and not event.rounds)
    label = "Standings" if event.rounds else "All players"
    return Reply(shown, [[*row, button(label, routes.STANDINGS.id(event.id, 0))]])


def check_in_reply(event: Event) -> Reply:
    number, playing = event.check_in, [e for e in event.entrants if e.is_playing]
    here = [entrant for entrant in playing if entrant.checked_in == number]
    missing = [entrant for entrant in playing if entrant.checked_in != number]
    shown = embed(
        f"{plain(event.name)}: check-in for round {number}", "Only those who check in are paired."
    )
    add_field(shown, f"Here ({len(here)})", [names_of(here) or "Nobody yet."])
    add_field(shown, f"Not yet ({len(missing)})", [names_of(missing)])
    # Guests first, since they have no button to press.
    others = [(e.name, str(e.id)) for e in sorted(missing, key=lambda e: bool(e.user_id))]
    rows = [
        [
            button("I am here", routes.CHECK_IN.id(event.id, number), ButtonStyle.success),
            button(f"Pair round {number}", routes.PAIR.id(event.id)),
        ],
        multiple_choice(
            "Organisers: check others in", routes.CHECK_IN_OTHERS.id(event.id, number), others
        ),
    ]
    expected = [Board(entrant.id) for entrant in playing if number not in entrant.byes]
    return calling(event, expected, "Check-in is open.", Reply(shown, rows))


def board_line(event: Event, board: Board, number: int) -> str:
    """`number` is the round's, before which the points are counted."""
    if not board.black:
        rests = event.format.spare_player_gets is Mark.ZERO_BYE
        bye = "rests" if rests else BYE_NAMES[board.marks or Mark.ZERO_BYE]
        return f"{name_of(event, board.white)}: {bye}"
    white, black = (name_of(event, side) for side in board.sides)
    if board.marks:
        score = f"**{marks_text(board.marks)}**"
        # A guest's game would show their site name.
        url = all(event.by_id[side].user_id for side in board.sides) and board.url
        after = " · forfeit" if board.is_forfeit else f" · [game](<{url}>)" if url else ""
        return f"`{board.number}` {white} {score} {black}{after}"
    if board.reported:
        state = "disputed" if board.result_state is State.DISPUTED else "unconfirmed"
        return f"`{board.number}` {white} {marks_text(board.reported)} {black} · {state}"
    scores = [
        f" ({points_text(event.points(side, before=number))})" * (number > 1)
        for side in board.sides
    ]
    # Not the kings, whose colours look reversed on a dark theme.
    return f"`{board.number}` ⚪ {white}{scores[0]} v ⚫ {black}{scores[1]}"


def round_reply(event: Event, its_round: Round) -> Reply:
    number, games, due = its_round.number, its_round.games, event.due(its_round)
    is_live = bool(its_round.unsettled) and event.state is EventState.OPEN
    lines = [board_line(event, board, number) for board in its_round.boards]
    boards = listed(lines, BOARDS_ROOM)
    settled = f"{len(games) - len(its_round.unsettled)} of {counted(len(games), 'result')} in"
    shown = embed(
        f"{plain(event.name)}: round {number} of {event.total_rounds}",
        boards,
        f"\nPlay by {format_dt(due.replace(tzinfo=UTC), 'f')}." if due and is_live else None,
        colour=BLUE if is_live else GREEN,
        footer=f"White is named first. {settled}.",
    )
    style = ButtonStyle.primary if is_live else ButtonStyle.secondary
    for_all = [
        button("My game", routes.MY_GAME.id(event.id, number), style),
        button("Standings", routes.STANDINGS.id(event.id, 0)),
        button("Print", routes.PRINT.id(event.id, number)),
    ]
    if boards != "\n".join(lines):
        for_all.append(button("All boards", routes.BOARDS.id(event.id, number, 0)))
    for_organisers = [button("Enter results", routes.ENTER_RESULTS.id(event.id, number, 0))]
    if not (its_round.unsettled or event.is_fully_paired) and number == len(event.rounds):
        for_organisers.append(button(f"Pair round {number + 1}", routes.PAIR.id(event.id)))
    reply = Reply(shown, [for_all, for_organisers])
    words = f"Round {number} is paired. **My game** shows yours, and takes your result."
    return calling(event, its_round.boards, words, reply)


def reminder_reply(event: Event, its_round: Round, late: Sequence[Board]) -> Reply:
    shown = embed(
        f"{plain(event.name)}: round {its_round.number} is overdue",
        listed((board_line(event, board, its_round.number) for board in late), BOARDS_ROOM),
        colour=AMBER,
        footer="This is the only reminder.",
    )
    row = [
        button("My game", routes.MY_GAME.id(event.id, its_round.number), ButtonStyle.primary),
        button("Enter results", routes.ENTER_RESULTS.id(event.id, its_round.number, 0)),
    ]
    return calling(event, late, "Your game has no result yet.", Reply(shown, [row]))
