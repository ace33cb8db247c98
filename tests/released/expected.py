"""What releases have promised, written out. Add to it; never change or remove an entry."""

# Each option is name:type, then ! if it is required, then its choices or its range.
COMMANDS = {
    "accuracy": "best:integer=0..100000 good:integer=0..100000 inaccuracies:integer=0..100000 "
    "mistakes:integer=0..100000 blunders:integer=0..100000 total:integer=0..100000 "
    "model:string=weighted,signed",
    "elo": "opponent:user result:string=win,draw,loss guest:string game:string "
    "colour:string=white,black date:string pool:string player:user",
    "elo-calc": "rating:number!=0..5000 opponent:number!=0..5000 result:string!=win,draw,loss "
    "k:number=1..200",
    "rating": "player:user guest:string versus:user pool:string",
    "leaderboard": "pool:string season:string",
    "review": "game:string file:attachment effort:string=quick,standard,deep",
    "link": "lichess:string chesscom:string",
    "progress": "",
    "help": "",
    "privacy": "",
    "Review game": "",
    "club edit": "id:integer! result:string=1-0,1/2-1/2,0-1 first:string second:string "
    "date:string pool:string",
    "club void": "id:integer!",
    "club undo": "change:integer!=1..1000000",
    "club history": "id:integer",
    "club pending": "",
    "club rename": "guest:string! name:string!",
    "club merge": "guest:string! into:string!",
    "club start-rating": "player:string! rating:integer=100..3500",
    "club settings": "start_rating:integer=100..3500 k:integer=0..200 "
    "confirmation:string=opponent,organiser,nobody expiry_days:integer=1..365 "
    "inactive_days:integer=0..3650 timezone:string "
    "labels:string=automatic,lichess,chesscom,centipawn organiser_role:role",
    "club reviews": "unasked:string!=on,off channel:channel",
    "club pool": "action:string!=add,remove name:string!",
    "club role": "role:role! from_rating:integer=0..3500",
    "club pin": "pool:string",
    "club close-season": "name:string!",
    "club results": "date:string pool:string",
    "club import": "file:attachment! dates:string=day-first,month-first date:string pool:string",
    "club export": "format:string=xlsx,csv",
}
IN_DMS = {"accuracy", "elo-calc", "review", "link", "progress", "help", "privacy", "Review game"}

