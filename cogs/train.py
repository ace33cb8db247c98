"""/train, and solving any exercise in private: a card of one's own, or a server's puzzle.

Each button names the pile that its exercise comes from: the member's whole deck (""), the cards
of one weakness in it (that weakness's key), or the club's puzzles.
"""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import chess
from discord import ButtonStyle, app_commands
from discord.ext import commands

from bot.app import Kibitz, anywhere
from bot.community.puzzles import Puzzles
from bot.games.notation import line_text, score_text
from bot.pictures.animation import line_animation
from bot.review.board_views import BoardView
from bot.tactics.material import after
from bot.text import counted
from bot.training.deck import LEARNT_DAYS, Deck, DeckTally
from bot.training.exercises import Exercise
from bot.training.solving import (
    MOST_HINTS,
    HowSolved,
    Refutation,
    SolvingSession,
    given_up,
    hinted,
    tried,
)
from bot.training.weaknesses import Weakness
from cogs.common import routes
from cogs.common.move_pad import MovePad, ask_for_a_move, board_upload, is_a_move, move_on, turn_pad
from cogs.common.replies import (
    AMBER,
    GREEN,
    GREY,
    Reply,
    Upload,
    add_field,
    button,
    embed,
    link,
    plain,
    relative,
)
from cogs.common.responding import browse, browses, chosen, one_at_a_time, respond, typed, update
from cogs.common.routes import Interaction

_Step = str | Callable[[SolvingSession], SolvingSession]  # a written move, or what a button does
_VERDICTS = {
    HowSolved.CLEAN: "✓ Solved",
    HowSolved.HELPED: "✓ Solved in the end",
    HowSolved.SHOWN: "The answer",
}


class Training(commands.Cog):
    @app_commands.command()
    @anywhere
    async def train(self, interaction: Interaction) -> None:
        """Solve positions from your own mistakes. Each comes back until you have learnt it"""
        await respond(interaction, _next(interaction, ""), private=True)


@routes.TRAIN.handler
async def _train(interaction: Interaction, pile: str) -> None:
    await browse(interaction, _next(interaction, pile))


@routes.PRACTISE.handler
async def _practise(interaction: Interaction) -> None:
    await browse(interaction, _next(interaction, ""))


@routes.DROP_CARD.handler
@browses
async def _drop(interaction: Interaction, pile: str, card_id: int) -> Reply:
    await interaction.client.services.training.deck.drop(card_id, interaction.user.id)
    return await _next(interaction, pile)


async def _next(interaction: Interaction, pile: str) -> Reply:
    deck, member = interaction.client.services.training.deck, interaction.user.id
    drill = Weakness.keyed(pile) if pile else None
    if solving := await deck.next(member, drill):
        return await _exercise_reply(interaction, pile, solving)
    tally, awaiting = await deck.tally(member), await deck.awaiting(member)
    title = f"{drill.title}: nothing to drill now" if drill else "Nothing is due"
    shown = embed(title, _why(tally, awaiting, bool(drill)), colour=GREEN)
    for name, count in (("Due", tally.due), ("Solved", tally.solved), ("Learnt", tally.learnt)):
        add_field(shown, name, [f"{count:,}"], inline=True)
    shown.set_footer(text=f"A card is learnt once it need not come back for {LEARNT_DAYS} days.")
    row = [button("My progress", routes.PROGRESS.id(member))]
    if awaiting or tally.due or tally.new:
        row.insert(0, button("Train", routes.TRAIN.id(""), ButtonStyle.primary))
    return Reply(shown, [row])


def _why(tally: DeckTally, awaiting: int, is_a_drill: bool) -> str:
    if awaiting:
        return f"{counted(awaiting, 'more mistake')} to check for a clear answer. Try in a minute."
    if tally.held_back:
        return "One of your positions is a puzzle of the day. It is back here within a day."
    if is_a_drill:
        return "A drill takes those with a clear answer, and rests each for 12 hours after a try."
    if tally.next_due:
        return f"The next card comes back {relative(tally.next_due)}."
    return (
        "Your deck is empty. It fills with the mistakes in your games that have a clear answer. "
        "Use /link and then /follow, or open a review's Key moments and say under More which "
        "side you were."
    )


def _store(interaction: Interaction, pile: str) -> Deck | Puzzles:
    services = interaction.client.services
    return services.community.puzzles if pile == routes.CLUB_PILE else services.training.deck


@routes.SOLVE.handler
@browses
async def _solve(interaction: Interaction, pile: str, exercise_id: int) -> Reply:
    solving = await _store(interaction, pile).open(exercise_id, interaction.user.id)
    return await _exercise_reply(interaction, pile, solving)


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
        if refutation:
            return await _refutation_reply(pile, solving, refutation)
        return await _exercise_reply(interaction, pile, solving)

    with one_at_a_time(("practice", interaction.user.id)):
        await update(interaction, reply())


async def _moved_on(interaction: Interaction, pile: str, solving: SolvingSession) -> Reply:
    stale = "You have moved on in another message. This is where it stands."
    return replace(await _exercise_reply(interaction, pile, solving), text=stale)


async def _exercise_reply(interaction: Interaction, pile: str, solving: SolvingSession) -> Reply:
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
    return Reply(reply.embed, rows, await board_upload(board, side, names, shown))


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
    return Reply(shown, _pad(pile, solving).rows())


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


async def _refutation_reply(pile: str, solving: SolvingSession, refutation: Refutation) -> Reply:
    board, (score, moves) = solving.board(), (refutation.line.score, refutation.line.moves)
    guess, line = line_text(board, moves[:1]), line_text(board, moves)
    again = [[button("Try again", routes.SOLVE.id(pile, solving.id), ButtonStyle.primary)]]
    if refutation.is_near:
        said = f"{guess} {refutation.why} It does not count against you."
        return Reply(embed(f"Close: {guess}", said, colour=AMBER), again)
    views, position = [], board
    for index, move in enumerate(moves):
        caption, position = line_text(position, [move]), after(position, move)
        threats = () if index else moves[1:2]
        views.append(BoardView(position, score, caption, move, threats=threats))
    names = solving.exercise.moment.names
    gif = await asyncio.to_thread(line_animation, views, board.turn, names)
    shown = embed(
        f"✗ Not {guess}",
        f"It {plain(refutation.why)}",
        colour=AMBER,
        footer=f"{line} ({score_text(score)})",
    )
    return Reply(shown, again, Upload("line.gif", gif, f"The moves {line}, played on the board."))


async def setup(bot: Kibitz) -> None:
    await bot.add_cog(Training())
