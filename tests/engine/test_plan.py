from collections import Counter
from dataclasses import replace

import chess
import pytest
from chess.engine import Cp, Mate

from bot.analysis import LICHESS, Analysis, Effort, Evaluation, Line
from bot.config import EngineSettings
from bot.engine.budgets import Searcher
from bot.engine.plan import Plan
from bot.engine.process import Engine, Search
from tests.samples import game_of, random_moves
from tests.standins.engines import program

# From a position of its own, so that the catalogue knows none of it.
GAME = replace(
    game_of("1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7"),
    fen=chess.STARTING_FEN.replace("KQkq", "Kk"),
)
STOCKFISH = Searcher("Stockfish 17.1")


async def planned(
    scores, searcher=STOCKFISH, agrees_at=(), effort=Effort.STANDARD, game=GAME, given=None
):
    """White's final scores and the searches, for an engine that gives these scores.

    A score may be a function of the nodes that its position has had on one hash.
    """
    plan, made, spent = Plan(game, effort, searcher, given), [], Counter()

    async def ask(search):
        made.append(search)
        spent[search.ply] += search.nodes
        played, score = game.moves[search.ply : search.ply + 1], scores[search.ply]
        other = next(m for m in game.board(search.ply).legal_moves if m not in played)
        agrees = search.ply in agrees_at and not search.without
        score = score(spent[search.ply]) if callable(score) else score
        return Line(score, played if agrees else (other,))

    while current := plan.next_pass():
        for run in current.runs:
            spent.clear()
            plan.record(await run.search(ask))
    return [position.score for position in plan.analysis().positions], made


async def nodes_by_ply(*args, **options):
    """Without second lines and probes."""
    nodes = Counter()
    for search in (await planned(*args, **options))[1]:
        if not (search.without or search.through):
            nodes[search.ply] += search.nodes
    return nodes


async def test_only_stockfishs_clear_advantages_grow_and_less_after_a_longer_search():
    scores = [Cp(15), Cp(90), Cp(-90), Mate(-5), *[Cp(400)] * 3, *[Cp(-400)] * 4]
    found, _ = await planned(scores)
    assert found[:4] == scores[:4]
    assert Cp(410) < found[5] < Cp(480) and Cp(-480) < found[9] < Cp(-410)
    assert Cp(400) < (await planned(scores, effort=Effort.DEEP))[0][5] < found[5]
    assert (await planned(scores, replace(STOCKFISH, nodes_percent=10)))[0][5] > found[5]
    assert (await planned(scores, Searcher("Lc0 v0.31")))[0] == scores


async def test_after_the_engines_own_move_both_scores_count():
    scores = [Cp(15)] * 4 + [Cp(-25)] * 7
    assert (await planned(scores))[0] == scores
    found, _ = await planned(scores, agrees_at={3})
    assert Cp(15) > found[3] >= found[4] > Cp(-25) and found[2:6:3] == [Cp(15), Cp(-25)]


async def test_a_mate_that_a_search_overlooked_is_carried_back_to_the_move_that_allowed_it():
    scores = [Cp(15)] * 7 + [Mate(2)] * 4
    found, made = await planned(scores, agrees_at={5})
    assert found[5:8] == [Cp(15), Mate(3), Mate(2)]
    assert 5 in [search.ply for search in made if search.without]
    assert (await planned([Cp(15)] * 7 + [Cp(900)] * 4))[0][6] == Cp(15)


async def test_nodes_go_where_a_label_is_in_doubt_and_no_depth_cuts_them_short():
    scores = [Cp(15)] * 6 + [Cp(70)] * 5
    nodes = await nodes_by_ply(scores)
    assert min(nodes[5], nodes[6]) > 4 * max(nodes[2], nodes[8])
    assert {search.depth for search in (await planned(scores))[1]} == {None}
    assert (await nodes_by_ply(scores, agrees_at={5}))[6] < nodes[6]


async def test_a_doubt_that_the_glance_missed_gets_its_nodes():
    later = [lambda nodes: Cp(70 if nodes > 10_000 else 15)] * 5
    nodes = await nodes_by_ply([Cp(15)] * 6 + later)
    assert min(nodes[5], nodes[6]) > 4 * max(nodes[2], nodes[8])


