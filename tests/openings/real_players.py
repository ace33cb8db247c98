"""The games of 60 real players, as Lichess would export them."""

import json
from collections import defaultdict

from tests.samples import SHARED
from tests.standins.sites import lichess_export

_JUDGMENTS = {"I": "Inaccuracy", "M": "Mistake", "B": "Blunder"}


def real_players(file=SHARED / "histories" / "players-60.ndjson"):
    """Each one's games, in order of play."""
    players = defaultdict(list)
    for game in map(json.loads, file.read_text().splitlines()):
        players[game["player"]].append(game)
    return dict(players)


def exported(game, name, began, game_id=None):
    """`began` is in milliseconds. It has no analysis."""
    own, other = (name, game["rating"]), (f"Rival{game['n']}", game["opponent_rating"])
    sides = (own, other) if game["colour"] == "white" else (other, own)
    game_id = game_id or f"p{game['player']:03}g{game['n']:03}"
    export = lichess_export(game_id, game["moves"], sides[0][0], sides[1][0])
    for player, (_, rating) in zip(export["players"].values(), sides, strict=True):
        player["rating"] = rating
    export |= {"createdAt": began, "lastMoveAt": began + 600_000, "perf": "rapid"}
    export |= {"status": game["status"], "winner": game["winner"]}
    return {key: value for key, value in export.items() if value}


def lichess_analysis(game):
    """The file does not say what Lichess would have played."""
    entries = [
        {"mate": int(score[1:])} if isinstance(score, str) else {"eval": score}
        for score in game["evals"]
    ]
    for ply, letter in game["judged"].items():
        entries[int(ply) - 1]["judgment"] = {"name": _JUDGMENTS[letter]}
    return entries
