"""What a repertoire says of games, and its cards."""

from dataclasses import replace
from datetime import timedelta

import chess
import pytest

from bot.errors import KibitzError
from bot.openings.repertoire import store
from bot.openings.repertoire.adopting import adopt
from bot.openings.repertoire.repertoire import Repertoire
from bot.openings.repertoire.wording import departure_text
from bot.openings.tree import OpeningTree
from bot.privacy import retention
from bot.privacy.erasure import erase
from bot.storage.tables import cards, now, repertoire_parts
from bot.training.deck import Wanted
from bot.training.piles import Pile
from bot.training.solving import Attempt, tried
from tests.club.office import ANN, BEN, OLGA
from tests.openings.games import keep, key, past, repertoire
from tests.training.school import export

WHITES = "1. d4 d5 (1... Nf6 2. c4 e6 3. Nc3 (3. Nf3) (3. g4?) (3. a3?!)) 2. c4 e6"
AGAINST_E4 = "1. e4 e5 2. Bc4 Nc6 3. Qh5 g6 {Covers f7} 4. Qf3 Nf6"
AS_BLACK = Wanted(Pile.of_repertoire(chess.BLACK))


@pytest.mark.parametrize(
    ("moves", "said"),
    [
        ("e4 e5", "You left your repertoire with 1.e4. It has 1.d4."),
        ("d4 Nf6 c4 e6 g4", "You left your repertoire with 3.g4. It has 3.Nc3 or 3.Nf3."),
        ("d4 f5 c4", "Your opponent left your repertoire with 1…f5."),
        ("d4 d5 c4 e6 Nc3", "Your repertoire ended after 2…e6."),
        ("c4 e6 d4 Nf6 Nf3 b6", "Your repertoire ended after 3.Nf3."),
        ("d4 Nf6 c4", "The game followed your repertoire to its end."),
    ],
)
def test_each_game_gets_one_verdict(moves, said):
    assert departure_text(repertoire(WHITES).departure(past(moves).line)) == said


def test_a_chapter_from_a_position_of_its_own_judges_only_games_that_reach_it():
    own = repertoire('[FEN "rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2"]\n2. c3')
    said = [departure_text(own.departure(past(moves).line)) for moves in ("e4 c5 Nf3", "e4 e5")]
    assert said == [
        "You left your repertoire with 2.Nf3. It has 2.c3.",
        "The game never reached your repertoire.",
    ]
    assert own.gaps([past("e4 e5")]) == []


def test_the_replies_with_nothing_prepared_are_ranked():
    games = [
        "d4 f5 c4",
        "d4 d5 c4 e6 Nc3",
        "c4 e6 d4 d5",
        "e4 e5",
        "d4 e6 c4 Nf6",  # which comes back, but met 1…e6 all the same
        "d4 Nf6 c4 e6 Nc3 Bb4",
        "d4 Nf6",
    ]
    gaps = repertoire(WHITES).gaps(list(map(past, games)))
    assert [(gap.moves[-1], len(gap.games)) for gap in gaps] == [
        ("e7e6", 2),
        ("f7f5", 1),
        ("e7e6", 1),
        ("f8b4", 1),
    ]


def test_adopting_takes_usual_moves_and_no_repeated_error():
    games = ["e4 e5 Nf3"] * 5 + ["e4 e5 Bc4"] * 2 + ["e4 c5 Qh5"] * 3 + ["e4 e6 d4", "d4 d5"] * 2
    tree = OpeningTree([*map(past, games), past("e4 c6 d4")], chess.WHITE)
    own = Repertoire(chess.WHITE, [adopt(tree, {(key("e4 c5"), "d1h5")})])
    answers = {position: list(own.moves[position]) for position in own.questions}
    assert answers == {key(""): ["e2e4"], key("e4 e5"): ["g1f3"], key("e4 e6"): ["d2d4"]}
    assert not own.chosen  # so that an error found later is still listed


async def test_a_slip_is_due_at_once_and_the_engine_has_no_say(any_school, sites):
    school, training = any_school, any_school.services.training
    await keep(school, AGAINST_E4, chess.BLACK)
    sites.play(export())
    await school.follow()
    await school.poll()
    await school.study()
    slip = await training.deck.next(ANN.id, Wanted())
    assert (slip.exercise.slip, slip.exercise.notes) == ("g8f6", ["Covers f7"])
    missed, refutation = await tried(slip, slip.board().parse_san("Qe7"), None)
    assert refutation.why == "is not in your repertoire here." and missed.attempt.misses == 1
    solved, _ = await tried(slip, slip.board().parse_san("g6"), None)
    await training.deck.save(solved)
    await keep(school, "1. d4 d5", chess.BLACK)  # which holds the game against it again
    assert (await training.deck.tally(ANN.id)).due == 0


