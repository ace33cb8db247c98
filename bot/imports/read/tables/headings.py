"""What a column's heading means, by the names that clubs and their programs give it."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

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
    (
        "personal",
        "e?mail(?:address)?|phone|mobile|club|school|class|year|age|dob|dateofbirth|born|sex|gender"
        f"|board|title|fed|federation|section|team|joined|paid|{_FEDERATION}(?:id|code|no)",
    ),
)
_ANY_OTHER = re.compile("|".join(f"({pattern})" for _, pattern in _OTHERS))
_SCORE_OR_DATE = re.compile(r"\d\W+\d|½")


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
