import io
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import pairwise

import chess.pgn
import pytest

from bot.club.players import roster
from bot.community import coaching as coaching_module
from bot.community import puzzles as puzzles_module
from bot.community.coaching import Aim
from bot.community.puzzles import account_to_credit
from bot.community.schedule import ScheduledPost, due_post, next_times, note_post
from bot.errors import KibitzError, SiteError
from bot.privacy import retention, stored
from bot.privacy.erasure import erase
from bot.scoring.labels import Label
from bot.sites.lichess_export import read_export
from bot.storage import tables
from bot.training import solving
from bot.training.deck import Wanted
from bot.training.other_exercises import LichessPuzzle
from bot.training.solving import Attempt, HowSolved
from tests.club.office import ANN, BEN, OLGA, TODAY, ago
from tests.ladders.climbers import Climbers
from tests.samples import game_of, pgn
from tests.standins.sites import lichess_puzzle
from tests.tournaments.hall import CLEO, DEV, Hall
from tests.training.school import export, fork, moment


async def take_part(school, *members, proven=True):
    for member in members:
        await school.services.community.participants.opt_in(1, member)
        await school.services.accounts.link(member.id, "lichess", member.name)
        if proven:
            await school.services.accounts.prove(member.id, "lichess", member.name.lower())


async def digest(school):
    end = datetime.now(UTC)
    return await school.services.community.digests.of(1, end - timedelta(days=7), end)


async def finish(shelf, exercise_id, member, **how):
    session = await shelf.open(exercise_id, member.id)
    await shelf.save(replace(session, attempt=Attempt(is_over=True, **how)))


async def test_the_digest_praises_only_proven_members_who_opted_in(any_school):
    school = any_school
    assert (await digest(school)).is_quiet
    await take_part(school, ANN, BEN)
    await take_part(school, CLEO, proven=False)
    feat = {"score": 1, "final": 99, "lowest": 2, "opponent_rating": 2400, "merit": 250}
    await school.record(CLEO, **feat)
    await school.record(DEV, **feat)
    await school.services.accounts.prove(DEV.id, "lichess", "dev")
    await school.record(ANN, **feat, days_ago=8)
    await school.record(ANN, **feat, followed=False)  # somebody else's PGN, with her name in it
    assert (await digest(school)).is_quiet
    await school.record(ANN, score=1, final=99, lowest=15, merit=120)
    await school.record(BEN, score=1, final=3, lowest=3, opponent_rating=1700, merit=110)  # on time
    for days, accuracy in [(20, 60), (2, 80)] * 5:
        await school.record(BEN, days_ago=days, accuracy=accuracy)
    week = await digest(school)
    assert (week.best_move.member, week.best_move.moment.names) == (ANN.id, ("White", "Black"))
    assert (week.comeback.member, week.comeback.figures.lowest) == (ANN.id, 15)
    assert (week.upset.member, week.upset.gap, week.upset.is_online) == (BEN.id, 200, True)
    better = week.improvement
    assert (better.member, better.before, round(better.after)) == (BEN.id, 60, 78)
    await school.services.community.participants.opt_out(1, ANN.id)
    assert (await digest(school)).named == {BEN.id}


async def test_the_lesson_is_the_commonest_mistake_with_no_names(any_school):
    await take_part(any_school, ANN, BEN)
    forks = [replace(fork(n).moment, line=("d5c7", "e8d7"), reply=("a8d8",)) for n in range(10)]
    mate = moment(kind="mate")
    await any_school.record(ANN, *((50, each) for each in forks[:9]), (90, mate), (90, mate))
    await any_school.record(ANN, *[(90, moment(kind="pin"))] * 11)
    await any_school.record(ANN, (90, moment(kind="pin")))  # hers alone
    await any_school.record(BEN, (11, forks[9]), (90, mate))
    await any_school.record(CLEO, *[(90, mate)] * 10)
    week = await digest(any_school)
    assert (week.lesson.weakness.title, week.lesson.times, week.named) == (
        "Missing forks",
        10,
        set(),
    )
    text = week.lesson.pgn()
    games = list(iter(partial(chess.pgn.read_game, io.StringIO(text)), None))
    assert len(games) == 8 and not any(game.errors for game in games)
    assert games[1].headers["FEN"] == forks[9].fen
    assert [node.san() for node in games[0].variations] == ["Nc7+", "a3"]
    assert "Ann" not in text.replace("Annotator", "") and "Rival" not in text


