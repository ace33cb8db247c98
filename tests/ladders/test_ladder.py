"""Challenges, deadlines and breaks, and places that follow every correction."""

import pytest

from bot.club.ledger import history
from bot.club.players import merging
from bot.club.results import confirming, corrections
from bot.club.values import Guest
from bot.errors import KibitzError
from bot.imports.match.answers import RepeatAnswer
from bot.ladders import challenging, members, organising
from bot.ladders.ladder import ChallengePhase
from bot.ladders.organising import LadderWishes
from bot.ladders.pasted_order import read_order
from bot.privacy.stored import erase_guest, erase_member_in
from tests.club.office import OLGA, ago
from tests.ladders.climbers import PEOPLE, Climbers
from tests.ledgers import JUST_DRAWN

A, B, C, D, E, F, G = PEOPLE.values()


async def phase(club):
    return (await club.ladder()).challenges[-1].phase


async def test_a_winning_challenger_takes_the_place_and_a_correction_gives_it_back(database):
    club = Climbers(database)
    await club.start()
    await club.challenge("EB")
    await club.challenge("GC")
    await club.elo(B, E, 0)
    await club.enter("Gus - Cleo ½-½")
    assert await club.order() == "AEBCDFG"
    await club.challenge("DE")
    await club.enter("Dev - Eve 1-0")
    assert await club.order() == "ADEBCFG"
    first = (await club.ladder()).challenges[0].board.result_id
    voided = await club.do(corrections.void_result, first)
    assert await club.order() == "ABCDEFG"  # Dev then beat somebody below him
    await club.undo(voided)
    assert await club.order() == "ADEBCFG"
    async with club.read() as reader:
        told = [line for each in await history.history(reader, None, 99) for line in each.details]
    assert "Ladder, Dev: challenges" in told
    with pytest.raises(KibitzError, match="no tournament"):
        await club.event()


async def test_a_game_goes_to_the_event_that_paired_them_last_and_to_a_ladder_after_all(club):
    await club.start("AB")
    for name, format_id in (("Cup", "knockout"), ("Season", "Keizer")):
        await club.create([A, B], name, format_id=format_id)
        await club.publish(await club.propose(name))
    await club.challenge("BA")
    preview = await club.sheet("Ben - Ann 1-0")
    assert "; Ladder, challenge 1 stays open" in str(preview.summary)
    await club.elo(A, B, 0)
    assert [await club.boards(name=name) for name in ("Cup", "Season")] == [
        ["Ben-Ann"],
        ["Ben-Ann 10"],
    ]
    assert await club.order() == "AB"
    # It agrees with the Keizer's game, so it may be that one again.
    preview = await club.sheet("Ben - Ann 1-0")
    preview = await club.answer(preview, {"Line 1": RepeatAnswer.ANOTHER})
    await club.record(await club.choose(preview, "It is for Ladder"))
    assert (await club.order(), await club.boards(name="Cup")) == ("BA", ["Ben-Ann"])


async def test_claiming_a_challenged_guest_brings_no_forfeit(club):
    await club.start("B")
    await club.as_member(OLGA, members.place, [Guest("Zoe Park")])
    await club.as_member(B, challenging.challenge, *(await club.ladder()).order[::-1])
    await club.wait(days=2)
    await club.do(merging.merge_guest, "Zoe Park", A)
    await club.wait(seconds=1)
    assert await phase(club) is ChallengePhase.ACCEPTED


