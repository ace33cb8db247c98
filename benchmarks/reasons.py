"""How many key moments get a reason, whether a longer search bears it out, and what judges say."""

import argparse
import asyncio
import csv
import json
import math
import random
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path

import chess

from benchmarks.common import engines, load_games, print_table
from bot.analysis import Analysis, Effort
from bot.engine.analyser import LocalAnalyser
from bot.engine.process import Search
from bot.games.game import Game, GamePlayer
from bot.games.notation import line_text
from bot.review.build import build_review
from bot.review.insights import key_moments
from bot.scoring.chances import capped, mates, seen_by
from bot.scoring.labels import Label, Scheme
from bot.tactics.continuation import Continuation
from bot.tactics.decision import centipawns
from bot.tactics.findings import Kind
from bot.tactics.material import after

GAMES, FROZEN, AUDIT_NODES = 200, 300, 100_000
POSITIONAL = (Kind.ATTACK,)


def games_of(histories, tuned_on, draw):
    """Each draw has games of its own, and none is from the file that was tuned on."""
    seen, games = {found.game.moves for found in load_games(tuned_on)}, []
    for row in map(json.loads, Path(histories).read_text().splitlines()):
        board, ratings = chess.Board(), [row["rating"], row["opponent_rating"]]
        moves = tuple(map(board.push_san, row["moves"].split()))
        white, black = ratings if row["colour"] == "white" else reversed(ratings)
        result = {"white": "1-0", "black": "0-1"}.get(row.get("winner"), "1/2-1/2")
        if moves not in seen and 20 < len(moves) < 160:
            seen.add(moves)
            games.append(
                Game(moves, GamePlayer("White", white), GamePlayer("Black", black), result)
            )
    for _ in range(draw):
        drawn = random.Random(0).sample(games, GAMES)
        games = [game for game in games if game not in drawn]
    return drawn


async def analysed(games, effort, scored):
    async def one(game, given):
        async with turn:
            return await LocalAnalyser(pool).analyse(game, effort, lambda _: None, given)

    async with engines() as pool:
        turn = asyncio.Semaphore(pool.size)
        return await asyncio.gather(*map(one, games, scored))


def share(some, total):
    """With Wilson's 95% interval."""
    z, part = 1.96, some / total
    middle = (part + z * z / (2 * total)) / (1 + z * z / total)
    half = z * math.sqrt(part * (1 - part) / total + z * z / (4 * total**2)) / (1 + z * z / total)
    return (
        f"{some} of {total}: {part:.1%} ({100 * (middle - half):.1f}–{100 * (middle + half):.1f})"
    )


def print_coverage(moves):
    groups = defaultdict(list)
    for move in moves:
        is_serious = move.mark in (Label.MISTAKE, Label.BLUNDER)
        groups["mistake or blunder" if is_serious else move.mark.value].append(move)
        if is_serious:
            groups[f"  rated {min(move.facts.rating // 500 * 500, 2000)} and up"].append(move)
    rows = [[k, share(sum(bool(m.reasons) for m in v), len(v))] for k, v in sorted(groups.items())]
    print_table(["Moves", "With a reason"], rows)
    print(Counter(move.reasons[0].outcome.kind.value for move in moves if move.reasons), "\n")