async def test_the_lesson_has_nothing_from_a_game_that_is_praised_by_name(school):
    await take_part(school, ANN, BEN)
    await school.record(BEN, (50, fork(1).moment), (50, fork(2).moment))
    await school.record(ANN, (50, fork(3).moment))
    await school.record(ANN, (50, fork(4).moment), merit=200)
    assert {each.fen for each in (await digest(school)).lesson.moments} == {
        fork(number).moment.fen for number in (1, 2, 3)
    }


async def test_club_news_names_winners_who_opted_in_and_no_loser(any_school):
    hall = Hall(any_school.database, server=1)
    await take_part(any_school, ANN, DEV, proven=False)
    await hall.do(roster.set_start_rating, CLEO, 1800, None, None)
    await hall.do(roster.set_start_rating, BEN, 1790, None, None)
    await hall.create(rounds=1)
    await hall.publish(await hall.propose(day=ago(2)))
    assert await hall.boards() == ["Cleo-Ann", "Dev-Ben"]
    await hall.score(1, "01")
    await hall.score(2, "01")
    history = f"Date,White,Black,Result\n{ago(40)},Eve,Flo,1-0"
    await hall.record(await hall.file(history))
    week = await digest(any_school)
    assert (week.club.games, week.upset.member, week.upset.gap) == (2, ANN.id, 300)
    assert [(each.member, round(each.gain)) for each in week.club.climbers] == [(ANN.id, 34)]
    [news] = week.club.events
    assert (news.event.is_over, news.leaders, news.is_shared) == (True, [ANN.id], True)


async def test_a_cup_has_no_leader_until_it_is_won_and_a_ladder_is_no_tournament(any_school):
    club = Climbers(any_school.database, server=1)
    await take_part(any_school, ANN, proven=False)
    await club.start()
    await club.create([ANN, BEN], format_id="knockout", format_rules={"draws": "Armageddon"})
    await club.publish(await club.propose(day=ago(2)))
    await club.score(1, "==")
    [news] = (await digest(any_school)).club.events
    assert not news.leaders
    await club.score(1, "10")
    [news] = (await digest(any_school)).club.events
    assert (news.event.is_over, news.leaders) == (True, [ANN.id])


async def test_each_is_due_once_by_the_servers_own_clock(any_school):
    database, start = any_school.database, datetime(2026, 3, 2, tzinfo=UTC)
    since = dict.fromkeys(("digests_since", "puzzles_since"), round(start.timestamp()))
    given = {"timezone": "America/New_York", "digest_day": 6, "posting_hour": 2} | since
    await any_school.configure(2, sharing=True)
    await any_school.configure(digest_channel=5, puzzle_channel=5, **given)
    [(server, first)] = (await next_times(database, start)).items()
    settings = await any_school.services.ledger.settings(server)
    assert first == (start + timedelta(hours=7)).timestamp()

    async def posts(what, hours, settings=settings):
        found = []
        for at in (start + timedelta(hours=hour) for hour in hours):
            if due := await due_post(database, server, settings, what, at):
                await note_post(database, server, what, replace(due, is_done=True))
                found.append((f"{at:%d %H}", due))
        return found

    # The clocks skip 02:00 on the 8th.
    weeks = await posts(ScheduledPost.DIGEST, [*range(140, 155), *range(315, 325)])
    assert [when for when, _ in weeks] == ["08 07", "15 06"]
    assert all(one.end == other.start for (_, one), (_, other) in pairwise(weeks))
    later = settings.changed({"posting_hour": 20})
    assert await posts(ScheduledPost.DIGEST, range(335, 340), later) == []
    monday = settings.changed({"digest_day": 0})
    [(when, longer)] = await posts(ScheduledPost.DIGEST, range(340, 530, 5), monday)
    assert when == "23 06" and longer.start == weeks[-1][1].end
    assert len(await posts(ScheduledPost.DIGEST, [2000, 2001])) == 1  # after a long outage
    days = await posts(ScheduledPost.PUZZLE, range(0, 60, 4))
    assert [when for when, _ in days] == ["02 08", "03 08", "04 08"]


