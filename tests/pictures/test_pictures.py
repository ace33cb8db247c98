import io

import chess
import pytest
from chess.engine import Cp
from PIL import Image, ImageChops

from bot.analysis import LICHESS, Analysis, Evaluation
from bot.pictures import win_chances as graph
from bot.pictures.animation import game_animation
from bot.pictures.board import view_picture
from bot.pictures.canvas import LABEL_COLOURS, legible
from bot.review.board_views import BoardView, whole_game
from bot.review.build import build_review
from bot.scoring.labels import Label, Scheme
from tests.samples import game_of, random_moves

SQUARES = (24, 38, 504, 518)


def drawn(view, names=("White", "Black")):
    return Image.open(io.BytesIO(view_picture(view, chess.WHITE, names))).convert("RGB")


def scored(moves, scores):
    positions = tuple(Evaluation(Cp(score)) for score in scores)
    return build_review(game_of(moves), Analysis(positions, LICHESS), Scheme.LICHESS)


def test_names_are_drawn_in_their_own_letters_or_not_at_all():
    assert legible("Łukasz Nguyễn") and legible("Ян Непомнящий") and legible("Νίκος")
    view = BoardView(chess.Board())
    assert drawn(view, ("Ян", "Black")) != drawn(view, ("Юн", "Black"))
    assert drawn(view, ("丁立人", "אנה")) == drawn(view)


def test_nothing_but_pieces_and_marks_is_drawn_on_the_squares():
    empty = drawn(BoardView(chess.Board(None), Cp(0), "12…Qxd4+??"), ("W" * 60, "W" * 60))
    assert len(empty.crop(SQUARES).getcolors()) == 2


def test_the_bar_carries_its_number():
    # Beyond the cap the bar itself is the same.
    one, other = (drawn(BoardView(chess.Board(), Cp(score))) for score in (1100, 1200))
    left, *_ = ImageChops.difference(one, other).getbbox()
    assert left > SQUARES[2]


@pytest.mark.parametrize(
    ("scores", "colour"),
    [((0, 0, 0, -500, -500), chess.WHITE), ((0, 0, 500, 500, 500), chess.BLACK)],
)
def test_an_errors_badge_is_in_its_sides_lane(scores, colour):
    image = Image.open(io.BytesIO(graph.win_chances(scored("e4 e5 Nf3 Nc6", scores))))
    red = Image.new("RGB", image.size, LABEL_COLOURS[Label.BLUNDER])
    badge = ImageChops.difference(image, red).convert("L").point(lambda v: 255 * (v == 0))
    _, top, _, bottom = badge.getbbox()
    assert top >= graph._BOTTOM if colour == chess.WHITE else bottom <= graph._TOP


def test_the_longest_game_fits_a_megabyte_and_ends_on_its_last_move():
    games = (random_moves(seed, 600) for seed in range(99))
    moves = next(moves for moves in games if len(moves.split()) > 500)
    views = whole_game(scored(moves, [(ply * 37) % 400 for ply in range(len(moves.split()) + 1)]))
    gif = game_animation(views, chess.WHITE, ("Ann", "Ben"))
    whole, last = (
        Image.open(io.BytesIO(data))
        for data in (gif, game_animation(views[-2:], chess.WHITE, ("Ann", "Ben")))
    )
    for image in (whole, last):
        image.seek(image.n_frames - 1)
    assert len(gif) < 1_000_000 and whole.convert("RGB") == last.convert("RGB")
