"""Whom each name in a batch means. A near miss is a question, never a new guest."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain
from typing import Any

from bot.club.players.likeness import Likeness, Lookalikes
from bot.club.players.names import Directory, Name, club_name, identity
from bot.club.players.spelling import spelling_key
from bot.club.values import LIVE, Player
from bot.imports.batch import Batch
from bot.imports.match.plan import (
    NEW,
    Choices,
    Doubt,
    Preview,
    Recorded,
    RecordedResult,
    Who,
    unpack_rows,
)
from bot.imports.match.skipped_lines import check_prose
from bot.text import counted

_MOST_CANDIDATES = 3
_SITES = {"lichess": "Lichess", "chesscom": "Chess.com", "discord": "Discord"}


class NameMatcher:
    def __init__(
        self,
        plan: Preview,
        batch: Batch,
        recorded: Recorded,
        choices: Choices,
        members: Mapping[str, Sequence[Any]],
    ) -> None:
        self._plan, self._batch, self._choices, self._members = plan, batch, choices, members
        self._directory = Directory(recorded.people)
        self._recorded = recorded
        self._listed = {identity(listing.name) for listing in batch.listings}
        playing = (name for entry in batch.entries for name in (entry.first, entry.second))
        self._names: dict[str, Name] = {}
        self._appearances = Counter[str]()
        self._entrants = set(map(identity, batch.entrants))
        named = chain((row.name for row in batch.listings), batch.entrants, playing)
        for name, count in Counter(named).items():
            self._names.setdefault(identity(name), name)
            self._appearances[identity(name)] += count
        self._keys = list(self._names)
        self._new_members: dict[int, str] = {}

    def match(self) -> None:
        unmatched = [key for key in self._names if not self._match_plainly(key)]
        self._follow_joins()
        self._match_by_likeness(unmatched)
        # Players are enrolled in the order of the batch, which settles ties on the board.
        self._plan.new = {key: self._plan.new[key] for key in self._keys if key in self._plan.new}
        check_prose(self._plan, self._batch, self._directory, self._names)

    def _match_plainly(self, key: str) -> bool:
        plan, name = self._plan, self._names[key]
        exact = self._exact(name)
        if self._match_member(key, exact):
            return True
        chosen = self._directory.by_id.get(self._choices.get(key, NEW))
        if chosen and not chosen.merged_into:
            plan.known[key] = chosen
            if not self._directory.is_own_name(name.text):
                plan.spellings[key] = name.text
            return True
        if holder := self._holder_of_handle(key, exact):
            plan.known[key] = holder
            return True
        is_a_spelling = bool(exact) and not self._directory.is_own_name(name.text)
        if not exact or (is_a_spelling and key in self._choices):
            return False
        rivals = self._directory.rivals(name.text, exact[0]) if len(exact) == 1 else []
        if len(exact) == 1 and not rivals:
            plan.known[key] = exact[0]
        else:
            proposal = exact[0] if rivals else None
            plan.new[key] = name
            plan.doubts.append(Doubt(name, exact + rivals, True, proposal, is_a_spelling))
        return True

    def _exact(self, name: Name) -> list[Player]:
        if not self._batch.is_export:
            return self._directory.exact(name)
        # There a name is literal, and one without an id is not one of the members who have one.
        found = self._directory.exact(name) if identity(name) in self._directory._written else []
        return [p for p in found if name.user_id or f"<@{p.user_id}>" not in self._names]

    def _match_member(self, key: str, exact: Sequence[Player]) -> bool:
        plan, name = self._plan, self._names[key]
        if not name.user_id:
            # A name on Discord is the member's own choice, so it outweighs no proof.
            if any(player.user_id and player.on_roster for player in exact):
                return False
            handles = self._handles.get(key, ())
            plan.handles_sought += handles
            if not (handle := next((h for h in handles if h in self._members), None)):
                return False
            user_id, shown = self._members[handle]
            site, _, account = handle.partition(":")
            plan.readings[key] = f"the member {shown}, who is {account} on {_SITES[site]}"
            name = Name(name.text if key in self._listed else shown, user_id)
        assert name.user_id
        if found := self._directory.exact(name):
            plan.known[key] = found[0]
        elif (first := self._new_members.setdefault(name.user_id, key)) != key:
            plan.same_as[key] = first
        else:
            plan.new[key] = name
        self._find_their_guest(key)
        return True

    def _find_their_guest(self, key: str) -> None:
        """A member may be a guest already. Only a roster that gives the very name settles it."""
        plan, name = self._plan, self._names[key]
        is_listed, member = key in self._listed, plan.known.get(key)
        if self._batch.is_export or not name.text or (name.user_id and not is_listed):
            return

        def free(found: Iterable[Player | None]) -> list[Player]:
            guests = (p for p in found if p and not (p.user_id or p.erased))
            return [
                guest
                for guest in guests
                if guest not in plan.joins.values()
                and not (member and frozenset((member.id, guest.id)) in self._met)
            ]

        same = free([*self._directory.exact(Name(name.text)), self._holder_of_handle(key, ())])
        if key in self._choices:
            same = free([self._directory.by_id.get(self._choices[key])])
        elif not is_listed or not same:
            alike = self._directory._lookalikes.like(name.text) if is_listed else {}
            near = [p for p in alike if alike[p] >= Likeness.POSSIBLE and not self._has_a_row(p)]
            if candidates := same[:1] or free(near)[:_MOST_CANDIDATES]:
                plan.doubts.append(Doubt(name, candidates, is_a_member=True))
            return
        if same:
            plan.joins[key] = same[0]

    def _has_a_row(self, player: Player) -> bool:
        return spelling_key(player.name) in self._listed_texts

    @cached_property
    def _listed_texts(self) -> set[str]:
        return {spelling_key(row.name.text) for row in self._batch.listings}

    @cached_property
    def _met(self) -> set[frozenset[int]]:
        held = map(RecordedResult._make, unpack_rows(self._recorded.parts))
        return {frozenset((each.first, each.second)) for each in held if each.state in LIVE}

    def _follow_joins(self) -> None:
        """A name of a guest who is being joined to a member means that member."""
        plan = self._plan
        members = {guest: key for key, guest in plan.joins.items()}
        for key, player in list(plan.known.items()):
            if player in members:
                del plan.known[key]
                self._take_for(key, members[player])

    def _holder_of_handle(self, key: str, exact: Sequence[Player]) -> Player | None:
        """The one player for whom an earlier roster gave the same site name."""
        if exact and key in self._listed:
            return None
        found = {p for handle in self._handles.get(key, ()) for p in self._holders.get(handle, ())}
        return found.pop() if len(found) == 1 else None

    @cached_property
    def _holders(self) -> dict[str, list[Player]]:
        holders: dict[str, list[Player]] = {}
        for player in self._directory.by_id.values():
            for handle in () if player.merged_into else player.handles:
                holders.setdefault(handle, []).append(player)
        return holders

    @cached_property
    def _handles(self) -> dict[str, list[str]]:
        """By name. One that several rows give, such as a parent's, tells nobody apart."""
        if self._batch.is_export:
            return {}
        given = [(identity(Name(text)), handle) for text, handle in self._batch.accounts.items()]
        given += [(identity(row.name), h) for row in self._batch.listings for h in row.handles]
        bearers = Counter(handle for _, handle in set(given))
        handles: dict[str, list[str]] = {}
        for key, handle in dict.fromkeys(given):
            if bearers[handle] == 1:
                handles.setdefault(key, []).append(handle)
        return handles

    def _match_by_likeness(self, keys: Sequence[str]) -> None:
        plan, twins, by_turned = self._plan, Lookalikes[Player](), dict[str, str]()
        number = {key: -index for index, key in enumerate(self._keys, 1)}
        taken = {player.id for key, player in plan.known.items() if self._is_set_apart(key)}
        doubts, not_compared = [], 0
        for key in self._newly_named() if keys and not self._batch.is_export else ():
            text = self._names[key].text
            by_turned.setdefault(spelling_key(text), key)
            twins.add(text, Player(number[key], club_name(text)))
        for key in sorted(keys, key=self._fullest_first):
            name, choice = self._names[key], self._choices.get(key)
            first = by_turned.setdefault(spelling_key(name.text), key)
            if first != key and not self._batch.is_export and first not in self._opponents(key):
                self._take_for(key, first)
                continue
            if (
                choice
                and -len(self._keys) <= choice < 0
                and self._take_for(key, self._keys[~choice])
            ):
                plan.spellings[key] = name.text
                continue
            plan.new[key] = name
            if choice != NEW:
                not_compared += self._directory._lookalikes.is_spent or twins.is_spent
                alike = self._directory._lookalikes.like(name.text)
                if self._is_set_apart(key):
                    alike = {player: alike[player] for player in alike if player.id not in taken}
                else:
                    # Within one file, a shared surname is a family far more often than not.
                    close = twins.like(name.text)
                    alike |= {twin: close[twin] for twin in close if close[twin] > Likeness.SURNAME}
                doubts += self._doubts(key, alike)
            twins.add(name.text, Player(number[key], club_name(name.text)))
        plan.doubts += self._without_rival_proposals(doubts)
        position = {key: index for index, key in enumerate(self._keys)}
        plan.doubts.sort(key=lambda doubt: position[doubt.key])
        if not_compared:
            plan.notes.append(
                f"{counted(not_compared, 'new name')} could not be checked for near misses: there "
                "are too many. Import fewer at a time to have them checked."
            )

    def _newly_named(self) -> list[str]:
        """Members and others whom this batch calls by a name that the club does not know yet."""
        placed = (*self._plan.known, *self._plan.new)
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
        other = self._plan.same_as.get(other, other)
        if other in self._plan.known or other in self._plan.new:
            self._plan.same_as[key] = other
        return key in self._plan.same_as

    def _doubts(self, key: str, alike: Mapping[Player, Likeness]) -> list[Doubt]:
        met = {self._plan.who(other) for other in self._opponents(key)} if alike else set()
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
        return [Doubt(self._names[key], candidates[:_MOST_CANDIDATES], True, proposal)]

    def _who(self, player: Player) -> Who:
        return player.id if player.id > 0 else self._plan.who(self._keys[~player.id])

    def _without_rival_proposals(self, doubts: Sequence[Doubt]) -> list[Doubt]:
        """Two names that must be two people cannot both be proposed for one."""
        proposers: dict[Player | None, set[str]] = {}
        for doubt in doubts:
            proposers.setdefault(doubt.proposal, set()).add(doubt.key)

        def is_contested(doubt: Doubt) -> bool:
            rivals = proposers[doubt.proposal]
            if len(rivals) == 1:
                return False
            return self._is_set_apart(doubt.key) or not rivals.isdisjoint(
                self._opponents(doubt.key)
            )

        return [
            Doubt(d.name, d.candidates) if d.proposal and is_contested(d) else d for d in doubts
        ]

    def _opponents(self, key: str) -> Sequence[str]:
        return self._all_opponents.get(key, ())

    @cached_property
    def _all_opponents(self) -> dict[str, list[str]]:
        key_of, met = cache(identity), dict[str, list[str]]()
        for entry in self._batch.entries:
            one, other = key_of(entry.first), key_of(entry.second)
            met.setdefault(one, []).append(other)
            met.setdefault(other, []).append(one)
        return met
