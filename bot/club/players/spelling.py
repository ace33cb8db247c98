"""A name is the same with its surname first."""

import re
import unicodedata

from bot.club.values import name_key

_SUFFIX = re.compile(r"(?:jr|sr|jnr|snr|ii|iii|iv|phd|md|w?[gifcn]m)\.?", re.IGNORECASE)
# Letters that Unicode does not take apart, as people type them on an English keyboard.
_TYPED_AS = str.maketrans(
    {"æ": "ae", "œ": "oe", "þ": "th", **dict(zip("łøđðħı", "loddhi", strict=True))}
)


def turned(name: str) -> str:
    """Surname-first, as in “Lee, Ann”, becomes Ann Lee. Any other name stays as it is."""
    surname, _, given = map(str.strip, name.partition(","))
    if not (surname and given) or "," in given or _SUFFIX.fullmatch(given):
        return name
    return f"{given} {surname}"


def spelling_key(name: str) -> str:
    """Like `name_key`, and equal for “Lee, Ann” and Ann Lee too."""
    return name_key(turned(name))


def without_accents(key: str) -> str:
    """Of a name in lower case."""
    decomposed = unicodedata.normalize("NFKD", key).translate(_TYPED_AS)
    return "".join(c for c in decomposed if not unicodedata.combining(c))