async def audited(move, engine):
    """Play on from the end of the quoted moves, with searches that the review knows nothing of."""
    reason, unit = move.reasons[0], object()
    side, moves = move.colour != bool(reason.start), reason.line[: reason.told]
    expected = capped(seen_by(side, (move.after if reason.start else move.before).score))
    scores = []
    for nodes in (AUDIT_NODES, AUDIT_NODES // 10):
        if not (board := after(move.board, *moves)).is_game_over():
            line = await engine.search(board, Search(0, nodes), unit)
            moves, scores = moves + line.moves[:5], [*scores, seen_by(side, line.score)]
    if reason.mate_in:
        return "holds" if not scores or mates(scores[0]) else "no mate is seen"
    if scores and abs(capped(scores[0]) - expected) > max(120, 0.4 * abs(expected)):
        return "the score is another"
    if reason.trade:
        line = Continuation(move.board, moves)
        given_back = line.lead(side, reason.told) - line.kept(side, reason.told)
        if given_back > (reason.trade.won[0] != chess.PAWN):
            return "material comes back"
        for index in range(reason.start + 1, reason.told, 2):
            if await loses_less(move.board, reason, index, engine):
                return "another defence loses less"
    return "holds"


async def loses_less(board, reason, index, engine):
    """One of the three best other moves there is about as good as the quoted one, and does."""
    before, quoted, unit = reason.line[:index], reason.line[index], object()
    position = after(board, *before)
    side = not position.turn

    async def followed(**among):
        line = await engine.search(board, Search(0, AUDIT_NODES, through=before, **among), unit)
        moves = line.moves
        for plies in (index + 4, index + 8):
            if not after(board, *moves[:plies]).is_game_over():
                onward = Search(0, AUDIT_NODES // 8, through=moves[:plies])
                moves = (await engine.search(board, onward, unit)).moves
        return centipawns(seen_by(side, line.score)), Continuation(board, moves)

    won = Continuation(board, reason.line).lead(side, reason.told)
    # A pawn beside a piece is not held against it, nor is anything beyond four pawns.
    least = won - max(reason.trade.won[0] != chess.PAWN, reason.trade.worth - 4)
    (own, _), tried = await followed(only=quoted), [quoted]
    while len(tried) < min(4, position.legal_moves.count()):
        score, line = await followed(besides=tuple(tried))
        if score > min(own + 30 + abs(own) / 10, 1500):
            break
        if (
            max(line.kept(side, end) for end in range(len(line.moves) + 1)[index + 1 :][:11])
            < least
        ):
            return True
        tried.append(line.moves[index])
    return False


async def print_audit(moves):
    # The audit's searches start from a bare position, so they cannot see a repetition.
    errors = [m for m in moves if m.is_error and m.reasons and m.reasons[0].kind != Kind.REPETITION]
    async with engines() as pool:
        verdicts = await asyncio.gather(*(pool.run(partial(audited, move)) for move in errors))
    groups = defaultdict(Counter)
    for move, verdict in zip(errors, verdicts, strict=True):
        reason = move.reasons[0]
        name = "positional" if reason.outcome.kind in POSITIONAL else reason.outcome.kind.value
        if reason.trade:
            name = "a pawn or two" if reason.trade.won[0] == chess.PAWN else "a piece"
        groups[name][verdict] += 1
        groups["all"][verdict] += 1
    rows = [[k, share(v["holds"], v.total()), dict(v)] for k, v in groups.items()]
    print_table(["Outcome", "Borne out", "Verdicts"], rows)


def write_sample(file, moves):
    with file.open("w") as out:
        rows = csv.writer(out, delimiter="\t")
        rows.writerow(["id", "fen", "after", "move", "sentence", "label", "reason"])
        for number, move in enumerate(moves, 1):
            board = move.board.copy()
            last = [board.pop()] if board.move_stack else []
            kind = move.reasons[0].outcome.kind if move.reasons else ""
            rows.writerow(
                [
                    number,
                    move.board.fen(),
                    line_text(board, last),
                    move.san,
                    move.why,
                    move.mark,
                    kind,
                ]
            )


def print_verdicts(sample, file):
    """The file has a row for each sentence that gives a reason: its id, a tab, and the verdict."""
    rows = list(csv.DictReader(sample.read_text().splitlines(), delimiter="\t"))
    verdicts = dict(line.split("\t")[:2] for line in file.read_text().splitlines())
    judged = Counter(verdicts[row["id"]] for row in rows if row["reason"])
    serious = [row for row in rows if row["label"] in (Label.MISTAKE, Label.BLUNDER)]
    table = [
        [each, share(judged[each], judged.total())] for each in ("useful", "empty", "misleading")
    ]
    table.append(
        ["with a reason", share(sum(bool(row["reason"]) for row in serious), len(serious))]
    )
    print_table(["Sentences", "Share"], table)


def main(args):
    if args.verdicts:
        print_verdicts(args.sample, args.verdicts)
        return
    games = games_of(args.histories, args.tuned_on, args.draw)
    analyses = [None] * len(games)
    if args.analyses and args.analyses.exists():
        analyses = list(map(Analysis.from_json, json.loads(args.analyses.read_text())))
    if args.check_again or not all(analyses):
        analyses = asyncio.run(analysed(games, args.effort, analyses))
    if args.analyses:
        args.analyses.write_text(json.dumps([analysis.to_json() for analysis in analyses]))
    reviews = [build_review(*pair, Scheme.LICHESS) for pair in zip(games, analyses, strict=True)]
    moves = [move for review in reviews for move in review.moves if move.why]
    print_coverage(moves)
    if args.sample:
        moments = [move for review in reviews for move in key_moments(review) if move.why]
        told = [move for move in moves if move.reasons and move.reasons[0].kind in POSITIONAL]
        random.Random(0).shuffle(moments)
        write_sample(args.sample, moments[:FROZEN])
        write_sample(args.sample.with_stem(f"{args.sample.stem}-positional"), told)
    if not args.no_audit:
        asyncio.run(print_audit(moves))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("histories", help="games as JSON lines, with moves, colour and ratings")
    parser.add_argument("tuned_on", help="games to leave out")
    parser.add_argument("--draw", type=int, default=3, help="the first two were tuned on")
    parser.add_argument("--effort", type=Effort, default=Effort.STANDARD)
    parser.add_argument("--analyses", type=Path, help="where to keep them, so as to search once")
    parser.add_argument("--check-again", action="store_true", help="on the scores that are kept")
    parser.add_argument("--sample", type=Path, help="where to write sentences for judges, as TSV")
    parser.add_argument("--verdicts", type=Path, help="only count the verdicts on that sample")
    parser.add_argument("--no-audit", action="store_true")
    main(parser.parse_args())