async def test_who_may_be_challenged(club):
    await club.start("ABCDEF")
    await club.as_member(C, members.take_a_break, await club.own("C"), 7)
    await club.challenge("DB")
    for pair, said in {
        "AE": "goes upwards",
        "EC": "Cleo is on a break",
        "CA": "Cleo is on a break",
        "ED": "Dev has an open challenge",
        "BA": "Ben has an open challenge already",
    }.items():
        with pytest.raises(KibitzError, match=said):
            await club.challenge(pair)
    ladder = await club.ladder()
    assert [e.name for e in challenging.may_be_challenged(ladder, await club.own("F"), 9)] == [
        "Eve",
        "Ann",
    ]
    await club.as_member(G, members.join, [G])
    strict = await club.as_member(OLGA, organising.edit, LadderWishes(first_goes_anywhere=False))
    with pytest.raises(KibitzError, match="as far as Ben"):
        await club.challenge("GA")
    await club.undo(strict)
    await club.rule(await club.challenge("GA"), "01")  # a newcomer's first goes anywhere
    await club.as_member(G, members.leave, await club.own("G"))
    await club.as_member(G, members.join, [G])
    with pytest.raises(KibitzError, match="up to 4 places up: as far as Ben"):
        await club.challenge("GA")


async def test_a_rematch_waits_even_after_a_withdrawal(club):
    await club.start()
    board = await club.challenge("BA")
    with pytest.raises(KibitzError, match="That button is for Ben"):
        await club.answer_as("A", challenging.withdraw, board)
    await club.answer_as("B", challenging.withdraw, board)
    with pytest.raises(KibitzError, match="A rematch with Ann waits 7 days"):
        await club.challenge("BA")
    await club.wait(days=7)
    await club.answer_as("A", challenging.decline, await club.challenge("BA"))
    assert await club.order() == "BACDEFG" and not await club.results()
    with pytest.raises(KibitzError, match="A rematch with Ben"):
        await club.challenge("AB")


async def test_silence_forfeits_and_can_be_disputed_for_a_day(club):
    await club.start()
    board, other = await club.challenge("CA"), await club.challenge("FE")
    await club.wait(hours=35)
    assert await club.order() == "ABCDEFG"
    await club.wait(hours=2)
    assert await club.order() == "CABDFEG" and not await club.results()
    with pytest.raises(KibitzError, match="no forfeit of yours"):
        await club.answer_as("C", challenging.dispute, board)
    await club.answer_as("A", challenging.dispute, board)
    await club.rule(board, "")
    await club.wait(days=2)
    assert await club.order() == "ABCDFEG"
    with pytest.raises(KibitzError, match="no forfeit of yours"):
        await club.answer_as("E", challenging.dispute, other)


async def test_an_undone_forfeit_does_not_come_straight_back(club):
    await club.start()
    await club.challenge("BA")
    await club.wait(days=2)
    async with club.read() as reader:
        await club.undo(await history.latest_change(reader))
    await club.wait(days=2)
    assert await phase(club) is ChallengePhase.ACCEPTED


async def test_whoever_has_played_is_not_silent(club):
    await club.start()
    await club.challenge("BA")
    await club.elo(A, B, 1)
    await club.wait(days=3)
    assert await phase(club) is ChallengePhase.REPORTED
    await club.do(corrections.void_result, (await club.ladder()).challenges[0].board.result_id)
    await club.wait(hours=1)
    assert await phase(club) is ChallengePhase.ACCEPTED


@pytest.mark.parametrize(
    ("acts", "order", "end"),
    [
        ([], "AB", ChallengePhase.OVER),
        ([("B", challenging.claim)], "BA", ChallengePhase.OVER),
        ([("B", challenging.claim), ("A", challenging.dispute)], "AB", ChallengePhase.DISPUTED),
    ],
    ids=["lapses", "claimed", "disputed"],
)
async def test_a_game_that_is_not_played_in_time(club, acts, order, end):
    await club.start("AB")
    await club.answer_as("A", challenging.accept, board := await club.challenge("BA"))
    await club.wait(days=13)
    with pytest.raises(KibitzError, match="only while the game is overdue"):
        await club.answer_as("B", challenging.claim, board)
    await club.wait(days=2)
    for initial, act in acts:
        await club.answer_as(initial, act, board)
    await club.wait(hours=23)
    assert await club.order() == "AB"
    await club.wait(days=7)
    assert (await club.order(), await phase(club)) == (order, end)


