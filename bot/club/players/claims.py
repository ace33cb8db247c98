"""A member says which entry on the roster is theirs, and an organiser joins the two."""

import asyncio
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from bot.club.ledger.change import Change
from bot.club.ledger.reader import LedgerReader
from bot.club.players.details import with_handles
from bot.club.players.likeness import Likeness, Lookalikes
from bot.club.players.names import Directory, Name
from bot.club.players.roster import merge_players
from bot.club.players.spelling import spelling_key
from bot.club.settings import ClubSettings
from bot.club.standings import _IS_KNOWN, known_players
from bot.club.values import NAME_LENGTH, Member, Player
from bot.errors import KibitzError
from bot.storage.database import upsert
from bot.storage.tables import ACCOUNT, accounts, claims, link_claims, linked_by, players
from bot.text import one_line

_MOST_COMPARED = 300
_IS_FREE = (players.c.user_id.is_(None), players.c.merged_into.is_(None), ~players.c.erased)
_SERVER, _USER = (sa.bindparam(name, type_=sa.BigInteger) for name in ("server", "user"))
_MAY_OFFER = sa.select(
    sa.exists().where(players.c.server_id == _SERVER, *_IS_FREE)
    & ~sa.exists().where(
        players.c.server_id == _SERVER, players.c.user_id == _USER, players.c.on_roster
    )
    & ~sa.exists().where(claims.c.server_id == _SERVER, claims.c.user_id == _USER)
)


@dataclass(frozen=True)
class LikelyClaim:
    member: Member
    entry: Player | None  # None if only a site name is claimed
    is_claimed: bool  # or else Kibitz noticed that the names are the same
    account: str | None = None  # the unproven link that it rests on

    @property
    def key(self) -> tuple[int, int | str]:
        return self.member.id, self.entry.id if self.entry else self.account or ""

    def private_tags(self, settings: ClubSettings) -> list[str]:
        tags = self.entry.tags if self.entry else ()
        return [tag for tag in tags if tag not in settings.public_tags]

    def is_routine(self, settings: ClubSettings) -> bool:
        """A nickname alone, or a child's entry, is for an organiser to look at by itself."""
        return self.is_claimed and not self.private_tags(settings)


async def entry_to_offer(reader: LedgerReader, member: Member) -> Player | None:
    """The one guest whom a member probably is, until they have a club name or have answered."""
    # This comes with every /elo, so one query settles the usual cases.
    if not await reader.connection.scalar(
        _MAY_OFFER, {"server": reader.server_id, "user": member.id}
    ):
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
    guests = await reader.players(players.c.id.in_(some.limit(_MOST_COMPARED)), _IS_KNOWN)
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


async def entries_like(reader: LedgerReader, text: str) -> tuple[list[Player], bool]:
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


async def claim(change: Change, member: Member, player_id: int | None) -> Player | None:
    """With no player, the member is offered none again. Returns the entry claimed."""
    entry = None
    if player_id is not None:
        entry = await _free_entry(change, player_id)
        if (own := await change.find(member)) and await change.have_met(own.id, entry.id):
            raise KibitzError(f"You have played against {entry.name}. Ask an organiser.")
    row = {"server_id": change.server_id, "user_id": member.id, "player_id": player_id}
    await upsert(
        change.connection, claims, [row | {"name": member.name}], update=("player_id", "name")
    )
    return entry


async def _free_entry(reader: LedgerReader, player_id: int) -> Player:
    if found := await reader.players(players.c.id == player_id, *_IS_FREE):
        return found[0]
    raise KibitzError("That entry is no longer free. If it is yours, ask an organiser.")


async def open_claims(reader: LedgerReader) -> list[LikelyClaim]:
    query = claims.select().where(reader.own(claims)).order_by(claims.c.name, claims.c.user_id)
    rows = (await reader.connection.execute(query)).all()
    claimed = players.c.id.in_(sa.select(claims.c.player_id).where(reader.own(claims)))
    entries = {entry.id: entry for entry in await reader.players(claimed, *_IS_FREE)}
    return [
        LikelyClaim(Member(row.user_id, row.name), entries[row.player_id], is_claimed=True)
        for row in rows
        if row.player_id in entries
    ]


