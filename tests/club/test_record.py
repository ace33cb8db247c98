"""Seasons, the history of settings, and the workbook that carries it all."""

import pytest

from bot.club import seasons
from bot.club.ledger import history
from bot.club.ledger.change import Change
from bot.club.ledger.undo import CorrectedSinceError, undo
from bot.club.players import merging, roster
from bot.club.results import confirming, corrections, reporting
from bot.club.settings import ClubSettings
from bot.club.standings import placed
from bot.club.values import Guest, Member
from bot.errors import KibitzError
from bot.imports.match.answers import RatingsAre, RepeatAnswer
from bot.privacy.stored import erase_guest
from cogs.club.corrections import later_games_line
from tests.club.office import ANN, BEN, HEADER, OLGA, Office, ago, lines
from tests.ledgers import JUST_DRAWN, report_new_game


async def test_a_season_has_points_games_and_gain(club):
    await club.enter("Ann - Ben 1-0", ago(30))
    await club.do(seasons.close_season, "Spring", None, None)
    await club.enter("Ann - Ben 1/2\nBen - Cleo 1-0", ago(3))
    assert await club.season("Spring") == {"Ann": (1, 1, 20), "Ben": (0, 1, -20)}
    assert await club.season("current") == {
        "Ann": (0.5, 1, -2),
        "Ben": (1.5, 2, 23),
        "Cleo": (0, 1, -21),
    }


async def test_a_place_takes_the_minimum_and_equals_share_one(quick):
    await quick.enter("Ann - Ben 1-0\nBen - Cleo 1-0\nCleo - Dev 1-0\nDev - Eve 0-1")
    async with quick.read() as reader:
        table = await seasons.season_table(reader, await seasons.season_numbered(reader, 0), "main")
    places = {row.name: place for place, row in placed(table, "points", 2)}
    assert places == {"Ben": 1, "Cleo": 1, "Dev": 3, "Ann": None, "Eve": None}
    assert [row.name for _, row in placed(table, "gain", 0)] == ["Ann", "Eve", "Ben", "Cleo", "Dev"]


async def test_a_late_or_corrected_result_is_in_exactly_one_season(club):
    await club.elo(ANN, BEN, 1)
    await club.enter("Cleo - Dev 0-1", ago(5))
    await club.do(seasons.close_season, "Spring", None, None)
    await club.enter("Eve - Finn 1-0")
    await confirming.confirm(club.ledger, 1, BEN, 1, JUST_DRAWN)
    await club.do(corrections.edit_result, 2, score=1)
    spring = {"Ann": (1, 1, 20), "Ben": (0, 1, -20), "Cleo": (1, 1, 20), "Dev": (0, 1, -20)}
    assert await club.season("Spring") == spring
    assert set(await club.season("current")) == {"Eve", "Finn"}
    await club.do(corrections.edit_result, 3, played_on=ago(1))
    assert await club.season("current") == {} and len(await club.season("Spring")) == 6


async def test_a_season_ends_on_a_given_day_and_late_games_are_announced(quick):
    await quick.load(f"{HEADER}{ago(40)},Ann,Ben,1-0\n{ago(10)},Cleo,Dev,1-0")
    async with quick.read() as reader:
        closing = await seasons.closing(reader, "Spring", ago(20))
    assert (closing.games, closing.later) == (1, 1)
    await quick.do(seasons.close_season, "Spring", ago(20), None)
    assert set(await quick.season("current")) == {"Cleo", "Dev"}
    assert "closed season Spring" in str(
        lines(await quick.sheet("Eve - Finn 1-0", ago(20)), "Assumed")
    )
    assert not lines(await quick.sheet("Eve - Finn 1-0", ago(19)), "Assumed")


async def test_closing_is_renamed_undone_and_reopened(club):
    await club.enter("Ann - Ben 1-0")
    closed = await club.do(seasons.close_season, "Sprung", None, None)
    await club.do(seasons.edit_season, "Sprung", "Spring")
    undone = await club.undo(closed)
    assert set(await club.season("current")) == {"Ann", "Ben"}
    await club.do(seasons.close_season, "Spring", None, None)
    with pytest.raises(KibitzError, match="Another season is now called Spring"):
        await club.undo(undone)
    await club.do(seasons.edit_season, "spring", reopen=True)
    with pytest.raises(KibitzError, match="No closed season"):
        await club.season("Spring")