async def test_the_top_cannot_hide_behind_breaks_or_leave_to_dodge(club):
    await club.start()
    await club.as_member(A, members.take_a_break, await club.own("A"), 40)
    await club.wait(days=41)
    with pytest.raises(KibitzError, match="have 20 days left"):
        await club.as_member(A, members.take_a_break, await club.own("A"), 21)
    await club.challenge("CA")
    with pytest.raises(KibitzError, match="The challenge with Cleo comes first"):
        await club.as_member(A, members.take_a_break, await club.own("A"), 1)
    await club.as_member(A, members.leave, await club.own("A"))
    await club.as_member(A, members.join, [A])
    assert await club.order() == "CBDEFGA"


async def test_an_open_challenge_counts_after_a_new_order(club):
    await club.start("ABCD")
    await club.challenge("DB")
    placed = await club.as_member(OLGA, members.place, [C, B])
    await club.elo(B, D, 0)
    assert await club.order() == "CDBA"
    await club.undo(placed)
    assert await club.order() == "ADBC"


async def test_without_challenges_any_game_counts_in_the_order_of_play(club):
    await club.start("ABCD", has_challenges=False)
    await club.enter("Dev - Ben 1-0\nAnn - Cleo 1-0\nCleo - Ann ½-½\nEve Park - Ann 1-0")
    await club.enter("Cleo - Ann 1-0", ago(30))  # before the ladder began
    await club.elo(C, A, 1)  # which waits
    assert await club.order() == "ADBC"
    await club.as_member(D, members.leave, await club.own("D"))
    await club.enter("Cleo - Dev 1-0\nBen - Ann 1-0")
    assert await club.order() == "BAC"
    with pytest.raises(KibitzError, match="has no challenges"):
        await club.challenge("CA")
    await club.as_member(OLGA, organising.close)
    await club.enter("Ben - Cleo 0-1")
    await club.elo(B, C, 0, ago(1))
    assert await club.order() == "BAC"


@pytest.mark.parametrize("has_challenges", [True, False])
@pytest.mark.parametrize("is_guest_higher", [True, False])
async def test_one_person_on_two_rungs_keeps_the_higher(club, has_challenges, is_guest_higher):
    await club.start("ABC", has_challenges)
    await club.as_member(OLGA, members.place, [Guest("Zoe Park")], 1 if is_guest_higher else 4)
    if has_challenges:
        await club.rule(await club.challenge("CB"), "==")
    merged = await club.do(merging.merge_guest, "Zoe Park", B)
    order = [e.user_id for e in (await club.ladder()).order]
    assert order == [each.id for each in ((B, A, C) if is_guest_higher else (A, B, C))]
    await club.undo(merged)
    assert await club.order() == ("ZABC" if is_guest_higher else "ABCZ")


async def test_a_loser_cannot_run_the_clock_down_with_a_report(club):
    await club.start("AB")
    await club.answer_as("A", challenging.accept, board := await club.challenge("BA"))
    await club.wait(days=13)
    await club.elo(A, B, 0.5)
    waiting = (await club.wait(days=9)).challenges[0].board.result_id
    await confirming.withdraw(club.ledger, club.server, A, waiting, JUST_DRAWN)
    await club.wait(days=1)
    await club.answer_as("B", challenging.claim, board)
    await club.wait(days=1)
    assert await club.order() == "BA"


async def test_a_void_reopens_no_challenge_whose_players_have_moved_on(club):
    await club.start()
    await club.rule(first := await club.challenge("DC"), "10")
    await club.challenge("DA")
    await club.do(corrections.void_result, (await club.ladder()).challenges[0].board.result_id)
    assert [each.is_open for each in (await club.ladder()).challenges] == [False, True]
    with pytest.raises(KibitzError, match="has challenge 2 open"):
        await club.rule(first, "")
    async with club.read() as reader:
        created = (await history.history(reader, None, 99))[-1].id
    with pytest.raises(KibitzError, match="has had challenges since"):
        await club.undo(created)