# A posted custom id: its route, and the arguments that its handler must get, in order.
CUSTOM_IDS = {
    "confirm:7": ("CONFIRM", {"result_id": 7}),
    "dispute:7": ("DISPUTE", {"result_id": 7}),
    "withdraw:7": ("WITHDRAW", {"result_id": 7}),
    "review-result:7": ("REVIEW_RESULT", {"result_id": 7}),
    "leaderboard:blitz:2:3": ("LEADERBOARD", {"pool": "blitz", "season_id": 2, "page": 3}),
    "answer:d1:2": ("ANSWER", {"draft_id": "d1", "index": 2}),
    "pick:d1": ("PICK", {"draft_id": "d1"}),
    "pick-page:d1:2": ("PICK_PAGE", {"draft_id": "d1", "page": 2}),
    "ask-name:d1": ("ASK_NAME", {"draft_id": "d1"}),
    "give-name:d1": ("GIVE_NAME", {"draft_id": "d1"}),
    "paste:deep": ("PASTE", {"effort": "deep"}),
    "cancel:11:22": ("CANCEL", {"job_id": 11, "asker_id": 22}),
    "scheme:r1:5:black": ("SCHEME", {"review_id": "r1", "ply": 5, "side": "black"}),
    "moments:r1:lichess:5:": (
        "MOMENTS",
        {"review_id": "r1", "scheme": "lichess", "ply": 5, "linked_side": ""},
    ),
    "try-again:r1:chesscom:white": (
        "TRY_AGAIN",
        {"review_id": "r1", "scheme": "chesscom", "linked_side": "white"},
    ),
    "deeper:r1:centipawn": ("DEEPER", {"review_id": "r1", "scheme": "centipawn"}),
    "pgn:r1:lichess": ("PGN", {"review_id": "r1", "scheme": "lichess"}),
    "insights:r1:lichess": ("INSIGHTS", {"review_id": "r1", "scheme": "lichess"}),
    "compare:r1:2": ("COMPARE", {"review_id": "r1", "page": 2}),
    "rate:r1": ("RATE", {"review_id": "r1"}),
    "claim:r1:1": ("CLAIM", {"review_id": "r1", "white": True}),
    "step:r1:lichess:5:0": (
        "STEP",
        {"review_id": "r1", "scheme": "lichess", "ply": 5, "side": False},
    ),
    "jump:r1:lichess:1": ("JUMP", {"review_id": "r1", "scheme": "lichess", "side": True}),
    "puzzle:r1:lichess:5:black:hint": (
        "PUZZLE",
        {"review_id": "r1", "scheme": "lichess", "ply": 5, "deck": "black", "stage": "hint"},
    ),
    "next-puzzle:r1:lichess:5:black": (
        "NEXT_PUZZLE",
        {"review_id": "r1", "scheme": "lichess", "ply": 5, "deck": "black"},
    ),
    "enter:r1:lichess:5:black": (
        "ENTER",
        {"review_id": "r1", "scheme": "lichess", "ply": 5, "deck": "black"},
    ),
    "attempt:r1:lichess:5:black": (
        "ATTEMPT",
        {"review_id": "r1", "scheme": "lichess", "ply": 5, "deck": "black"},
    ),
    "play-on:r1:5": ("PLAY_ON", {"review_id": "r1", "ply": 5}),
    "play-enter:d1": ("PLAY_ENTER", {"draft_id": "d1"}),
    "play-move:d1": ("PLAY_MOVE", {"draft_id": "d1"}),
    "practise": ("PRACTISE", {}),
    "help": ("HELP", {}),
    "erase:1": ("ERASE", {"is_sure": True}),
    "undo:7": ("UNDO", {"change_id": 7}),
    "history:7:2": ("HISTORY", {"result_id": 7, "page": 2}),
    "pending:2": ("PENDING", {"page": 2}),
    "settle": ("SETTLE", {}),
    "sheet:739689:main": ("SHEET", {"day": 739689, "pool": "main"}),
    "edit-sheet:d1": ("EDIT_SHEET", {"draft_id": "d1"}),
    "identify:d1": ("IDENTIFY", {"draft_id": "d1"}),
    "commit:d1:0": ("COMMIT", {"draft_id": "d1", "count_repeats": False}),
    "discard:d1": ("DISCARD", {"draft_id": "d1"}),
}

FLAGS = {
    "run": "--config",
    "review": "--game --all --scheme --effort --fresh --json --answer --config",
    "pgn": "--game --answer",
    "doctor": "--config",
    "worker": "--config",
    "backup": "--config",
    "restore": "--config",
}
CONFIG_KEYS = {
    "discord": "token shards",
    "database": "url",
    "engine": "path processes hash_mb nice timeout_seconds",
    "review": "effort keep",
    "queue": "size per_member workers",
    "lichess": "base_url contact timeout_seconds token",
    "chesscom": "base_url contact timeout_seconds",
    "monitoring": "host port",
    "privacy": "keep_left_servers_days",
}

HEALTH = {"discord": True, "database": True, "engines": True}
METRICS = {
    "kibitz_reviews_waiting",
    "kibitz_reviews_running",
    "kibitz_reviews_done",
    "kibitz_reviews_failed",
    "kibitz_engines",
    "kibitz_engines_replaced",
}

EXPORT_COLUMNS = {
    "Results": "Date,White,Black,Result,Pool,State,Colours known,White Discord ID,"
    "Black Discord ID,Link",
    "Roster": "Name,Discord ID,Start rating,Rating now",
    "Settings": "Setting,Value",
}
EXPORT_SETTINGS = (
    "start_rating fixed_k confirmation expiry_days inactive_days timezone pools scheme"
)

