"""Solving any exercise in private: a card of one's own, or a server's puzzle.

Each button names the pile that its exercise comes from: a `Pile`'s key, or the club's puzzles.
"""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import chess
import discord
from discord import ButtonStyle

from bot.community.puzzles import Puzzles
from bot.games.notation import line_text, score_text
from bot.pictures.animation import line_animation
from bot.review.board_views import BoardView
from bot.tactics.material import after
from bot.text import counted, one_line
from bot.training.deck import Deck
from bot.training.exercises import Exercise
from bot.training.habit import Habit
from bot.training.other_exercises import AnyExercise, LichessPuzzle, PreparedMove
from bot.training.piles import Pile
from bot.training.solving import (
    MOST_HINTS,
    HowSolved,
    Refutation,
    SolvingSession,
    given_up,
    hinted,
    tried,
)
from cogs.common import routes
from cogs.common.move_pad import MovePad, ask_for_a_move, board_upload, is_a_move, move_on, turn_pad
from cogs.common.replies import (
    AMBER,
    GREEN,
    GREY,
    Reply,
    Row,
    Upload,
    button,
    embed,
    link,
    plain,
    relative,
)
from cogs.common.responding import browses, chosen, one_at_a_time, typed, update
from cogs.common.routes import Interaction

_Step = str | Callable[[SolvingSession], SolvingSession]  # a written move, or what a button does
_LONGEST_NOTE = 600
_VERDICTS = {
    HowSolved.CLEAN: "✓ Solved",
    HowSolved.HELPED: "✓ Solved in the end",
    HowSolved.SHOWN: "The answer",
}


def _store(interaction: Interaction, pile: str) -> Deck | Puzzles:
    services = interaction.client.services
    return services.community.puzzles if pile == routes.CLUB_PILE else services.training.deck


@routes.SOLVE.handler
@browses
async def _solve(interaction: Interaction, pile: str, exercise_id: int) -> Reply:
    solving = await _store(interaction, pile).open(exercise_id, interaction.user.id)
    return await exercise_reply(interaction, pile, solving)


@routes.SOLVE_PAD.handler
async def _pressed(
    interaction: Interaction, pile: str, exercise_id: int, serial: int, key: str
) -> None:
    async def pad() -> MovePad | Reply:
        solving = await _store(interaction, pile).open(exercise_id, interaction.user.id)
        is_current = solving.attempt.serial == serial
        return _pad(pile, solving) if is_current else await _moved_on(interaction, pile, solving)

    if is_a_move(key):
        await _take(interaction, pile, exercise_id, serial, key)
    else:
        await turn_pad(interaction, key, pad())


@routes.PICK_MOVE.handler
async def _picked(interaction: Interaction, pile: str, exercise_id: int, serial: int) -> None:
    await _take(interaction, pile, exercise_id, serial, chosen(interaction))


@routes.TYPE_MOVE.handler
async def _type(interaction: Interaction, pile: str, exercise_id: int, serial: int) -> None:
    await ask_for_a_move(interaction, routes.TYPED_MOVE.id(pile, exercise_id, serial))


@routes.TYPED_MOVE.handler
async def _typed(interaction: Interaction, pile: str, exercise_id: int, serial: int) -> None:
    await _take(interaction, pile, exercise_id, serial, typed(interaction))


@routes.HINT.handler
async def _hint(interaction: Interaction, pile: str, exercise_id: int, serial: int) -> None:
    await _take(interaction, pile, exercise_id, serial, hinted)


@routes.GIVE_UP.handler
async def _give_up(interaction: Interaction, pile: str, exercise_id: int, serial: int) -> None:
    await _take(interaction, pile, exercise_id, serial, given_up)


async def _take(
    interaction: Interaction, pile: str, exercise_id: int, serial: int, step: _Step
) -> None:
    store, engine = _store(interaction, pile), interaction.client.services.training.engine

    async def reply() -> Reply:
        solving = await store.open(exercise_id, interaction.user.id)
        if solving.attempt.serial != serial:
            return await _moved_on(interaction, pile, solving)
        if isinstance(step, str):
            solving, refutation = await tried(solving, move_on(solving.board(), step), engine)
        else:
            solving, refutation = step(solving), None
        solving = await store.save(solving)
        if pile != routes.CLUB_PILE:
            await interaction.client.services.training.habits.note(solving, Pile.of_a_card(pile))
        if refutation:
            return await _refutation_reply(pile, solving, refutation)
        return await exercise_reply(interaction, pile, solving)

    with one_at_a_time(("practice", interaction.user.id)):
        await update(interaction, reply())


