"""Who a written name means, in a command, a sheet or a file. Only an exact match is taken."""

import difflib
import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property

from bot.club.bulk.batch import Name
from bot.club.values import Guest, Member, MembersAmong, Person, Player, name_key
from bot.errors import KibitzError
from bot.text import one_line

_MOST_SUGGESTIONS = 3
_MENTION = re.compile(r"<@!?(\d{1,19})>")


def identity(name: Name) -> str:
    """Equal for two spellings of one name."""
    return f"<@{name.user_id}>" if name.user_id else name_key(name.text)


def _words(name: str) -> list[str]:
    bare = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return sorted(name_key(bare).replace("-", " ").split())


def _is_near(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether two names' words differ by a slip, their order, an initial or a missing part."""
    short, long = sorted((one, other), key=lambda words: (len(words), sum(map(len, words))))
    whole = any(len(word) > 1 and word in long for word in short)
    if whole and all(any(full.startswith(word) for full in long) for word in short):
        return True
    matcher = difflib.SequenceMatcher(None, "".join(one), "".join(other))
    return matcher.real_quick_ratio() >= 0.8 and matcher.quick_ratio() >= 0.8 <= matcher.ratio()


class Directory:
    def __init__(self, players: Sequence[Player]) -> None:
        self.by_id = {player.id: player for player in players}
        self._written: dict[str, list[Player]] = {}
        for known in players:
            for key in {name_key(known.name), identity(Name(known.name, known.user_id))}:
                self._written.setdefault(key, []).append(known)
        self._new: list[tuple[list[str], str]] = []

    async def person_called(
        self, text: str, members_among: MembersAmong, *, may_be_new: bool = False
    ) -> Person:
        """From a mention, or from the name of a guest or of a member who has played."""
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
        if may_be_new:
            return Guest(text)
        raise KibitzError(
            f"No player is called “{one_line(text)}”. Pick one from the list, mention a member, or "
            "add a guest with /club start-rating."
        )

    def exact(self, name: Name) -> list[Player]:
        found = set(map(self._merged_into, self._written.get(identity(name), ())))
        return sorted(found, key=lambda player: player.id)

    def near(self, name: Name) -> list[Player]:
        words = _words(name.text)
        found = dict.fromkeys(p for spelling, p in self._spellings if _is_near(words, spelling))
        return list(found)[:_MOST_SUGGESTIONS]

    def near_new(self, name: Name) -> str | None:
        """A like name among the new ones seen before this."""
        words = _words(name.text)
        found = next((text for spelling, text in self._new if _is_near(words, spelling)), None)
        self._new.append((words, name.text))
        return found

    @cached_property
    def _spellings(self) -> list[tuple[list[str], Player]]:
        return [(_words(known.name), self._merged_into(known)) for known in self.by_id.values()]

    def _merged_into(self, player: Player) -> Player:
        while player.merged_into:
            player = self.by_id[player.merged_into]
        return player


def completions(players: Sequence[Player], typed: str) -> list[Player]:
    """Those whose names hold what is typed so far, led by those that start with it."""
    wanted = name_key(typed).strip()
    found = [p for p in players if not p.merged_into and wanted in name_key(p.name)]
    return sorted(found, key=lambda p: (not name_key(p.name).startswith(wanted), p.name))