# `kibitz review --json` of the scholar's mate with Lichess's scores. A type stands for any value.
JSON_GAME = {
    "result": "1-0",
    "scheme": "lichess",
    "url": "https://lichess.org/abcd1234",
    "opening": str,
    "scored_by": "Lichess",
    "effort": None,
    "short": False,
    "partial": False,
    "division": {"middle": None, "end": None},
    "turning_point": 6,
    "key_moments": [6],
    "disagreements": dict,
    "white": {"name": "Ann", "rating": 1642, "accuracy": float, "acpl": 24},
    "black": {
        "name": "Ben",
        "rating": 1580,
        "accuracy": float,
        "acpl": 351,
        "counts": {"inaccuracy": 0, "mistake": 0, "blunder": 1},
        "phases": {},
        "error_cluster": None,
    },
    "moves": list,
}
JSON_MOVE = {
    "ply": 6,
    "san": "Nf6",
    "uci": "g8f6",
    "cp": None,
    "mate": 1,
    "best": "g7g6",
    "line": ["g7g6", "h5f3", "g8f6"],
    "label": "blunder",
    "labels": {"lichess": "blunder", "chesscom": "blunder", "centipawn": "blunder"},
    "highlight": None,
    "motifs": ["mate"],
    "why": str,
    "phase": "opening",
    "clock": None,
    "time_trouble": False,
}

# What a result rated by the link https://lichess.org/AbCd1234 is filed under.
LINK_SOURCE = "game 12f5d3ee192c83decad945f3"

STORED_GAME = {
    "moves": "e2e4 e7e5 f1c4 b8c6 d1h5 g8f6 h5f7",
    "white": {"name": "Stored", "rating": None, "account": None},
    "black": {"name": "Ben", "rating": None, "account": None},
    "result": "1-0",
    "fen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "chess960": False,
    "clocks": [],
    "tags": {},
    "url": None,
    "truncated": False,
}
STORED_ANALYSIS = {
    "positions": [
        *([score, None, None] for score in ("+15", "+18", "+21", "0", "+12")),
        ["-38", "-38 g7g6 h5f3 g8f6", None],
        ["#+1", None, None],
    ],
    "scored_by": "Lichess",
    "effort": None,
    "provisional": False,
}
JOB_REQUEST = {
    "game": STORED_GAME,
    "effort": "quick",
    "scheme": "chesscom",
    "given": None,
    "focus": {"ply": 0, "side": None},
    "earlier_id": None,
}
QUESTION_DRAFT = {
    "brought": {"text": "1. d4 d5 2. c4 e6", "answers": {}, "effort": None},
    "question": "This game has no result, and only finished games are reviewed. How did it end?",
    "options": [
        {"label": "White won", "key": "result", "value": "1-0"},
        {"label": "Black won", "key": "result", "value": "0-1"},
        {"label": "Draw", "key": "result", "value": "1/2-1/2"},
        {"label": "Still playing", "key": "result", "value": "*"},
    ],
    "picker": False,
}


def job_destination(event_id, user_id, channel_id, server_id, message_id):
    return {
        "event_id": event_id,
        "user_id": user_id,
        "channel_id": channel_id,
        "server_id": server_id,
        "token": None,
        "expires": 0,
        "message_id": message_id,
        "reply_to": event_id,
    }


def preview_draft(server_id, roster=()):
    batch = {
        "day": 739689,
        "pool": "main",
        "entries": [["Line 1", ["Cleo", None], ["Dev", None], 1.0, None, None, False]],
        "roster": list(roster),
        "settings": {},
        "skipped": [],
        "notes": [],
        "problems": [],
        "origin": "",
    }
    sheet = [739689, "main", "Cleo - Dev 1-0"]
    return {"batch": batch, "choices": {}, "sheet": sheet, "server": server_id}


def play_on_draft(review_id):
    return {"review_id": review_id, "ply": 6, "rating": 1600, "moves": []}


def assert_keeps(found, promised, place="it"):
    """Fields may have been added, at any depth."""
    if isinstance(promised, dict):
        for key, value in promised.items():
            assert key in found, f"{place} has lost {key}"
            assert_keeps(found[key], value, f"{place}.{key}")
    elif isinstance(promised, type):
        assert isinstance(found, promised), f"{place} is {found!r}"
    else:
        assert found == promised, f"{place} is {found!r}, not {promised!r}"