async def note_links(change: Change, linked: Collection[tuple[Member, str]]) -> None:
    """An import has met these members' unproven accounts, and has not taken their word."""
    rows = [
        {
            "server_id": change.server_id,
            "user_id": member.id,
            "account": account,
            "name": member.name,
        }
        for member, account in linked
    ]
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
    rows = (
        await reader.connection.execute(query.order_by(*link_claims.c["name", "user_id"]))
    ).all()
    has_one = (players.c.handles.is_not(None), players.c.merged_into.is_(None))
    holders: dict[str, list[Player]] = {}
    for player in await reader.players(*has_one) if rows else ():
        for handle in player.handles:
            holders.setdefault(handle, []).append(player)
    found = []
    for row in rows:
        member, entries = Member(row.user_id, row.name), holders.get(row.account, [])
        if not entries:
            found.append(LikelyClaim(member, None, True, row.account))
        elif not any(entry.user_id for entry in entries):
            found += [LikelyClaim(member, entry, True, row.account) for entry in entries]
    return found


async def claims_to_settle(reader: LedgerReader) -> list[LikelyClaim]:
    """The open claims, then the members who have a guest's very name and have not answered."""
    found = await open_claims(reader)
    claimed = {pairing.key for pairing in found}
    found += [pairing for pairing in await open_link_claims(reader) if pairing.key not in claimed]
    answered = sa.select(claims.c.user_id).where(reader.own(claims))
    members = await reader.players(players.c.user_id.not_in(answered), ~players.c.on_roster)
    guests = {spelling_key(g.name): g for g in await reader.players(*_IS_FREE, _IS_KNOWN)}
    for player in members:
        twin = guests.get(spelling_key(player.name))
        if player.user_id and twin and not await reader.have_met(player.id, twin.id):
            found.append(LikelyClaim(Member(player.user_id, player.name), twin, is_claimed=False))
    return list({pairing.key: pairing for pairing in reversed(found)}.values())[::-1]


async def approve(change: Change, keys: Collection[tuple[int, int | str]]) -> list[LikelyClaim]:
    """Each is a pairing's key, as it was shown. Those no longer open are left."""
    chosen = await _still_open(change, keys)
    wanted = [pairing.key[1] for pairing in chosen]
    if twice := next((each for each in chosen if wanted.count(each.key[1]) > 1), None):
        name = twice.entry.name if twice.entry else twice.account
        raise KibitzError(f"Two members cannot both be {name}. Choose one of them.")
    for pairing in chosen:
        member = await change.find(pairing.member) or await change.enrol(pairing.member)
        if pairing.entry:
            await merge_players(change, pairing.entry, member, is_club_name=True)
        else:
            handles = with_handles(member, [pairing.account or ""])
            await change.update(players, {member.id: {"handles": handles}})
    return chosen


async def reject(change: Change, keys: Collection[tuple[int, int | str]]) -> list[LikelyClaim]:
    chosen = await _still_open(change, keys)
    for pairing in chosen:
        if not pairing.account:
            await claim(change, pairing.member, None)
        names = pairing.entry.handles if pairing.entry else [pairing.account or ""]
        own = link_claims.update().filter_by(server_id=change.server_id, user_id=pairing.member.id)
        rejected = own.where(link_claims.c.account.in_(names)).values(is_rejected=True)
        await change.connection.execute(rejected)
    return chosen


async def _still_open(
    reader: LedgerReader, keys: Collection[tuple[int, int | str]]
) -> list[LikelyClaim]:
    if found := [pairing for pairing in await claims_to_settle(reader) if pairing.key in keys]:
        return found
    raise KibitzError("That has been settled already. See /club claims.")
