"""Whatever is done to a ledger, its ratings are those of a plain replay."""

import re
import tempfile
from collections import Counter
from datetime import timedelta
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bot.club import seasons
from bot.club.ledger.change import Change
from bot.club.ledger.undo import undo
from bot.club.players import claims, merging, roster
from bot.club.results import corrections, reporting
from bot.club.results.second_reports import file_report
from bot.club.standings import leaderboard
from bot.club.values import Guest, State
from bot.errors import KibitzError
from bot.privacy.stored import erase_guest
from bot.scoring.rounding import whole
from bot.storage.database import Database
from bot.storage.tables import now
from tests.club.office import ANN, BEN, HEADER, OLGA, Office, ago, lines
from tests.databases import ready_sqlite
from tests.ledgers import report_new_game

CLEO, DEV, EVE = Guest("Cleo"), Guest("Dev"), Guest("Eve")
DAY, POOLS = ago(20), ("main", "blitz")


async def ratings(club):
    async with club.read() as reader:
        return {
            (pool, row.player_id): row.rating
            for pool in POOLS
            for row in await leaderboard(reader, pool)
            if row.record.games
        }


async def counted(club):
    async with club.read() as reader:
        games = [game for game in await reader.results(limit=1000) if game.state is State.COUNTED]
    return sorted(games, key=lambda game: (game.played_on, game.id))


async def plain_replay(club):
    fixed_k, found, played = (await club.ledger.settings(1)).fixed_k, {}, Counter()
    for game in await counted(club):
        sides = []
        for player in (game.first, game.second):
            usual = (player.start_rating or 1500, player.prior_games or 0, [])
            start, earlier, includes = player.pool_starts.get(game.pool, usual)
            k = fixed_k or (40 if earlier + played[game.pool, player] < 30 else 20)
            is_included = [game.played_on.toordinal(), game.id] <= includes
            sides.append((found.get((game.pool, player), start), 0 if is_included else k))
            played[game.pool, player] += 1
        (one, k_one), (other, k_other) = sides
        surprise = game.score - 1 / (1 + 10 ** ((other - one) / 400))
        found[game.pool, game.first] = one + k_one * surprise
        found[game.pool, game.second] = other - k_other * surprise
    return {(pool, p.id): rating for (pool, p), rating in found.items() if not p.erased}


async def games_by_season(club):
    """Each player's games in the main pool, added up over every season's table."""
    total = Counter()
    async with club.read() as reader:
        for season in (
            *await seasons.closed_seasons(reader),
            await seasons.season_numbered(reader, 0),
        ):
            for row in await seasons.season_table(reader, season, "main"):
                total[row.player_id] += row.record.games
    return total


def written(person):
    return person.name if isinstance(person, Guest) else f"{person.name} <@{person.id}>"


async def report(club, one, other, score, day, pool):
    game = reporting.ResultReport(one, other, score, day, f"event {now()}", pool)
    await report_new_game(club.ledger, 1, OLGA, game)


async def elo(club, is_ann, score, day):
    player, opponent = (ANN, BEN) if is_ann else (BEN, ANN)
    game = reporting.ResultReport(player, opponent, score, day, f"event {now()}")
    await file_report(club.ledger, 1, player, game)


async def entered(club, rows, **answers):
    """The ratings that the preview promises are those that come of it."""
    previewed = await club.file("\n".join(rows))
    previewed = await club.answer(previewed, rest_are_new=True, **answers)
    if problems := lines(previewed, "Fix these first") + lines(previewed, "Cannot be read"):
        raise KibitzError(" ".join(problems))
    await club.record(previewed)
    for promise in lines(previewed, "Ratings"):
        name, pool, after = re.fullmatch(r"(.+?)(?: \((\w+)\))? \w+ → (\d+)", promise).groups()
        async with club.read() as reader:
            table = await leaderboard(reader, pool or "main")
        assert int(after) in [whole(row.rating) for row in table if row.name == name]


async def sheet(club, games, day, verdict):
    rows = [f"{day},{written(one)},{written(other)},{score}" for one, other, score in games]
    await entered(club, [HEADER.strip(), *rows], all_games=verdict)


async def roster_row(club, person, rating, games, pool, ratings_are):
    row = f"{written(person)},{rating},{games or ''},{pool or ''}"
    await entered(club, ["Name,Rating,Games,Pool", row], ratings=ratings_are)


async def edit(club, number, second, score, day):
    await club.do(corrections.edit_result, number, second=second, score=score, played_on=day)


async def claim(club, member, guest):
    async with club.change() as change:
        claimed = await change.guest_called(guest.name)
        await claims.claim(change, member, claimed.id)
        await claims.approve(change, [(member.id, claimed.id)])


async def erase(club, guest, with_games):
    async with club.read() as reader:
        player = await reader.guest_called(guest.name)
    await erase_guest(club.ledger, 1, OLGA.id, player.id, with_games)


async def fixed_k(club, k):
    await club.do(Change.configure, fixed_k=k)


