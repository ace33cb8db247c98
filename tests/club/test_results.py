"""One game is one result, whoever reports it and however often."""

from datetime import timedelta

import pytest

from bot.club.ledger.change import Change
from bot.club.results import confirming, corrections, reporting
from bot.club.results.corrections import Ruling
from bot.club.results.second_reports import Fate
from bot.club.values import Guest, Member, link_source
from bot.errors import KibitzError
from bot.imports.match.answers import RepeatAnswer
from bot.imports.service import Previewed
from bot.privacy.stored import erase_guest
from bot.storage.tables import now, results
from tests.club.office import ANN, BEN, HEADER, OLGA, TODAY, ago, lines
from tests.ledgers import JUST_DRAWN, report_new_game
from tests.samples import pgn

URL = "https://lichess.org/game0000"
LINK = {"url": URL, "source": link_source(URL)}


@pytest.mark.parametrize(
    ("ann", "ben", "days_later", "fate", "ledger"),
    [
        (1, 0, 0, Fate.CONFIRMED, ["Ann 1 Ben counted"]),
        (0.5, 0.5, 0, Fate.CONFIRMED, ["Ann 0.5 Ben counted"]),
        (1, 0, 2, Fate.CONFIRMED, ["Ann 1 Ben counted"]),
        (0, 1, 0, Fate.AGREED, ["Ann 0 Ben counted"]),
        (1, 1, 0, Fate.DISPUTED, ["Ann 1 Ben disputed"]),
        (0, 0.5, 0, Fate.DISPUTED, ["Ann 0 Ben disputed"]),
        (0, 0, 0, Fate.UNCLEAR, ["Ann 0 Ben counted"]),
        (1, 0, 3, Fate.NEW, ["Ann 1 Ben pending", "Ben 0 Ann counted"]),
        (1, 1, 1, Fate.UNCLEAR, ["Ann 1 Ben pending"]),
        (0, 0, 1, Fate.NEW, ["Ann 0 Ben counted", "Ben 0 Ann counted"]),
    ],
)
async def test_the_second_report(quick, ann, ben, days_later, fate, ledger):
    await quick.elo(ANN, BEN, ann, ago(days_later))
    assert (await quick.elo(BEN, ANN, ben)).filed.fate is fate
    assert await quick.results() == ledger


async def test_two_games_that_both_report_are_two(club):
    for ann in (1, 0.5):
        await club.elo(ANN, BEN, ann)
    for ben in (0.5, 0):
        assert (await club.elo(BEN, ANN, ben)).filed.fate is Fate.CONFIRMED
    assert await club.results() == ["Ann 1 Ben counted", "Ann 0.5 Ben counted"]


async def test_a_link_counts_once_however_often_it_is_called_another_game(quick):
    await quick.elo(ANN, BEN, 1)
    first, second = [await quick.elo(ANN, BEN, 1, **LINK) for _ in range(2)]
    await quick.reports.answer(1, ANN, first.draft_id, is_same_game=False)
    with pytest.raises(KibitzError, match="already recorded, as #"):
        await quick.reports.answer(1, ANN, second.draft_id, is_same_game=False)
    assert await quick.results() == ["Ann 1 Ben pending"] * 2


async def test_another_game_takes_one_answer_and_takes_back_a_dispute(club):
    await club.elo(ANN, BEN, 1)
    for reporter, opponent, fate in ((ANN, BEN, Fate.UNCLEAR), (BEN, ANN, Fate.DISPUTED)):
        handled = await club.elo(reporter, opponent, 1)
        assert handled.filed.fate is fate
        await club.reports.answer(1, reporter, handled.draft_id, is_same_game=False)
    assert await club.results() == ["Ann 1 Ben pending"] * 2 + ["Ben 1 Ann pending"]


@pytest.mark.parametrize(("by", "ben"), [(BEN, 0), (OLGA, 1)])
async def test_another_game_takes_back_a_confirmation_too(quick, by, ben):
    await quick.elo(ANN, BEN, 1)
    mistaken = await quick.elo(BEN, ANN, ben, by=by)
    handled = await quick.reports.answer(1, by, mistaken.draft_id, is_same_game=False)
    assert await quick.results() == ["Ann 1 Ben pending", f"Ben {ben} Ann counted"]
    assert handled.filed.waits_again.result.id == 1


async def test_a_result_that_has_settled_is_not_disputed_by_a_report(quick):
    await quick.elo(BEN, ANN, 0)
    async with quick.database.write() as connection:
        await connection.execute(results.update(), {"reported_at": now() - timedelta(2)})
    assert (await quick.elo(ANN, BEN, 0.5)).filed.fate is Fate.UNCLEAR


