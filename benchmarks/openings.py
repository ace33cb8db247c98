"""/openings and /progress on real players' games: are they right, and how long do they take?"""

import argparse
import asyncio
import itertools
import random
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import chess

from benchmarks.common import percentile, print_table, stay_on_loopback
from benchmarks.following import bot_with, count, seconds_to
from bot.games.opening_line import OpeningLine
from bot.openings.repertoire.chapters import MOST_PLIES
from bot.openings.repertoire.reader import read_chapters
from bot.openings.repertoire.store import content_of
from bot.review.store import StoredReview
from bot.sites.lichess_export import read_export
from bot.storage import tables
from bot.storage.tables import now
from bot.training.comparison import compare
from bot.training.record import GameToRecord, add_game
from tests.e2e.driver import labels
from tests.openings.plain_count import by_kibitz, plainly, summary_of
from tests.openings.real_players import exported, lichess_analysis, real_players

SHUFFLES, CARD_PLAYERS, CARD_GAMES = 50, 12, 10


async def counts(players):
    """Sides that are swapped at random leave no real difference to find."""
    found, chooser = Counter(), random.Random(0)
    for games in players.values():
        (plain_tree, plain_errors), (tree, errors) = plainly(games), by_kibitz(games)
        found["Players"] += 1
        found["With the plain count's tree"] += tree == plain_tree
        found["With a repeated error"] += bool(errors)
        found["Repeated errors by the plain count"] += len(plain_errors)
        found["Of those, found"] += len(errors & plain_errors)
        found["Others found"] += len(errors - plain_errors)
        figures = [summary.figures for summary in map(summary_of, games) if summary]
        found["Told of a real difference"] += is_told(figures)
        for _ in range(SHUFFLES):
            swapped = [turned(each) if chooser.random() < 0.5 else each for each in figures]
            found[f"The same, in {SHUFFLES} shuffles of each"] += is_told(swapped)
    print_table(["", "Count"], found.items())


def is_told(figures):
    return any(each.is_real for each in compare(figures).values())


def turned(figures):
    return replace(figures, sides=figures.sides[::-1], score=1 - figures.score)


async def cards(players):
    """Players from the weakest to the strongest follow their games."""
    ranked = sorted(players.values(), key=lambda games: games[-1]["rating"])
    chosen = ranked[2 :: len(ranked) // CARD_PLAYERS]

    async def fill(d, connection):
        for games in chosen:
            for game in games[-CARD_GAMES:]:
                d.sites.play(exported(game, f"player{game['player']}", 1773480000000 + game["n"]))

    async with bot_with(fill, KIBITZ_FOLLOWING__REQUEST_SECONDS="0.1") as d:
        for games in chosen:
            await d.run(
                member := await d.join("Ann"), "link", lichess=f"player{games[0]['player']}"
            )
            await d.run(member, "follow")
        while count(d, "played") < len(chosen) * CARD_GAMES or count(
            d, "mistakes WHERE awaits_search"
        ):
            await asyncio.sleep(1)
        kinds = "exercise ->> 'is_punishment', exercise ->> 'takes_any_sound_move'"
        rows = d.query(f"SELECT {kinds}, count(*) FROM cards GROUP BY 1, 2")
        print_table(["Opponent's side", "Any sound move", "Cards"], rows)
        print(f"{count(d, 'played')} games")


def largest_repertoire(games):
    """The games' own moves, as chapters."""
    chapters, plies = [], 0
    for game in games:
        [chapter] = read_chapters(" ".join(game["moves"].split()[:24]) + " *").chapters
        if (plies := plies + len(chapter.moves)) > MOST_PLIES:
            return chapters
        chapters.append(chapter)
    raise ValueError("too few games")


async def speed(players):
    """The most that a member can have: 1,000 reviewed games, all fetched too."""
    games = [game for own in players.values() for game in own]
    summaries = [(game, summary) for game in games[:1100] if (summary := summary_of(game))][:1000]
    repertoire = largest_repertoire(games)

    async def fill(d, connection):
        d.ann = await d.join("Ann")
        own = {"user_id": int(d.ann["user"]["id"])}
        await connection.execute(tables.accounts.insert(), own | {"site": "lichess", "name": "ann"})
        d.sites.histories["ann"] = {}
        for number, (game, summary) in enumerate(summaries):
            found = read_export(
                exported(game, "Ann", 1773480000000) | {"analysis": lichess_analysis(game)}
            )
            stored = StoredReview(
                f"r{number}", found.game, replace(found.analysis, is_checked=True)
            )
            side, at = game["colour"] == "white", now() - timedelta(hours=number)
            await add_game(connection, GameToRecord(own["user_id"], stored, side, at), summary)
            row = {"digest": str(number), "account": "lichess:ann", "url": found.game.url}
            row |= {"fingerprint": found.game.fingerprint, "ended_at": at, "opponent": "Rival"}
            row |= {"opening": OpeningLine.of(found.game, side).to_json()}
            await connection.execute(tables.history.insert(), own | row)
        await connection.execute(tables.mistakes.update().values(awaits_search=False))
        await connection.execute(tables.played.update().values(awaits_repertoire=False))
        for colour in chess.COLORS if has_repertoires else ():
            part = own | content_of(colour, repertoire) | {"is_white": colour, "title": "All"}
            await connection.execute(tables.repertoire_parts.insert(), part)

    rows = []
    for has_repertoires in (False, True):
        async with bot_with(fill) as d:
            times = defaultdict(list)

            async def timed(name, action, times=times):
                await asyncio.sleep(1)
                message, taken = await seconds_to(d, action)
                times[name].append(1000 * taken)
                return message

            for label in itertools.islice(itertools.cycle(["As White", "As Black"]), 20):
                page = await timed("/openings", d.slash(d.ann, "openings"))
                assert "Repeated errors" in labels(page)
                await timed("A press in the tree", d.click(d.ann, page, label))
                await timed("/repertoire", d.slash(d.ann, "repertoire", colour="white"))
                await timed("/progress", d.slash(d.ann, "progress"))
            for name, own in times.items():
                rows.append([name, has_repertoires, *(round(percentile(own, p)) for p in (0.5, 1))])
    print_table(["Until the embed", "Two full repertoires", "Median ms", "Slowest ms"], rows)


if __name__ == "__main__":
    stay_on_loopback()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("which", choices=["counts", "cards", "speed"])
    parser.add_argument("players", type=Path, help="each player's games, as NDJSON")
    args = parser.parse_args()
    asyncio.run(globals()[args.which](real_players(args.players)))
