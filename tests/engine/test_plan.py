import chess
import pytest
from chess.engine import Cp, Mate

from bot.analysis import Effort, Line
from bot.config import EngineSettings
from bot.engine.plan import Plan
from bot.engine.process import Engine, Search
from tests.samples import game_of
from tests.standins.engines import program

GAME = game_of("1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7")


def planned(scores, engine="Stockfish 17.1", agrees_at=(), effort=Effort.STANDARD):
    """White's final scores and the searches, for an engine that always gives these scores."""
    plan, made = Plan(GAME, effort, engine, None), []
    while searches := plan.next_pass():
        made += searches
        for search in searches:
            played = GAME.moves[search.ply : search.ply + 1]
            other = next(m for m in GAME.board(search.ply).legal_moves if m not in played)
            agrees = search.ply in agrees_at and not search.without
            plan.record(search, Line(scores[search.ply], played if agrees else (other,)))
    return [position.score for position in plan.analysis().positions], made


def test_only_stockfishs_clear_advantages_grow_and_less_after_a_longer_search():
    scores = [Cp(15), Cp(90), Cp(-90), Mate(-5), *[Cp(400)] * 3, *[Cp(-400)] * 4]
    found, _ = planned(scores)
    assert found[:4] == scores[:4]
    assert Cp(420) < found[5] < Cp(480) and Cp(-480) < found[9] < Cp(-420)
    assert Cp(400) < planned(scores, effort=Effort.DEEP)[0][5] < found[5]
    assert planned(scores, engine="Lc0 v0.31")[0] == scores


def test_after_the_engines_own_move_both_scores_count():
    scores = [Cp(15)] * 4 + [Cp(-25)] * 7
    assert planned(scores)[0] == scores
    found, _ = planned(scores, agrees_at={3})
    assert found[3] == Cp(15) and Cp(-15) < found[4] < Cp(5)


def test_a_mate_that_a_search_overlooked_is_carried_back_to_the_move_that_allowed_it():
    scores = [Cp(15)] * 7 + [Mate(2)] * 4
    found, made = planned(scores, agrees_at={5})
    assert found[5:8] == [Cp(15), Mate(3), Mate(2)]
    assert 5 in [search.ply for search in made if search.without]
    assert planned([Cp(15)] * 7 + [Cp(900)] * 4)[0][6] == Cp(15)


def test_nodes_go_where_a_label_is_in_doubt_and_no_depth_cuts_them_short():
    _, made = planned([Cp(15)] * 6 + [Cp(70)] * 5)
    nodes = {search.ply: search.nodes for search in made}
    assert min(nodes[5], nodes[6]) > 1.4 * max(nodes[2], nodes[8])
    assert {search.depth for search in made} == {None}


@pytest.mark.parametrize("effort", [Effort.QUICK, Effort.STANDARD])
def test_a_stockfish_before_16_gets_more_nodes(effort):
    def nodes(engine):
        return sum(search.nodes for search in planned([Cp(15)] * 11, engine, effort=effort)[1])

    assert nodes("Stockfish 15.1") == nodes("Stockfish 11 64") > 1.3 * nodes("Stockfish 17.1")
    assert nodes("Stockfish 16") == nodes("Stockfish dev-20260101") == nodes("Stockfish 17.1")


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