@pytest.mark.parametrize(
    ("what", "made_up", "changed", "following"),
    [
        (ScheduledPost.PUZZLE, "03 17", {}, "04 18"),
        (ScheduledPost.PUZZLE, "03 01", {}, "04 18"),  # 17 hours later is the same day
        (ScheduledPost.PUZZLE, "02 23", {"posting_hour": 9}, "04 09"),
        (ScheduledPost.PUZZLE, "03 10", {"posting_hour": 10}, "04 10"),
        (ScheduledPost.DIGEST, "04 12", {}, "09 18"),
        (ScheduledPost.DIGEST, "08 12", {}, "16 18"),
        (ScheduledPost.DIGEST, "07 12", {"posting_hour": 12, "digest_day": 5}, "14 12"),
    ],
)
async def test_the_gaps_go_by_when_a_late_one_was_posted(school, what, made_up, changed, following):
    database, at = school.database, datetime.strptime(made_up, "%d %H")
    at = at.replace(2026, 3, tzinfo=UTC)  # the 2nd is a Monday
    settings = await school.configure(digest_channel=5, puzzle_channel=5)
    late = await due_post(database, 1, settings, what, at)
    await note_post(database, 1, what, replace(late, is_done=True, posted_at=at.timestamp()))
    while not (due := await due_post(database, 1, settings.changed(changed), what, at)):
        at += timedelta(hours=1)
    assert f"{at:%d %H}" == following and due.start == late.end


async def test_the_daily_puzzle_takes_turns_and_keeps_a_table(any_school, monkeypatch):
    school, puzzles = any_school, any_school.services.community.puzzles
    monkeypatch.setattr(puzzles_module, "MOST_PUZZLES", 3)
    await take_part(school, ANN, BEN)
    for number, member in enumerate((CLEO, ANN, ANN, ANN, BEN)):
        await school.card(fork(number), member, days_ago=number, is_played=True)
    days = [await puzzles.of_the_day(1, 5, ago(back)) for back in (3, 2, 2, 1, 0, -1)]
    assert [day and day.exercise for day in days] == [
        *(fork(number).anonymous() for number in (1, 4, 4, 2, 3)),
        fork(1).anonymous(),  # once it has been pushed out
    ]
    for day in days[-2:]:
        await finish(puzzles, day.id, BEN, misses=1)
    await finish(puzzles, days[-2].id, ANN)
    await finish(puzzles, days[-1].id, ANN, most_hints=3)
    await finish(puzzles, days[-1].id, CLEO)
    shown = await puzzles.get(days[-1].id)
    assert ([s.name for s in shown.solvers], shown.unnamed, shown.sharer) == (["Ben"], 1, None)
    assert [(s.name, s.clean, s.solved) for s in shown.table] == [("Ben", 0, 2), ("Ann", 0, 1)]
    await take_part(school, DEV)
    await finish(puzzles, days[-1].id, DEV)  # Ann has no star, since the game was her own
    first, *_ = await puzzles.table(1, TODAY + timedelta(1))
    assert (first.name, first.clean) == ("Dev", 1)
    assert await puzzles.table(1, TODAY + timedelta(40)) == []


