"""/train: the next card of a set, how the set went, and what there is to do after it."""

from discord import ButtonStyle, app_commands
from discord.ext import commands

from bot.app import anywhere
from bot.commentary.english.phrases import side_name
from bot.commentary.english.topics import TEXTS
from bot.text import counted
from bot.training.deck import LEARNT_DAYS, DeckTally
from bot.training.habit import MOST_NEW_A_DAY, PUZZLES_A_DAY, Habit
from bot.training.other_exercises import CardOrigin
from bot.training.piles import LICHESS_PUZZLES, WHOLE_DECK, Pile
from bot.training.solving import HowSolved
from cogs.common import routes
from cogs.common.people import settings_of
from cogs.common.replies import GREEN, Component, Reply, add_field, button, embed, relative
from cogs.common.responding import browse, browses, respond, responds_privately
from cogs.common.routes import Interaction
from cogs.train.solving import exercise_reply

_OUTCOMES = {
    HowSolved.CLEAN: "✓ {} at the first try",
    HowSolved.HELPED: "↻ {} with a hint or another try",
    HowSolved.SHOWN: "✗ {} shown",
}
_EMPTY = (
    "Your deck is empty. It fills with the mistakes in your games. Use /link and then /follow, or "
    "open a review's Key moments and say under More which side you were."
)


class Training(commands.Cog):
    @app_commands.command()
    @anywhere
    async def train(
        self,
        interaction: Interaction,
        new_a_day: app_commands.Range[int, 1, MOST_NEW_A_DAY] | None = None,
    ) -> None:
        """Solve a set of ten positions from your own mistakes, and keep your streak going

        Args:
            new_a_day: How many new cards you want each day, from now on (10 at first)
        """
        await respond(interaction, _next(interaction, WHOLE_DECK, new_a_day), private=True)


@routes.TRAIN.handler
async def _train(interaction: Interaction, pile: str) -> None:
    await browse(interaction, _next(interaction, Pile.keyed(pile)))


@routes.PRACTISE.handler
async def _practise(interaction: Interaction) -> None:
    await browse(interaction, _next(interaction, WHOLE_DECK))


@routes.PRACTISE_ERROR.handler
@responds_privately
async def _practise_error(interaction: Interaction, position: str, move: str) -> Reply:
    services, member = interaction.client.services, interaction.user.id
    error = (await services.openings.played.of(member)).repeated_error(position, move)
    card_id = await services.openings.played.make_card(member, error)
    return await exercise_reply(
        interaction, WHOLE_DECK.key, await services.training.deck.open(card_id, member)
    )


@routes.DROP_CARD.handler
@browses
async def _drop(interaction: Interaction, pile: str, card_id: int) -> Reply:
    training, member = interaction.client.services.training, interaction.user.id
    await training.deck.drop(card_id, member)
    is_finished = (await training.habits.of(member)).is_finished
    return await (_summary if is_finished else _next)(interaction, Pile.of_a_card(pile))


@routes.SET_SUMMARY.handler
async def _after_the_set(interaction: Interaction, pile: str) -> None:
    await browse(interaction, _summary(interaction, Pile.of_a_card(pile)))


async def _next(interaction: Interaction, pile: Pile, new_a_day: int | None = None) -> Reply:
    services, member = interaction.client.services, interaction.user.id
    habits, repertoires = services.training.habits, services.openings.repertoires
    is_in_a_club = interaction.client.get_guild(interaction.guild_id or 0) is not None
    zone = (await settings_of(interaction)).timezone if is_in_a_club else None
    await habits.choose(member, zone, new_a_day)
    await repertoires.note_slips(member)
    if pile.colour is not None:
        await repertoires.deal(member, pile.colour)
    elif pile == LICHESS_PUZZLES:
        await services.training.lichess_puzzles.deal(member, await habits.of(member))
    if solving := await habits.next(member, pile):
        return await exercise_reply(interaction, pile.key, solving)
    return await _summary(interaction, pile)


