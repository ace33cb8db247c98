"""Lichess and Chess.com on loopback, with the shapes of their real replies."""

import asyncio
import json

import chess
from aiohttp import web


class Sites:
    def __init__(self):
        self.replies = {}  # path -> JSON, text, or a function that makes a response
        self.requests = []
        self.delay = self.at_once = self.most_at_once = 0

    async def __aenter__(self):
        app = web.Application()
        app.add_routes([web.get("/{path:.*}", self._answer)])
        self._runner = web.AppRunner(app, shutdown_timeout=0.1)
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
        await asyncio.sleep(self.delay)
        self.at_once -= 1
        reply = self.replies.get(request.path)
        if callable(reply):
            return reply()
        if isinstance(reply, str):
            return web.Response(text=reply)
        return web.json_response(reply or {"error": "Not found"}, status=200 if reply else 404)

    def lichess_game(self, moves, white="Ann", black="Ben", **extra):
        """Publish a game, and return its link."""
        game = lichess_export(f"game{len(self.replies):04}", moves, white, black) | extra
        self.replies[f"/game/export/{game['id']}"] = game
        for name in (white, black):
            self.replies[f"/api/user/{name.lower()}"] = {"id": name.lower()}
            self.replies[f"/api/games/user/{name.lower()}"] = json.dumps(game) + "\n"
        return f"https://lichess.org/{game['id']}"

    def chesscom_game(self, game_id, name, pgn):
        url = f"https://www.chess.com/game/live/{game_id}"
        month = f"/pub/player/{name}/games/2026/03"
        self.replies[f"/pub/player/{name}"] = {"username": name}
        self.replies[f"/pub/player/{name}/games/archives"] = {"archives": [self.url + month]}
        game = {"url": url, "pgn": pgn, "rules": "chess", "end_time": 1773500000}
        self.replies[month] = {"games": [game]}
        return url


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
