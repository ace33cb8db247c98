"""Organisers look after the players: names, tags and starting ratings."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import sqlalchemy as sa

from bot.club.ledger.actions import Action
from bot.club.ledger.change import RATING_COLUMNS, Change
from bot.club.ledger.reader import IS_A_GUEST, LedgerReader
from bot.club.players import details
from bot.club.players.likeness import spelling_key
from bot.club.ratings.elo import PROVISIONAL_GAMES
from bot.club.settings import MAIN_POOL
from bot.club.standings import known_players, leaderboard
from bot.club.values import NAME_LENGTH, Guest, Person, Player, name_key
from bot.errors import KibitzError
from bot.storage.tables import changes, edits, players, standings
from bot.text import one_line


@dataclass(frozen=True)
class RosterLine:
    player: Player
    rating: float  # in the main pool
    games: int  # there, with those from before the starting rating

    @property
    def provisional(self) -> bool:
        return self.games < PROVISIONAL_GAMES


async def roster_of(reader: LedgerReader, tag: str | None = None) -> list[RosterLine]:
    """Everyone whom the club knows, by name."""
    table = {row.player_id: row for row in await leaderboard(reader, MAIN_POOL)}
    lines = []
    for player in await known_players(reader):
        if player.merged_into or player.erased or (tag and tag not in player.tags):
            continue
        start, row = player.start(MAIN_POOL, reader.settings.start_rating), table.get(player.id)
        games = start.games + (row.record.games if row else 0)
        lines.append(RosterLine(player, row.rating if row else start.rating, games))
    return sorted(lines, key=lambda line: name_key(line.player.name))


async def tags_in_use(reader: LedgerReader, *, for_organiser: bool) -> list[str]:
    query = sa.select(players.c.tags).where(reader.own(players), players.c.merged_into.is_(None))
    found = await reader.connection.scalars(query.where(players.c.tags.is_not(None)))
    used = {tag for tags in found for tag in tags}
    return sorted(used if for_organiser else used.intersection(reader.settings.public_tags))


async def known_tag(reader: LedgerReader, text: str, *, for_organiser: bool) -> str:
    """To a member, a private tag is like one that nobody has."""
    tags = await tags_in_use(reader, for_organiser=for_organiser)
    if (tag := details.tag_called(text)) in tags:
        return tag
    advice = f"This server has: {', '.join(tags[:30])}." if tags else "See /club tag."
    if for_organiser:
        raise KibitzError(f"No player has the tag “{tag}”. {advice}")
    advice = advice if tags else "An organiser can make one public with /club tag."
    raise KibitzError(f"No public tag is called “{tag}”. {advice}")


async def publish_tag(change: Change, text: str, is_public: bool) -> None:
    tag, public = details.tag_called(text), set(change.settings.public_tags)
    if tag not in public:
        await known_tag(change, tag, for_organiser=True)
    await change.configure(public_tags=sorted(public | {tag} if is_public else public - {tag}))


async def rename(change: Change, person: Person, new: str) -> Player:
    """Returns the player as they were."""
    player, name = await change.enrol_known(person), one_line(new, NAME_LENGTH)
    if not name or (name == player.name and (player.on_roster or not player.user_id)):
        raise KibitzError("Give the player a new name.")
    for other in await change.players(IS_A_GUEST, players.c.id != player.id):
        if spelling_key(other.name) != spelling_key(name):
            continue
        if other.merged_into != player.id:
            raise KibitzError(
                f"The name {name} is taken. If it is the same person, use /club merge."
            )
        if not player.user_id:  # no two guests have one name, so the two change places
            await change.update(players, {other.id: {"name": player.name}})
    await change.update(players, {player.id: details.renamed(player, name)})
    return player


async def set_start_rating(
    change: Change, person: Person, rating: float | None, games: int | None, pool: str | None
) -> Player:
    """None goes back to the server's starting rating, unless only `games` is being set."""
    player = await change.enrol(person)
    starts, default = dict(player.pool_starts), change.settings.start_rating
    if pool is None:
        # Whoever names no pool expects the main one to change.
        if rating is not None or games is None:
            starts.pop(MAIN_POOL, None)
            await change.update(players, {player.id: {"start_rating": rating}})
        if games is not None:
            await change.update(players, {player.id: {"prior_games": games, "on_roster": True}})
    pool = change.settings.pool(pool) if pool else None
    if pool and rating is None and games is None:
        starts.pop(pool, None)
    elif own := pool or (MAIN_POOL if MAIN_POOL in starts else None):
        now = player.start(own, default)
        includes = list(now.includes) if rating is None else []
        starts[own] = [rating or now.rating, now.games if games is None else games, includes]
    await change.update(players, {player.id: {"pool_starts": starts}})
    [player] = await change.players(players.c.id == player.id)
    return player


