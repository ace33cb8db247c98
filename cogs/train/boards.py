"""An exercise as a message: while it is open, after a wrong try, and once it is over."""

import asyncio

import chess
from discord import ButtonStyle

from bot.games.notation import line_text, score_text
from bot.pictures.animation import line_animation
from bot.pictures.board import position_picture
from bot.review.board_views import BoardView
from bot.tactics.material import after
from bot.training.exercises import Exercise
from bot.training.solving import MOST_HINTS, HowSolved, Refutation, SolvingSession
from cogs.common import routes
from cogs.common.replies import (
    AMBER,
    GREEN,
    GREY,
    MOST_OPTIONS,
    Reply,
    Row,
    Upload,
    button,
    embed,
    link,
    menu,
    menufuls,
    plain,
    relative,
)
from cogs.common.routes import Interaction

_MOST_MENUS = 4
_REFUTING_PLIES = 4
_VERDICTS = {
    HowSolved.CLEAN: "✓ Solved",
    HowSolved.HELPED: "✓ Solved in the end",
    HowSolved.SHOWN: "The answer",
}


async def exercise_reply(interaction: Interaction, pile: str, solving: SolvingSession) -> Reply:
    reply = _over(pile, solving) if solving.attempt.is_over else _open(pile, solving)
    services, rows = interaction.client.services, list(reply.rows)
    server_id = interaction.guild_id or 0
    is_solved = solving.attempt.outcome in (HowSolved.CLEAN, HowSolved.HELPED)
    assert reply.embed
    if pile != routes.CLUB_PILE:
        tally = await services.training.deck.tally(solving.member)
        counts = f"{tally.due} due · {tally.new} new · {tally.solved} solved"
        reply.embed.set_footer(text=f"{counts} · {tally.learnt} learnt")
    elif is_solved and not await services.community.participants.has(server_id, solving.member):
        reply.embed.set_footer(text="Solvers are named only once they opt in: see /together.")
        rows.append([button("Opt in, and list me", routes.OPT_IN.id(True))])
    board, exercise = solving.board(), solving.exercise
    shown = solving.answers[0][:1] if solving.attempt.hints == MOST_HINTS else ()
    side, names = exercise.board().turn, exercise.moment.names
    picture = await asyncio.to_thread(position_picture, board, side, shown, names)
    alt = f"{chess.COLOR_NAMES[board.turn].title()} to move. FEN: {board.fen()}"
    return Reply(reply.embed, rows, Upload("board.png", picture, alt))


def _open(pile: str, solving: SolvingSession) -> Reply:
    exercise, attempt, board = solving.exercise, solving.attempt, solving.board()
    task = exercise.task
    if attempt.played:
        task = f"✓ {line_text(exercise.board(), board.move_stack[-len(attempt.played) :])}. Go on."
    shown = embed(
        f"{chess.COLOR_NAMES[board.turn].title()} to move",
        None if attempt.played else _origin(pile, solving),
        task,
        *(f"💡 {hint}" for hint in solving.hints),
    )
    args = (pile, solving.id, attempt.serial)
    hint = "Another hint" if attempt.hints else "Hint"
    actions = [
        button("Type a move", routes.TYPE_MOVE.id(*args), ButtonStyle.primary),
        button(hint, routes.HINT.id(*args), enabled=attempt.hints < MOST_HINTS),
        button("Show the answer", routes.GIVE_UP.id(*args)),
    ]
    return Reply(shown, [*_move_menus(board, routes.PICK_MOVE.id(*args)), actions])


def _origin(pile: str, solving: SolvingSession) -> str | None:
    exercise = solving.exercise
    if solving.set_by:
        return f"Set by your coach, {plain(solving.set_by)}."
    if pile == routes.CLUB_PILE or exercise.moment.is_anonymous:
        return None
    if exercise.is_punishment:
        return "This mistake was yours. Take your opponent's side, and punish it."
    return f"In your game you played {exercise.moment.written}"


def _over(pile: str, solving: SolvingSession) -> Reply:
    exercise, outcome = solving.exercise, solving.attempt.outcome or HowSolved.SHOWN
    played = solving.board().move_stack[-len(solving.attempt.played) :]
    shown = embed(
        _VERDICTS[outcome],
        f"**{line_text(exercise.board(), played)}**",
        _equals(exercise, played[0]),
        f"In the game, {plain(exercise.moment.why)}",
        f"It comes back {relative(solving.returns_at)}." if solving.returns_at else None,
        colour=GREY if outcome is HowSolved.SHOWN else GREEN,
    )
    if pile == routes.CLUB_PILE:
        return Reply(shown)
    row = [button("Next", routes.TRAIN.id(pile), ButtonStyle.primary)]
    row += [link("The game", exercise.moment.url)] if exercise.moment.url else []
    if not solving.set_by:
        row.append(button("Drop this card", routes.DROP_CARD.id(pile, solving.id)))
    return Reply(shown, [row])


def _equals(exercise: Exercise, played: chess.Move) -> str | None:
    others = [line.moves[:1] for line in exercise.lines if line.moves[0] != played]
    written = ", ".join(line_text(exercise.board(), other) for other in others)
    return f"As good: {written}" if others else None


async def refutation_reply(pile: str, solving: SolvingSession, refutation: Refutation) -> Reply:
    board, (score, moves) = solving.board(), (refutation.line.score, refutation.line.moves)
    tried, line = line_text(board, moves[:1]), line_text(board, moves[:_REFUTING_PLIES])
    again = [[button("Try again", routes.SOLVE.id(pile, solving.id), ButtonStyle.primary)]]
    if refutation.is_near:
        said = f"{tried} {refutation.why} It does not count against you."
        return Reply(embed(f"Close: {tried}", said, colour=AMBER), again)
    views, position = [], board
    for index, move in enumerate(moves[:_REFUTING_PLIES]):
        caption, position = line_text(position, [move]), after(position, move)
        threats = () if index else moves[1:2]
        views.append(BoardView(position, score, caption, move, threats=threats))
    names = solving.exercise.moment.names
    gif = await asyncio.to_thread(line_animation, views, board.turn, names)
    shown = embed(
        f"✗ Not {tried}",
        f"It {plain(refutation.why)}",
        colour=AMBER,
        footer=f"{line} ({score_text(score)})",
    )
    return Reply(shown, again, Upload("line.gif", gif, f"The moves {line}, played on the board."))


def _move_menus(board: chess.Board, custom_id: str) -> list[Row]:
    """Each kind of piece stays in one menu. No move is marked as check, which would be a hint."""
    menus: list[tuple[list[str], list[tuple[str, str]]]] = []
    for piece in chess.PIECE_TYPES:
        own = board.generate_legal_moves(board.pieces_mask(piece, board.turn))
        written = sorted(board.san(move).rstrip("+#") for move in own)
        for options in menufuls([(san, san) for san in written]):
            roomy = (each for each in menus if len(each[1]) + len(options) <= MOST_OPTIONS)
            if (shared := next(roomy, None)) is None:
                menus.append(shared := ([], []))
            shared[0].append(chess.piece_name(piece))
            shared[1].extend(options)
    return [
        menu(f"Move: {', '.join(pieces)}", custom_id, options)
        for pieces, options in menus[:_MOST_MENUS]
    ]