async def test_every_setting_is_in_the_history_and_can_be_undone(club):
    before = await club.ledger.settings(1)
    values = {"timezone": "new york", "date_order": "month-first", "role_bands": {7: 1600}}
    values |= {"confirmation": "nobody", "expiry_days": 3, "organiser_role": 5}
    ids = [await club.do(Change.configure, **{key: value}) for key, value in values.items()]
    async with club.read() as reader:
        events = await history.history(reader, None, 9)
    assert events[-1].details == ["Settings: timezone UTC → America/New_York"]
    assert len(events) == len(values)
    with pytest.raises(KibitzError, match="Manage Server"):
        await club.do(undo, ids[-1], manages_server=False, asked_at=0)
    for change_id in ids:
        await club.undo(change_id)
    assert await club.ledger.settings(1) == before


async def test_undoing_an_import_undoes_its_settings_but_keeps_a_pool_in_use(club):
    rows = "Pool,White,Black,Result\nblitz,Ann,Ben,1-0\nrapid,Ann,Ben,1-0\n"
    asked = await club.file(f"{rows}\nSetting,Value\nexpiry_days,3\nfixed_k,16")
    imported = await club.record(await club.choose(asked, "A new rating pool"))
    await club.elo(ANN, BEN, 0, ago(9), pool="rapid")
    await club.do(Change.add_pool, "later")
    undone = await club.undo(imported)
    now = await club.ledger.settings(1)
    assert (now.expiry_days, now.fixed_k, set(now.pools)) == (14, None, {"main", "rapid", "later"})
    await club.undo(undone)
    assert await club.ratings("blitz") == {"Ann": 1508, "Ben": 1492}


async def test_a_pool_is_the_same_in_letters_of_any_width(club):
    wide = "".join(chr(ord(letter) + 0xFEE0) for letter in "Blitz")
    asked = await club.file(f"Pool,White,Black,Result\nblitz,Ann,Ben,1-0\n{wide},Cleo,Dan,1-0\n")
    await club.record(await club.choose(asked, "A new rating pool"))
    await club.load(f"Name,Start rating,Pool\nAnn,1800,{wide}\n")
    await club.do(Change.add_pool, wide)
    await club.record(await club.sheet("Eve - Finn 1/2", pool=wide))
    assert (await club.ledger.settings(1)).pools == ("main", "blitz")
    ratings = {"Ann": 1806, "Ben": 1494, "Cleo": 1520, "Dan": 1480, "Eve": 1500, "Finn": 1500}
    assert await club.ratings("blitz") == ratings


async def test_pools_that_a_club_has_already_keep_their_names_and_stay_apart(club):
    await club.do(Change.configure, pools=["main", "1o", "1º", "2º"])
    await club.load("Pool,White,Black,Result\n1º,Ann,Ben,1-0\n1o,Ben,Ann,1-0\n2o,Ann,Ben,1/2\n")
    assert [(await club.ratings(pool))["Ann"] for pool in ("1º", "1o", "2º")] == [1520, 1480, 1500]


async def everything(club):
    async with club.read() as reader:
        listed = [
            (p.name, p.user_id, p.on_roster, p.tags, p.handles, line.rating, line.games)
            for line in await roster.roster_of(reader)
            for p in [line.player]
        ]
        closed = [(s.name, s.minimum_games) for s in await seasons.closed_seasons(reader)]
    tables = [await club.season(name) for name in ("Spring", "Summer", "current")]
    return listed, closed, tables, await club.ratings("blitz"), reader.settings


@pytest.mark.parametrize("is_on", [True, False])
async def test_the_workbook_says_whether_proven_games_count_at_once(quick, is_on):
    await quick.do(Change.configure, trusts_proven=is_on)
    await quick.enter("Ann - Ben 1-0")
    copy = Office(quick.database, 2)
    await copy.do(Change.configure, trusts_proven=not is_on)
    await copy.record(await copy.file(await quick.imports.export(quick.by, "xlsx")))
    assert (await copy.ledger.settings(2)).trusts_proven is is_on


