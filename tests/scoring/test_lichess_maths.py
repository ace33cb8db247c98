import itertools
import json
import re

import chess
import pytest
from chess.engine import Cp, Mate, MateGiven

from bot.games.pgn import read_game, split_games
from bot.review.build import build_review
from bot.scoring.accuracy import average_loss, game_accuracy
from bot.scoring.labels import Label, MoveFacts, Scheme, label
from bot.scoring.rounding import whole
from bot.sites.lichess_export import read_export
from tests.samples import SHARED, needs_shared_data


@pytest.mark.parametrize(
    ("first", "scores", "white", "black"),
    [
        (chess.WHITE, [15, 15], 100, 100),
        (chess.WHITE, [-900, 0], 10.6641, 11.4590),
        (chess.WHITE, [15] * 20 + [-900], 46.8534, 100),
        (chess.WHITE, [-135, 15] * 50, 55.0007, 55.0007),
        (chess.BLACK, [900, 0], 11.4590, 12.3031),
    ],
)
def test_game_accuracy(first, scores, white, black):
    found = game_accuracy([Cp(score) for score in (15, *scores)], first)
    assert found == pytest.approx({chess.WHITE: white, chess.BLACK: black}, abs=1e-4)


def test_average_loss_is_capped():
    assert average_loss([Cp(0), Mate(-2), Mate(-1), Mate(-1)], chess.WHITE, chess.WHITE) == 500


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        (MoveFacts(Cp(38), Mate(-1), number=3), ["blunder", "blunder", "blunder"]),
        (MoveFacts(Mate(1), MateGiven, is_best=True, number=4), [None, "best", "great"]),
        (MoveFacts(Cp(9), Cp(-211), number=5), ["blunder", "mistake", "mistake"]),
        (MoveFacts(Cp(20), Cp(10), is_book=True), [None, "book", "book"]),
        (MoveFacts(Cp(0), Mate(-1), is_book=True, number=2), ["blunder", "blunder", "blunder"]),
        (MoveFacts(Cp(400), Cp(0), earlier=Cp(0), number=20), ["blunder", "miss", "blunder"]),
        (MoveFacts(Cp(300), Cp(0), is_best=True, number=20), [None, "best", "great"]),
        (MoveFacts(Mate(3), Mate(7), number=30), [None, "best", "good"]),
        (MoveFacts(Mate(3), Cp(800), number=30), ["mistake", "good", "mistake"]),
        (MoveFacts(Cp(-1200), Mate(-4), number=30), ["inaccuracy", "excellent", "blunder"]),
        (MoveFacts(Cp(200), Mate(4), number=30), [None, "best", "brilliant"]),
    ],
)
def test_three_schemes(facts, expected):
    assert [label(scheme, facts) for scheme in Scheme] == expected


def differences(export, explained):
    found = read_export(export)
    review = build_review(found.game, found.analysis, Scheme.LICHESS, explained)
    named = any("judgment" in entry for entry in export["analysis"])
    for move, entry in zip(review.moves, export["analysis"], strict=False):
        if named and (move.label or "") != entry.get("judgment", {}).get("name", "").lower():
            yield "judgement", 1
    for colour, side in (("white", review.white), ("black", review.black)):
        theirs = export["players"][colour].get("analysis", {})
        ours = {"acpl": side.acpl, "accuracy": whole(side.accuracy)}
        ours |= {name: side.counts[Label(name)] for name in ("inaccuracy", "mistake", "blunder")}
        yield from ((k, abs(v - theirs[k])) for k, v in ours.items() if theirs.get(k, v) != v)
        if any(whole(side.phases[k]) != v for k, v in theirs.get("phases", {}).items()):
            yield "phases", 1
    ours = {k: v for k, v in vars(review.division).items() if v is not None}
    if export.get("division", ours) != ours:
        yield "division", 1


@needs_shared_data
def test_real_exports_are_reproduced_but_for_the_six_known_mismatches():
    files = sorted((SHARED / "lichess").glob("*.ndjson"))
    exports = [json.loads(line) for file in files for line in file.read_text().splitlines()]
    # Findings take most of the time and have no say in these figures, so a tenth get them.
    explained = itertools.cycle([chess.COLORS] + [()] * 9)
    found = sorted(each for export in exports for each in differences(export, next(explained)))
    assert len(exports) > 500
    # Four are by one point, from the start score that newer exports do not give.
    assert found == [("accuracy", 1), *[("acpl", 1)] * 3, *[("division", 1)] * 2]


@needs_shared_data
def test_annotated_pgn_is_reproduced():
    games = split_games((SHARED / "lichess" / "annotated.pgn").read_text())
    for text in games:
        found = read_game(text)
        review = build_review(found.game, found.analysis, Scheme.LICHESS)
        comments = " ".join(token.text for token in text.tokens)
        said = re.findall(r"(Inaccuracy|Mistake|Blunder|unavoidable|Lost forced)", comments)
        ours = [move.label.title() for move in review.moves if move.label]
        assert len(said) == len(ours)
        assert all(
            a == b or a in ("unavoidable", "Lost forced") for a, b in zip(said, ours, strict=True)
        )
    assert len(games) == 60
