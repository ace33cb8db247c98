"""What is stored about a member, a guest or a server: each feature's part, taken in order.

On SQLite a long erasure commits as it goes. So whatever leads to other rows is erased after them,
and one that was cut short can be run again.
"""

from dataclasses import dataclass
from typing import Any

from bot.accounts import privacy as accounts
from bot.accounts.store import linkers_of
from bot.club import privacy as club
from bot.club.ledger.actions import Action
from bot.club.ledger.ledger import Ledger
from bot.club.ratings.careers import Movement
from bot.club.values import Member
from bot.community import privacy as community
from bot.following import privacy as following
from bot.friendlies import privacy as friendlies
from bot.games.privacy import FORMER_MEMBER
from bot.openings import privacy as openings
from bot.review import privacy as review
from bot.sites.finder import SITE_NAMES
from bot.storage.database import Database, count_rows
from bot.storage.notes import about_server
from bot.storage.tables import drafts, linked_by, notes, servers
from bot.storage.transaction import Transaction
from bot.teams import privacy as teams
from bot.tournaments import privacy as tournaments
from bot.tournaments.boards.entries import keep_scores
from bot.training import privacy as training


@dataclass(frozen=True)
class MemberData:
    club: club.ClubData
    tournament_entries: int
    time_zone: str | None
    friendlies: int
    squads_and_answers: tuple[int, int]
    reviews: review.ReviewData
    drafts: int
    following: following.FollowingData
    training: training.TrainingData
    openings: openings.OpeningsData
    community: community.CommunityData


async def data_of(database: Database, user_id: int) -> MemberData:
    async with database.snapshot() as connection:
        return MemberData(
            await club.data_of(connection, user_id),
            await tournaments.count_entries(connection, user_id),
            await tournaments.time_zone_of(connection, user_id),
            await friendlies.count(connection, user_id),
            await teams.count(connection, user_id),
            await review.data_of(connection, user_id),
            await count_rows(connection, drafts.c.user_id == user_id),
            await following.data_of(connection, user_id),
            await training.data_of(connection, user_id),
            await openings.data_of(connection, user_id),
            await community.data_of(connection, user_id),
        )


async def site_names(database: Database, user_id: int) -> dict[str, bool]:
    """Such as "lichess:ann", each with whether it is theirs to erase. A link alone is no proof."""
    async with database.snapshot() as connection:
        challenged = await tournaments.challenged_as(connection, user_id)
        listed = await club.listed_accounts(connection, user_id)
        vouched_for = {account for account in listed if account.partition(":")[0] in SITE_NAMES}
        vouched_for.update(account for account, has_result in challenged if has_result)
        linked, found = await connection.scalars(linked_by(user_id)), {}
        for account in sorted(vouched_for.union(linked, dict(challenged))):
            prover, _ = await linkers_of(connection, account)
            is_contested = prover or await club.is_listed_for_another(connection, account, user_id)
            found[account] = prover == user_id or (account in vouched_for and not is_contested)
    return found


async def spellings(database: Database, **who: int) -> dict[int, dict[int, list[str]]]:
    """Every way that a member (`user_id`) or a guest (`id`) is written, by server and player."""
    names: dict[int, dict[int, list[str]]] = {}
    async with database.snapshot() as connection:
        for row in await club.players_known_as(connection, **who):
            sites = [handle.partition(":")[2] for handle in row.handles]
            names.setdefault(row.server_id, {})[row.id] = [row.name, *row.spellings, *sites]
    return names


async def erase_site_names(database: Database, names: list[str]) -> None:
    """From what other people keep. Training is drawn from reviews, so it comes after them."""
    async with database.transaction() as transaction:
        for account in names:
            await tournaments.erase_site_name(transaction, account)
            await review.erase_site_name(transaction, account)
            await training.erase_site_name(transaction, account)
            await following.erase_site_name(transaction, account)
            await club.erase_site_name(transaction, account)


async def erase_member(database: Database, user_id: int) -> list[int]:
    """Returns the servers in which they still were a player, or had a challenge."""
    async with database.transaction() as transaction:
        people = await _erase_players(transaction, FORMER_MEMBER, user_id=user_id)
        await review.erase_member(transaction, user_id, training.FOLLOWED_REVIEWS)
        await following.erase_member(transaction, user_id)
        await community.erase_member(transaction, user_id)
        await openings.erase_member(transaction, user_id)
        await training.erase_member(transaction, user_id)
        await tournaments.erase_member(transaction, user_id)
        elsewhere = await friendlies.erase_member(transaction, user_id)
        await accounts.erase_member(transaction, user_id)
        # After the links, since an import that meets one notes a claim for it.
        await club.erase_member(transaction, user_id)
        await transaction.delete(drafts, drafts.c.user_id == user_id)
    return [*elsewhere, *(player.server_id for player in people)]


async def erase_member_in(ledger: Ledger, server_id: int, user_id: int) -> None:
    """As a change, so that it follows any merge or import that is under way there."""
    async with ledger.change(server_id, Action.ERASE_MEMBER, None) as change:
        if player := await change.find(Member(user_id, "")):
            await tournaments.withdraw_everywhere(change, player)
        await _erase_players(
            change.transaction, FORMER_MEMBER, user_id=user_id, server_id=server_id
        )


async def erase_guest(
    ledger: Ledger, server_id: int, actor_id: int, player_id: int, with_games: bool
) -> list[Movement]:
    """Without `with_games` the results stay, nameless, so that no opponent's rating moves."""
    moved: list[Movement] = []
    if with_games:
        # A change of its own, because one that has deleted rows could not be taken back.
        async with ledger.change(server_id, Action.ERASE_GUEST, actor_id) as change:
            await club.erasable(change, player_id)
            await keep_scores(change, player_id)
            await teams.keep_card_scores(change, player_id)
            await club.withdraw_results(change, player_id)
        moved = change.moved
    async with ledger.change(server_id, Action.ERASE_GUEST, actor_id) as change:
        guest, _ = await club.erasable(change, player_id)
        await tournaments.withdraw_everywhere(change, guest)
        people = await _erase_players(change.transaction, "Former guest", id=player_id)
        await club.erase_guest(change, [player.id for player in people], with_starts=with_games)
    ledger.announce(server_id)
    return [movement for movement in moved if movement.name != guest.name]


async def erase_server(transaction: Transaction, server_id: int) -> None:
    await community.erase_server(transaction, server_id)
    await openings.erase_server(transaction, server_id)
    await review.erase_server(transaction, server_id)
    await friendlies.erase_server(transaction, server_id)
    await teams.erase_server(transaction, server_id)
    await tournaments.erase_server(transaction, server_id)
    await club.erase_server(transaction, server_id)
    await transaction.delete(notes, notes.c.key.startswith(about_server(server_id)))
    await transaction.delete(servers, servers.c.id == server_id)


async def _erase_players(transaction: Transaction, label: str, **who: int) -> list[Any]:
    people = await club.players_known_as(transaction.connection, **who)
    await tournaments.erase_players(transaction, people)
    await teams.erase_players(transaction, [player.id for player in people])
    await club.erase_players(transaction, [player.id for player in people], label)
    return people