async def test_a_large_error_is_searched_long_although_its_label_is_certain():
    nodes = await nodes_by_ply([Cp(-300)] * 6 + [Cp(500)] * 5, effort=Effort.DEEP)
    assert min(nodes[5], nodes[6]) > 4 * max(nodes[2], nodes[8])


async def test_a_mate_is_looked_for_where_the_game_is_as_good_as_over():
    mated = [lambda nodes: Mate(6) if nodes > 80_000 else Cp(1100)] * 5
    found, _ = await planned([Cp(1000)] * 6 + mated)
    assert found[6] == Mate(6)


@pytest.mark.parametrize("effort", Effort)
async def test_a_game_of_nothing_but_doubts_has_a_limit_to_its_cost(effort):
    game = game_of(random_moves(3, 120))
    swings = [Cp(55 if ply % 2 == 0 else 0) for ply in range(121)]
    _, made = await planned(swings, game=game, effort=effort)
    budget = STOCKFISH.budget(effort)
    nodes = sum(search.nodes for search in made if search.nodes != budget.proof)
    assert 2 * budget.usual < nodes / len(swings) < 3.3 * budget.usual


@pytest.mark.parametrize("effort", [Effort.QUICK, Effort.STANDARD])
async def test_a_stockfish_before_16_gets_more_nodes(effort):
    async def nodes(name):
        return (await nodes_by_ply([Cp(15)] * 11, Searcher(name), effort=effort)).total()

    older, newer = await nodes("Stockfish 15.1"), await nodes("Stockfish 17.1")
    assert older == await nodes("Stockfish 11 64") > 1.3 * newer
    assert await nodes("Stockfish 16") == await nodes("Stockfish dev-20260101") == newer


async def test_lichesss_scores_get_the_same_lines_at_every_effort():
    scores = [Cp(15)] * 6 + [Cp(300)] * 5
    given = Analysis(tuple(map(Evaluation, scores)), LICHESS)
    quick, *others = [await planned(scores, effort=effort, given=given) for effort in Effort]
    assert others == [quick, quick] and quick[0] == scores and len(quick[1]) > len(scores)


@pytest.mark.parametrize(
    ("moves", "searcher", "searched"),
    [
        ("1. d4 Nf6 2. c4 e6 3. Nc3 Bb4 4. h4", STOCKFISH, {7}),
        ("1. c4 e6 2. Nc3 Bb4 3. d4 Nf6 4. h4", STOCKFISH, {3, 4, 7}),
        ("1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3", STOCKFISH, {3, 4, 5}),
        ("1. d4 Nf6", Searcher("Lc0 v0.31"), {0, 1, 2}),
    ],
    ids=["a main line", "another order", "a repetition", "another engine"],
)
async def test_common_openings_need_no_search(moves, searcher, searched):
    assert set(await nodes_by_ply([Cp(20)] * 8, searcher, game=game_of(moves))) == searched


@pytest.mark.parametrize(
    ("exact", "bound", "score", "moves"),
    [
        ("cp 20", "cp 60 lowerbound", Cp(60), "e2e4 e7e5"),
        ("cp 20", "mate 9 lowerbound", Mate(9), "d2d4"),
        ("mate 9", "cp 900 upperbound", Mate(9), "e2e4 e7e5"),
    ],
)
async def test_a_search_cut_short_keeps_its_last_score(tmp_path, exact, bound, score, moves):
    script = f"""while read -r word _; do case $word in
        uci) echo uciok ;; isready) echo readyok ;;
        go) echo info depth 9 score {exact} nodes 5 pv e2e4 e7e5
            echo info depth 10 score {bound} nodes 9 pv d2d4; echo bestmove e2e4 ;;
    esac; done"""
    engine = await Engine.start(program(tmp_path / "engine", script), EngineSettings())
    line = await engine.search(chess.Board(), Search(0, 9), object())
    await engine.kill()
    assert line == Line(score, tuple(map(chess.Move.from_uci, moves.split())))
