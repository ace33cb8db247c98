"""Lichess and Chess.com on loopback, with the shapes of their real replies."""

import asyncio
import json
import time
import zlib

import chess
from aiohttp import web

from tests.samples import pgn

BY_IDS = "/api/games/export/_ids"
# These need no token, but one that is sent must have the scope.
SCOPES = {
    "/api/challenge/open": "challenge:write",
    "/api/challenge/": "challenge:read",
    "/api/study/": "study:read",
    "/api/puzzle/batch/": "puzzle:read",
}


class Sites:
    def __init__(self):
        self.replies = {}  # path -> JSON, text, or a function that makes a response
        self.requests, self.times = [], []
        self.list_delay = 0  # Lichess sends a player's games slowly
        self.histories = {}  # a Lichess name -> the ids of its games
        self.challenges = {}  # id -> the form that asked for it
        self.challenge_states = {}  # id -> its status, or None once Lichess has deleted it
        self.limited = 0  # so many of the next requests get a 429
        self.scopes = set()  # of whatever token is sent
        self.walled = set()  # Lichess games whose own export sends anonymous clients to sign up
        self.delay = self.at_once = self.most_at_once = self.unchanged = 0

    async def __aenter__(self):
        app = web.Application()
        app.add_routes([web.route("*", "/{path:.*}", self._answer)])
        self._runner = web.AppRunner(app, shutdown_timeout=0.1, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    @property
    def env(self):
        return {"KIBITZ_LICHESS__BASE_URL": self.url, "KIBITZ_CHESSCOM__BASE_URL": self.url}

    async def _answer(self, request):
        self.requests.append(request)
        self.at_once += 1
        self.most_at_once = max(self.most_at_once, self.at_once)
        self.times.append(time.monotonic())
        name = request.path.removeprefix("/api/games/user/")
        try:
            await asyncio.sleep(self.delay + (self.list_delay if name in self.histories else 0))
        finally:  # a client that hangs up has no request under way
            self.at_once -= 1
        if self.limited:
            self.limited -= 1
            return web.Response(status=429)
        if name in self.histories and not callable(self.replies.get(request.path)):
            return self._history(name, request.query)
        if request.path == BY_IDS and BY_IDS not in self.replies:
            return await self._by_ids(request)
        needed = next(
            (scope for path, scope in SCOPES.items() if request.path.startswith(path)), ""
        )
        if "Authorization" in request.headers and needed and needed not in self.scopes:
            return web.json_response({"error": "Missing scope"}, status=403)
        if request.path == "/api/challenge/open":
            return await self._challenge(request)
        if request.path.startswith("/api/challenge/") and request.path not in self.replies:
            return self._shown(request.path.split("/")[3])
        game_id = request.path.removeprefix("/game/export/")
        if game_id in self.walled and "Authorization" not in request.headers:
            return web.Response(status=303, headers={"Location": "/signup"})
        reply = as_served(self.replies.get(request.path))
        if callable(reply):
            return reply()
        if isinstance(reply, str):
            return web.Response(text=reply)
        if not reply:
            return not_found()
        if not request.path.startswith("/pub/"):
            return web.json_response(reply)
        etag = f'W/"{zlib.crc32(json.dumps(reply).encode())}"'
        if request.headers.get("If-None-Match") == etag:
            self.unchanged += 1
            return web.Response(status=304)
        return web.json_response(reply, headers={"ETag": etag})

    def _history(self, name, query):
        """As Lichess lists a player's games: by when they began, and never the aborted ones."""
        states = {"started": query.get("ongoing") == "true", "aborted": False}
        perfs = query.get("perfType")
        games = [
            game
            for game in (self.replies[f"/game/export/{key}"] for key in self.histories[name])
            if states.get(game["status"], query.get("finished") != "false")
            and int(query.get("since", 0)) <= game["createdAt"] < int(query.get("until", 10**14))
            and (not perfs or game.get("perf") in perfs.split(","))
        ]
        games.sort(key=lambda game: game["createdAt"], reverse=query.get("sort") != "dateAsc")
        left_out = [] if query.get("evals") == "true" else ["analysis"]
        left_out += [] if query.get("clocks") == "true" else ["clocks"]
        shown = (
            {k: v for k, v in as_served(g).items() if k not in left_out}
            for g in games[: int(query["max"])]
        )
        return web.Response(text="".join(f"{json.dumps(game)}\n" for game in shown))

    def play(self, export):
        """Add a game to both its players' histories, or bring it up to date."""
        self.replies[f"/game/export/{export['id']}"] = export
        for name in (p["user"]["id"] for p in export["players"].values() if "user" in p):
            self.replies.setdefault(f"/api/user/{name}", {"id": name})
            self.histories.setdefault(name, {})[export["id"]] = None
        return f"https://lichess.org/{export['id']}"

    async def _by_ids(self, request):
        if request.method != "POST" or request.headers["Accept"] != "application/x-ndjson":
            return web.Response(status=400)
        ids = (await request.text()).split(",")[:300]  # it drops the rest without a word
        games = (self.replies.get(f"/game/export/{id_}") for id_ in ids)
        return web.Response(
            text="".join(f"{json.dumps(as_served(g))}\n" for g in games if isinstance(g, dict))
        )

    async def _challenge(self, request):
        if request.method != "POST" or request.content_type != "application/x-www-form-urlencoded":
            return web.Response(status=400)
        self.challenges[key := f"chal{len(self.challenges):04}"] = dict(await request.post())
        url = f"https://lichess.org/{key}"
        links = {"urlWhite": f"{url}?color=white", "urlBlack": f"{url}?color=black"}
        return web.json_response({"id": key, "url": url, "status": "created", **links})

    def _shown(self, key):
        is_taken_up = f"/game/export/{key}" in self.replies
        status = self.challenge_states.get(key, "accepted" if is_taken_up else "created")
        if key in self.challenges and status:
            return web.json_response({"id": key, "status": status})
        return not_found()

    def lichess_event(self, kind, standings, games, **extra):
        """Publish a finished "tournament" (an arena) or "swiss", and return its link."""
        key, is_swiss = f"evnt{len(self.replies):04}", kind == "swiss"
        summary = {"fullName": "Friday Arena", "isFinished": True}
        if is_swiss:
            summary = {"name": "Friday Swiss", "status": "finished", "round": 3, "nbRounds": 3}
        summary |= {"startsAt": "2026-03-14T18:00:00Z", "nbPlayers": len(standings)}
        rows = [
            {"rank": rank, "username": name, "rating": 1700, "performance": 2000 - 100 * rank}
            | ({"points": points, "tieBreak": 2.25} if is_swiss else {"score": points})
            for rank, (name, points) in enumerate(standings.items(), 1)
        ]

        def their_games():
            player = self.requests[-1].query["player"]
            own = [g for g in games if player in (p["user"]["id"] for p in g["players"].values())]
            return web.Response(text="".join(f"{json.dumps(game)}\n" for game in own[::-1]))

        self.replies[f"/api/{kind}/{key}"] = {"id": key, "variant": "standard", **summary, **extra}
        self.replies[f"/api/{kind}/{key}/results"] = "".join(f"{json.dumps(r)}\n" for r in rows)
        self.replies[f"/api/{kind}/{key}/games"] = their_games
        return f"https://lichess.org/{kind}/{key}"

    def lichess_game(self, moves, white="Ann", black="Ben", **extra):
        """Publish a game, and return its link."""
        game = lichess_export(f"game{len(self.replies):04}", moves, white, black) | extra
        self.replies[f"/game/export/{game['id']}"] = game
        for name in (white, black):
            self.replies[f"/api/user/{name.lower()}"] = {"id": name.lower()}
            self.replies[f"/api/games/user/{name.lower()}"] = json.dumps(game) + "\n"
        return f"https://lichess.org/game/{game['id']}"

    def chesscom_game(self, game_id, name, pgn, month="2026/03", kind="live", **extra):
        """Add a game to a player's archives, and return its link."""
        url = f"https://www.chess.com/game/{kind}/{game_id}"
        path = f"/pub/player/{name}/games/{month}"
        self.replies[f"/pub/player/{name}"] = {"username": name, "status": "basic"}
        listing = self.replies.setdefault(f"/pub/player/{name}/games/archives", {"archives": []})
        listing["archives"] = sorted({*listing["archives"], self.url + path})
        game = {"url": url, "pgn": pgn, "rules": "chess", "end_time": 1773500000} | extra
        self.replies.setdefault(path, {"games": []})["games"].append(game)
        return url

    def chesscom_coach_game(self, game_id, name, moves, ended):
        """Archived under a daily game's address, which opens an unrelated game."""
        url = f"https://www.chess.com/game/daily/{game_id}"
        tags = {"Event": "Play vs Coach", "Site": "Chess.com", "White": name, "Black": "Coach-Max"}
        tags |= {"WhiteElo": 600, "BlackElo": 2000, "TimeControl": "-", "Link": url}
        sides = {side.lower(): {"username": tags[side]} for side in ("White", "Black")}
        month = time.strftime("%Y/%m", time.gmtime(ended))
        given = {"end_time": int(ended), "time_control": "-", "rated": False} | sides
        return self.chesscom_game(game_id, name, pgn(moves, **tags), month, "daily", **given)

    def chesscom_daily(self, game_id, name, pgn):
        """List a player's game in progress, and return its link."""
        url = f"https://www.chess.com/game/daily/{game_id}"
        self.replies[f"/pub/player/{name}"] = {"username": name, "status": "basic"}
        listing = self.replies.setdefault(f"/pub/player/{name}/games", {"games": []})
        listing["games"].append({"url": url, "pgn": pgn, "rules": "chess", "move_by": 1773500000})
        return url


def as_served(reply):
    """Lichess holds back the last three plies of a game in progress, but never its first five."""
    if not isinstance(reply, dict) or reply.get("status") != "started":
        return reply
    if reply.get("source") == "import":
        return reply
    moves = reply.get("moves", "").split()
    return reply | {"moves": " ".join(moves[: max(5, len(moves) - 3)])}


def not_found():
    """Also how Lichess turns a client away from a player's games."""
    return web.json_response({"error": "Not found"}, status=404)


def internal_error():
    """How Chess.com fails."""
    said = {"code": 0, "message": "An internal error has occurred. Please contact Chess.com."}
    return web.json_response(said, status=404)


def answering(status, **headers):
    return lambda: web.Response(status=status, headers=headers)


def lichess_export(game_id, moves, white="Ann", black="Ben"):
    board = chess.Board()
    for san in moves.split():
        board.push_san(san)
    players = {
        side: {"user": {"name": name, "id": name.lower()}, "rating": rating}
        for side, name, rating in (("white", white, 1642), ("black", black, 1580))
    }
    return {
        "id": game_id,
        "variant": "standard",
        "createdAt": 1773480000000,
        "lastMoveAt": 1773480600000,
        "status": "mate" if board.is_checkmate() else "resign",
        "winner": "black" if board.turn else "white",
        "players": players,
        "clock": {"initial": 600, "increment": 5},
        "moves": moves,
    }


def lichess_puzzle(puzzle_id, opening="e4 e5 Nf3 d6 Bc4 Bg4 Nc3 g6 Nxe5 Bxd1"):
    """Legal's mate. The game stops where the solver is to move."""
    puzzle = {"id": puzzle_id, "rating": 1320, "plays": 99, "themes": ["mateIn2", "short"]}
    puzzle |= {"solution": ["c4f7", "e8e7", "c3d5"], "initialPly": len(opening.split()) - 1}
    return {"game": {"id": "game0000", "pgn": opening, "clock": "10+0"}, "puzzle": puzzle}