@pytest.mark.parametrize("comes_first", [False, True])
async def test_no_card_calls_a_move_of_the_repertoire_a_mistake(any_school, sites, comes_first):
    dubious = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 {[%csl Rf7] Bold}"
    if comes_first:
        await keep(any_school, dubious, chess.BLACK)
    sites.play(export())
    await any_school.follow()
    await any_school.poll()
    await any_school.study()
    assert len(await any_school.column(cards.c.id)) == (not comes_first)
    await keep(any_school, dubious, chess.BLACK)
    assert not await any_school.column(cards.c.id)
    assert repertoire(dubious, chess.BLACK).question(key("e4 e5 Bc4 Nc6 Qh5")).notes == ["Bold"]


async def test_a_coachs_repertoire_takes_no_card_away(school, sites):
    await school.configure(coaching=True)
    await school.services.community.coaching.allow(1, ANN, OLGA)
    sites.play(export())
    await school.follow()
    await school.poll()
    await school.study()
    [card] = await school.column(cards.c.id)
    await keep(
        school, "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6", chess.BLACK, OLGA, student=ANN.id, server_id=1
    )
    await keep(school, "1. d4 d5", chess.BLACK)
    assert await school.column(cards.c.id) == [card]


async def test_a_drill_goes_line_by_line_and_its_cards_follow_the_repertoire(any_school):
    school, deck = any_school, any_school.services.training.deck
    repertoires, asked = school.services.openings.repertoires, []
    await keep(school, AGAINST_E4, chess.BLACK)
    await keep(school, "1. e4 e5")
    for colour in chess.COLORS:
        await repertoires.deal(ANN.id, colour)
    assert await deck.next(ANN.id, Wanted()) is None  # /train has no new ones of these
    while solving := await deck.next(ANN.id, AS_BLACK):
        asked += solving.exercise.choices
        await deck.save(replace(solving, attempt=Attempt(is_over=True)))
    assert asked == ["e7e5", "b8c6", "g7g6", "g8f6"]

    seen, new = max(await school.column(repertoire_parts.c.id)), "1. e4 e5 (1... c5) 2. Bc4 Nf6"
    await keep(school, "1. d4 Nf6", chess.BLACK, source="file")  # after the buttons were drawn
    for how in ({"replaces_all": True}, {"source": "file"}):
        with pytest.raises(KibitzError, match="has changed since"):
            await keep(school, new, chess.BLACK, latest_seen=seen, **how)
    await keep(school, new, chess.BLACK, replaces_all=True)
    await school.write(cards.update().where(cards.c.due_at > now()), due_at=now() - timedelta(1))
    due = await deck.next(ANN.id, Wanted())
    assert due.exercise.choices == ["e7e5", "c7c5"]
    drilled = (await repertoires.kept(ANN.id, chess.BLACK)).drilled
    assert (drilled.positions, drilled.tried) == (2, 1)


async def test_a_drill_begins_with_what_ones_games_reach(school, sites):
    await keep(school, "1. d4 (1. e4 e5) d5", chess.BLACK)
    await school.services.accounts.link(ANN.id, "lichess", "ann")
    sites.play(export())
    await school.fetch_history()
    await school.services.openings.repertoires.deal(ANN.id, chess.BLACK)
    assert (await school.services.training.deck.next(ANN.id, AS_BLACK)).exercise.choices == ["e7e5"]


async def test_a_source_is_replaced_and_what_does_not_fit_changes_nothing(school, monkeypatch):
    monkeypatch.setattr(store, "MOST_PLIES", 5)
    for pgn in ("1. e4 e5", "1. d4 d5 2. c4"):
        await keep(school, pgn, source="a study")
        await keep(school, "1. c4 c5")
    with pytest.raises(KibitzError, match="does not fit"):
        await keep(school, "1. e4 e5 2. Nf3 Nc6", source="a study")
    assert sorted(await school.column(repertoire_parts.c.plies)) == [2, 3]
    with pytest.raises(KibitzError, match="gone already"):
        part = max(await school.column(repertoire_parts.c.id))
        await school.services.openings.repertoires.remove(BEN.id, chess.WHITE, part)


@pytest.mark.parametrize("ending", ["taken back", "coach left", "coach erased", "server erased"])
async def test_a_student_keeps_what_a_coach_set(school, ending):
    services, for_ann = school.services, {"sender": OLGA, "student": ANN.id, "server_id": 1}
    await school.configure(coaching=True)
    await services.community.coaching.allow(1, ANN, OLGA)
    await keep(school, "1. d4 d5", source="a study")
    await keep(school, "1. e4 e5", source="a study", **for_ann)
    seen = await services.openings.repertoires.kept(ANN.id, chess.WHITE, coach=OLGA.id)
    assert list(seen.repertoire.moves[key("")]) == ["e2e4"] and seen.parts[0].coach_name == "Olga"
    match ending:
        case "taken back":
            await services.community.coaching.end(1, ANN.id, OLGA.id)
        case "coach left":
            await services.community.participants.has_left(1, OLGA.id)
        case "coach erased":
            await erase(services, OLGA.id)
        case "server erased":
            await retention.mark_presence(school.database, [1], present=False)
            await retention.erase_left_servers(school.database, timedelta(0))
    assert await school.column(repertoire_parts.c.coach_id) == [None, None]
    with pytest.raises(KibitzError, match="not your student"):
        await keep(school, "1. c4 c5", **for_ann)
