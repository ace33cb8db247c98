"""A finished Lichess arena or Swiss: its standings, and the games between players we know."""

import re
from collections.abc import Collection, Mapping, Sequence

from bot.club.players.names import Directory, Name
from bot.club.values import Member, Player
from bot.errors import KibitzError
from bot.games.links import LANGUAGE, LICHESS, addresses_in
from bot.imports.batch import Batch, GameRow, Place, Unit
from bot.imports.match.players import holders_of_handles
from bot.sites.lichess import Lichess
from bot.text import counted, one_line
from bot.tournaments.boards.states import EventState
from bot.tournaments.event import MOST_PLAYERS, NAME_LENGTH, Entrant, Event
from bot.tournaments.formats.lichess import LichessArena, LichessSwiss
from bot.tournaments.lichess.responses import (
    LichessEvent,
    LichessEventGame,
    LichessStanding,
    local_day,
    parsed,
)

_PATH = re.compile(rf"(?:{LANGUAGE})?/(tournament|swiss)/([A-Za-z0-9]{{8}})(?![A-Za-z0-9])")
_CHESS = ("standard", "chess960", "fromPosition")


class LichessEventLink:
    """Only the kind and the id of the pasted address are used."""

    def __init__(self, lichess: Lichess, text: str, zone: str) -> None:
        paths = (_PATH.match(each.rest) for each in addresses_in(text) if each.host == LICHESS)
        if len(found := {path.groups() for path in paths if path}) != 1:
            raise KibitzError(
                "link: takes one Lichess arena or Swiss, like lichess.org/tournament/… or "
                "lichess.org/swiss/…."
            )
        self._lichess, self._zone = lichess, zone
        [(self._kind, self._id)] = found
        self._variant = _CHESS[0]

    async def event(self) -> Event:
        """Its entrants have their usernames, and their places in the list as ids."""
        [summary] = parsed(LichessEvent, [await self._lichess.event(self._kind, self._id)])
        name = one_line(summary.name, NAME_LENGTH) or "Lichess event"
        self._variant = summary.variant
        if not summary.is_over:
            raise KibitzError(f"{name} is not finished. Import it once its standings are final.")
        if summary.players > MOST_PLAYERS:
            raise KibitzError(f"{name} had over {MOST_PLAYERS} players, the limit.")
        rows = await self._lichess.event_results(self._kind, self._id, MOST_PLAYERS)
        table = sorted(parsed(LichessStanding, rows[:MOST_PLAYERS]), key=lambda row: row.rank)
        if not table:
            raise KibitzError(f"Nobody played in {name}.")
        entrants = [
            Entrant(i, r.username, r.rating, final=(r.rank, r.points, r.tiebreak, r.performance))
            for i, r in enumerate(table, 1)
        ]
        kind = LichessSwiss() if self._kind == "swiss" else LichessArena()
        day = local_day(summary.starts, self._zone)
        url = f"https://{LICHESS}/{self._kind}/{self._id}"
        return Event(name, kind, summary.rounds, day, entrants, url=url, state=EventState.STOPPED)

    async def add_games(self, batch: Batch, names: Mapping[str, Name]) -> None:
        """`names` has the known players, by username in lower case."""
        if self._variant not in _CHESS:
            batch.skipped.append(f"All games: {one_line(self._variant, 20)} is not chess")
            return
        games: dict[str, LichessEventGame] = {}
        # Lichess sends 20 games a second. A request a player keeps nobody else waiting for long.
        for username in list(names)[:-1]:
            rows = await self._lichess.event_games(self._kind, self._id, username)
            theirs = parsed(LichessEventGame, rows)
            games |= {game.id: game for game in theirs if {game.white, game.black} <= names.keys()}
        unplayed = 0
        for game in sorted(games.values(), key=lambda game: game.began):
            if game.score is None:
                unplayed += 1
                continue
            place = Place(Unit.GAME, len(batch.entries) + 1)
            day = local_day(game.began, self._zone)
            sides = names[game.white], names[game.black]
            batch.entries.append(GameRow(place, *sides, game.score, day.toordinal(), None, True))
            batch.links[place] = game.url
        if unplayed:
            batch.skipped.append(f"{counted(unplayed, 'game')}: aborted, or never started")


def known_among(
    usernames: Collection[str], people: Sequence[Player], members: Mapping[str, Member]
) -> dict[str, Name]:
    """By a member's proof, the roster's site name, or a club name that is just the same."""
    directory, holders, found = Directory(people), holders_of_handles(people), dict[str, Name]()
    for username in usernames:
        handle = f"lichess:{username}"
        # A member off the roster can call themselves anything.
        meant = holders.get(handle) or [
            player
            for player in directory.exact(Name(username))
            if not player.erased and (player.on_roster or not player.user_id)
        ]
        if member := members.get(handle):
            own = directory.exact(Name(member.name, member.id))
            name = Name(own[0].name if own else member.name, member.id)
        elif len(meant) == 1:
            name = Name(meant[0].name, meant[0].user_id)
        else:
            continue
        if name not in found.values():
            found[username] = name
    return found
