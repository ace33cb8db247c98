"""Match written names to a server's players. Only an exact match is taken without asking."""

import difflib
import unicodedata
from collections.abc import Sequence

from bot.club.bulk.batch import Name
from bot.club.values import Player, name_key

_MOST_SUGGESTIONS = 3


def identity(name: Name) -> str:
    """Equal for two spellings of one name."""
    return f"<@{name.user_id}>" if name.user_id else name_key(name.text)


def _words(name: str) -> list[str]:
    bare = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return sorted(name_key(bare).replace("-", " ").split())


def is_near(one: Sequence[str], other: Sequence[str]) -> bool:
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
        self._exact: dict[str, set[Player]] = {}
        self._spellings: list[tuple[list[str], Player]] = []
        for known in players:
            player = known
            while player.merged_into:
                player = self.by_id[player.merged_into]
            for key in {name_key(known.name), identity(Name(known.name, known.user_id))}:
                self._exact.setdefault(key, set()).add(player)
            self._spellings.append((_words(known.name), player))
        self._new: list[tuple[list[str], str]] = []

    def exact(self, name: Name) -> list[Player]:
        return sorted(self._exact.get(identity(name), ()), key=lambda player: player.id)

    def near(self, name: Name) -> list[Player]:
        words = _words(name.text)
        found = dict.fromkeys(p for spelling, p in self._spellings if is_near(words, spelling))
        return list(found)[:_MOST_SUGGESTIONS]

    def near_new(self, name: Name) -> str | None:
        """A like name among the new ones seen before this."""
        words = _words(name.text)
        found = next((text for spelling, text in self._new if is_near(words, spelling)), None)
        self._new.append((words, name.text))
        return found