async def test_leaving_and_coming_back_resets_nothing(club):
    await club.start("AB")
    await club.as_member(G, members.join, [G])
    await club.answer_as("G", challenging.withdraw, await club.challenge("GA"))
    await club.as_member(G, members.leave, await club.own("G"))
    await club.as_member(G, members.join, [G])
    with pytest.raises(KibitzError, match="A rematch with Ann waits"):
        await club.challenge("GA")


@pytest.mark.parametrize("has_challenges", [True, False])
async def test_a_merge_hands_a_place_over_and_an_erasure_moves_nobody_else(club, has_challenges):
    await club.start("ABC", has_challenges)
    await club.as_member(OLGA, members.place, [Guest("Zoe Park"), Guest("Yann Roe")])
    await club.as_member(D, members.join, [D])
    await club.do(merging.merge_guest, "Zoe Park", D)
    ladder = await club.ladder()
    assert [e.user_id for e in ladder.order] == [D.id, None, A.id, B.id, C.id]
    if has_challenges:
        await club.as_member(C, challenging.challenge, ladder.order[4], ladder.order[1])
    await club.enter("Cleo - Yann Roe 1-0")
    if has_challenges:
        await club.challenge("BA")
    await erase_guest(club.ledger, club.server, OLGA.id, ladder.order[1].player_id, False)
    await erase_member_in(club.ledger, club.server, A.id)
    ladder = await club.wait(seconds=1)
    assert [e.user_id for e in ladder.order] == [D.id, C.id, B.id] and not ladder.busy


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee\r\n\r\nÉva O'Neil\r\nBen Ray\r\n",
        "Ann Lee, Éva O'Neil, Ben Ray",
        "1. Ann Lee (1650)\n2) Éva O'Neil 980\n3rd - Ben Ray",
        "\ufeffRank\tName\tRating\n1\tAnn Lee\t1650\n3\tBen Ray\t1400\n2\tÉva O'Neil\t\n",
        "#,Player\n1,Ann Lee\n2,Éva O'Neil\n3,Ben Ray",
        "| Pos | Name |\n|---|---|\n| 1 | Ann Lee |\n| 2 | Éva O'Neil |\n| 3 | Ben Ray |",
        'Rating,Name,Place,Notes\n1400,Ben Ray,3,new\n"1,650","Ann Lee",1.0,\n980,Éva O\'Neil,2,',
        "Ladder, 2026\nNo.\tName\tECF\tP\n1\tAnn Lee (captain)\t1650\t4\n2=\tÉva O'Neil*\tug\t2\n"
        "2=\tBen Ray (J)\t\t0",
        "Autumn table\n1 Ann Lee\n2=\tÉva O'Neil\tug\n2= Ben Ray (J) 1400",
        "- Ann Lee\n• Éva O'Neil\n* Ben Ray",
    ],
)
def test_an_order_as_clubs_write_it(text):
    assert read_order(text) == ["Ann Lee", "Éva O'Neil", "Ben Ray"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (" \n", "Paste the names"),
        ("1 Ann\nCleo\n2 Ben", "Line 2, “Cleo”, has no place"),
        ("1 Ann\n2 Cleo\n1 Ben", "both have place 1"),
        ("1\tAnn\tLee\n2\tBen\tRay", "Line 1.*cannot tell"),
        ("Ann\t2\nBen\t1", "Line 1.*cannot tell"),
    ],
)
def test_an_unclear_order_is_refused(text, said):
    with pytest.raises(KibitzError, match=said):
        read_order(text)


def test_a_surname_may_come_first():
    assert read_order("2. Ray, Ben\n1. Lee, Ann") == ["Lee, Ann", "Ray, Ben"]
    assert read_order("Al Roe (Jr)\nBo Kim (J)", ["Al Roe (Jr)"]) == ["Al Roe (Jr)", "Bo Kim"]
