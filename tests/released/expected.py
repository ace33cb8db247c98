"""What releases have promised besides fixtures/. Add to it; never change or remove an entry."""

BRISK = {
    "KIBITZ_FOLLOWING__POLL_SECONDS": "0.2",
    "KIBITZ_FOLLOWING__REQUEST_SECONDS": "0.01",
    "KIBITZ_LICHESS__POLL_SECONDS": "0.2",
}
# What each release's club was given.
FILES = {
    "roster": 'Name,Rating\n"Diaz, Cleo",1712.5\nIdle,1900',
    "spring": 'Date,White,Black,Result,Pool\n2026-03-14,"Diaz, Cleo",Dev,1-0,\n'
    "2026-03-14,Cleo Diaz,Davy,1/2,\n2026-03-21,Dev,Eve,0-1,blitz",
    "later": "White,Black,Result\nEve,Dev,1-0\nEve,Dev,1-0",
}
LARGE_FILE_GAMES = 5001  # one more than a draft holds in one part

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
    elif isinstance(promised, list) and isinstance(found, list) and len(found) >= len(promised):
        assert not any(found[len(promised) :]), f"{place} is {found!r}, not {promised!r}"
        for index, value in enumerate(promised):
            assert_keeps(found[index], value, f"{place}[{index}]")
    elif isinstance(promised, type):
        assert isinstance(found, promised), f"{place} is {found!r}"
    else:
        assert found == promised, f"{place} is {found!r}, not {promised!r}"
