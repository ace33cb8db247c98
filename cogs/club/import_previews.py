"""The answers to a preview's questions, and the green button that commits it."""

from dataclasses import replace

from bot.imports.draft import Reply
from bot.imports.match.plan import RatingsAre, Topic, Verdict
from bot.imports.service import Previewed
from cogs.common import routes
from cogs.common.handles import with_link_claims
from cogs.common.import_previews import GAMES_ROOM, left_out_card, preview_card
from cogs.common.organisers import transferring
from cogs.common.replies import Card, button, listed, note, plain
from cogs.common.responding import all_chosen, edit, in_time, one_at_a_time, reply, send, update
from cogs.common.results import change_card
from cogs.common.routes import Interaction


async def _answer(interaction: Interaction, draft_id: str, reply: Reply) -> None:
    async def card() -> Card:
        transfers, by = await transferring(interaction)
        return preview_card(await transfers.answer(by, draft_id, reply))

    with one_at_a_time(draft_id):
        await update(interaction, card())


def _picked(interaction: Interaction) -> dict[str, str]:
    """The answers picked in a menu, by question. Two answers to one question are none."""
    pairs = [value.partition(":") for value in all_chosen(interaction)]
    questions = [question for *_, question in pairs]
    return {question: answer for answer, _, question in pairs if questions.count(question) == 1}


@routes.IDENTIFY.handler
async def _identify(interaction: Interaction, draft_id: str) -> None:
    names = {name: int(player_id) for name, player_id in _picked(interaction).items()}
    await _answer(interaction, draft_id, Reply(names=names))


@routes.ALL_NAMES.handler
async def _all_names(interaction: Interaction, draft_id: str, as_proposed: bool) -> None:
    reply = Reply(accepts_proposals=as_proposed, rest_are_new=not as_proposed)
    await _answer(interaction, draft_id, reply)


@routes.VERDICTS.handler
async def _verdicts(interaction: Interaction, draft_id: str) -> None:
    await _answer(interaction, draft_id, Reply(games=_picked(interaction)))


@routes.ALL_GAMES.handler
async def _all_games(interaction: Interaction, draft_id: str, verdict: Verdict) -> None:
    await _answer(interaction, draft_id, Reply(all_games=verdict))


@routes.VOID_DROPPED.handler
async def _void_dropped(interaction: Interaction, draft_id: str) -> None:
    await _answer(interaction, draft_id, Reply(voids_dropped=True))


@routes.TAKE_RATINGS.handler
async def _take_ratings(interaction: Interaction, draft_id: str) -> None:
    await _answer(interaction, draft_id, Reply(takes_side_ratings=True))


@routes.RATINGS_ARE.handler
async def _ratings_are(interaction: Interaction, draft_id: str, are: RatingsAre) -> None:
    await _answer(interaction, draft_id, Reply(ratings=are))


@routes.CHOOSE.handler
async def _choose(interaction: Interaction, draft_id: str, topic: Topic) -> None:
    await _answer(interaction, draft_id, Reply(topic=topic, chosen=_picked(interaction)))


@routes.CHOOSE_FOR_ALL.handler
async def _choose_for_all(
    interaction: Interaction, draft_id: str, topic: Topic, answer: str
) -> None:
    await _answer(interaction, draft_id, Reply(topic=topic, for_all=answer))


@routes.COMMIT.handler
async def _commit(interaction: Interaction, draft_id: str, count_repeats: bool) -> None:
    async def cards() -> tuple[Card, Card | None]:
        transfers, by = await transferring(interaction)
        entered = await transfers.record_or_ask(by, draft_id, count_repeats)
        if isinstance(entered, Previewed):
            return preview_card(entered), None
        games = listed(map(plain, entered.games.first_lines), GAMES_ROOM, entered.games.length)
        own = note("Recorded.")
        public = change_card(entered.change, f"Recorded: {entered.amount}", games)
        if entered.left_out_id:
            own = left_out_card(entered.left_out, own.text)
            again = button("Rows left out", routes.LEFT_OUT.id(entered.left_out_id))
            public = replace(public, rows=[*public.rows, [again]])
        return await with_link_claims(interaction, own), public

    with one_at_a_time(draft_id):
        in_its_place, recorded = await in_time(interaction, cards(), in_place=True)
        await edit(interaction, in_its_place)
        if recorded:
            await send(interaction, recorded)


@routes.LEFT_OUT.handler
async def _left_out(interaction: Interaction, draft_id: str) -> None:
    async def card() -> Card:
        transfers, by = await transferring(interaction)
        return left_out_card(await transfers.left_out(by, draft_id))

    await reply(interaction, card(), private=True)


@routes.DISCARD.handler
async def _discard(interaction: Interaction, draft_id: str) -> None:
    async def card() -> Card:
        drafts = interaction.client.services.drafts
        await drafts.get_packed(draft_id, interaction.user.id)  # which refuses anybody else
        await drafts.discard(draft_id)
        return note("Discarded. Nothing was recorded.")

    await update(interaction, card())