async def test_a_club_with_no_puzzle_of_its_own_gets_lichesss_once(any_school, sites):
    puzzles = any_school.services.community.puzzles
    await take_part(any_school, ANN, BEN)
    loose = replace(fork(), is_clear=False, takes_any_sound_move=True)
    await any_school.card(loose, is_played=True)
    with pytest.raises(SiteError):
        await puzzles.of_the_day(1, 5, ago(1))
    sites.replies["/api/puzzle/daily"] = lichess_puzzle("daily")
    puzzle = await puzzles.of_the_day(1, 5, ago(1))
    assert (puzzle.exercise.task, puzzle.exercise.board().turn) == ("Mate in 2.", chess.WHITE)
    await finish(puzzles, puzzle.id, BEN)
    assert [(each.name, each.clean) for each in (await puzzles.get(puzzle.id)).solvers] == [
        ("Ben", 1)
    ]
    with pytest.raises(SiteError, match="yet to change"):
        await puzzles.of_the_day(1, 5, TODAY)
    assert len(sites.requests) == 2


async def test_sharing_is_limited_and_credits_only_a_proven_game(school, monkeypatch):
    monkeypatch.setattr(puzzles_module, "SHARES_A_DAY", 1)
    await take_part(school, ANN, proven=False)
    puzzles, mate = (
        school.services.community.puzzles,
        moment("7k/8/6K1/8/8/8/8/R7 w - - 0 60", "Kf5"),
    )
    shared = await puzzles.share(1, 5, ANN.id, mate, "lichess:ann", "review")
    assert shared.sharer == "Ann" and not shared.is_own_game and shared.exercise.moment.is_anonymous
    await take_part(school, ANN)
    assert (await puzzles.get(shared.id)).is_own_game
    with pytest.raises(KibitzError, match="already today"):
        await puzzles.share(1, 5, BEN.id, mate, None, "review")
    with pytest.raises(KibitzError, match="the limit"):
        await puzzles.share(1, 6, ANN.id, mate, None, "review")


def test_a_sharer_is_credited_only_for_a_good_move_of_their_own():
    game, good = read_export(export(white="Ann", black="Rival")).game, moment(mark=Label.GREAT)
    assert account_to_credit(game, good, chess.WHITE) == "lichess:ann"
    assert account_to_credit(game, good, chess.BLACK) is None
    assert account_to_credit(game, good, None) is None
    assert account_to_credit(game, moment(), chess.WHITE) is None
    assert account_to_credit(replace(game, is_typed=True), good, chess.WHITE) is None


async def test_a_coach_sees_and_assigns_only_while_allowed(any_school, monkeypatch):
    school, coaching, deck = (
        any_school,
        any_school.services.community.coaching,
        any_school.services.training.deck,
    )
    monkeypatch.setattr(coaching_module, "MOST_ASSIGNMENTS", 1)
    with pytest.raises(KibitzError, match="Coaching is off"):
        await coaching.allow(1, ANN, OLGA)
    for server in (1, 2):
        await school.configure(server, coaching=True)
    for student in (ANN, BEN):
        await coaching.allow(1, student, OLGA)
    for refused in ((2, OLGA.id, ANN.id), (1, ANN.id, OLGA.id), (1, BEN.id, ANN.id)):
        with pytest.raises(KibitzError, match="Only a member's coach"):
            await coaching.student_name(*refused)
    with pytest.raises(KibitzError, match="no clear answer"):
        await coaching.prepare(1, OLGA.id, moment(chess.STARTING_FEN, "f3"), "review")
    await school.card(fork(7), days_ago=-1)
    for position in (moment("7k/8/6K1/8/8/8/8/R7 w - - 0 60", "Kf5"), moment()):
        draft_id, _ = await coaching.prepare(1, OLGA.id, position, "review")
        assert await coaching.assign(1, OLGA.id, draft_id, [ANN.id, BEN.id, CLEO.id]) == [
            "Ann",
            "Ben",
        ]
    session = await deck.next(ANN.id, Wanted())
    assert session.set_by == "Olga" and session.exercise.moment.is_anonymous

    async def outcomes():
        [assignment] = await coaching.assigned_by(1, OLGA.id)
        return dict(assignment.outcomes)

    await deck.save(solving.given_up(session))
    assert await outcomes() == {"Ann": HowSolved.SHOWN, "Ben": None}
    await finish(deck, session.id, ANN)
    await coaching.end(1, BEN.id, OLGA.id)
    assert await outcomes() == {"Ann": HowSolved.HELPED}
    with pytest.raises(KibitzError, match="Only a member's coach"):
        await coaching.student_name(1, OLGA.id, BEN.id)
    await school.configure(coaching=False)
    assert await coaching.students_of(1, OLGA.id) == {}


