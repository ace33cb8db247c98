"""A line that passed for text is a game after all, if it names two of the club's players."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from bot.club.players.likeness import other_forms
from bot.club.players.names import Directory, Name, identity
from bot.club.players.spelling import spelling_key
from bot.club.values import name_key
from bot.imports.batch import Batch
from bot.imports.match.plan import Preview, Who
from bot.text import one_line

_LONGEST_NAME, _LONGEST_GAME = 4, 6  # words
_COURTESY = re.compile(r"thank|cheers|congrat|well (?:done|played)|welcome|^next ", re.IGNORECASE)


def check_prose(
    plan: Preview, batch: Batch, directory: Directory, names: Mapping[str, Name]
) -> None:
    """`names` are the batch's own, by identity."""
    if not batch.prose:
        return
    known = [(p.merged_into or p.id, p.name) for p in directory.by_id.values() if not p.erased]
    bearers = _bearers([*known, *((plan.who(key), name.text) for key, name in names.items())])
    for place, line in batch.prose.items():
        words = _words(line)
        runs = {
            Name(" ".join(words[start : start + length]))
            for start in range(len(words))
            for length in range(1, _LONGEST_NAME + 1)
        }
        named: set[Who] = {player.id for run in runs for player in directory.exact(run)}
        named |= {plan.who(identity(run)) for run in runs if identity(run) in names}
        if (len(named) > 1 or _names_two_briefly(words, bearers)) and not _COURTESY.search(line):
            plan.unread.append(
                f"{place}, “{one_line(line)}”: that names two players, and I see no result. "
                "Add it, or remove the line."
            )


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
