"""The messages that stand in the channel: the entry list, check-in, a round and its reminder."""

from collections.abc import Iterable, Sequence
from datetime import UTC

from discord import ButtonStyle
from discord.utils import format_dt

from bot.club.settings import MAIN_POOL, UNRATED
from bot.club.values import State
from bot.text import counted
from bot.tournaments.boards.states import EventState
from bot.tournaments.event import Board, Entrant, Event, RankedBy, Round, points_text
from bot.tournaments.knockout.matches import verdict
from bot.tournaments.points import Mark
from bot.tournaments.printouts import marks_text
from bot.tournaments.tiebreaks import NAMES
from cogs.common import routes
from cogs.common.replies import (
    AMBER,
    BLUE,
    GREEN,
    GREY,
    MOST_PINGED,
    Component,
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
_FIRST_STEPS = {
    RankedBy.POINTS: "Organisers: /tournament add, then /tournament pair.",
    RankedBy.VALUES: "Organisers: each week /tournament check-in, then /tournament pair. "
    "/tournament keizer changes these rules.",
    RankedBy.PROGRESS: "Organisers: /tournament add, then /tournament pair. "
    "/tournament knockout changes these rules.",
}


def name_of(event: Event, entrant_id: int) -> str:
    return plain(event.by_id[entrant_id].name)


def names_of(entrants: Iterable[Entrant]) -> str:
    names = [plain(entrant.name) for entrant in entrants]
    return listed(names, 700).replace("\n", ", ")


def calling(event: Event, boards: Sequence[Board], words: str, reply: Reply) -> Reply:
    """The same reply, with a ping for the members on those boards."""
    users = (event.by_id[s].user_id for board in boards for s in board.sides if s in event.by_id)
    pinged = list(dict.fromkeys(filter(None, users)))[:MOST_PINGED]
    text = f"{words} {mentions(pinged)}" if pinged else ""
    return Reply(reply.embed, reply.rows, text=text, ping=pinged)


def rule_lines(event: Event) -> list[str]:
    rated = "rated" if event.pool == MAIN_POOL else f"rated in {plain(event.pool)}"
    facts = [event.format.name[0].upper() + event.format.name[1:]]
    facts += [counted(event.total_rounds, "round")] * bool(event.total_rounds)
    facts.append("not rated" if event.pool == UNRATED else rated)
    facts += [f"{event.clock} on Lichess"] if event.clock else []
    lines = [" · ".join(facts)]
    lines += map(plain, event.format.rule_lines(event))
    lines += ["A win scores 3, and a draw 1."] * (event.win_points == 3)
    lines += ["Each pairing is two games, one with each colour."] * (event.games > 1)
    if event.lowest_rating is not None:
        band = f"{event.lowest_rating} and over" if event.lowest_rating else "everybody else"
        lines.append(f"This section is for {band}. **Join** finds yours.")
    if event.round_days:
        lines.append(f"Open boards get a reminder after {counted(event.round_days, 'day')}.")
    lines += ["Each pairing gets a thread, to agree a time in."] * event.has_threads
    if event.format.ranked_by is RankedBy.POINTS:
        lines.append(f"Tie-breaks: {', '.join(NAMES[code] for code in event.tiebreaks) or 'none'}.")
    return lines


def standings_button(event: Event, page: int = 0) -> Component:
    label = "Bracket" if event.format.ranked_by is RankedBy.PROGRESS else "Standings"
    return button(label, routes.STANDINGS.id(event.id, page))


def entries_reply(event: Event) -> Reply:
    is_open = event.is_open_to_entries
    state = "Entries are closed."
    if is_open and not event.total_rounds and not event.format.has_fixed_field:
        state = "You can join at any time."
    elif is_open:
        state = f"You can join until round {event.format.last_entry_round(event)} is paired."
    elif event.is_over:
        state = "It was called off." if event.state is EventState.CANCELLED else "It is over."
    shown = embed(
        plain(event.name),
        *rule_lines(event),
        state,
        colour=BLUE if is_open else GREY,
        footer="" if event.rounds else _FIRST_STEPS[event.format.ranked_by],
    )
    playing = [entrant for entrant in event.entrants if entrant.is_playing]
    lines = [f"{plain(e.name)} · {e.rating or 'unrated'}" for e in playing]
    add_field(shown, f"Players ({len(playing)})", lines or ["Nobody yet."])
    if is_open and (warning := event.format.dead_end_warning(event)):
        add_field(shown, "⚠ It needs enough players", [warning])
    row = [button("Join", routes.JOIN.id(event.id, True), ButtonStyle.success)] * is_open
    row += [button("Leave", routes.JOIN.id(event.id, False))] * (is_open and not event.rounds)
    everybody = button("All players", routes.STANDINGS.id(event.id, 0))
    return Reply(shown, [[*row, standings_button(event) if event.rounds else everybody]])


def check_in_reply(event: Event) -> Reply:
    number, playing = event.check_in, [e for e in event.entrants if e.is_playing]
    here = [entrant for entrant in playing if entrant.checked_in == number]
    missing = [entrant for entrant in playing if entrant.checked_in != number]
    is_weekly = event.format.ranked_by is RankedBy.VALUES
    off = [entrant for entrant in missing if is_weekly and number in entrant.byes]
    shown = embed(
        f"{plain(event.name)}: check-in for round {number}", "Only those who check in are paired."
    )
    add_field(shown, f"Here ({len(here)})", [names_of(here) or "Nobody yet."])
    awaited = [entrant for entrant in missing if entrant not in off]
    add_field(shown, f"Not yet ({len(awaited)})", [names_of(awaited)])
    for mark, reason in event.format.bye_names.items():
        add_field(shown, reason.capitalize(), [names_of(e for e in off if e.byes[number] == mark)])
    # Guests first, since they have no button to press.
    others = [(e.name, str(e.id)) for e in sorted(missing, key=lambda e: bool(e.user_id))]
    rows = [
        [
            button("I am here", routes.CHECK_IN.id(event.id, number), ButtonStyle.success),
            *[button("I cannot come", routes.EXCUSE_ME.id(event.id, number))] * is_weekly,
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
    remarks = filter(None, ("plate" * board.is_plate, board.stage))
    return " · ".join([_board_line(event, board, number), *remarks])


def _board_line(event: Event, board: Board, number: int) -> str:
    if not board.black:
        rests = event.format.spare_player_gets is Mark.ZERO_BYE
        bye = "rests" if rests else event.format.bye_names[board.marks or Mark.ZERO_BYE]
        return f"{name_of(event, board.white)}: {bye}"
    white, black = (name_of(event, side) for side in board.sides)
    label = event.label(board.number, board.game)
    if board.marks:
        score = f"**{marks_text(board.marks)}**"
        # A guest's game would show their site name.
        url = all(event.by_id[side].user_id for side in board.sides) and board.url
        after = " · forfeit" if board.is_forfeit else f" · [game](<{url}>)" if url else ""
        return f"`{label}` {white} {score} {black}{after}"
    if board.reported:
        state = "disputed" if board.result_state is State.DISPUTED else "unconfirmed"
        return f"`{label}` {white} {marks_text(board.reported)} {black} · {state}"
    scores = [
        f" ({points_text(event.points(side, before=number))})"
        * (number > 1 and event.format.ranked_by is RankedBy.POINTS)
        for side in board.sides
    ]
    # Not the kings, whose colours look reversed on a dark theme.
    return f"`{label}` ⚪ {white}{scores[0]} v ⚫ {black}{scores[1]}"


def match_lines(event: Event, its_round: Round, board: Board) -> list[str]:
    """What the games of a cup's match come to, where one line does not show it."""
    games = its_round.games_with(board)
    if "draws" not in event.format.choices or (len(games) < 2 and board.marks != "=="):
        return []
    found = verdict(event, games)
    if found.winner:
        return [f"-# {name_of(event, found.winner)} wins the match."]
    if found.draw_favours:
        return [f"-# A draw wins the match for {name_of(event, found.draw_favours)}."]
    return []


def round_lines(event: Event, its_round: Round) -> list[str]:
    last_games, lines = {board.number: board for board in its_round.games}, []
    for board in its_round.boards:
        lines.append(board_line(event, board, its_round.number))
        if board is last_games.get(board.number):
            lines += match_lines(event, its_round, board)
    return lines


def round_reply(event: Event, its_round: Round) -> Reply:
    number, games, due = its_round.number, its_round.games, event.due(its_round)
    is_live = bool(its_round.unsettled) and event.state is EventState.OPEN
    lines = round_lines(event, its_round)
    boards = listed(lines, BOARDS_ROOM)
    settled = f"{len(games) - len(its_round.unsettled)} of {counted(len(games), 'result')} in"
    shown = embed(
        f"{plain(event.name)}: {event.round_out_of(number)}",
        boards,
        f"\nPlay by {format_dt(due.replace(tzinfo=UTC), 'f')}." if due and is_live else None,
        colour=BLUE if is_live else GREEN,
        footer=f"White is named first. {settled}.",
    )
    style = ButtonStyle.primary if is_live else ButtonStyle.secondary
    for_all = [
        button("My game", routes.MY_GAME.id(event.id, number), style),
        standings_button(event),
        button("Print", routes.PRINT.id(event.id, number)),
    ]
    if boards != "\n".join(lines):
        for_all.append(button("All boards", routes.BOARDS.id(event.id, number, 0)))
    for_organisers = [button("Enter results", routes.ENTER_RESULTS.id(event.id, number, 0))]
    if not (its_round.unsettled or event.is_fully_paired) and number == len(event.rounds):
        onward = button(f"Pair round {number + 1}", routes.PAIR.id(event.id))
        if event.format.ranked_by is RankedBy.VALUES:
            onward = button(
                f"Open check-in for round {number + 1}",
                routes.OPEN_CHECK_IN.id(event.id, number + 1),
            )
        for_organisers.append(onward)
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


def tiebreaks_in(event: Event, its_round: Round) -> list[Sequence[Board]]:
    """The games of each, which are set together."""
    level = (board for board in its_round.games if board.stage and board.game == event.games + 1)
    return [
        own
        for board in level
        for own in verdict(event, its_round.games_with(board)).tiebreaks
        if own[0].id
    ]


def tiebreak_reply(event: Event, its_round: Round, games: Sequence[Board]) -> Reply:
    names = " and ".join(name_of(event, side) for side in games[0].sides)
    shown = embed(
        f"{plain(event.name)}: {names} need a tie-break",
        *(board_line(event, game, its_round.number) for game in games),
        *match_lines(event, its_round, games[0])
        * (games[-1] is its_round.games_with(games[0])[-1]),
        colour=GREEN if all(game.marks for game in games) else AMBER,
        footer="White is named first.",
    )
    row = [button("My game", routes.MY_GAME.id(event.id, its_round.number), ButtonStyle.primary)]
    return calling(event, games, "Your match is level.", Reply(shown, [row]))
