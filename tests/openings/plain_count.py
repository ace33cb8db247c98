"""Real players' trees and repeated errors, by Kibitz and by counting with python-chess alone."""

from collections import Counter, defaultdict
from datetime import datetime

import chess

from bot.games.positions import key_of
from bot.openings.repeats import repeated_errors
from bot.openings.tree import OpeningTree
from bot.review.store import StoredReview
from bot.sites.lichess_export import read_export
from bot.training.figures import summarise
from bot.training.past_games import PastGame
from tests.openings.real_players import exported, lichess_analysis

PLIES = 20


def plainly(games):
    """By colour and position: each move's results, and the moves that were faulted twice."""
    moves, faulted = defaultdict(list), Counter()
    for game in games:
        board, seen, is_white = chess.Board(), set(), game["colour"] == "white"
        score = {game["colour"]: 1, None: 0.5}.get(game["winner"], 0)
        for ply, san in enumerate(game["moves"].split()[:PLIES], 1):
            place = (is_white, key_of(board), board.parse_san(san).uci())
            if board.epd() not in seen:
                moves[place].append(score)
            seen.add(board.epd())
            faulted[place] += board.turn == is_white and str(ply) in game["judged"]
            board.push_san(san)
    scores = {place: sorted(each) for place, each in moves.items()}
    return scores, {place for place, times in faulted.items() if times > 1}


def summary_of(game, plies=None):
    """From Lichess's scores. Any other move stands in for the better one."""
    cut = game | {"moves": " ".join(game["moves"].split()[:plies])}
    entries, board = lichess_analysis(game)[:plies], chess.Board()
    for entry, san in zip(entries, cut["moves"].split(), strict=False):
        move = board.parse_san(san)
        if "judgment" in entry:
            entry["best"] = next((m for m in board.legal_moves if m != move), move).uci()
        board.push(move)
    found = read_export(exported(cut, "Ann", 1773480000000) | {"analysis": entries})
    return summarise(StoredReview("", found.game, found.analysis), game["colour"] == "white")


def by_kibitz(games):
    summaries = (summary_of(game, PLIES) for game in games)
    own = [
        PastGame(each.opening, "", None, None, datetime.min, "", None, each.figures.score, "")
        for each in summaries
    ]
    scores, repeated = {}, set()
    for tree in (OpeningTree(own, colour) for colour in chess.COLORS):
        for position in {each for game in tree.games for each in game.line.positions}:
            for branch in tree.branches(position):
                scores[tree.colour, position, branch.move] = sorted(g.score for g in branch.games)
        repeated |= {(f.colour, f.position, f.move) for f in repeated_errors(tree)}
    return scores, repeated
