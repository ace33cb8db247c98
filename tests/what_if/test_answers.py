"""Answers from the real engine, set beside the review that they must agree with."""

import io
from dataclasses import replace

import chess
import chess.pgn
import pytest
from chess.engine import Cp

from bot.analysis import Effort
from bot.config import Settings
from bot.errors import KibitzError
from bot.games.game import GamePlayer
from bot.review.annotated import annotated_pgn
from bot.review.build import build_review
from bot.review.reviewer import Request
from bot.scoring.chances import seen_by
from bot.scoring.labels import Label, Scheme
from bot.services import open_services
from bot.what_if import wording
from bot.what_if.allowance import Allowance, SpentError
from bot.what_if.answer import VersusPlayed
from bot.what_if.kept_lines import KeptLines
from bot.what_if.question.setting import Meant
from bot.what_if.scores import Surprise
from bot.what_if.service import Questioner
from bot.what_if.side_line import SideLine
from tests.databases import ready_sqlite
from tests.samples import LEGAL, SCHOLAR, game_of, pgn, random_board

RESIGNED = "e4 e5 Nf3 Nc6 Bc4 Nf6 Ng5 h6 Nxf7"


@pytest.fixture(scope="module")
async def services(tmp_path_factory):
    url = await ready_sqlite(tmp_path_factory.mktemp("what_if") / "kibitz.db")
    settings = Settings(database={"url": url}, engine={"processes": 1, "nodes_percent": 20})
    async with open_services(settings) as opened:
        yield opened


async def reviewed(services, game):
    reviewer, request = services.review.reviewer, Request(game, Effort.QUICK, Scheme.CHESSCOM)
    stored = await reviewer.ready(request)
    stored = stored or await reviewer.keep(request, await reviewer.analyse(request, lambda _: None))
    return await reviewer.review(stored, request.scheme)


def line(review, ply, moves):
    board = review.game.board(ply)
    return SideLine(ply).then(review.game, *map(board.push_san, moves.split()))


def answer(services, review, ply, moves, **given):
    meant = Meant(line(review, ply, moves), **given)
    return services.what_if.answers.answer(str(id(review)), review, meant, None)


async def test_a_better_move_is_told_by_what_the_games_move_allowed(services):
    review = await reviewed(services, game_of(pgn(SCHOLAR)))
    found = await answer(services, review, 5, "Qe7")
    assert found.comparison is VersusPlayed.MUCH_BETTER and not found.told.is_error
    assert wording.sentences(found).endswith("3…Nf6??, which ignores the threat of 4.Qxf7#.")
    worse = await answer(services, review, 5, "a6")
    assert wording.sentences(worse) == (
        "3…a6?? ignores the threat of 4.Qxf7#. It is no better than the game's 3…Nf6??."
    )


async def test_a_worse_move_gets_a_checked_reason(services):
    review = await reviewed(services, game_of(pgn(SCHOLAR)))
    found = await answer(services, review, 2, "Ba6")
    assert wording.sentences(found).startswith("2.Ba6?? hangs the bishop on a6 to 2…")
    assert found.comparison is VersusPlayed.MUCH_WORSE


async def test_what_a_move_loses_is_told_even_in_a_decided_game(services):
    review = await reviewed(services, game_of(pgn("e4 e5 Nf3 Qg5 Nxg5 Nf6 Nc3 d6")))
    found = await answer(services, review, 7, "Nd5")
    assert "the knight on d5" in wording.sentences(found)


async def test_an_error_on_the_way_is_not_credited_to_the_first_move(services):
    review = await reviewed(services, game_of(pgn(SCHOLAR)))
    found = await answer(services, review, 5, "g6 Qxg6 hxg6")
    assert found.told.written == "4.Qxg6??" and found.moves[0].label is Label.BEST
    assert dict(wording.figures(found, review.game))["After 4…hxg6"].endswith("Black is winning")
    later = await answer(services, review, 5, "g6 Qxg6 hxg6", since=7)
    assert later.told.san == "hxg6" and later.comparison is None and later.score == found.score


async def test_no_answer_contradicts_the_review(services):
    review = await reviewed(services, game_of(pgn(LEGAL)))
    for played in review.moves[4:11]:
        ply, mover = played.ply - 1, played.colour
        same = await answer(services, review, ply, played.san)
        assert (same.score, same.told.label) == (played.after.score, played.label)
        others = {random_board(seed, ply + 1, review.game.board(ply)).peek() for seed in range(2)}
        for move in {*others, played.before.best_move} - {played.move}:
            found = await answer(services, review, ply, played.board.san(move))
            assert seen_by(mover, found.score) <= max(played.facts.before, played.facts.after)
            if move == played.before.best_move and played.is_error:
                assert found.score == played.before.score and "better" in found.comparison
            if played.facts.is_best:
                assert "better" not in found.comparison and found.told.label is not Label.BEST


