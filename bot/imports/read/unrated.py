"""How people write a bye, a forfeit or a game that was not played."""

import re
from enum import StrEnum

from bot.games.results import DASHES

_DASH = f"[{DASHES}]"
_TO = rf" ?[{DASHES}:/] ?"
# What a league scoresheet has in place of a player's point.
ABSENT = r"(?:def(?:ault(?:ed)?)?|dflt|forfeit(?:ed)?|ff)\.?"
WALKOVER = r"(?:w[/.]?o|walk ?over)\.?"
_UNEARNED = rf"(?:{ABSENT}|{WALKOVER})"
FORFEIT = (
    rf"(?:[01+]|{_UNEARNED}){_TO}{_UNEARNED}|{_UNEARNED}{_TO}[01+]|"
    rf"\+{_TO}{_DASH}{{1,2}}|{_DASH}{{1,2}}{_TO}\+|\+ ?{_DASH}{{1,2}}|{_DASH}{{1,2}} ?\+"
    rf"|{_DASH}(?: ?[/:] ?| {_DASH} ){_DASH}|0 ?[{DASHES}:] ?0"
    rf"|[01] ?[fdx]f? ?[{DASHES}:] ?[01](?: ?[fd]f?|x)?"
    rf"|[01] ?[{DASHES}:] ?[01](?:x| ?\(?(?:f|ff|d|k|wo|def|dflt)\)?)"
    rf"|[01] ?\((?:f|d|def)\) ?[{DASHES}:] ?[01](?: ?\((?:f|d|def)\))?"
    rf"|[1+][{DASHES}:/]f|f[{DASHES}:/][1+f]"
)
FORFEIT_WORDS = (
    r"(?<!time )forfeit(?:ed|s)?(?! on time)|forfait|default(?:ed|s)?|walk ?over|w/o|w\.o\.?"
    r"|kampflos|no[ -]show"
)
BYE = r"bye|spielfrei|freilos|exempt|not paired|unpaired|nicht ausgelost|[fhz]pb"
UNPLAYED = (
    r"postponed|adjourned|not (?:yet )?played(?: yet)?|unplayed|cancell?ed|aborted|tb[acd]|\*"
)
# Words that say what kind of bye it is. Beside any other, Bye is a surname.
_OF_A_BYE = (
    r"half|full|zero|one|point|pts?|1/2|½|[01](?:[.,][05])?|pairing|allocated|requested|forced"
    r"|late|entry|by|request"
)
_ONLY_A_BYE = re.compile(
    rf"\W*(?:(?:{_OF_A_BYE})\W+){{0,3}}(?:{BYE})(?:\W+(?:{_OF_A_BYE})){{0,3}}\W*", re.IGNORECASE
)
_FORFEITED = re.compile(rf"^(?:{FORFEIT}|{_UNEARNED}|\+)$|\b(?:{FORFEIT_WORDS})\b", re.IGNORECASE)
_NO_RESULT_YET = re.compile(
    rf"{UNPLAYED}|{_DASH}+|vs?\.?|:|[.…]+(?:{_TO}[.…]+)?|pending|scheduled", re.IGNORECASE
)


class Unrated(StrEnum):
    BYE = "a bye"
    FORFEIT = "a forfeit"
    NOT_PLAYED = "not played"
    NOT_PAIRED = "not paired"


def why_unrated(result: str, *names: str) -> Unrated | None:
    if any(map(_ONLY_A_BYE.fullmatch, (result, *names))):
        return Unrated.BYE
    if _FORFEITED.search(result):
        return Unrated.FORFEIT
    return Unrated.NOT_PLAYED if _NO_RESULT_YET.fullmatch(result) else None