async def _summary(interaction: Interaction, pile: Pile) -> Reply:
    training, member = interaction.client.services.training, interaction.user.id
    habit, tally = await training.habits.of(member), await training.deck.tally(member)
    awaiting = await training.deck.awaiting(member) if habit.new_left(CardOrigin.GAME) else 0
    ready = await training.deck.count_ready(member, habit.wanted(WHOLE_DECK))
    title = "Nothing is due" if pile == WHOLE_DECK else "Nothing to drill now"
    if pile.weakness:
        title = f"{pile.weakness.title}: nothing to drill now"
    if ready and pile == WHOLE_DECK:
        title = "Ready for a set?"
    results = []
    if habit.is_finished:
        title = f"Set finished: {counted(len(habit.answered), 'card')}"
        results = [text.format(habit.count(o)) for o, text in _OUTCOMES.items() if habit.count(o)]
    left = _what_is_left(pile, habit, tally, ready, awaiting)
    shown = embed(title, *results, _streak(habit), "", *left, colour=GREEN)
    for name, count in (("Due", tally.due), ("Solved", tally.solved), ("Learnt", tally.learnt)):
        add_field(shown, name, [f"{count:,}"], inline=True)
    shown.set_footer(text=f"A card is learnt once it need not come back for {LEARNT_DAYS} days.")
    row = await _more_to_do(interaction, habit, is_deck_done=not (ready or awaiting))
    return Reply(shown, [row, [button("My progress", routes.PROGRESS.id(member))]])


def _streak(habit: Habit) -> str | None:
    if not habit.streak:
        return None
    best = f" Your longest is {habit.longest}." if habit.longest > habit.streak else ""
    when = "tomorrow" if habit.has_trained_today else "today"
    return f"🔥 **Streak: {counted(habit.streak, 'day')}.**{best} Finish a set {when} to add a day."


def _what_is_left(
    pile: Pile, habit: Habit, tally: DeckTally, ready: int, awaiting: int
) -> list[str]:
    lines = []
    if pile == LICHESS_PUZZLES and not habit.new_left(pile.origin):
        lines.append(f"You have had today's {PUZZLES_A_DAY} puzzles from Lichess.")
    elif not habit.new_left(pile.origin) and (tally.new or pile.colour is not None):
        limit = counted(habit.new_a_day, "new card")
        lines.append(f"You have had today's {limit}. `/train new_a_day:` changes that.")
    elif pile.weakness and not (habit.is_finished or awaiting):
        lines.append("A drill takes those that make a card, and rests each for 12 hours.")
    if ready:
        lines.append(f"{counted(ready, 'more card')} ready in your deck.")
    elif awaiting:
        lines.append(f"{counted(awaiting, 'more mistake')} to check. Try in a minute.")
    elif tally.held_back:
        lines.append("One of your positions is a puzzle of the day. It is back here within a day.")
    elif tally.next_due:
        lines.append(f"The next card comes back {relative(tally.next_due)}.")
    return lines or ([] if tally.new else [_EMPTY])


async def _more_to_do(
    interaction: Interaction, habit: Habit, is_deck_done: bool
) -> list[Component]:
    services, member, row = interaction.client.services, interaction.user.id, []
    if not is_deck_done:
        label = "Another set" if habit.is_finished else "Train"
        row.append(button(label, routes.TRAIN.id(WHOLE_DECK.key), ButtonStyle.primary))
    elif habit.new_left(CardOrigin.LICHESS):
        topic = await services.training.lichess_puzzles.worst_topic(member)
        label = f"Lichess puzzles: {TEXTS[topic].name}" if topic else "Lichess puzzles"
        row.append(button(label, routes.TRAIN.id(LICHESS_PUZZLES.key), ButtonStyle.primary))
    if habit.new_left(CardOrigin.REPERTOIRE):
        for colour in await services.openings.repertoires.colours(member):
            drill = routes.TRAIN.id(Pile.of_repertoire(colour).key)
            row.append(button(f"Drill {side_name(colour)}", drill))
    return row
