"""An exercise as a message: while it is open, after a wrong try, and once it is over."""

import asyncio

import chess
from discord import ButtonStyle

from bot.commentary.english.notation import line_text, score_text
from bot.pictures.animation import line_animation
from bot.pictures.board import position_picture
from bot.review.board_views import Still
from bot.tactics.material import after
from bot.training.exercises import Exercise
from bot.training.solving import MOST_HINTS, Outcome, Refutation, Sitting
from cogs.common import routes
from cogs.common.replies import (
    AMBER,
    GREEN,
    GREY,
    MOST_OPTIONS,
    Card,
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
    Outcome.CLEAN: "✓ Solved",
    Outcome.HELPED: "✓ Solved in the end",
    Outcome.SHOWN: "The answer",
}


async def sitting_card(interaction: Interaction, pile: str, sitting: Sitting) -> Card:
    card = _over(pile, sitting) if sitting.attempt.is_over else _open(pile, sitting)
    services, rows = interaction.client.services, list(card.rows)
    server_id = interaction.guild_id or 0
    is_solved = sitting.attempt.outcome in (Outcome.CLEAN, Outcome.HELPED)
    assert card.embed
    if pile != routes.CLUB_PILE:
        tally = await services.deck.tally(sitting.member)
        counts = f"{tally.due} due · {tally.new} new · {tally.solved} solved"
        card.embed.set_footer(text=f"{counts} · {tally.learnt} learnt")
    elif is_solved and not await services.participants.has(server_id, sitting.member):
        card.embed.set_footer(text="Solvers are named only once they opt in: see /together.")
        rows.append([button("Opt in, and list me", routes.OPT_IN.id(True))])
    board, exercise = sitting.board(), sitting.exercise
    shown = sitting.answers[0][:1] if sitting.attempt.hints == MOST_HINTS else ()
    side, names = exercise.board().turn, exercise.moment.names
    picture = await asyncio.to_thread(position_picture, board, side, shown, names)
    alt = f"{chess.COLOR_NAMES[board.turn].title()} to move. FEN: {board.fen()}"
    return Card(card.embed, rows, Upload("board.png", picture, alt))


def _open(pile: str, sitting: Sitting) -> Card:
    exercise, attempt, board = sitting.exercise, sitting.attempt, sitting.board()
    task = exercise.task
    if attempt.played:
        task = f"✓ {line_text(exercise.board(), board.move_stack[-len(attempt.played) :])}. Go on."
    shown = embed(
        f"{chess.COLOR_NAMES[board.turn].title()} to move",
        None if attempt.played else _origin(pile, sitting),
        task,
        *(f"💡 {hint}" for hint in sitting.hints),
    )
    args = (pile, sitting.id, attempt.serial)
    hint = "Another hint" if attempt.hints else "Hint"
    actions = [
        button("Type a move", routes.TYPE_MOVE.id(*args), ButtonStyle.primary),
        button(hint, routes.HINT.id(*args), enabled=attempt.hints < MOST_HINTS),
        button("Show the answer", routes.GIVE_UP.id(*args)),
    ]
    return Card(shown, [*_move_menus(board, routes.PICK_MOVE.id(*args)), actions])


def _origin(pile: str, sitting: Sitting) -> str | None:
    exercise = sitting.exercise
    if sitting.set_by:
        return f"Set by your coach, {plain(sitting.set_by)}."
    if pile == routes.CLUB_PILE or exercise.moment.is_anonymous:
        return None
    if exercise.is_punishment:
        return "This mistake was yours. Take your opponent's side, and punish it."
    return f"In your game you played {exercise.moment.written}"


def _over(pile: str, sitting: Sitting) -> Card:
    exercise, outcome = sitting.exercise, sitting.attempt.outcome or Outcome.SHOWN
    played = sitting.board().move_stack[-len(sitting.attempt.played) :]
    shown = embed(
        _VERDICTS[outcome],
        f"**{line_text(exercise.board(), played)}**",
        _equals(exercise, played[0]),
        f"In the game, {plain(exercise.moment.why)}",
        f"It comes back {relative(sitting.returns_at)}." if sitting.returns_at else None,
        colour=GREY if outcome is Outcome.SHOWN else GREEN,
    )
    if pile == routes.CLUB_PILE:
        return Card(shown)
    row = [button("Next", routes.TRAIN.id(pile), ButtonStyle.primary)]
    row += [link("The game", exercise.moment.url)] if exercise.moment.url else []
    row += (
        [] if sitting.set_by else [button("Drop this card", routes.DROP_CARD.id(pile, sitting.id))]
    )
    return Card(shown, [row])


def _equals(exercise: Exercise, played: chess.Move) -> str | None:
    others = [line.moves[:1] for line in exercise.lines if line.moves[0] != played]
    written = ", ".join(line_text(exercise.board(), other) for other in others)
    return f"As good: {written}" if others else None


async def refutation_card(pile: str, sitting: Sitting, refutation: Refutation) -> Card:
    board, (score, moves) = sitting.board(), (refutation.line.score, refutation.line.moves)
    tried, line = line_text(board, moves[:1]), line_text(board, moves[:_REFUTING_PLIES])
    again = [[button("Try again", routes.SOLVE.id(pile, sitting.id), ButtonStyle.primary)]]
    if refutation.is_near:
        said = f"{tried} {refutation.why} It does not count against you."
        return Card(embed(f"Close: {tried}", said, colour=AMBER), again)
    stills, position = [], board
    for index, move in enumerate(moves[:_REFUTING_PLIES]):
        caption, position = line_text(position, [move]), after(position, move)
        stills.append(Still(position, score, caption, move, threats=() if index else moves[1:2]))
    names = sitting.exercise.moment.names
    gif = await asyncio.to_thread(line_animation, stills, board.turn, names)
    shown = embed(
        f"✗ Not {tried}",
        f"It {plain(refutation.why)}",
        colour=AMBER,
        footer=f"{line} ({score_text(score)})",
    )
    return Card(shown, again, Upload("line.gif", gif, f"The moves {line}, played on the board."))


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
