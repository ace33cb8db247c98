"""Who a written name means, in a command, a sheet or a file. Only an exact match is taken."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Self

from bot.club.players.likeness import Likeness, Lookalikes, spelling_key, turned
from bot.club.values import NAME_LENGTH, Guest, Member, MembersAmong, Person, Player, name_key
from bot.errors import KibitzError
from bot.text import one_line

_MOST_SUGGESTIONS = 3
_MENTION = re.compile(r"<@!?(\d{1,19})>")
_MENTION_IN_A_NAME = re.compile(r"<@!?(\d{15,19})>")


class Name(NamedTuple):
    text: str
    user_id: int | None = None
    visiting: int | None = None  # a visitor's rating, or 0 if they have none

    @classmethod
    def of(cls, player: Player) -> Self:
        return cls(player.name, player.user_id, player.visiting)

    @classmethod
    def read(cls, text: str, user_id: str = "") -> Self:
        """Either may be a mention."""
        found = _MENTION_IN_A_NAME.search(f"{user_id} {text}") or re.fullmatch(
            r"(\d{17,19})", user_id
        )
        number = int(found[1]) if found and int(found[1]) < 2**63 else None
        return cls(one_line(_MENTION_IN_A_NAME.sub("", text), NAME_LENGTH), number)

    def __bool__(self) -> bool:
        return bool(self.text.strip("?-") or self.user_id)


def identity(name: Name) -> str:
    """Equal for two spellings of one name."""
    if name.visiting is not None:  # in capitals, which no name's key has
        return f"V{name.visiting} {spelling_key(name.text)}"
    return f"<@{name.user_id}>" if name.user_id else name_key(name.text)


def club_name(written: str) -> str:
    """How a new guest is listed: given name first, unless that is only an initial."""
    given = written.partition(",")[2]
    return turned(written) if re.search(r"[^\W\d_]{2}", given) else written


def split_names(text: str) -> list[str]:
    """They have commas between them. Mentions need none."""
    return [part.strip() for part in re.split(r"[,;]|(<@!?\d+>)", text) if part and part.strip()]


class Directory:
    def __init__(self, players: Sequence[Player]) -> None:
        """A visitor is found only by a visitor's name, with the same rating."""
        self.by_id = {player.id: player for player in players if not player.is_visitor}
        self._written = {identity(Name.of(p)): [p] for p in reversed(players) if p.is_visitor}
        for known in self.by_id.values():
            for key in {name_key(known.name), identity(Name(known.name, known.user_id))}:
                self._written.setdefault(key, []).append(known)

    async def person_called(
        self, text: str, members_among: MembersAmong, *, may_be_new: bool = False
    ) -> Person:
        """From a mention, or from a name or a spelling of a guest or of a member who has played."""
        if mention := _MENTION.fullmatch(text.strip()):
            user_id = int(mention[1])
            known = [Member(user_id, p.name) for p in self._written.get(f"<@{user_id}>", ())]
            if found := known or await members_among([user_id]):
                return found[0]
            raise KibitzError("That is not a member of this server.")
        namesakes = self._written.get(name_key(text), [])
        if guests := [p for p in namesakes if not p.user_id]:
            return Guest(guests[0].name)
        if len(namesakes) > 1:
            raise KibitzError(
                f"Several members are called {one_line(text)}. Mention the one you mean."
            )
        if namesakes:
            return Member(namesakes[0].user_id or 0, namesakes[0].name)
        if len(meant := self.exact(Name(text))) == 1:
            return meant[0].person
        if may_be_new:
            return Guest(text)
        if near := meant or self.near(Name(text)):
            names = " or ".join(player.name for player in near)
            raise KibitzError(f"No player is called “{one_line(text)}”. Do you mean {names}?")
        raise KibitzError(
            f"No player is called “{one_line(text)}”. Pick one from the list, mention a member, or "
            "add a guest with /club start-rating."
        )

    async def people_called(self, text: str, members_among: MembersAmong) -> list[Person]:
        """From one name, or from several."""
        return [await self.person_called(name, members_among) for name in self.names_in(text)]

    def names_in(self, text: str) -> list[str]:
        """A known name may hold a comma."""
        return [text.strip()] if self.knows(text) else split_names(text)

    def exact(self, name: Name) -> list[Player]:
        found = self._written.get(identity(name), [])
        if not found and not name.user_id and name.visiting is None:
            found = self.by_other_spelling(name.text)
        return sorted(set(map(self._merged_into, found)), key=lambda player: player.id)

    def knows(self, text: str) -> bool:
        return bool(self.exact(Name(text)))

    def by_other_spelling(self, text: str) -> list[Player]:
        """Who has this name the other way round, or else is known to be written like this."""
        own, spelt = self._turned
        key = spelling_key(text)
        return list(dict.fromkeys(own.get(key) or spelt.get(key, [])))

    def has_as_written(self, name: Name) -> bool:
        """Whether somebody has this very name or id, and not just another spelling of it."""
        return identity(name) in self._written

    def is_own_name(self, text: str) -> bool:
        """Whether it is somebody's name, and not just a spelling that was once accepted."""
        return name_key(text) in self._written or spelling_key(text) in self._turned[0]

    def near(self, name: Name) -> list[Player]:
        return list(self.lookalikes.like(name.text))[:_MOST_SUGGESTIONS]

    def rivals(self, text: str, remembered: Player) -> list[Player]:
        """A short form that was accepted once may have come to fit somebody else too."""
        alike = {} if self.is_own_name(text) else self.lookalikes.like(text)
        is_literal = alike.get(remembered, Likeness.NONE) >= Likeness.SHORT_FORM
        enough = Likeness.SHORT_FORM if is_literal else Likeness.NICKNAME
        rivals = [p for p in alike if p != remembered and alike[p] >= enough]
        return rivals[: _MOST_SUGGESTIONS - 1]

    def mistakable_for(self, person: Person) -> list[Player]:
        """Whom a guest who is not known yet may have been meant for."""
        name = Name(person.name)
        return self.near(name) if isinstance(person, Guest) and not self.exact(name) else []

    @cached_property
    def _turned(self) -> tuple[dict[str, list[Player]], dict[str, list[Player]]]:
        """Players by their own names, and by their other spellings."""
        own: dict[str, list[Player]] = {}
        spelt: dict[str, list[Player]] = {}
        for known in self.by_id.values():
            own.setdefault(spelling_key(known.name), []).append(known)
            # A merge hands a guest's spellings on.
            for spelling in () if known.merged_into else known.spellings:
                spelt.setdefault(spelling_key(spelling), []).append(known)
        return own, spelt

    @cached_property
    def lookalikes(self) -> Lookalikes[Player]:
        names = Lookalikes[Player]()
        for known in self.by_id.values():
            if not known.erased:
                names.add(known.name, self._merged_into(known))
        return names

    def _merged_into(self, player: Player) -> Player:
        while player.merged_into:
            player = self.by_id[player.merged_into]
        return player


def completions(players: Sequence[Player], typed: str) -> list[Player]:
    """Those whose names hold what is typed so far, led by those that start with it."""
    wanted = name_key(typed).strip()
    found = [p for p in players if not (p.merged_into or p.erased) and wanted in name_key(p.name)]
    return sorted(found, key=lambda p: (not name_key(p.name).startswith(wanted), p.name))
