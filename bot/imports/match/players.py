"""Who is who: whom each name in a batch means. A near miss is a question, never a new guest."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import chain
from typing import Any, NamedTuple, Self

from bot.club.players import details
from bot.club.players.likeness import Likeness, Lookalikes, other_forms, spelling_key
from bot.club.players.names import Directory, Name, club_name, identity
from bot.club.values import LIVE, Player, name_key
from bot.imports.batch import Batch
from bot.imports.match.recorded import Recorded
from bot.text import counted, one_line

NEW = 0
# A name's identity -> the id of the player it means, or NEW. Below zero is another new name.
Choices = Mapping[str, int]
Who = int | str  # a player's id, or the identity of a name that is new
_MOST_CANDIDATES = 3
_SITES = {"lichess": "Lichess", "chesscom": "Chess.com", "discord": "Discord"}
_LONGEST_NAME, _LONGEST_GAME = 4, 6  # words
_COURTESY = re.compile(r"thank|cheers|congrat|well (?:done|played)|welcome|^next ", re.IGNORECASE)


class Doubt(NamedTuple):
    name: Name
    candidates: Sequence[Player]
    proposal: Player | None = None  # the one player whom it fits
    may_be_new: bool = True  # not if several players have exactly this name
    is_a_member: bool = False  # so the question is whether one of these guests is them too

    @property
    def key(self) -> str:
        return identity(self.name)


@dataclass(frozen=True)
class WhoIsWho:
    """Each name is known by its identity."""

    known: dict[str, Player] = field(default_factory=dict)
    new: dict[str, Name] = field(default_factory=dict)
    same_as: dict[str, str] = field(default_factory=dict)  # another way to write a new name
    joins: dict[str, Player] = field(default_factory=dict)  # the guest whom a member also is
    spellings: dict[str, str] = field(default_factory=dict)  # answers to remember
    doubts: list[Doubt] = field(default_factory=list)
    readings: dict[str, str] = field(default_factory=dict)  # why a name is whom it is
    handles_sought: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # lines that name two, and give no result

    def who(self, key: str) -> Who:
        key = self.same_as.get(key, key)
        return self.known[key].id if key in self.known else key

    @cached_property
    def called(self) -> Callable[[Name], Who]:
        """It remembers, since a large file has the same few names again and again."""
        return cache(lambda name: self.who(identity(name)))

    @cached_property
    def joined(self) -> dict[int, Who]:
        """The member whom each guest turns out to be, by the guest's id."""
        return {guest.id: self.who(key) for key, guest in self.joins.items()}

    def shown(self, name: Name) -> str:
        key = self.same_as.get(identity(name), identity(name))
        if player := self.known.get(key):
            return player.name
        return club_name(self.new.get(key, name).text) or "Member"

    def player(self, name: Name) -> Player:
        """As they are before the batch's roster is applied."""
        key = self.same_as.get(identity(name), identity(name))
        player = self.known.get(key) or Player(0, self.shown(name), self.new[key].user_id)
        if name.visiting is not None:
            return replace(player, is_visitor=True, start_rating=name.visiting or None)
        if guest := self.joins.get(key):
            return replace(player, **details.merged(player, guest, takes_name=False))
        return player

    def only(self, names: Iterable[Name]) -> Self:
        """A name that stands only in rows which are left out is no new player, and no question."""
        used = {*map(identity, set(names)), *self.joins}
        used |= {self.same_as[key] for key in used & self.same_as.keys()}
        new = {key: name for key, name in self.new.items() if key in used}
        spellings = {
            key: text
            for key, text in self.spellings.items()
            if isinstance(who := self.who(key), int) or who in new
        }
        doubts = [doubt for doubt in self.doubts if doubt.key in used]
        return replace(self, new=new, spellings=spellings, doubts=doubts)


