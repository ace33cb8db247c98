"""The answers to a preview's questions, and the green button that commits it."""

from dataclasses import replace

from bot.imports.draft import OrganiserAnswer
from bot.imports.match.answers import QuestionKind, RatingsAre, RepeatAnswer
from bot.imports.service import Previewed
from cogs.common import routes
from cogs.common.handles import with_link_claims
from cogs.common.import_previews import GAMES_ROOM, left_out_reply, preview_reply
from cogs.common.organisers import importing
from cogs.common.replies import Reply, button, listed, note, plain
from cogs.common.responding import (
    all_chosen,
    edit,
    in_time,
    one_at_a_time,
    responds_privately,
    send,
    update,
    updates,
)
from cogs.common.results import change_reply
from cogs.common.routes import Interaction


async def _answer(interaction: Interaction, draft_id: str, answer: OrganiserAnswer) -> None:
    async def reply() -> Reply:
        imports, by = await importing(interaction)
        return preview_reply(await imports.answer(by, draft_id, answer))

    with one_at_a_time(draft_id):
        await update(interaction, reply())


def _picked(interaction: Interaction) -> dict[str, str]:
    """The answers picked in a menu, by question. Two answers to one question are none."""
    pairs = [value.partition(":") for value in all_chosen(interaction)]
    questions = [question for *_, question in pairs]
    return {question: answer for answer, _, question in pairs if questions.count(question) == 1}


@routes.IDENTIFY.handler
async def _identify(interaction: Interaction, draft_id: str) -> None:
    names = {name: int(player_id) for name, player_id in _picked(interaction).items()}
    await _answer(interaction, draft_id, OrganiserAnswer(names=names))


@routes.ALL_NAMES.handler
async def _all_names(interaction: Interaction, draft_id: str, as_proposed: bool) -> None:
    answer = OrganiserAnswer(accepts_proposals=as_proposed, rest_are_new=not as_proposed)
    await _answer(interaction, draft_id, answer)


@routes.VERDICTS.handler
async def _verdicts(interaction: Interaction, draft_id: str) -> None:
    await _answer(interaction, draft_id, OrganiserAnswer(games=_picked(interaction)))


@routes.ALL_GAMES.handler
async def _all_games(interaction: Interaction, draft_id: str, verdict: RepeatAnswer) -> None:
    await _answer(interaction, draft_id, OrganiserAnswer(all_games=verdict))


@routes.VOID_DROPPED.handler
async def _void_dropped(interaction: Interaction, draft_id: str) -> None:
    await _answer(interaction, draft_id, OrganiserAnswer(voids_dropped=True))


@routes.TAKE_RATINGS.handler
async def _take_ratings(interaction: Interaction, draft_id: str) -> None:
    await _answer(interaction, draft_id, OrganiserAnswer(takes_side_ratings=True))


@routes.RATINGS_ARE.handler
async def _ratings_are(interaction: Interaction, draft_id: str, are: RatingsAre) -> None:
    await _answer(interaction, draft_id, OrganiserAnswer(ratings=are))


@routes.CHOOSE.handler
async def _choose(interaction: Interaction, draft_id: str, topic: QuestionKind) -> None:
    await _answer(interaction, draft_id, OrganiserAnswer(topic=topic, chosen=_picked(interaction)))


@routes.CHOOSE_FOR_ALL.handler
async def _choose_for_all(
    interaction: Interaction, draft_id: str, topic: QuestionKind, answer: str
) -> None:
    await _answer(interaction, draft_id, OrganiserAnswer(topic=topic, for_all=answer))


@routes.COMMIT.handler
async def _commit(interaction: Interaction, draft_id: str, count_repeats: bool) -> None:
    async def replies() -> tuple[Reply, Reply | None]:
        imports, by = await importing(interaction)
        entered = await imports.record_or_ask(by, draft_id, count_repeats)
        if isinstance(entered, Previewed):
            return preview_reply(entered), None
        games = listed(map(plain, entered.games.first_lines), GAMES_ROOM, entered.games.length)
        own = note("Recorded.")
        public = change_reply(entered.change, f"Recorded: {entered.amount}", games)
        if entered.left_out_id:
            own = left_out_reply(entered.left_out, own.text)
            again = button("Rows left out", routes.LEFT_OUT.id(entered.left_out_id))
            public = replace(public, rows=[*public.rows, [again]])
        return await with_link_claims(interaction, own), public

    with one_at_a_time(draft_id):
        in_its_place, recorded = await in_time(interaction, replies(), in_place=True)
        await edit(interaction, in_its_place)
        if recorded:
            await send(interaction, recorded)


@routes.LEFT_OUT.handler
@responds_privately
async def _left_out(interaction: Interaction, draft_id: str) -> Reply:
    imports, by = await importing(interaction)
    return left_out_reply(await imports.left_out(by, draft_id))


@routes.DISCARD.handler
@updates
async def _discard(interaction: Interaction, draft_id: str) -> Reply:
    await interaction.client.services.imports.files.discard(interaction.user.id, draft_id)
    return note("Discarded. Nothing was recorded.")