async def _moved_on(interaction: Interaction, pile: str, solving: SolvingSession) -> Reply:
    stale = "You have moved on in another message. This is where it stands."
    return replace(await exercise_reply(interaction, pile, solving), text=stale)


async def exercise_reply(interaction: Interaction, pile: str, solving: SolvingSession) -> Reply:
    shown = _over(solving) if solving.attempt.is_over else _open(pile, solving)
    rows = [] if solving.attempt.is_over else _pad(pile, solving).rows()
    services, server_id = interaction.client.services, interaction.guild_id or 0
    is_solved = solving.attempt.outcome in (HowSolved.CLEAN, HowSolved.HELPED)
    if pile != routes.CLUB_PILE:
        habit = await services.training.habits.of(solving.member)
        shown.set_footer(text=await _place_in_set(interaction, pile, solving, habit))
        rows = rows or [_onward(pile, solving, habit)]
    elif is_solved and not await services.community.participants.has(server_id, solving.member):
        shown.set_footer(text="Solvers are named only once they opt in: see /together.")
        rows.append([button("Opt in, and list me", routes.OPT_IN.id(True))])
    board, exercise = solving.board(), solving.exercise
    arrows = solving.answers[0][:1] if solving.attempt.hints == MOST_HINTS else ()
    upload = await board_upload(board, exercise.board().turn, _names(exercise), arrows)
    return Reply(shown, rows, upload)


def _names(exercise: AnyExercise) -> tuple[str, str]:
    return exercise.moment.names if isinstance(exercise, Exercise) else ("White", "Black")


async def _place_in_set(
    interaction: Interaction, pile: str, solving: SolvingSession, habit: Habit
) -> str:
    streak = f" · Streak: {counted(habit.streak, 'day')}" * bool(habit.streak)
    if solving.attempt.is_over and habit.is_finished:
        return f"Card {len(habit.answered)} of {len(habit.answered)}: set finished{streak}"
    habits = interaction.client.services.training.habits
    number = len(habit.under_way) + (not solving.attempt.is_over)
    goal = await habits.goal(solving.member, Pile.of_a_card(pile), habit)
    return f"Card {number} of {max(number, goal)}{streak}"


def _onward(pile: str, solving: SolvingSession, habit: Habit) -> Row:
    exercise, route = solving.exercise, routes.SET_SUMMARY if habit.is_finished else routes.TRAIN
    row = [button("Next", route.id(pile), ButtonStyle.primary)]
    if isinstance(exercise, LichessPuzzle):
        row.append(link("On Lichess", exercise.url))
    elif isinstance(exercise, Exercise):
        row += [link("The game", exercise.moment.url)] if exercise.moment.url else []
        if not solving.set_by:
            row.append(button("Drop this card", routes.DROP_CARD.id(pile, solving.id)))
    return row


def _open(pile: str, solving: SolvingSession) -> discord.Embed:
    exercise, attempt, board = solving.exercise, solving.attempt, solving.board()
    task = exercise.task
    if attempt.played:
        task = f"✓ {line_text(exercise.board(), board.move_stack[-len(attempt.played) :])}. Go on."
    return embed(
        f"{chess.COLOR_NAMES[board.turn].title()} to move",
        None if attempt.played else _origin(pile, solving),
        task,
        *(f"💡 {hint}" for hint in solving.hints),
    )


def _pad(pile: str, solving: SolvingSession) -> MovePad:
    attempt = solving.attempt
    args = (pile, solving.id, attempt.serial)
    hint = "Another hint" if attempt.hints else "Hint"
    actions = [
        button(hint, routes.HINT.id(*args), enabled=attempt.hints < MOST_HINTS),
        button("Show the answer", routes.GIVE_UP.id(*args)),
    ]
    key_id = partial(routes.SOLVE_PAD.id, *args)
    return MovePad(solving.board(), key_id, routes.TYPE_MOVE.id(*args), [actions])