@pytest.mark.parametrize("link", [{}, LINK])
async def test_a_loss_that_others_vouched_for_cannot_be_taken_back(quick, link):
    await quick.elo(BEN, ANN, 0, **link)
    await (quick.elo(ANN, BEN, 1, **link) if link else quick.enter("Ann - Ben 1-0\nCy - Di 1-0"))
    with pytest.raises(KibitzError, match="has settled"):
        await confirming.withdraw(quick.ledger, 1, BEN, 1, JUST_DRAWN)


async def test_a_report_of_what_an_organiser_entered_yesterday_is_a_question(quick):
    await quick.elo(ANN, BEN, 1, ago(1), by=OLGA)
    assert (await quick.elo(BEN, ANN, 0)).filed.fate is Fate.UNCLEAR


async def test_a_sheet_asks_before_it_overrules_a_site_or_a_rejection(quick):
    await quick.elo(ANN, BEN, 1, **LINK)
    assert (await quick.sheet("Ben - Ann 1-0")).summary.clashes
    await quick.do(corrections.settle, [1], Ruling.REJECT)
    asked = await quick.sheet("Ann - Ben 1-0")
    await quick.record(await quick.answer(asked, all_games=RepeatAnswer.CORRECT))
    assert await quick.results() == ["Ann 1 Ben counted"]


async def test_a_sheet_flags_a_report_that_came_days_late(quick):
    await quick.elo(BEN, ANN, 0)
    assert (await quick.sheet("Ann - Ben 1-0", ago(6))).summary.clashes
    assert not (await quick.sheet("Ann - Ben 1-0", ago(7))).summary.clashes


async def test_an_erased_guests_game_is_noticed_under_their_name(quick):
    await quick.elo(BEN, Guest("Mia Novak"), 0)
    await erase_guest(quick.ledger, 1, OLGA.id, (await quick.player("Mia Novak")).id, False)
    asked = await quick.sheet("Mia Novak - Ben 1-0")
    await quick.record(await quick.answer(asked, all_games=RepeatAnswer.KEEP))
    assert await quick.ratings() == {"Ben": 1480}


async def test_two_losses_can_be_one_disputed_game(quick):
    await quick.elo(ANN, BEN, 0)
    await quick.reports.answer(1, BEN, (await quick.elo(BEN, ANN, 0)).draft_id, is_same_game=True)
    assert await quick.results() == ["Ann 0 Ben disputed"]


async def test_whoever_confirmed_is_asked_before_reporting_it_again(quick):
    await quick.elo(ANN, BEN, 1)
    await confirming.confirm(quick.ledger, 1, BEN, 1, JUST_DRAWN)
    assert (await quick.elo(BEN, ANN, 0)).filed.fate is Fate.UNCLEAR
    assert (await quick.elo(BEN, ANN, 1)).filed.fate is Fate.NEW


async def test_agreement_does_not_replace_an_organiser_where_one_must_confirm(quick):
    await quick.do(Change.configure, confirmation="organiser")
    await quick.elo(ANN, BEN, 1)
    assert (await quick.elo(BEN, ANN, 0)).filed.fate is Fate.AGREED
    assert await quick.results() == ["Ann 1 Ben pending"]
    await quick.elo(BEN, ANN, 0.5, by=OLGA)
    assert await quick.results() == ["Ann 0.5 Ben counted"]


async def test_pools_keep_their_games_apart(quick):
    await quick.do(Change.add_pool, "blitz")
    await quick.elo(ANN, BEN, 1)
    assert (await quick.elo(BEN, ANN, 0, pool="blitz")).filed.fate is Fate.NEW


@pytest.mark.parametrize(("days", "score"), [(0, 0), (0, 1), (1, 0), (6, 0)])
async def test_a_report_of_a_game_on_a_sheet_is_a_question(quick, days, score):
    await quick.enter(f"<@{ANN.id}> - <@{BEN.id}> 1-0", ago(days))
    assert (await quick.elo(BEN, ANN, score)).filed.fate is Fate.UNCLEAR


async def test_a_link_confirms_and_is_never_rated_twice(club):
    await club.elo(ANN, BEN, 1)
    assert (await club.elo(BEN, ANN, 0, **LINK)).filed.fate is Fate.CONFIRMED
    with pytest.raises(KibitzError, match="already recorded, as #"):
        await club.elo(ANN, BEN, 1, **LINK)
    other = {"url": f"{URL[:-1]}1", "source": link_source(f"{URL[:-1]}1")}
    assert (await club.elo(BEN, ANN, 0, **other)).filed.fate is Fate.NEW