@pytest.mark.parametrize(
    ("title", "aim", "changed"),
    [
        ("Better than 30.a3??", Aim.IMPROVE, {}),
        ("Punish 30.a3??", Aim.PUNISH, {"is_punishment": True}),
        ("Find 30.a3??", Aim.FIND, {"moment": moment(played="a3", mark=None)}),
    ],
)
async def test_an_earlier_releases_assignment_is_one_with_todays(school, title, aim, changed):
    coaching, exercise = school.services.community.coaching, replace(fork(), **changed)
    await school.configure(coaching=True)
    for student in (ANN, BEN):
        await coaching.allow(1, student, OLGA)
    draft_id = await school.services.drafts.put(OLGA.id, {"assignment": exercise.to_json()})
    await coaching.assign(1, OLGA.id, draft_id, None)
    await school.write(tables.assignments.update().filter_by(user_id=ANN.id), title=title)
    [assignment] = await coaching.assigned_by(1, OLGA.id)
    assert (assignment.aim, assignment.move) == (aim, "30.a3??")
    assert dict(assignment.outcomes) == {"Ann": None, "Ben": None}


@pytest.mark.parametrize("what", ["member", "server"])
async def test_erasure_reaches_puzzles_and_coaching(any_school, what):
    school, services = any_school, any_school.services
    await school.configure(coaching=True)
    await take_part(school, ANN)
    await school.card(fork(), is_played=True)
    puzzle = await services.community.puzzles.of_the_day(1, 5, TODAY)
    await finish(services.community.puzzles, puzzle.id, BEN)
    draft_id = await services.drafts.put(ANN.id, {"assignment": fork(1).anonymous().to_json()})
    for student, coach in ((ANN, BEN), (BEN, ANN)):
        await services.community.coaching.allow(1, student, coach)
    await services.community.coaching.assign(1, ANN.id, draft_id, None)
    held = (await stored.data_of(school.database, ANN.id)).community
    assert (held.servers, held.puzzles, held.coaches, held.students, held.assignments) == (1,) * 5
    if what == "member":
        await erase(services, ANN.id)
    else:
        await retention.mark_presence(school.database, [1], present=False)
        await retention.erase_left_servers(school.database, timedelta(0))
    for name in ("participants", "puzzles", "solvers", "coaches", "assignments"):
        left = await school.column(tables.metadata.tables[name].c.user_id)
        # The day's puzzle is emptied, and still counts for whoever solved it.
        kept = {"puzzles": [None], "solvers": [BEN.id]} if what == "member" else {}
        assert left == kept.get(name, [])
    assert not any(await school.column(tables.puzzles.c.exercise))
    assert (await services.training.deck.tally(BEN.id)).new == 1


async def test_whoever_leaves_is_out_of_everything(any_school):
    services = any_school.services
    await any_school.configure(coaching=True)
    await take_part(any_school, ANN, CLEO)
    for student, coach in ((ANN, BEN), (DEV, ANN), (CLEO, BEN)):
        await services.community.coaching.allow(1, student, coach)
    await services.community.participants.has_left(1, ANN.id)
    await services.community.participants.rename(1, replace(CLEO, name="Clio"))
    assert sorted(await services.community.participants.everyone()) == [(1, BEN.id), (1, CLEO.id)]
    assert await services.community.coaching.students_of(1, BEN.id) == {CLEO.id: "Clio"}