def _origin(pile: str, solving: SolvingSession) -> str | None:
    exercise = solving.exercise
    if isinstance(exercise, LichessPuzzle):
        return f"A puzzle from Lichess, rated {exercise.rating}."
    if isinstance(exercise, PreparedMove):
        board = exercise.board()
        so_far = line_text(board.root(), board.move_stack)
        slip = exercise.slip and line_text(board, [chess.Move.from_uci(exercise.slip)])
        said = [
            plain(exercise.chapter),
            so_far and f"After {so_far}.",
            slip and f"In a game you left it here with {slip}.",
        ]
        return "\n".join(filter(None, said)) or None
    if solving.set_by:
        return f"Set by your coach, {plain(solving.set_by)}."
    if pile == routes.CLUB_PILE or exercise.moment.is_anonymous:
        return None
    if exercise.is_punishment:
        return "**You have your opponent's side here.** This mistake was yours: now punish it."
    return f"In your game you played {exercise.moment.written}"


def _over(solving: SolvingSession) -> discord.Embed:
    exercise, outcome = solving.exercise, solving.attempt.outcome or HowSolved.SHOWN
    played = solving.board().move_stack[-len(solving.attempt.played) :]
    is_hinted = outcome is HowSolved.HELPED and not solving.attempt.misses
    return embed(
        "✓ Solved with a hint" if is_hinted else _VERDICTS[outcome],
        f"**{line_text(exercise.board(), played)}**",
        _equals(exercise, played[0]),
        _lesson(exercise, played[0]),
        f"It comes back {relative(solving.returns_at)}." if solving.returns_at else None,
        colour=GREY if outcome is HowSolved.SHOWN else GREEN,
    )


def _lesson(exercise: AnyExercise, played: chess.Move) -> str | None:
    if isinstance(exercise, Exercise):
        return f"In the game, {plain(exercise.moment.why)}" if exercise.moment.evidence else None
    if isinstance(exercise, PreparedMove):
        notes = dict(zip(exercise.choices, exercise.notes, strict=True))
        note = one_line(notes[played.uci()], _LONGEST_NOTE)
        return f"The author's note: *{plain(note)}*" if note else None
    return None


def _equals(exercise: AnyExercise, played: chess.Move) -> str | None:
    others = [answer[:1] for answer in exercise.answers if answer[0] != played]
    written = ", ".join(line_text(exercise.board(), other) for other in others)
    lead = "As good"
    if isinstance(exercise, PreparedMove):
        lead = "Also in your repertoire"
    elif isinstance(exercise, Exercise) and exercise.takes_any_sound_move:
        lead = "The engine's choice"
    return f"{lead}: {written}" if others else None


def _was_played(solving: SolvingSession, move: chess.Move) -> bool:
    exercise = solving.exercise
    return (
        isinstance(exercise, Exercise)
        and not solving.attempt.played
        and move == exercise.moment.move
    )


async def _refutation_reply(pile: str, solving: SolvingSession, refutation: Refutation) -> Reply:
    board, score, moves = solving.board(), refutation.score, refutation.moves
    guess, line = line_text(board, moves[:1]), line_text(board, moves)
    again = [[button("Try again", routes.SOLVE.id(pile, solving.id), ButtonStyle.primary)]]
    if refutation.is_near:
        said = f"{guess} {refutation.why} It does not count against you."
        return Reply(embed(f"Close: {guess}", said, colour=AMBER), again)
    if score is None:
        return Reply(embed(f"✗ Not {guess}", f"It {refutation.why}", colour=AMBER), again)
    views, position = [], board
    for index, move in enumerate(moves):
        caption, position = line_text(position, [move]), after(position, move)
        threats = () if index else moves[1:2]
        views.append(BoardView(position, score, caption, move, threats=threats))
    gif = await asyncio.to_thread(line_animation, views, board.turn, _names(solving.exercise))
    shown = embed(
        f"✗ Not {guess}",
        "That is the move that was played in the game." if _was_played(solving, moves[0]) else None,
        f"It {plain(refutation.why)}",
        colour=AMBER,
        footer=f"{line} ({score_text(score)})",
    )
    return Reply(shown, again, Upload("line.gif", gif, f"The moves {line}, played on the board."))