async def start_newcomers(change: Change, ids: Collection[int], rating: int, pool: str) -> None:
    """Of these players, those with no game in the pool, and no rating but an earlier entry's."""
    pools: dict[int, set[str]] = {own: set() for own in ids}
    played = sa.select(*standings.c["player_id", "pool"]).where(standings.c.player_id.in_(ids))
    for own, each in await change.connection.execute(played):
        pools[own].add(each)
    by_entry, wanted = await _rated_by_an_entry(change, ids), dict[int, dict[str, object]]()
    for player in await change.players(players.c.id.in_(ids)):
        if pool in pools[player.id] or (player.has_a_start(pool) and player.id not in by_entry):
            continue
        if pools[player.id] or pool in player.pool_starts:  # their other pools stay as they are
            start = [rating, player.start(pool, rating).games, []]
            wanted[player.id] = {"pool_starts": {**player.pool_starts, pool: start}}
        else:
            wanted[player.id] = {"start_rating": rating}
    await change.update(players, wanted)


async def _rated_by_an_entry(reader: LedgerReader, ids: Collection[int]) -> set[int]:
    """Those whom nothing but /tournament add has given a starting rating."""
    own = (edits.c.subject == players.name, edits.c.row_id.in_(ids), changes.c.undone_by.is_(None))
    query = sa.select(edits.c.row_id, edits.c.after, changes.c.action).join(changes).where(*own)
    actions: dict[int, set[str]] = {}
    for player_id, after, action in await reader.connection.execute(query):
        if action != Action.UNDO and not RATING_COLUMNS.isdisjoint(after):
            actions.setdefault(player_id, set()).add(action)
    return {player_id for player_id, each in actions.items() if each == {Action.TOURNAMENT}}


async def set_tag(change: Change, people: Iterable[Person], text: str, has: bool) -> list[Player]:
    """Returns those whom that changed."""
    tag, changed = details.tag_called(text), []
    for person in people:
        player = await change.enrol_known(person)
        if (tag in player.tags) != has:
            tags = details.with_tags(player, [tag]) if has else sorted({*player.tags} - {tag})
            await change.update(players, {player.id: {"tags": tags}})
            changed.append(player)
    return changed


async def set_spelling(change: Change, person: Person, text: str, is_theirs: bool) -> Player:
    player, spelling = await change.enrol_known(person), one_line(text, NAME_LENGTH)
    key = spelling_key(spelling)
    if is_theirs:
        if (holder := await change.find(Guest(spelling))) and holder.id != player.id:
            raise KibitzError(f"“{spelling}” already stands for {holder.name}.")
        spellings = details.with_spellings(player, [spelling])
    else:
        spellings = [kept for kept in player.spellings if spelling_key(kept) != key]
    if spellings == list(player.spellings):
        known = ", ".join(player.spellings) or "none"
        raise KibitzError(f"That changes nothing. The other spellings of {player.name}: {known}.")
    await change.update(players, {player.id: {"spellings": spellings}})
    return player