class NameMatcher:
    def __init__(
        self,
        batch: Batch,
        recorded: Recorded,
        choices: Choices,
        members: Mapping[str, Sequence[Any]],
    ) -> None:
        self._batch, self._choices, self._members = batch, choices, members
        self._recorded, self._directory = recorded, Directory(recorded.people)
        self._people, self._holders = WhoIsWho(), holders_of_handles(recorded.people)
        self._listed = {identity(row.name) for row in batch.roster}
        playing = (name for row in batch.entries for name in (row.first, row.second))
        self._names: dict[str, Name] = {}
        self._appearances = Counter[str]()
        self._entrants = set(map(identity, batch.entrants))
        named = chain((row.name for row in batch.roster), batch.entrants, playing)
        for name, count in Counter(named).items():
            self._names.setdefault(identity(name), name)
            self._appearances[identity(name)] += count
        self._keys = list(self._names)
        self._new_members: dict[int, str] = {}

    def match(self) -> WhoIsWho:
        unmatched = [key for key in self._names if not self._match_plainly(key)]
        self._follow_joins()
        self._match_by_likeness(unmatched)
        # Players are enrolled in the order of the batch, which settles ties on the leaderboard.
        new = {key: self._people.new[key] for key in self._keys if key in self._people.new}
        return replace(self._people, new=new, unread=self._games_taken_for_text())

    def _match_plainly(self, key: str) -> bool:
        people, name = self._people, self._names[key]
        if name.visiting is not None:
            if met_before := self._directory.exact(name):
                people.known[key] = met_before[0]
            else:
                people.new[key] = name
            return True
        exact = self._exact(name)
        if self._match_member(key, exact):
            return True
        chosen = self._directory.by_id.get(self._choices.get(key, NEW))
        if chosen and not chosen.merged_into:
            people.known[key] = chosen
            if not self._directory.is_own_name(name.text):
                people.spellings[key] = name.text
            return True
        if holder := self._holder_of_handle(key, exact):
            people.known[key] = holder
            return True
        is_a_spelling = bool(exact) and not self._directory.is_own_name(name.text)
        if not exact or (is_a_spelling and key in self._choices):
            return False
        rivals = self._directory.rivals(name.text, exact[0]) if len(exact) == 1 else []
        if len(exact) == 1 and not rivals:
            people.known[key] = exact[0]
        else:
            proposal = exact[0] if rivals else None
            people.new[key] = name
            people.doubts.append(Doubt(name, exact + rivals, proposal, is_a_spelling))
        return True

    def _exact(self, name: Name) -> list[Player]:
        if not self._batch.is_export:
            return self._directory.exact(name)
        # There a name is literal, and one without an id is not one of the members who have one.
        found = self._directory.exact(name)
        if not self._directory.has_as_written(name):  # unless they have been renamed since
            key = name_key(name.text)
            found = [p for p in found if key in map(name_key, p.spellings)]
            found = [p for p in found if name_key(p.name) not in self._names]
        return [p for p in found if name.user_id or f"<@{p.user_id}>" not in self._names]

    def _match_member(self, key: str, exact: Sequence[Player]) -> bool:
        people, name = self._people, self._names[key]
        if not name.user_id:
            # A name on Discord is the member's own choice, so it outweighs no proof.
            if any(player.user_id and player.on_roster for player in exact):
                return False
            handles = self._handles.get(key, ())
            people.handles_sought.extend(handles)
            if not (handle := next((h for h in handles if h in self._members), None)):
                return False
            user_id, shown = self._members[handle]
            site, _, account = handle.partition(":")
            people.readings[key] = f"the member {shown}, who is {account} on {_SITES[site]}"
            name = Name(name.text if key in self._listed else shown, user_id)
        assert name.user_id
        if found := self._directory.exact(name):
            people.known[key] = found[0]
        elif (first := self._new_members.setdefault(name.user_id, key)) != key:
            people.same_as[key] = first
        else:
            people.new[key] = name
        self._find_their_guest(key)
        return True

    def _find_their_guest(self, key: str) -> None:
        """A member may be a guest already. Only a roster that gives the very name settles it."""
        people, name = self._people, self._names[key]
        is_listed, member = key in self._listed, people.known.get(key)
        if self._batch.is_export or not name.text or (name.user_id and not is_listed):
            return

        def free(found: Iterable[Player | None]) -> list[Player]:
            guests = (p for p in found if p and not (p.user_id or p.erased))
            return [
                guest
                for guest in guests
                if guest not in people.joins.values()
                and not (member and frozenset((member.id, guest.id)) in self._met)
            ]

        same = free([*self._directory.exact(Name(name.text)), self._holder_of_handle(key, ())])
        if key in self._choices:
            same = free([self._directory.by_id.get(self._choices[key])])
        elif not is_listed or not same:
            alike = self._directory.lookalikes.like(name.text) if is_listed else {}
            near = [p for p in alike if alike[p] >= Likeness.POSSIBLE]
            near = [p for p in near if spelling_key(p.name) not in self._listed_texts]
            if candidates := same[:1] or free(near)[:_MOST_CANDIDATES]:
                people.doubts.append(Doubt(name, candidates, is_a_member=True))
            return
        if same:
            people.joins[key] = same[0]

    @cached_property
    def _listed_texts(self) -> set[str]:
        return {spelling_key(row.name.text) for row in self._batch.roster}

    @cached_property
    def _met(self) -> set[frozenset[int]]:
        results = self._recorded.results()
        return {frozenset((each.first, each.second)) for each in results if each.state in LIVE}

    def _follow_joins(self) -> None:
        """A name of a guest who is being joined to a member means that member."""
        people = self._people
        members = {guest: key for key, guest in people.joins.items()}
        for key, player in list(people.known.items()):
            if player in members:
                del people.known[key]
                self._take_for(key, members[player])

    def _holder_of_handle(self, key: str, exact: Sequence[Player]) -> Player | None:
        """The one player for whom an earlier roster gave the same site name."""
        if exact and key in self._listed:
            return None
        found = {p for handle in self._handles.get(key, ()) for p in self._holders.get(handle, ())}
        return found.pop() if len(found) == 1 else None

    @cached_property
    def _handles(self) -> dict[str, list[str]]:
        """By name. One that several rows give, such as a parent's, tells nobody apart."""
        if self._batch.is_export:
            return {}
        given = [(identity(Name(text)), handle) for text, handle in self._batch.accounts.items()]
        given += [(identity(row.name), h) for row in self._batch.roster for h in row.handles]
        bearers = Counter(handle for _, handle in set(given))
        handles: dict[str, list[str]] = {}
        for key, handle in dict.fromkeys(given):
            if bearers[handle] == 1:
                handles.setdefault(key, []).append(handle)
        return handles

    def _match_by_likeness(self, keys: Sequence[str]) -> None:
        people, twins, by_turned = self._people, Lookalikes[Player](), dict[str, str]()
        number = {key: -index for index, key in enumerate(self._keys, 1)}
        key_numbered = {own: key for key, own in number.items()}
        taken = {player.id for key, player in people.known.items() if self._is_set_apart(key)}
        doubts, not_compared = [], 0
        for key in self._newly_named() if keys and not self._batch.is_export else ():
            text = self._names[key].text
            by_turned.setdefault(spelling_key(text), key)
            twins.add(text, Player(number[key], club_name(text)))
        for key in sorted(keys, key=self._fullest_first):
            name, choice = self._names[key], self._choices.get(key)
            first = by_turned.setdefault(spelling_key(name.text), key)
            if first != key and not self._batch.is_export and first not in self._opponents[key]:
                self._take_for(key, first)
                continue
            if choice in key_numbered and self._take_for(key, key_numbered[choice]):
                people.spellings[key] = name.text
                continue
            people.new[key] = name
            if choice != NEW:
                not_compared += self._directory.lookalikes.is_spent or twins.is_spent
                alike = self._directory.lookalikes.like(name.text)
                if self._is_set_apart(key):
                    alike = {player: alike[player] for player in alike if player.id not in taken}
                else:
                    # Within one file, a shared surname is a family far more often than not.
                    close = twins.like(name.text)
                    alike |= {twin: close[twin] for twin in close if close[twin] > Likeness.SURNAME}
                doubts += self._doubts(key, alike)
            twins.add(name.text, Player(number[key], club_name(name.text)))
        people.doubts.extend(self._without_rival_proposals(doubts))
        position = {key: index for index, key in enumerate(self._keys)}
        people.doubts.sort(key=lambda doubt: position[doubt.key])
        if not_compared:
            people.notes.append(
                f"{counted(not_compared, 'new name')} could not be checked for near misses: there "
                "are too many. Import fewer at a time to have them checked."
            )

    def _newly_named(self) -> list[str]:
        """Members and others whom this batch calls by a name that the club does not know yet."""
        placed = (*self._people.known, *self._people.new)
        return [
            key
            for key in placed
            if (key in self._listed or self._names[key].user_id)
            and not self._directory.is_own_name(self._names[key].text)
        ]

    def _fullest_first(self, key: str) -> tuple[bool, int, int, int]:
        """Of two like names, the one that comes second is the one in doubt."""
        return key not in self._listed, -len(key.split()), -self._appearances[key], -len(key)

    def _is_set_apart(self, key: str) -> bool:
        """A roster or an event lists each player once, so its rows are different people."""
        return key in self._listed or key in self._entrants or self._batch.is_export

    def _take_for(self, key: str, other: str) -> bool:
        other = self._people.same_as.get(other, other)
        if other in self._people.known or other in self._people.new:
            self._people.same_as[key] = other
        return key in self._people.same_as

    def _doubts(self, key: str, alike: Mapping[Player, Likeness]) -> list[Doubt]:
        met = {self._people.who(other) for other in self._opponents[key]} if alike else set()
        candidates = [p for p in sorted(alike, key=lambda p: -alike[p]) if self._who(p) not in met]
        if candidates and alike[candidates[0]] > Likeness.SURNAME:
            candidates = [player for player in candidates if alike[player] > Likeness.SURNAME]
        if not candidates:
            return []
        likely = [player for player in candidates if alike[player] >= Likeness.SLIP]
        if any(alike[player] is Likeness.SHORT_FORM for player in likely):
            likely = [player for player in likely if alike[player] is not Likeness.NICKNAME]
        surest = [player for player in likely if alike[player] is Likeness.SAME] or likely
        proposal = surest[0] if len(surest) == 1 else None
        return [Doubt(self._names[key], candidates[:_MOST_CANDIDATES], proposal)]

    def _who(self, player: Player) -> Who:
        return player.id if player.id > 0 else self._people.who(self._keys[~player.id])

    def _without_rival_proposals(self, doubts: Sequence[Doubt]) -> list[Doubt]:
        """Two names that must be two people cannot both be proposed for one."""
        proposers: dict[Player | None, set[str]] = {}
        for doubt in doubts:
            proposers.setdefault(doubt.proposal, set()).add(doubt.key)

        def is_contested(doubt: Doubt) -> bool:
            rivals = proposers[doubt.proposal]
            if not doubt.proposal or len(rivals) == 1:
                return False
            key = doubt.key
            return self._is_set_apart(key) or not rivals.isdisjoint(self._opponents[key])

        return [d._replace(proposal=None) if is_contested(d) else d for d in doubts]

    @cached_property
    def _opponents(self) -> dict[str, list[str]]:
        key_of, met = cache(identity), defaultdict[str, list[str]](list)
        for row in self._batch.entries:
            one, other = key_of(row.first), key_of(row.second)
            met[one].append(other)
            met[other].append(one)
        return met

    def _games_taken_for_text(self) -> list[str]:
        """A sheet's line that passed for text is a game after all, if it names two players."""
        if not self._batch.prose:
            return []
        people, directory, names = self._people, self._directory, self._names
        known = [(p.merged_into or p.id, p.name) for p in directory.by_id.values() if not p.erased]
        bearers = _bearers([*known, *((people.who(key), name.text) for key, name in names.items())])
        unread = []
        for place, line in self._batch.prose.items():
            words = _words(line)
            runs = {
                Name(" ".join(words[start : start + length]))
                for start in range(len(words))
                for length in range(1, _LONGEST_NAME + 1)
            }
            named: set[Who] = {player.id for run in runs for player in directory.exact(run)}
            named |= {people.who(identity(run)) for run in runs if identity(run) in names}
            names_two = len(named) > 1 or _names_two_briefly(words, bearers)
            if names_two and not _COURTESY.search(line):
                unread.append(
                    f"{place}, “{one_line(line)}”: that names two players, and I see no result. "
                    "Add it, or remove the line."
                )
        return unread


