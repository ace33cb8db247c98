"""What-if answers: how long they take through the real process, and how often they hold."""

import argparse
import asyncio
import json
import random
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from statistics import median

from benchmarks.common import AS_INSTALLED, percentile, print_table, stay_on_loopback
from benchmarks.process import publish, unanalysed
from bot.analysis import Effort
from bot.config import Settings
from bot.engine.process import Search
from bot.games.notation import line_text
from bot.review.reviewer import Request
from bot.scoring.chances import seen_by, win_percent
from bot.scoring.labels import Scheme
from bot.services import open_services
from bot.sites.lichess_export import read_export
from bot.what_if.question.setting import Meant
from bot.what_if.side_line import SideLine
from tests.e2e.driver import running_bot

GAMES, A_GAME = 10, 3
LONG_SEARCH, A_MARGIN = 2_000_000, 5  # nodes, and points of win percent


def random_line(game, chooser, plies):
    """Random moves are mostly errors, whose reasons are the slow part of an answer."""
    while True:
        board = game.board(ply := chooser.randrange(6, len(game.moves) - 1))
        while len(board.move_stack) < ply + plies and not board.is_game_over():
            board.push(chooser.choice(sorted(board.legal_moves, key=str)))
        if len(moves := board.move_stack[ply:]) == plies and moves[0] != game.moves[ply]:
            return line_text(game.board(ply), moves)


async def latency(exports, folder):
    async def keep_the_engines_busy():
        for number, export in enumerate(exports[GAMES:] * 9, GAMES):
            while len(d.query("SELECT id FROM jobs")) > 2:
                await asyncio.sleep(0.2)
            cut = unanalysed(export, len(export["moves"].split()) - number // len(exports))
            link = publish(d, number, cut)
            await d.slash(await d.join("Other"), "review", game=link, effort="standard")

    async def timed(name, action):
        start = d.now()
        await action
        times[name].append(taken := d.now() - start)
        await asyncio.sleep(1.1 - taken)  # or Discord's limit for one channel would be measured

    async with running_bot(folder, **AS_INSTALLED) as d:
        ann, times, chooser = await d.join("Ann"), defaultdict(list), random.Random(0)
        games = [read_export(unanalysed(export)).game for export in exports[:GAMES]]
        reviews = [
            await d.review(ann, publish(d, number, unanalysed(export)))
            for number, export in enumerate(exports[:GAMES])
        ]
        for beside in ("", ", beside reviews"):
            load = asyncio.ensure_future(keep_the_engines_busy() if beside else asyncio.sleep(0))
            for game, review in zip(games, reviews, strict=True):
                member = await d.join("Ben")
                for plies in (1, 3, 12) * A_GAME:
                    question = f"what if {random_line(game, chooser, plies)}?"
                    await timed(f"{plies} plies{beside}", d.ask(member, review, question))
                walk = await d.press(member, review, "Key moments")
                if beside:  # for a position that has not been searched
                    await d.press(member, walk, "‹ Move")
                await d.press(member, walk, "What if…")
                await timed(f"Best three{beside}", d.press(member, walk, "Best three"))
            if beside and not load.cancel():
                raise RuntimeError("The engines were not kept busy") from load.exception()
    print_table(
        ["Question", "Count", "Median s", "90th percentile", "Slowest"],
        [
            [name, len(own), *(f"{s:.2f}" for s in (median(own), percentile(own, 0.9), max(own)))]
            for name, own in times.items()
        ],
    )


async def agreement(exports, folder):
    """At each game's worst errors, for moves that a glance rates among the best six."""
    settings, counts = Settings(database={"url": f"sqlite:///{folder}/kibitz.db"}), Counter()
    async with open_services(settings) as services:
        reviewer, run, chooser = services.review.reviewer, services.engines.run, random.Random(0)

        def searched(board, search):
            return run(lambda engine: engine.search(board, search, object()))

        for export in exports:
            request = Request(read_export(unanalysed(export)).game, Effort.STANDARD, Scheme.LICHESS)
            stored = await reviewer.keep(request, await reviewer.analyse(request, lambda _: None))
            review = await reviewer.review(stored, request.scheme)
            for played in sorted(review.moves, key=lambda move: -move.facts.points_lost)[:A_GAME]:
                board, likely = review.game.board(played.ply - 1), [played.move]
                while len(likely) < min(7, board.legal_moves.count()):
                    line = await searched(board, Search(0, 300, besides=tuple(likely)))
                    likely.append(line.moves[0])
                move = chooser.choice(likely[1:])
                meant = Meant(SideLine(played.ply - 1, (move,)))
                answer = await services.what_if.answers.answer(stored.id, review, meant, None)
                long = [
                    searched(board, Search(0, LONG_SEARCH, only=m)) for m in (move, played.move)
                ]
                own, theirs = (
                    win_percent(seen_by(board.turn, line.score))
                    for line in await asyncio.gather(*long)
                )
                said = answer.comparison.split()[-1]
                gap = own - theirs
                holds = {"better": gap > 0, "worse": gap < 0, "same": abs(gap) < A_MARGIN}[said]
                is_far_off = abs(gap) >= A_MARGIN * (1 + (said == "same"))
                counts["Borne out" if holds else "Wrong" if is_far_off else "Too close to say"] += 1
                counts["With a caveat"] += answer.surprise is not None
    print_table(["Comparison with the move played", "Answers"], counts.items())


if __name__ == "__main__":
    stay_on_loopback()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("which", choices=["latency", "agreement"])
    parser.add_argument("export", type=Path, help="Lichess games, as NDJSON")
    args = parser.parse_args()
    games = [json.loads(line) for line in args.export.read_text().splitlines()]
    long_enough = [game for game in games if game["moves"].count(" ") > 20]
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(globals()[args.which](long_enough, Path(scratch)))
