"""A member says which guest on the roster they are, and an organiser joins the two."""

import asyncio
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from bot.club.ledger.change import Change
from bot.club.ledger.reader import IS_A_GUEST, LedgerReader
from bot.club.players.details import with_handles
from bot.club.players.likeness import Likeness, Lookalikes, spelling_key
from bot.club.players.merging import merge_players
from bot.club.players.names import Directory, Name
from bot.club.settings import ClubSettings
from bot.club.standings import known_players
from bot.club.values import NAME_LENGTH, Member, Player
from bot.errors import KibitzError
from bot.storage.database import upsert
from bot.storage.tables import ACCOUNT, accounts, claims, link_claims, linked_by, players
from bot.text import one_line

_MOST_COMPARED = 300
_IS_FREE = (IS_A_GUEST, players.c.merged_into.is_(None), ~players.c.erased)
_SERVER, _USER = (sa.bindparam(name, type_=sa.BigInteger) for name in ("server", "user"))
_MAY_OFFER = sa.select(
    sa.exists().where(players.c.server_id == _SERVER, *_IS_FREE)
    & ~sa.exists().where(
        players.c.server_id == _SERVER, players.c.user_id == _USER, players.c.on_roster
    )
    & ~sa.exists().where(claims.c.server_id == _SERVER, claims.c.user_id == _USER)
)
ClaimKey = tuple[int, int | str]  # a member's id, and a guest's id or a site name


@dataclass(frozen=True)
class LikelyClaim:
    member: Member
    guest: Player | None  # None if only a site name is claimed
    is_claimed: bool  # or else Kibitz noticed that the names are the same
    account: str | None = None  # the unproven link that it rests on

    @property
    def key(self) -> ClaimKey:
        return self.member.id, self.guest.id if self.guest else self.account or ""

    def private_tags(self, settings: ClubSettings) -> list[str]:
        tags = self.guest.tags if self.guest else ()
        return [tag for tag in tags if tag not in settings.public_tags]

    def is_routine(self, settings: ClubSettings) -> bool:
        """A nickname alone, or a child's name, is for an organiser to look at by itself."""
        return self.is_claimed and not self.private_tags(settings)


async def guest_to_offer(reader: LedgerReader, member: Member) -> Player | None:
    """The one guest whom a member probably is, until they have a club name or have answered."""
    # This comes with every /elo, so one query settles the usual cases.
    who = {"server": reader.server_id, "user": member.id}
    if not await reader.connection.scalar(_MAY_OFFER, who):
        return None
    linked = linked_by(member.id).add_columns(accounts.c.is_proven)
    sites: dict[str, bool] = dict((await reader.connection.execute(linked)).all())
    # An offer would tell whoever links a guest's account what that guest is called.
    handles = {account for account, is_proven in sites.items() if is_proven}
    handles.add(f"discord:{member.username.lower()}")
    names = [member.name, member.username, *(site.partition(":")[2] for site in sites)]
    # Only to keep a large roster from being read whole. SQLite folds the case of ASCII alone.
    words = re.findall(r"[^\W\d_]{2,}", " ".join(names))
    stems = {stem for word in words for stem in (word[:3], word[:3].title())}
    may_fit = sa.or_(
        *(players.c.name.icontains(stem, autoescape=True) for stem in stems),
        *(sa.cast(players.c.handles, sa.Text).contains(h, autoescape=True) for h in handles),
    )
    some = sa.select(players.c.id).where(reader.own(players), may_fit, *_IS_FREE)
    guests = await reader.players(players.c.id.in_(some.limit(_MOST_COMPARED)), reader.is_known)
    by_handle = [guest for guest in guests if handles.intersection(guest.handles)]
    fitting = by_handle or await asyncio.to_thread(_closest, guests, names)
    if len(fitting) != 1:
        return None
    own = await reader.find(member)
    return None if own and await reader.have_met(own.id, fitting[0].id) else fitting[0]


def _closest(guests: Sequence[Player], names: Sequence[str]) -> list[Player]:
    known = Lookalikes[Player]()
    for guest in guests:
        known.add(guest.name, guest)
    found = [each for name in names for each in known.like(name).items()]
    best = max([Likeness.SLIP, *(likeness for _, likeness in found)])
    return list({guest for guest, likeness in found if likeness == best})


async def guests_like(reader: LedgerReader, text: str) -> tuple[list[Player], bool]:
    """The guests whom a name may mean, and whether it is the first one's own."""
    directory, name = Directory(await known_players(reader)), Name(one_line(text, NAME_LENGTH))
    exact = await asyncio.to_thread(directory.exact, name)
    if guests := [player for player in exact if not (player.user_id or player.erased)]:
        return guests, True
    if exact:
        raise KibitzError(
            f"{exact[0].name} is a member already. If that is wrong, ask an organiser."
        )
    if near := [p for p in await asyncio.to_thread(directory.near, name) if not p.user_id]:
        return near, False
    raise KibitzError(f"The roster has nobody called “{name.text}”. Pick a name from the list.")


async def claim(change: Change, member: Member, player_id: int) -> Player:
    """Returns the guest claimed. An organiser's own claim is approved at once."""
    if not (found := await change.players(players.c.id == player_id, *_IS_FREE)):
        raise KibitzError("That entry is no longer free. If it is yours, ask an organiser.")
    [guest] = found
    if (own := await change.find(member)) and await change.have_met(own.id, guest.id):
        raise KibitzError(f"You have played against {guest.name}. Ask an organiser.")
    await _note_answer(change, member, guest.id)
    if member.is_organiser:
        await approve(change, [(member.id, guest.id)])
    return guest


