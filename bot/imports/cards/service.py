"""A match card is read, previewed, and recorded whole or not at all."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.club.dates import read_date
from bot.club.ledger.actions import Action
from bot.club.ledger.change import Change
from bot.club.ledger.ledger import Ledger
from bot.club.players.likeness import spelling_key
from bot.club.players.names import Name
from bot.club.values import Guest, Member, Player
from bot.errors import KibitzError
from bot.imports.cards.draft import KIND, CardDraft, CardQuestion, CardTopic
from bot.imports.cards.plan import CardPlan, plan_card
from bot.imports.read.files import is_workbook
from bot.imports.read.match_cards import check_card_size, read_card_file, read_card_text
from bot.imports.service import FileOptions
from bot.runtime.processes import SHORT, Processes
from bot.storage.drafts import DraftStore, GoneError
from bot.teams import organising
from bot.teams.card import MatchCard
from bot.teams.scoring import CardGame, enter_card
from bot.teams.store import load_teams, match_numbered
from bot.teams.values import HOME, TeamMatch


@dataclass(frozen=True)
class CardPreview:
    draft_id: str
    outcome: CardPlan | CardQuestion


class MatchCards:
    def __init__(self, ledger: Ledger, drafts: DraftStore, processes: Processes) -> None:
        self._ledger, self._drafts, self._processes = ledger, drafts, processes

    async def read_text(self, by: Member, text: str) -> MatchCard:
        return await self._processes.charged_to(by.id)(len(text), read_card_text, text)

    async def read_file(
        self, by: Member, size: int, fetch: Callable[[], Awaitable[bytes]], encoding: str | None
    ) -> MatchCard:
        check_card_size(size)
        async with self._processes.admitting(by.id):
            data = await fetch()
            size = len(data) + SHORT * is_workbook(data)
            return await self._processes.charged_to(by.id)(size, read_card_file, data, encoding)

    async def preview(
        self, server_id: int, by: Member, card: MatchCard, match_id: int, given: FileOptions
    ) -> CardPreview:
        """With 0, the match is found by the card."""
        settings, written = await self._ledger.settings(server_id), given.date or card.written_date
        order = given.order or settings.date_order
        day = read_date(written, settings.today, order).toordinal() if written else None
        draft = CardDraft(card, server_id, day, {CardTopic.MATCH: match_id} if match_id else {})
        outcome = await self._outcome(draft, by)
        return CardPreview(await self._drafts.put(by.id, draft), outcome)

    async def answer(
        self, server_id: int, by: Member, draft_id: str, key: str, answer: int
    ) -> CardPreview:
        draft = await self._draft(server_id, by, draft_id)
        draft = replace(draft, answers={**draft.answers, key: answer})
        outcome = await self._outcome(draft, by)
        await self._drafts.rewrite(draft_id, draft)
        return CardPreview(draft_id, outcome)

    async def record(
        self, server_id: int, by: Member, draft_id: str, checksum: str, channel_id: int | None
    ) -> tuple[Change, TeamMatch] | CardPreview:
        """The preview again, if the card would now do something else."""
        draft = await self._draft(server_id, by, draft_id)
        async with self._ledger.change(server_id, Action.MATCH_CARD, by) as change:
            try:
                plan = await plan_card(change, draft, by)
            except CardQuestion as question:
                return CardPreview(draft_id, question)
            if plan.checksum != checksum:
                notes = ["⚠ Something has changed since that preview. Look again.", *plan.notes]
                return CardPreview(draft_id, replace(plan, notes=notes))
            match = plan.match if plan.match.id else await _add_match(change, plan, channel_id)
            games = {}
            for number, game in plan.games.items():
                home, away = [await _enrolled(change, player) for player in game.players]
                games[number] = CardGame((home, away), game.marks)
            await enter_card(change, by, match, plan.pool, games)
            await change.finish()
            await self._drafts.use_up(draft_id, change.connection)
            return change, match_numbered(await load_teams(change), match.id)

    async def withdraw_naming(
        self, user_id: int | None, written: Mapping[int, Mapping[int, Sequence[str]]]
    ) -> None:
        """`written` has all of somebody's spellings, by server and player."""
        for draft_id, owner in (await self._drafts.owners_of(KIND)).items():
            with suppress(GoneError):
                draft = await self._drafts.get(CardDraft, draft_id, owner)
                own = written.get(draft.server, {})
                keys = {spelling_key(text) for texts in own.values() for text in texts}
                names = [Name.read(p.name) for line in draft.card.lines for p in line.players]
                chosen = (
                    own_id
                    for key, own_id in draft.answers.items()
                    if key.startswith(CardTopic.PLAYER)
                )
                if (
                    any(
                        n.user_id == user_id if n.user_id else spelling_key(n.text) in keys
                        for n in names
                    )
                    or any(key in spelling_key(note) for key in keys for note in draft.card.notes)
                    or not own.keys().isdisjoint(chosen)
                ):
                    await self._drafts.discard(draft_id)

    async def _draft(self, server_id: int, by: Member, draft_id: str) -> CardDraft:
        draft = await self._drafts.get(CardDraft, draft_id, by.id)
        if draft.server != server_id:
            raise KibitzError("That preview belongs to another server.")
        return draft

    async def _outcome(self, draft: CardDraft, by: Member) -> CardPlan | CardQuestion:
        async with self._ledger.read(draft.server) as reader:
            try:
                return await plan_card(reader, draft, by)
            except CardQuestion as question:
                return question


async def _add_match(change: Change, plan: CardPlan, channel_id: int | None) -> TeamMatch:
    match, team = plan.match, plan.match.own_teams[0]
    is_home = match.teams[HOME] is team
    if not team.id:
        wishes = organising.TeamWishes(team.name, boards=team.boards, channel_id=channel_id)
        team = await organising.create_team(change, wishes)
    fixture = organising.FixtureWishes(match.day, None, len(match.boards), match.home_has_white)
    return await organising.add_fixture(
        change, plan.club, team, match.names[is_home], is_home, fixture
    )


async def _enrolled(change: Change, player: Player | None) -> Player | None:
    if player and player.visiting is not None:
        return (await change.enrol_visitors([(player.name, player.visiting)]))[0]
    return await change.enrol(Guest(player.name)) if player and not player.id else player
