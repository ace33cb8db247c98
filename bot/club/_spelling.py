"""A name is the same with its surname first."""

import re

from bot.club.values import name_key

_SUFFIX = re.compile(r"(?:jr|sr|jnr|snr|ii|iii|iv|phd|md|w?[gifcn]m)\.?", re.IGNORECASE)


def turned(name: str) -> str:
    """Surname-first, as in “Lee, Ann”, becomes Ann Lee. Any other name stays as it is."""
    surname, _, given = map(str.strip, name.partition(","))
    if not (surname and given) or "," in given or _SUFFIX.fullmatch(given):
        return name
    return f"{given} {surname}"


def spelling_key(name: str) -> str:
    """Like `name_key`, and equal for “Lee, Ann” and Ann Lee too."""
    return name_key(turned(name))
