"""Who won a forfeit, by a sheet's line. No rating depends on it, but a tournament board does."""

import re
from contextlib import suppress

from bot.club.players.names import Name
from bot.errors import KibitzError
from bot.imports.batch import FORFEIT, FORFEIT_WORDS, WALKOVER, GameRow
from bot.imports.read.sheets.lines import GAP, read_line
from bot.imports.read.sheets.remarks import Remarks

NEITHER = -1.0  # as a score
SIGN = re.compile(rf"{GAP}(?:{FORFEIT})(?=$|[\s)])", re.IGNORECASE)
_WORDS = re.compile(rf"\(?\b(?:(?:by|on|double) )?(?:{FORFEIT_WORDS})(?!\w)\)?", re.IGNORECASE)


def read_forfeit(place: str, line: str) -> GameRow:
    """Its names are empty if the line does not say it clearly."""
    sign = SIGN.search(line)
    winner = sign and re.search(f"[+1]|{WALKOVER}", sign[0], re.IGNORECASE)
    score = "0-1" if winner and winner.start() else "1-0"
    remarks = Remarks()
    with suppress(KibitzError):
        played = read_line(remarks.bare(_WORDS.sub("", SIGN.sub(score, line)).strip(" ,")), remarks)
        if played and len(played.scores) == 1 and played.scores[0] != 0.5:
            points = NEITHER if sign and not winner else played.scores[0]
            return GameRow(place, played.first, played.second, points, None, None, False)
    return GameRow(place, Name(""), Name(""), NEITHER, None, None, False)
