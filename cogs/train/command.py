"""/train: the next card, and what a solver can do: try a move, ask for a hint, or give up."""

from collections.abc import Callable
from dataclasses import replace

from discord import ButtonStyle, app_commands
from discord.ext import commands

from bot.app import anywhere
from bot.community.puzzles import Puzzles
from bot.games.pgn import read_move
from bot.text import counted
from bot.training.deck import LEARNT_DAYS, Deck, DeckTally
from bot.training.solving import SolvingSession, given_up, hinted, tried
from bot.training.weaknesses import Weakness
from cogs.common import routes
from cogs.common.replies import GREEN, Reply, add_field, button, embed, move_form, relative
from cogs.common.responding import browse, browses, chosen, one_at_a_time, respond, typed, update
from cogs.common.routes import Interaction
from cogs.train.boards import exercise_reply, refutation_reply

_Step = str | Callable[[SolvingSession], SolvingSession]  # a written move, or what a button does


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
        return await exercise_reply(interaction, pile, solving)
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
        "Use /link and then /follow, or press “I was White” or “I was Black” in a review."
    )


def _store(interaction: Interaction, pile: str) -> Deck | Puzzles:
    services = interaction.client.services
    return services.community.puzzles if pile == routes.CLUB_PILE else services.training.deck


@routes.SOLVE.handler
@browses
async def _open(interaction: Interaction, pile: str, exercise_id: int) -> Reply:
    solving = await _store(interaction, pile).open(exercise_id, interaction.user.id)
    return await exercise_reply(interaction, pile, solving)


@routes.PICK_MOVE.handler
async def _picked(interaction: Interaction, pile: str, exercise_id: int, serial: int) -> None:
    await _take(interaction, pile, exercise_id, serial, chosen(interaction))


@routes.TYPE_MOVE.handler
async def _type(interaction: Interaction, pile: str, exercise_id: int, serial: int) -> None:
    box = move_form(routes.TYPED_MOVE.id(pile, exercise_id, serial))
    await interaction.response.send_modal(box)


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
            stale = "You have moved on in another message. This is where it stands."
            return replace(await exercise_reply(interaction, pile, solving), text=stale)
        if isinstance(step, str):
            solving, refutation = await tried(solving, read_move(solving.board(), step), engine)
        else:
            solving, refutation = step(solving), None
        solving = await store.save(solving)
        if refutation:
            return await refutation_reply(pile, solving, refutation)
        return await exercise_reply(interaction, pile, solving)

    with one_at_a_time(("practice", interaction.user.id)):
        await update(interaction, reply())