async def test_a_line_that_comes_back_to_the_game_has_its_score(services):
    review = await reviewed(services, game_of(pgn(LEGAL)))
    found = await answer(services, review, 2, "Bc4 d6 Nf3")
    assert found.score == review.scores[5]


async def test_where_the_review_is_wrong_its_score_stands_and_the_answer_says_so(services):
    review = await reviewed(services, game := game_of(pgn(f"{RESIGNED} Qe7 a3 a6")))
    level = tuple(replace(each, score=Cp(0)) for each in review.analysis.positions)
    level = tuple(replace(each, best=None, checks=(), asides=()) for each in level)
    blind = build_review(game, replace(review.analysis, positions=level), Scheme.LICHESS)
    found = await answer(services, blind, 10, "Nxh8")
    assert found.score == Cp(0) and found.surprise is Surprise.HIGHER
    assert "thinks more of 6.Nxh8" in wording.caveat(found)


async def test_the_three_best_keep_their_scores_when_played(services):
    review = await reviewed(services, game_of(pgn(SCHOLAR)))
    for ply, moves in ((5, ""), (5, "Qe7")):
        start = line(review, ply, moves)
        best = await services.what_if.answers.best_moves(review, start, Questioner(1, None))
        engines = await answer(services, review, ply, moves, wants_the_best=True)
        assert len({each.moves[0] for each in best}) == 3
        assert engines.line == start.then(review.game, best[0].moves[0])
        for each in best:
            played = await answer(services, review, ply, f"{moves} {each.moves[0]}")
            assert played.score == each.score


async def test_a_line_ends_with_its_game(services):
    review = await reviewed(services, game_of(pgn(SCHOLAR)))
    mate = await answer(services, review, 5, "a6 Qxf7#", since=6)
    assert wording.sentences(mate) == "4.Qxf7# is checkmate." and not mate.sequel
    drawn = await answer(services, review, 0, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8")
    assert wording.figures(drawn, review.game)[0][1] == "a draw"
    with pytest.raises(KibitzError, match="is over"):
        await answer(services, review, 5, "a6 Qxf7#", wants_the_best=True)


async def test_only_a_sites_word_opens_the_last_position(services):
    typed = await reviewed(services, game := game_of(pgn(RESIGNED)))
    for ply, moves in ((9, "Qe7"), (2, "Bc4 Nc6 Nf3 Nf6 Ng5 h6 Nxf7 Qe7")):
        with pytest.raises(KibitzError, match="No site has told me"):
            await answer(services, typed, ply, moves)
    by_another_road = await answer(services, typed, 2, "Bc4 Nc6 Nf3 Nf6 Ng5 h6 Nxf7", since=8)
    assert not by_another_road.sequel and not by_another_road.told.reasons
    players = {side: GamePlayer(side, account=f"lichess:{side}") for side in ("white", "black")}
    published = await reviewed(services, replace(game, is_typed=False, **players))
    assert (await answer(services, published, 9, "Qe7")).sequel[0].uci() == "f7h8"


async def test_kept_lines_are_variations_that_leave_the_game_as_it_was(services):
    review = await reviewed(services, game_of(pgn(RESIGNED)))
    lines = [line(review, 7, moves) for moves in ("d5 exd5", "d5 exd5 Na5", "Bc5")]
    kept = [(each.ply, each.moves) for each in (*lines, line(review, 9, "Qe7"))]
    game = chess.pgn.read_game(io.StringIO(annotated_pgn(review, kept)))
    assert tuple(game.mainline_moves()) == review.game.moves and not game.errors
    assert [each.san() for each in list(game.mainline())[6].variations] == ["h6", "d5", "Bc5"]
    assert "What if 5... Qe7" in game.end().comments[-1]


async def test_kept_lines_are_a_members_own_and_bounded(database):
    kept, lines = KeptLines(database), [SideLine(ply, (chess.Move(8, 16),)) for ply in range(31)]
    for each in (*lines[:30], lines[0]):
        await kept.keep(1, "review", each)
    with pytest.raises(KibitzError, match="30 lines for this game"):
        await kept.keep(1, "review", lines[30])
    await kept.drop(1, "review", lines[0])
    assert await kept.of(1, "review") == lines[1:30] and await kept.of(2, "review") == []


def test_the_allowance_comes_back_an_hour_after_each_answer(monkeypatch):
    allowance = Allowance(2)

    def spend(member, minute):
        monkeypatch.setattr("bot.what_if.allowance.monotonic", lambda: 60 * minute)
        allowance.spend(member)

    for minute in (0, 30, 60):
        spend(1, minute)
    with pytest.raises(SpentError, match=r"2 what-if answers .* free in 20 minutes"):
        spend(1, 70)
    spend(2, 70)
    spend(1, 90)
