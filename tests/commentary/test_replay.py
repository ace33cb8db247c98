"""Each sentence is read as a member would, with a board: its moves, its pieces and its count."""

import csv
import re

import chess
import pytest

from bot.analysis import Effort
from bot.engine.analyser import LocalAnalyser
from bot.games.game import Game
from bot.review import board_views
from bot.review.build import build_review
from bot.review.explain import reasons_of, sentence
from bot.scoring.labels import Scheme
from bot.tactics.findings import Kind
from tests.commentary.test_stored_moments import CHESS960, PROMOTIONS
from tests.samples import LEGAL, OPERA, SHARED, game_of, random_moves

_SAN = r"(?:[KQRBN]?[a-h]?[1-8]?x?[a-h][1-8](?:=[QRBN])?|O-O(?:-O)?)[+#]?"
_MOVES = re.compile(rf"\d+[.…]{_SAN}(?: (?:\d+\.)?{_SAN}(?![\w-]))*")
_PLACED = re.compile(r"the (pawn|knight|bishop|rook|queen) on ([a-h][1-8])")
_THING = r"(?:the exchange|the queen|(?:a|two|three|four) (?:pawn|knight|bishop|rook|queen)s?)"
_THINGS = rf"{_THING}(?:(?:, | and ){_THING})*"
_COUNT = re.compile(
    rf"(?:wins|loses) ({_THINGS})(?: for ({_THINGS}))?(?! on [a-h]\d)( on balance)?"
)
_WORTH = {"pawn": 1, "knight": 3, "bishop": 3, "rook": 5, "queen": 9, "exchange": 2, "king": 0}
_TIMES = {"a": 1, "the": 1, "two": 2, "three": 3, "four": 4}


def worth(things):
    named = re.findall(r"(a|the|two|three|four) (pawn|knight|bishop|rook|queen|exchange)", things)
    return sum(_TIMES[times] * _WORTH[piece] for times, piece in named)


def material(board):
    pieces = board.piece_map().values()
    return sum(_WORTH[chess.piece_name(p.piece_type)] * (1 if p.color else -1) for p in pieces)


def replayed(start, text):
    """Every position on the way, if all the moves in the text make one legal line from there."""
    boards = [start.copy(stack=False)]
    for word in " ".join(_MOVES.findall(text)).split():
        board = boards[-1].copy()
        number, dot, san = re.fullmatch(r"(?:(\d+)([.…]))?(.*)", word).groups()
        assert not number or (int(number), dot == ".") == (board.fullmove_number, board.turn), text
        assert board.san(board.parse_san(san)) == san, text
        board.push_san(san)
        boards.append(board)
    return boards


def check_clause(move, clause):
    """Returns whether it counts material."""
    is_from_before = re.search(r"\bmisses\b|^(Better|There) was|^The next best", clause)
    text = clause if is_from_before else f"{move.bare}, {clause}"
    boards = replayed(move.board, text)
    for name, square in _PLACED.findall(clause):
        pieces = [board.piece_at(chess.parse_square(square)) for board in boards]
        is_cut_short = any(reason.shown for reason in move.reasons)
        assert is_cut_short or name in {chess.piece_name(p.piece_type) for p in pieces if p}, clause
    if threat := re.search(rf"threatening ({_SAN})", clause):
        passed = boards[-1].copy()
        passed.push(chess.Move.null())
        assert passed.gives_checkmate(passed.parse_san(threat[1])), clause
    if re.search(r"mate in \d: ", clause) and "#" in clause:
        assert boards[-1].is_checkmate(), clause
    count = _COUNT.search(clause)
    if not count or any(reason.shown for reason in move.reasons):
        return False
    boards = replayed(move.board, text.partition(" (")[0])
    claimed = worth(count[1]) - worth(count[2] or "")
    # What the move itself takes is left out only if the other move takes it too.
    starts = [
        start for start in boards[:2] if abs(material(boards[-1]) - material(start)) == claimed
    ]
    assert starts, clause
    taken = min(len(start.piece_map()) for start in starts) - len(boards[-1].piece_map())
    named = sum(_TIMES[each] for each in re.findall(r"\b(a|the|two|three|four)\b", count[0]))
    assert count[3] or taken <= named + ("exchange" in count[0]), clause
    return True


def check_review(review):
    """Returns how many counts it has checked."""
    counts = 0
    for move in review.moves:
        reasons = reasons_of(review.game, move)
        text = sentence(move, reasons).removeprefix(f"{move.written} ")
        counts += sum(check_clause(move, clause) for clause in re.split(r"\. (?=[A-Z])", text))
        for showing in board_views.Showing if move.is_error else ():
            reason, line = board_views.line_of(move, showing)
            views = board_views.played_out(review, move, showing)
            if views and not (reason and (reason.shown or reason.kind is Kind.PERPETUAL_CHECK)):
                end = views[-1].board
                assert end.is_checkmate() or not end.is_check() or len(line) == 1, move.why
        view = board_views.of_move(move, reasons)
        for arrow in (*view.better, *filter(None, [view.played])):
            assert view.board.is_legal(arrow)
        assert not (view.better and view.mark and not view.played)
    return counts


async def reviews(pool, game):
    analysis = await LocalAnalyser(pool).analyse(game, Effort.QUICK, lambda _: None)
    return [build_review(game, analysis, scheme) for scheme in (Scheme.LICHESS, Scheme.CENTIPAWN)]


@pytest.mark.parametrize("seed", range(4))
async def test_wild_games(pool, seed):
    assert sum(map(check_review, await reviews(pool, game_of(random_moves(seed, 40)))))


async def test_classics_chess960_and_promotions(pool):
    games = [await reviews(pool, game_of(text)) for text in (OPERA, LEGAL, CHESS960, PROMOTIONS)]
    assert sum(check_review(review) for both in games for review in both)


async def test_positions_that_somebody_else_chose(pool):
    file = SHARED.parent / "cases" / "reasons.tsv"
    if not file.exists():
        pytest.skip("the shared cases are not here")
    counts = 0
    for row in csv.DictReader(
        file.read_text().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE
    ):
        game = Game((chess.Board(row["fen"]).parse_san(row["move"]),), fen=row["fen"])
        counts += sum(map(check_review, await reviews(pool, game)))
    assert counts > 10