def holders_of_handles(people: Iterable[Player]) -> dict[str, list[Player]]:
    holders: dict[str, list[Player]] = {}
    for player in people:
        for handle in () if player.merged_into else player.handles:
            holders.setdefault(handle, []).append(player)
    return holders


def _words(text: str) -> list[str]:
    return re.findall(r"[\w'’]+(?:-\w+)*", text)


def _bearers(people: Iterable[tuple[Who, str]]) -> dict[str, set[Who]]:
    """By each word of their names, and by their nicknames."""
    bearers = defaultdict[str, set[Who]](set)
    for who, name in people:
        words = [word for word in _words(spelling_key(name)) if len(word) > 1]
        for word in (*words, *(other_forms(words[0]) if words else ())):
            bearers[word].add(who)
    return bearers


def _names_two_briefly(words: Sequence[str], bearers: Mapping[str, set[Who]]) -> bool:
    """Will and May are words too, so the line must be short and begin with one of the two."""
    words = [word for word in words if not word.isdigit()]
    if not (1 < len(words) <= _LONGEST_GAME and (first := bearers.get(name_key(words[0])))):
        return False
    names = (word for word in words[1:] if word.islower() == words[0].islower())
    return any(first.isdisjoint(bearers.get(name_key(word), first)) for word in names)