async def act(club, does, *args):
    is_a_change = does.__module__.startswith("bot.")
    await (club.do(does, *args) if is_a_change else does(club, *args))


one_of = st.sampled_from
person, guest = one_of([ANN, BEN, CLEO, DEV, EVE]), one_of([CLEO, DEV])
score, number, rating = one_of([0, 0.5, 1]), st.integers(1, 8), st.integers(1000, 2000)
day, pool = st.integers(0, 3).map(lambda days: DAY + timedelta(days)), one_of([None, None, *POOLS])
earlier_games = one_of([None, 28, 150])
# What can be done, to what, and the only reasons for which it may be refused.
ACTIONS = {
    report: ((person, person, score, day, pool), "two different players"),
    elo: ((st.booleans(), score, day), "^$"),
    sheet: (
        (
            st.lists(st.tuples(person, person, score), min_size=1, max_size=3),
            day,
            one_of(["correct", "keep", "another"]),
        ),
        "on both sides",
    ),
    roster_row: ((person, rating, earlier_games, pool, one_of(["before", "after"])), "^$"),
    edit: ((number, person, score, day), "has no result|was undone|two different|as it is"),
    corrections.void_result: ((number,), "has no result|does not count anyway"),
    corrections.settle: (
        (st.just(range(20)), one_of(list(corrections.Ruling))),
        "settled already",
    ),
    undo: (
        (st.integers(2, 20), st.just(True), st.just(0)),
        "has no change|already undone|changed again|nothing left|merged since|is now called"
        "|corrected or entered again",
    ),
    merging.merge_guest: (
        (one_of(["Cleo", "Dev"]), person),
        "has no guest|same player already|played each other",
    ),
    roster.set_start_rating: ((person, rating, earlier_games, pool), "^$"),
    roster.rename: ((person, one_of(["Wilhelmina", "Xavier"])), "has no guest|taken|a new name"),
    claim: ((one_of([ANN, BEN]), guest), "has no guest|played against"),
    erase: ((guest, st.booleans()), "has no guest"),
    fixed_k: ((one_of([None, 16]),), "^$"),
    seasons.close_season: (
        (one_of("ABC"), st.none() | day, st.none()),
        "no closed season has|nothing to",
    ),
}
reports = st.tuples(st.just(report), *ACTIONS[report][0])
actions = st.one_of(*(st.tuples(st.just(does), *args) for does, (args, _) in ACTIONS.items()))

EVERY_KIND = [
    (report, ANN, CLEO, 1, DAY, None),
    (report, BEN, DEV, 0.5, DAY - timedelta(1), None),
    (report, ANN, BEN, 0, DAY, "blitz"),
    (edit, 2, EVE, 1, DAY + timedelta(1)),
    (roster.set_start_rating, ANN, 1800, None, None),
    (roster.set_start_rating, ANN, None, 150, None),
    (roster.set_start_rating, BEN, 1200, None, "blitz"),
    (fixed_k, 16),
    (merging.merge_guest, "Cleo", EVE),
    (corrections.void_result, 3),
    (undo, 11, True, 0),
    (elo, True, 0, DAY),
    (elo, False, 0.5, DAY),
    (corrections.settle, [4], corrections.Ruling.OTHER_VERSION),
    (sheet, [(BEN, ANN, 1), (DEV, EVE, 1)], DAY, "correct"),
    (roster_row, DEV, 1900, None, None, "after"),
    (claim, BEN, DEV),
    (erase, EVE, True),
]


async def opened(database):
    club = Office(database)
    await club.do(Change.add_pool, "blitz")
    return club


async def test_every_kind_of_action_moves_the_ratings_as_a_plain_replay_does(database):
    club = await opened(database)
    for action in EVERY_KIND:
        before = await ratings(club)
        await act(club, *action)
        assert before != await ratings(club) == pytest.approx(await plain_replay(club)), action


@settings(max_examples=25)
@given(st.lists(reports, min_size=4, max_size=8), st.lists(actions, min_size=10, max_size=20))
@example(EVERY_KIND, EVERY_KIND)
async def test_any_sequence_ends_where_a_plain_replay_does(opening, rest):
    with tempfile.TemporaryDirectory() as folder:
        database = Database(await ready_sqlite(Path(folder, "kibitz.db")))
        try:
            club = await opened(database)
            for action in opening + rest:
                before = await club.results()
                try:
                    await act(club, *action)
                except KibitzError as refusal:
                    assert re.search(ACTIONS[action[0]][1], str(refusal)), action
                    assert await club.results() == before
                else:
                    assert action[0] is not report or len(await club.results()) == len(before) + 1
                assert await ratings(club) == pytest.approx(await plain_replay(club))
            games = [game for game in await counted(club) if game.pool == "main"]
            assert all(game.first != game.second for game in games)
            sides = (p.id for game in games for p in (game.first, game.second) if not p.erased)
            assert await games_by_season(club) == Counter(sides)
        finally:
            await database.close()