async def claim_nobody(change: Change, member: Member) -> None:
    """The member is offered no guest again."""
    await _note_answer(change, member, None)


async def _note_answer(change: Change, member: Member, player_id: int | None) -> None:
    own = {"server_id": change.server_id, "user_id": member.id}
    answer = {"player_id": player_id, "name": member.name}
    await upsert(change.connection, claims, [own | answer], update=tuple(answer))


async def open_claims(reader: LedgerReader) -> list[LikelyClaim]:
    query = claims.select().where(reader.own(claims)).order_by(claims.c.name, claims.c.user_id)
    rows = (await reader.connection.execute(query)).all()
    claimed = players.c.id.in_(sa.select(claims.c.player_id).where(reader.own(claims)))
    guests = {guest.id: guest for guest in await reader.players(claimed, *_IS_FREE)}
    return [
        LikelyClaim(Member(row.user_id, row.name), guests[row.player_id], is_claimed=True)
        for row in rows
        if row.player_id in guests
    ]


async def note_links(change: Change, linked: Collection[tuple[Member, str]]) -> None:
    """An import has met these members' unproven accounts, and has not taken their word."""
    own = {"server_id": change.server_id}
    rows = [own | {"user_id": who.id, "account": each, "name": who.name} for who, each in linked]
    await upsert(change.connection, link_claims, rows, update=("name",))


async def open_link_claims(reader: LedgerReader) -> list[LikelyClaim]:
    """One lapses with its link, or once a proof or the roster gives that name to a member."""
    is_proven = sa.exists().where(link_claims.c.account == ACCOUNT, accounts.c.is_proven)
    query = link_claims.select().where(
        reader.own(link_claims),
        ~link_claims.c.is_rejected,
        link_claims.c.account.in_(linked_by(link_claims.c.user_id)),
        ~is_proven,
    )
    query = query.order_by(*link_claims.c["name", "user_id"])
    rows = (await reader.connection.execute(query)).all()
    has_one = (players.c.handles.is_not(None), players.c.merged_into.is_(None))
    holders: dict[str, list[Player]] = {}
    for player in await reader.players(*has_one) if rows else ():
        for handle in player.handles:
            holders.setdefault(handle, []).append(player)
    found = []
    for row in rows:
        member, guests = Member(row.user_id, row.name), holders.get(row.account, [])
        if not guests:
            found.append(LikelyClaim(member, None, True, row.account))
        elif not any(guest.user_id for guest in guests):
            found += [LikelyClaim(member, guest, True, row.account) for guest in guests]
    return found


async def claims_to_settle(reader: LedgerReader) -> list[LikelyClaim]:
    """The open claims, then the members who have a guest's very name and have not answered."""
    found = await open_claims(reader)
    claimed = {each.key for each in found}
    found += [each for each in await open_link_claims(reader) if each.key not in claimed]
    answered = sa.select(claims.c.user_id).where(reader.own(claims))
    members = await reader.players(players.c.user_id.not_in(answered), ~players.c.on_roster)
    guests = {spelling_key(g.name): g for g in await reader.players(*_IS_FREE, reader.is_known)}
    for player in members:
        twin = guests.get(spelling_key(player.name))
        if player.user_id and twin and not await reader.have_met(player.id, twin.id):
            found.append(LikelyClaim(Member(player.user_id, player.name), twin, is_claimed=False))
    return list({each.key: each for each in reversed(found)}.values())[::-1]


async def routine_among(reader: LedgerReader, keys: Collection[ClaimKey]) -> set[ClaimKey]:
    waiting = await claims_to_settle(reader)
    return {each.key for each in waiting if each.is_routine(reader.settings)}.intersection(keys)


def lapsed(waiting: Sequence[LikelyClaim], approved: Sequence[LikelyClaim]) -> list[LikelyClaim]:
    """The claims to guests whom other members have turned out to be."""
    taken = [each.guest for each in approved]
    return [each for each in waiting if each.guest in taken and each not in approved]


async def approve(change: Change, keys: Collection[ClaimKey]) -> list[LikelyClaim]:
    """Each is a claim's key, as it was shown. Those no longer open are left."""
    chosen = await _still_open(change, keys)
    wanted = [each.key[1] for each in chosen]
    if twice := next((each for each in chosen if wanted.count(each.key[1]) > 1), None):
        name = twice.guest.name if twice.guest else twice.account
        raise KibitzError(f"Two members cannot both be {name}. Choose one of them.")
    for each in chosen:
        member = await change.find(each.member) or await change.enrol(each.member)
        if each.guest:
            await merge_players(change, each.guest, member, is_club_name=True)
        else:
            handles = with_handles(member, [each.account or ""])
            await change.update(players, {member.id: {"handles": handles}})
    return chosen


async def reject(change: Change, keys: Collection[ClaimKey]) -> list[LikelyClaim]:
    chosen = await _still_open(change, keys)
    for each in chosen:
        if not each.account:
            await claim_nobody(change, each.member)
        names = each.guest.handles if each.guest else [each.account or ""]
        own = link_claims.update().filter_by(server_id=change.server_id, user_id=each.member.id)
        rejected = own.where(link_claims.c.account.in_(names)).values(is_rejected=True)
        await change.connection.execute(rejected)
    return chosen


async def _still_open(reader: LedgerReader, keys: Collection[ClaimKey]) -> list[LikelyClaim]:
    if found := [each for each in await claims_to_settle(reader) if each.key in keys]:
        return found
    raise KibitzError("That has been settled already. See /club claims.")