async def falls_back(school):
    school.sites.replies["/api/puzzle/daily"] = lichess_puzzle("daily")
    puzzle = await school.services.community.puzzles.of_the_day(1, 5, ago(1))
    return isinstance(puzzle.exercise, LichessPuzzle)


async def test_a_game_on_an_unproven_account_is_no_puzzle_and_no_lesson(any_school):
    school, services = any_school, any_school.services
    await take_part(school, ANN, BEN, proven=False)
    await services.accounts.link(CLEO.id, "lichess", "ann")
    await services.accounts.prove(CLEO.id, "lichess", "ann")  # and has not opted in
    for number, member in enumerate((ANN, ANN, BEN)):
        await school.record(member, (50, fork(number).moment))
        await school.card(fork(10 + number), member, is_played=True)
    assert await falls_back(school)
    assert (await digest(school)).is_quiet
    await take_part(school, BEN)
    assert (await services.community.puzzles.of_the_day(1, 5, TODAY)).exercise == fork(
        12
    ).anonymous()


@pytest.fixture
async def forks(any_school):
    """Four missed forks, each of them a mistake in a record and a card."""
    await take_part(any_school, ANN, BEN)
    for number, member in enumerate((ANN, ANN, BEN, BEN)):
        await any_school.record(member, (50, fork(number).moment))
        await any_school.card(fork(number), member, days_ago=number, is_played=True)
    return any_school.services


async def test_an_open_puzzles_answer_is_nowhere_else(any_school, forks):
    [card_id, *_] = sorted(await any_school.column(tables.cards.c.id))
    puzzle = await forks.community.puzzles.of_the_day(1, 5, TODAY)
    assert puzzle.exercise == fork(0).anonymous()
    lesson = (await digest(any_school)).lesson.pgn()
    assert fork(0).moment.fen not in lesson and fork(1).moment.fen in lesson
    assert (await forks.training.deck.next(ANN.id, Wanted())).exercise == fork(1)
    with pytest.raises(KibitzError, match="puzzle of the day just now"):
        await forks.training.deck.open(card_id, ANN.id)
    with pytest.raises(KibitzError, match="puzzle of the day just now"):
        await forks.community.puzzles.share(1, 6, BEN.id, fork(0).moment, None, "another review")
    await take_part(any_school, CLEO)
    for member in (ANN, CLEO):
        await finish(forks.community.puzzles, puzzle.id, member)
    solvers = (await forks.community.puzzles.get(puzzle.id)).solvers
    assert [(each.name, each.clean) for each in solvers] == [("Ann", 0), ("Cleo", 1)]

    await any_school.write(tables.puzzles.update(), created_at=tables.now() - timedelta(hours=25))
    assert (await forks.training.deck.next(ANN.id, Wanted())).exercise == fork(0)


async def test_what_a_digest_has_shown_becomes_no_puzzle(any_school, forks):
    await forks.community.puzzles.note_published(1, (await digest(any_school)).moments)
    assert await falls_back(any_school)


@pytest.mark.parametrize("is_mirrored", [False, True])
async def test_a_solver_who_has_had_the_position_reviewed_gets_no_star(
    any_school, forks, is_mirrored
):
    puzzle = await forks.community.puzzles.of_the_day(1, 5, TODAY)
    await take_part(any_school, CLEO)
    board = fork(0).board().mirror() if is_mirrored else fork(0).board()
    game = game_of(pgn("a6 Kd2" if is_mirrored else "a3 Kd7", FEN=board.fen()))
    review = replace(await any_school.paste(export()), id="typed", game=game)
    await forks.review.reviewer.store.put(review, None)
    await forks.review.reviewer.store.note_asker("typed", CLEO.id, False)
    readers = ((CLEO.id, 1), (DEV.id, 1), (DEV.id, 2))
    held = [await forks.community.review_access.is_held_back("typed", *each) for each in readers]
    assert held == [False, True, False]
    await finish(forks.community.puzzles, puzzle.id, CLEO)
    assert [each.clean for each in (await forks.community.puzzles.get(puzzle.id)).solvers] == [0]
