"""A stored position keeps its reasons and is worded when it is shown."""

import json
from dataclasses import replace

import pytest

from bot.analysis import Effort
from bot.engine.analyser import LocalAnalyser
from bot.review.build import build_review
from bot.review.explain import reasons_of, sentence
from bot.scoring.labels import Scheme
from bot.training.key_moments import KeyMoment
from tests.samples import LEGAL, OPERA, game_of, pgn, random_moves

CHESS960 = pgn(
    "1. O-O O-O-O 2. Rxf7 Rd1+ 3. Kf2 Rxa1",
    FEN="1r2k3/pp3ppp/8/8/8/8/PP4PP/R4KR1 w Gb - 0 1",
    Variant="Chess960",
)
PROMOTIONS = pgn(
    "50... a1=N 51. g8=R+ Kf7 52. b8=B Kxg8 53. Kf2 h1=Q",
    FEN="4k3/1P4P1/8/2n5/5N2/8/p6p/4K3 b - - 0 50",
)
OLD_ROW = {
    "fen": "r3k3/pp6/8/3N4/8/8/PP6/4K3 w - - 0 30",
    "chess960": False,
    "last": None,
    "played": "e1d2",
    "written": "30.Kd2??",
    "mark": "blunder",
    "why": "30.Kd2?? misses 30.Nc7+, as an earlier release put it.",
    "line": ["d5c7", "e8d7", "c7a8"],
    "reply": [],
    "threat": None,
    "kind": "fork",
    "is_missed": True,
    "ply": 59,
    "names": ["Ann (1500)", "Ben"],
    "url": "https://lichess.org/abcdefgh",
}


def stored(moment):
    return json.loads(json.dumps(moment.to_json()))


@pytest.mark.parametrize(
    "moves", [OPERA, LEGAL, CHESS960, PROMOTIONS, random_moves(7, 50), random_moves(3, 70)]
)
async def test_a_moment_that_is_read_back_says_what_the_review_did(pool, moves):
    game = game_of(moves)
    analysis = await LocalAnalyser(pool).analyse(game, Effort.QUICK, lambda _: None, None)
    for review in (build_review(game, analysis, scheme) for scheme in Scheme):
        assert any(move.mark for move in review.moves)
        for move in review.moves:
            moment = KeyMoment.of(review, move)
            read = KeyMoment.from_json(stored(moment))
            assert read == moment and "why" not in stored(moment)
            assert read.why == (move.why or sentence(move, reasons_of(game, move)))


def test_an_old_row_shows_its_sentence_and_keeps_it_when_it_is_rewritten():
    moment = KeyMoment.from_json(OLD_ROW)
    assert moment.why == OLD_ROW["why"] and stored(moment) == OLD_ROW
    assert KeyMoment.from_json(stored(moment.anonymous())).why == OLD_ROW["why"]


def test_a_moment_without_reasons_stores_no_sentence():
    row = stored(replace(KeyMoment.from_json(OLD_ROW), evidence=None))
    assert "why" not in row and KeyMoment.from_json(row).why == "30.Kd2?? was played."