@pytest.mark.parametrize(
    ("is_disputed", "days", "line", "result"),
    [
        (False, 0, "Ann - Ben 1-0", "Ann 1 Ben counted"),
        (True, 0, "Ben - Ann 0-1", "Ann 1 Ben counted"),
        (True, 0, "Ben - Ann 1-0", "Ann 0 Ben counted"),
        (False, 1, "Ann - Ben 1-0", "Ann 1 Ben counted"),
    ],
)
async def test_a_sheet_settles_a_waiting_result(club, is_disputed, days, line, result):
    await club.elo(ANN, BEN, 1, ago(days))
    if is_disputed:
        await confirming.dispute(club.ledger, 1, BEN, 1, JUST_DRAWN)
    waiting, previewed = await club.results(), await club.sheet(line)
    assert previewed.summary.amount == "1 result settled"
    change_id = await club.record(previewed)
    assert await club.results() == [result] and (await club.sheet(line)).summary.is_empty
    await club.undo(change_id)
    assert await club.results() == waiting


async def test_a_sheet_does_not_confirm_the_double_of_a_counted_game(quick):
    await quick.elo(ANN, BEN, 1)
    await report_new_game(
        quick.ledger, 1, BEN, reporting.ResultReport(BEN, ANN, 0, TODAY, "event b")
    )
    assert (await quick.sheet("Ann - Ben 1-0")).summary.is_empty


@pytest.mark.parametrize(
    ("verdict", "ledger"),
    [
        (RepeatAnswer.CORRECT, ["Ben 0.5 Ann counted"]),
        (RepeatAnswer.KEEP, ["Ben 0 Ann counted"]),
        (RepeatAnswer.ANOTHER, ["Ben 0 Ann counted", "Ann 0.5 Ben counted"]),
    ],
)
async def test_a_sheet_flags_what_members_reported_the_day_before(quick, verdict, ledger):
    await quick.elo(BEN, ANN, 0, ago(2))
    asked = await quick.sheet("Ann - Ben 1/2")
    assert asked.summary.is_blocked and "#1 Ben 0–1 Ann" in lines(asked, "Check these games")[0]
    await quick.record(await quick.answer(asked, all_games=verdict))
    assert await quick.results() == ledger
    assert (await quick.sheet("Ann - Ben 1/2")).summary.is_empty


async def test_a_report_that_comes_in_behind_a_preview_is_not_counted_twice(quick):
    await quick.elo(BEN, ANN, 0, ago(9))
    previewed = await quick.sheet("Ann - Ben 1-0")
    await quick.elo(ANN, BEN, 0)
    again = await quick.imports.record_or_ask(quick.by, previewed.draft_id, False)
    assert isinstance(again, Previewed) and again.summary.clashes
    assert len(await quick.results()) == 2


OTHERS = "2026-09-15,Cleo,Dev,1-0\n2026-09-15,Eve,Finn,1-0\n2026-09-15,Gus,Hal,1-0\n"


@pytest.mark.parametrize(
    ("row", "others", "result"),
    [
        ("2026-09-15,Ann,Ben,0-1", "", "Ann 0 Ben"),
        ("2026-09-15,Ben,Ann,1-0", "", "Ben 1 Ann"),
        ("2026-09-14,Ann,Ben,1-0", "", "Ann 1 Ben"),
        ("2026-08-15,Ann,Ben,1-0", OTHERS, "Ann 1 Ben"),
        ("2026-09-15,Ann,Zed,1-0", OTHERS, "Ann 1 Zed"),
    ],
)
async def test_a_corrected_file_corrects_the_ledger(club, row, others, result):
    await club.load(f"{HEADER}{others}2026-09-15,Ann,Ben,1-0")
    before, asked = await club.results(), await club.file(HEADER + others + row)
    assert len(asked.summary.clashes) == 1 and asked.summary.is_blocked
    await club.record(await club.answer(asked, all_games=RepeatAnswer.CORRECT))
    assert await club.results() == [*before[:-1], f"{result} counted"]
    async with club.read() as reader:
        assert str((await reader.result(len(before))).played_on) == row[:10]


async def test_a_row_taken_out_of_a_file_can_be_voided(club):
    await club.load(f"{HEADER}{OTHERS}2026-09-15,Ann,Ben,1-0")
    shorter = await club.file(HEADER + OTHERS)
    assert shorter.summary.is_empty and shorter.summary.may_void == 1
    voiding = await club.answer(shorter, voids_dropped=True)
    assert lines(voiding, "Ratings") == ["Ann 1520 → 1500", "Ben 1480 → 1500"]
    await club.record(voiding)
    assert (await club.results())[3:] == ["Ann 1 Ben void"]


