"""What each column holds, by the headings that clubs give it, and so what kind of table it is."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from bot.errors import KibitzError

Row = Sequence[str]
_PAIRS = (("white", "black"), ("player", "opponent"), ("winner", "loser"))
# Pairing lists give each side the same headings.
_SECOND_OF = {"player": "opponent", "score": "other_score", "result": "other_score"}
_OF_GAMES = ("white", "black", "opponent", "result", "winner", "loser")
_HANDLES = ("id", "discord", "lichess", "chesscom")
_OF_PEOPLE = {
    *("player", "given_name", "surname", "personal", "number", "remark", "tags", "pool"),
    *("games", "established", "provisional", "state"),
    *("fide_id", "national_id", "federation", "title", "sex", "born"),
}
_EXPORTED_ROSTERS = (
    ("Name", "Discord ID", "Start rating", "Rating now"),
    ("Name", "Discord ID", "Pool", "Start rating", "Earlier games", "Games included"),
)
_USUAL = {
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
    "given_name": "firstname forename givenname vorname prenom",
    "surname": "lastname surname familyname nachname",
    "setting": "setting",
    "value": "value",
}
_MEANINGS = {word: meaning for meaning, words in _USUAL.items() for word in words.split()}
_NAME = "(?:players?|(?:full|user)?name|playername|pieces)"
_SCORE = "(?:score|points?|pts|result)"
_RATING = "(?:rating|rtg|elo|grade|grading)"
_FEDERATION = "(?:ecf|uscf|uschess|fide|dwz|cfc|acf|icu|knsb|nwz|ffe|bcf|wcu|nzcf|national|nat|int)"
_SPEED = "(?:standard|std|classical|regular|reg|otb|rapid|quick|blitz)"
_ACCOUNT = "(?:user(?:name)?|name|handle|account|profile|id|tag|nick(?:name)?)?"
_ID = "(?:member(?:ship)?|rating|grading)?(?:id|code|no|nr|number|ref)"
_ROUND = "(?:round|rnd|rd|r|runde|ronde|ronda)"
# Looser than the usual words. Of several columns with one meaning, the earliest line here wins.
_OTHERS = (
    ("white", f"{_NAME}?(?:with|as)?whites?{_NAME}?|whoplayed(?:as)?white|brancas|biale|белые"),
    ("black", f"{_NAME}?(?:with|as)?blacks?{_NAME}?|whoplayed(?:as)?black|pretas|czarne|черные"),
    ("white", "white(?:player)?id"),
    ("black", "black(?:player)?id"),
    ("player", "players|members|names|(?:member|student|pupil|your|display|real)s?name|nome|имя"),
    ("player", "student|pupil|participant|teilnehmer|challenger|(?:player[1a]|p1)name|homeplayer"),
    ("player", "user(?:name)?|nick(?:name)?|firstplayer|namevorname|nomprenom|nameandsurname"),
    ("opponent", "opp|(?:opponents?|opp|player[2b]|p2)name|awayplayer|secondplayer|against"),
    ("opponent", "defender|challenged|challengee"),
    ("player", "whatisyourname|whatsyourname|whoareyou|yourfullname"),
    ("opponent", "whodidyouplay(?:against)?|(?:whowas)?youropponent(?:s?name)?"),
    ("result", "(?:game|match|final|your|my)(?:result|outcome)|erg|wynik|результат"),
    ("result", "whatwasthe(?:result|outcome)|howdid(?:it|thegame)(?:go|end)"),
    ("record", "didyouwin(?:loseordraw)?"),
    ("record", "wld|wdl|wl|winloss(?:draw)?|winlosedraw|windrawloss"),
    (
        "score",
        f"(?:whites?|player[1a]?|p1|home|challenger){_SCORE}|{_SCORE}(?:for)?(?:white|[1a])|finalscore",
    ),
    ("other_score", f"(?:blacks?|player[2b]|p2|away|opponents?){_SCORE}|{_SCORE}(?:black|[2b])"),
    ("score", f"winners?{_SCORE}"),
    ("other_score", f"(?:losers?|defender){_SCORE}"),
    ("winner", "winnername|winningplayer|whowon|wonby|victor"),
    ("loser", "losername|losingplayer|victim|defeated"),
    ("draw", "(?:is|wasita)?(?:draw|drawn|tie|remis)"),
    ("rated", "(?:is)?(?:rated|graded)(?:game)?"),
    ("friendly", "friendly|unrated|casual"),
    ("variant", "variant|rules"),
    ("colour", "(?:my|your|players?|player1|challengers?)colou?r|colou?rplayed|side|playedas|wb"),
    ("colour", "(?:what|which)colou?r(?:wereyou|didyou(?:play|have))|whiteorblack"),
    ("date", "dateof(?:the)?(?:game|match|play)|(?:match|round|play|played)date|when|дата"),
    ("timestamp", "timestamp|date(?:and)?time|zeitstempel|horodateur|(?:played|created)at"),
    ("timestamp", "(?:utc|start|end)date|(?:start|end|completion)time"),
    ("time", "time|timeplayed|timeofday|uhrzeit|heure"),
    ("link", "(?:game|lichess|chesscom)?(?:link|url)|linkto(?:the)?game|site"),
    ("game", "(?:game|match)(?:id|no|nr|number)?"),
    ("round", _ROUND),
    ("rounds", rf"{_ROUND}?\d{{1,2}}|\d{{1,2}}{_ROUND}"),
    ("remark", "notes?|comments?|remarks?|status|termination|reason"),
    ("kind", "(?:game)?type"),
    ("start", "(?:start|starting|initial)(?:elo|rtg)"),
    ("rating", f"(?:club|our|internal|ladder|local){_RATING}"),
    ("rating", "(?:current|new|latest)(?:rating|rtg|elo)|rating|rtg|rtng|eloratings?|реитинг"),
    ("rating_now", "ratingnow"),
    (
        "rating",
        f"elo|rtg[in]|[in]rtg|{_SPEED}?{_FEDERATION}{_SPEED}?{_RATING}?|{_SPEED}{_RATING}"
        f"|(?:rating|rtg|elo)(?:{_FEDERATION}|{_SPEED})",
    ),
    ("rating", f"(?:lichess|chesscom|online){_SPEED}?{_RATING}"),
    ("grade", "grade"),
    ("games", "(?:earlier|total|rated|numberof|noof)?games(?:played)?|partien|gp"),
    ("games_included", "gamesincluded"),
    ("established", "established"),
    ("provisional", "provisional"),
    ("tags", "tags?"),
    ("discord", f"discord{_ACCOUNT}"),
    ("lichess", f"lichess(?:org)?{_ACCOUNT}"),
    ("chesscom", f"chesscom{_ACCOUNT}"),
    ("number", "#|n|no|nr|num|number|sno|snr|startno|pair|pairno|seed|id|playerid"),
    ("rank", "rk|rank|pos|position|place|pl|rg|platz"),
    ("points", "pts|pkt|punkte|puntos"),
    ("total", r"tot|scr|total(?:points|score)?|tb\d?|tiebreak\d?|buchholz|bh|sb"),
    ("white_visiting", "whitevisitorrating"),
    ("black_visiting", "blackvisitorrating"),
    ("result_number", "resultnumber"),
    ("fide_id", f"fide{_ID}|idfide|fin"),
    ("national_id", f"{_FEDERATION}{_ID}"),
    ("federation", "(?:fide)?fed(?:eration)?"),
    ("title", "(?:fide)?title"),
    ("sex", "sex|gender|geschlecht"),
    ("born", "dob|yob|(?:date|year)ofbirth|birth(?:date|day|year)?|born|geburts(?:datum|jahr)"),
    (
        "personal",
        "e?mail(?:address)?|phone|mobile|club|school|class|year|age|board|section|team|joined|paid"
        "|(?:white|black)nationalid",
    ),
)
_ANY_OTHER = re.compile("|".join(f"({pattern})" for _, pattern in _OTHERS))
_STANDARD = "(?:standard|std|classical|regular|reg|otb)?"
_WHOSE_RATING = {
    "fide_rating": re.compile(
        f"{_STANDARD}(?:fide|int){_STANDARD}{_RATING}?|rtgi|irtg|{_RATING}(?:fide|int)"
    ),
    "national_rating": re.compile(
        f"{_STANDARD}{_FEDERATION}{_STANDARD}{_RATING}?|rtgn|nrtg|{_RATING}{_FEDERATION}"
    ),
}
_SCORE_OR_DATE = re.compile(r"\d\W+\d|½")


class TableKind(Enum):
    RESULTS = auto()
    CROSSTABLE = auto()
    ROSTER = auto()
    SETTINGS = auto()
    STANDINGS = auto()


class Columns:
    def __init__(self, header: Row) -> None:
        self.header, self.width, self.used = header, len(header), set[int]()
        self._headings = [read_heading(text) for text in header]
        self._at: dict[str, list[int]] = {}
        ranked = ((h.looseness, i, h.meaning) for i, h in enumerate(self._headings) if h)
        for _, index, meaning in sorted(ranked):
            self._at.setdefault(meaning, []).append(index)
        if len(self.all("points")) == 2 and not self.has_any("result", "score", "winner"):
            self._at["score"] = self._at.pop("points")
        is_black_first = self.all("black") < self.all("white") and "black" in self
        for meaning, second in _SECOND_OF.items():
            found = self.all(meaning)
            is_twice = len(found) == 2 and folded(header[found[0]]) == folded(header[found[1]])
            if is_twice and second not in self:
                self._at[second] = [found.pop(0 if is_black_first else 1)]
        if len(self.all("round")) > 1:
            self._at["rounds"] = self._at.pop("round")

    def __contains__(self, meaning: str) -> bool:
        return meaning in self._at

    def has_any(self, *meanings: str) -> bool:
        return any(meaning in self._at for meaning in meanings)

    def all(self, meaning: str) -> list[int]:
        """The likeliest first."""
        return self._at.get(meaning, [])

    def index(self, *meanings: str) -> int | None:
        """Of the first of these columns that there is, which then counts as used."""
        for meaning in filter(self.__contains__, meanings):
            index, *others = self._at[meaning]
            if others and self._headings[others[0]] == (meaning, 0):
                both = f"“{self.header[index]}” and “{self.header[others[0]]}”"
                raise KibitzError(f"The columns {both} mean the same to me. Rename one of them.")
            self.used.add(index)
            return index
        return None

    def federation_ratings(self) -> dict[str, int]:
        """The columns of standard ratings that FIDE or a national federation has given."""
        found: dict[str, int] = {}
        for index in self.all("rating"):
            heading = folded(self.header[index])
            if whose := next((k for k, p in _WHOSE_RATING.items() if p.fullmatch(heading)), None):
                found.setdefault(whose, index)
        return found

    def cell(self, row: Row, *meanings: str) -> str:
        return cell_at(row, self.index(*meanings))

    def reader(self, *meanings: str) -> Callable[[Row], str]:
        """Like `cell`, for many rows."""
        index = self.index(*meanings)
        if index is None:
            return lambda _: ""
        return lambda row: row[index] if index < len(row) else ""

    @property
    def players(self) -> tuple[str, str] | None:
        return next((pair for pair in _PAIRS if pair[0] in self and pair[1] in self), None)

    @property
    def is_export(self) -> bool:
        if "state" in self and "colours_known" in self:
            return True
        return any(tuple(self.header[: len(own)]) == own for own in _EXPORTED_ROSTERS)

    @property
    def has_a_name(self) -> bool:
        return self.has_any("player", "surname")

    @property
    def is_about_games(self) -> bool:
        return self.has_any(*_OF_GAMES)

    @property
    def is_standings(self) -> bool:
        return self.has_a_name and self.has_any("score", "points", "total", "rounds")

    @property
    def holds(self) -> TableKind | None:
        if self.players and self.has_any("result", "score", "other_score", "record", "winner"):
            return TableKind.RESULTS
        if self.has_a_name and not self.players and self._has_rounds:
            return TableKind.CROSSTABLE
        is_rated = self.has_any("start", "rating", "rating_now")
        if self.is_about_games or "rounds" in self or (self.is_standings and not is_rated):
            return None
        if self.has_a_name and self.has_any("start", "rating", "rating_now", "grade", *_HANDLES):
            return TableKind.ROSTER
        return TableKind.SETTINGS if "setting" in self and "value" in self else None

    @property
    def _has_rounds(self) -> bool:
        """Bare numbers may be cells of some other table, unless they count up from 1."""
        rounds = [self.header[index] for index in self.all("rounds")]
        return {"1", "2"} <= set(rounds) or not all(map(str.isdigit, rounds))

    @property
    def lists_names(self) -> bool:
        """Names without ratings are a roster only if every other column is about people too."""
        return self.has_a_name and all(
            heading and heading.meaning in _OF_PEOPLE
            for text, heading in zip(self.header, self._headings, strict=True)
            if text
        )


def is_header(row: Row) -> bool:
    return Columns(row).holds is not None


def cell_at(row: Row, index: int | None) -> str:
    return row[index] if index is not None and index < len(row) else ""


class Heading(NamedTuple):
    meaning: str
    looseness: int  # 0 for a usual word


def folded(heading: str) -> str:
    return re.sub(r"[^\w#]|_|(?<=.)#", "", unicodedata.normalize("NFKD", heading).casefold())


@lru_cache(maxsize=2**15)
def read_heading(heading: str) -> Heading | None:
    if len(heading) > 100:
        return None
    bare = re.sub(r"\(.*\)", "", heading)
    short = folded(bare)
    if meaning := _MEANINGS.get(folded(heading)) or _MEANINGS.get(short):
        return Heading(meaning, 0)
    found = None if _SCORE_OR_DATE.search(bare) else _ANY_OTHER.fullmatch(short)
    if found and found.lastindex:
        return Heading(_OTHERS[found.lastindex - 1][0], found.lastindex)
    return None