async def test_the_workbook_carries_players_results_and_seasons(club):
    await club.do(
        Change.configure, pools=["main", "blitz"], date_order="day-first", season_minimum=2
    )
    await club.load(
        "Name,Rating,Games,Tags,Lichess\nCleo Diaz,1700,50,juniors; girls,cleo\nIdle,,,,"
    )
    await club.load("Name,Rating\nCleo Diaz,1200", pool="blitz")
    current = await club.file(f"Name,Rating\nDev,1800\n\n{HEADER}{ago(50)},Dev,Gone,1-0")
    await club.record(await club.answer(current, ratings=RatingsAre.AFTER))
    await club.do(seasons.close_season, "Spring", None, None)
    await club.elo(ANN, BEN, 0)
    await club.do(roster.rename, ANN, "Ann Lee")
    await club.enter("Davy - Cleo Diaz 1-0\nGone - Ben 1-0")
    await club.do(merging.merge_guest, "Davy", Guest("Dev"))
    await club.do(seasons.close_season, "Summer", minimum_games=5, until=None)
    await club.enter("Cleo Diaz - Ben 1/2")
    await erase_guest(club.ledger, 1, OLGA.id, (await club.player("Gone")).id, with_games=False)
    workbook, copy = await club.imports.export(club.by, "xlsx"), Office(club.database, 2)
    previewed = await copy.file(workbook)
    assert not lines(previewed, "Ignored") and not lines(previewed, "Not rated")
    await copy.record(previewed)
    assert await everything(copy) == await everything(club)
    assert lines(await copy.sheet("Ann - Davy 1-0"), "Games") == ["Ann Lee 1–0 Dev"]
    assert (await copy.file(workbook)).summary.is_empty
    again = await club.file(workbook)
    assert not again.summary.is_blocked and not lines(again, "Games") + lines(again, "Ratings")


@pytest.mark.parametrize("kind", ["xlsx", "csv"])
async def test_any_name_survives_an_export(quick, kind):
    names = ["Bye", "Exempt!", "Total", "1–0", "?", "Lee, Ann", "Ann Lee", "_x0041_", "=A1", "'x"]
    for number, name in enumerate(names):
        await quick.elo(Member(10**17 + 20 + number, name), Guest("Bob\uffff"), 0)
    for name in ("bye!", "Forfeit", "Name", "Bob", "Bobb", "Round 2", "Smith, J", "1600"):
        game = reporting.ResultReport(BEN, Guest(name), 0, ago(1), name)
        await report_new_game(quick.ledger, 1, BEN, game)
    copy = Office(quick.database, 2)
    await copy.load(await quick.imports.export(quick.by, kind))
    assert await copy.ratings() == await quick.ratings() and len(await copy.ratings()) == 20


async def undone(club, change_id):
    async with club.change("undo") as change:
        return list(map(later_games_line, (await undo(change, change_id, True, 0)).later_games))


async def test_undoing_a_merge_says_which_later_games_stay(club):
    await club.enter("Ann Lee - Dev 1-0", ago(14))
    await club.elo(BEN, ANN, 0, ago(10))
    merge = await club.do(merging.merge_guest, "Ann Lee", ANN)
    await club.enter("Ann Lee - Eve 1-0\nDev - Finn 1-0")
    assert await undone(club, merge) == [
        "Recorded since, and still with Ann: #3. Move any that the guest Ann Lee played with "
        "/club edit."
    ]


async def test_undoing_a_sheet_asks_before_corrections_go_with_it(club):
    first = await club.enter("Ann - Dev 1-0\nEve - Finn 1-0")
    corrected = await club.sheet("Ann - Dev 1-0\nEve - Finn 0-1")
    await club.record(await club.answer(corrected, all_games=RepeatAnswer.CORRECT))
    other = await club.enter("Gus - Hal 1-0")
    with pytest.raises(CorrectedSinceError) as asked:
        await club.undo(first)
    assert [game.id for game in asked.value.games] == [2] and len(await club.ratings()) == 6
    await club.do(corrections.edit_result, 1, score=0.5)
    with pytest.raises(CorrectedSinceError) as again:
        await club.do(undo, first, asked_at=asked.value.as_of, manages_server=True)
    await club.do(undo, first, asked_at=again.value.as_of, manages_server=True)
    assert await undone(club, other) == [] and await club.ratings() == {}


def test_a_time_zone_by_a_part_of_its_name():
    assert ClubSettings().changed({"timezone": "eastern"}).timezone == "US/Eastern"
    with pytest.raises(KibitzError, match="a large city in your time zone"):
        ClubSettings().changed({"timezone": "Ohio"})