async def test_a_whole_sheet_under_another_date_is_noticed(quick):
    await quick.load(HEADER + OTHERS)
    moved = OTHERS.replace("09-15", "09-22")
    assert len((await quick.file(HEADER + moved)).summary.clashes) == 3
    assert not (await quick.file(HEADER + OTHERS + moved)).summary.is_blocked
    assert not (await quick.file(HEADER + moved.replace("1-0", "0-1", 2))).summary.is_blocked


async def test_games_are_answered_one_by_one(quick):
    await quick.load(HEADER + OTHERS)
    asked = await quick.file(HEADER + OTHERS.replace("1-0", "0-1"))
    asked = await quick.answer(
        asked, games={"Row 2": RepeatAnswer.CORRECT, "Row 4": RepeatAnswer.ANOTHER}
    )
    await quick.record(await quick.answer(asked, all_games=RepeatAnswer.KEEP))
    games = ["Cleo 0 Dev", "Eve 1 Finn", "Gus 1 Hal", "Gus 0 Hal"]
    assert await quick.results() == [f"{game} counted" for game in games]


async def test_a_game_rated_by_link_is_recognised_in_a_pgn(club):
    await club.elo(BEN, ANN, 0, ago(30), **LINK)
    games = [pgn("e4 e5", White="owl", Black="storm", Site=url) for url in (URL, URL[:-1] + "1")]
    assert (await club.file(games[0])).summary.is_empty
    club.members = {"lichess:owl": ANN, "lichess:storm": BEN}
    await club.load("\n\n".join([*games, games[1]]), date=str(ago(30)))
    assert await club.results() == ["Ben 0 Ann counted", "Ann 1 Ben counted"]
    second = {"url": URL[:-1] + "1", "source": link_source(URL[:-1] + "1")}
    assert (await club.elo(ANN, BEN, 1, **second)).filed.fate is Fate.AGREED


async def test_a_link_that_was_taken_back_can_be_imported(club):
    await club.elo(BEN, ANN, 0, **LINK)
    await confirming.withdraw(club.ledger, 1, BEN, 1, JUST_DRAWN)
    await club.undo(await club.load(pgn("e4 e5", Site=URL)))
    await club.load(pgn("e4 e5", Site=URL))
    assert await club.ratings() == {"Ann": 1520, "Ben": 1480}


async def test_a_heading_that_names_two_players_is_not_let_pass(quick):
    await quick.enter("Ann - Ben 1-0", ago(9))
    assert (await quick.sheet("Ann got past Ben\nCleo - Dev 1-0")).summary.is_blocked
    assert not (await quick.sheet("Cleo - Dev 1-0\nThanks to Ann and Ben!")).summary.is_blocked


@pytest.mark.parametrize(
    ("line", "is_blocked"),
    [
        ("Kate saw off Bob", True),
        ("3. nguyen got past harris", True),
        ("Katherine Nguyen", False),
        ("Kate will rob the kitty", False),
        ("Results from Kate and Bob", False),
        ("Bob brings the boards and Kate has the key", False),
    ],
)
async def test_parts_of_two_names_on_a_short_line_are_a_game(quick, line, is_blocked):
    await quick.load("Name\nKatherine Nguyen\nRobert Harris")
    assert (await quick.sheet(f"{line}\nCleo - Dev 1-0")).summary.is_blocked == is_blocked


async def test_the_preview_shows_the_ratings_that_recording_gives(quick):
    await quick.load("Name,Rating,Games\nCleo,1700,40")
    await quick.elo(BEN, ANN, 0, ago(3))
    await quick.elo(ANN, BEN, 0.5, ago(10))
    previewed = await quick.sheet("Ann - Ben 0-1\nCleo - Ann 0-1\nZed - Cleo 0-1", ago(10))
    shown = ["Ann 1520 → 1532", "Cleo 1700 → 1690", "Ben 1480 → 1499", "Zed new → 1490"]
    assert sorted(lines(previewed, "Ratings")) == sorted(shown)
    await quick.record(previewed)
    assert await quick.ratings() == {line.split()[0]: int(line.split()[-1]) for line in shown}


async def test_several_disputes_are_settled_at_once(club):
    for number in range(3):
        other = Member(number + 1, f"Player {number}")
        await club.elo(ANN, other, 1)
        await club.elo(other, ANN, 0.5)
    await club.do(corrections.settle, [1, 2], Ruling.OTHER_VERSION)
    await club.do(corrections.settle, [2, 3], Ruling.REJECT)
    settled = ["Ann 0.5 Player 0 counted", "Ann 0.5 Player 1 counted", "Ann 1 Player 2 void"]
    assert await club.results() == settled
