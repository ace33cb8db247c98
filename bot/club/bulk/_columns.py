"""Which column holds what, by the names that clubs give them."""

import re
import unicodedata
from collections.abc import Sequence

from bot.errors import KibitzError

_HEADINGS = {
    "white": "white whiteplayer whitename playerwhite weiss blanc blancs blancas bianco wit vit",
    "black": "black blackplayer blackname playerblack schwarz noir noirs negras nero zwart svart",
    "player": "player player1 playera playerone p1 name name1 playername fullname member spieler "
    "spieler1 joueur nom jugador nombre speler naam home",
    "opponent": "opponent player2 playerb playertwo p2 name2 gegner spieler2 adversaire away",
    "result": "result results res outcome ergebnis resultat resultado risultato uitslag",
    "score": "score points whitescore",
    "winner": "winner sieger",
    "loser": "loser verlierer",
    "colour": "colour color farbe",
    "date": "date dateplayed playedon played gamedate datum fecha data",
    "pool": "pool ratingpool",
    "state": "state",
    "colours_known": "coloursknown",
    "white_id": "whitediscordid",
    "black_id": "blackdiscordid",
    "id": "discordid",
    "start": "startrating startingrating initialrating",
    "rating": "rating clubrating currentrating elo elorating rtg dwz grade",
    "given_name": "firstname forename givenname vorname prenom",
    "surname": "lastname surname familyname nachname",
    "setting": "setting",
    "value": "value",
}
_MEANINGS = {word: meaning for meaning, words in _HEADINGS.items() for word in words.split()}
_PAIRS = (("white", "black"), ("player", "opponent"), ("winner", "loser"))


class Columns:
    def __init__(self, header: Sequence[str]) -> None:
        self._header, self._at = header, dict[str, list[int]]()
        for index, heading in enumerate(header):
            folded = unicodedata.normalize("NFKD", re.sub(r"\(.*\)", "", heading).casefold())
            if meaning := _MEANINGS.get(re.sub("[^a-z0-9]", "", folded)):
                self._at.setdefault(meaning, []).append(index)

    def __contains__(self, meaning: str) -> bool:
        return meaning in self._at

    @property
    def width(self) -> int:
        return len(self._header)

    def cell(self, row: Sequence[str], *meanings: str) -> str:
        """From the first of these columns that there is."""
        for meaning in filter(self.__contains__, meanings):
            index, *others = self._at[meaning]
            if others:
                both = f"“{self._header[index]}” and “{self._header[others[0]]}”"
                raise KibitzError(f"The columns {both} mean the same to me. Rename one of them.")
            return row[index] if index < len(row) else ""
        return ""

    @property
    def players(self) -> tuple[str, str] | None:
        return next((pair for pair in _PAIRS if pair[0] in self and pair[1] in self), None)

    @property
    def holds(self) -> str | None:
        """What a table with this header is: "results", "roster" or "settings"."""
        if self.players:
            return "results" if self._at.keys() & {"result", "score", "winner"} else None
        if self._at.keys() & {"player", "surname"} and self._at.keys() & {"start", "rating"}:
            return "roster"
        return "settings" if "setting" in self and "value" in self else None
