"""Repertoire PGNs, in and out."""

import io

import chess
import chess.pgn
import pytest

from bot.errors import KibitzError
from bot.games.notation import line_text
from bot.openings.repertoire import reader
from bot.openings.repertoire.chapters import chapters_pgn
from bot.openings.repertoire.reader import read_chapters, read_file
from tests.samples import SHARED

OPEN_GAMES = ["1.e4 e5 2.Nf3 Nc6", "1.e4 e5 2.Nf3 d6 3.d4", "1.e4 c5 2.c3"]
AFTER_E4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"


def lines(read):
    """To each end."""
    return [
        line_text(chess.Board(chapter.fen), [*map(chess.Move.from_uci, chapter.line_to(index))])
        for chapter in read.chapters
        for index in range(len(chapter.moves))
        if all(move.follows != index for move in chapter.moves)
    ]


@pytest.mark.parametrize(
    "pgn",
    [
        "1. e4 e5 (1... c5 2. c3) 2. Nf3 Nc6 (2... d6 3. d4) *",
        "1.e4 e5 (1…c5 2.c3) 2.Sf3 Sc6 (2…d6 3.d4)",
        "e4 e5 (c5 c3) Nf3 Nc6 (d6 d4)",
        "1. e4 e5 (or 1. ...c5 2. c3) 2. Nf3 (the d4 square matters) Nc6 (2... d6 3. d4)",
        "1. e4 e5 (1... e5 2. Nf3 Nc6 (2... d6 3. d4)) (1... c5 2. c3) 2. Nf3 Nc6",
        "1. e4 {[%cal Ge2e4] (1. d4)} e5 (1... c5 2. c3) 2. Nf3 Nc6 (2... d6 3. d4) Δ Bb5",
        "1. e4 e5 2. Nf3 Nc6\n1. e4 e5 2. Nf3 d6 3. d4\n1. e4 c5 2. c3",
    ],
)
def test_lines_as_people_write_them(pgn):
    read = read_chapters(pgn)
    assert (lines(read), read.problems) == (OPEN_GAMES, [])


def test_a_variation_that_is_numbered_to_go_on_does_so():
    assert lines(read_chapters("1. e4 (1... c5 2. c3) 1... e5 2. Nf3")) == [
        "1.e4 c5 2.c3",
        "1.e4 e5 2.Nf3",
    ]


@pytest.mark.parametrize(
    ("moves", "problem", "kept"),
    [
        (
            "2. Nf3 (2. Nc3 Nc6 3. Bc5 a6) Nc6",
            "2.Nc3 Nc6, 3.Bc5 cannot be played",
            ["2.Nf3 Nc6", "2.Nc3 Nc6"],
        ),
        ("2. Ke3 {x} (2. Nc3) Nc6 3. d4", "1.e4 e5, 2.Ke3 cannot be played", ["2.Nc3"]),
        ("2. Nc3 Nc6 3. Ne2", "3.Ne2 could be Nce2 or Nge2", ["2.Nc3 Nc6"]),
        ("2. Nf3 Nc6 4. Bb5", "move 3 is due, not 4.Bb5", ["2.Nf3 Nc6"]),
        ("2. Nf3 -- 3. Nxe5", "2…-- is a null move", ["2.Nf3"]),
        ("2. Nf3 Nc6 3. Bb55", "I cannot read “Bb55”", ["2.Nf3 Nc6"]),
        ("2. Nf3 (2. Nc3 Nc6", "a bracket is never closed", ["2.Nf3"]),
        ("2. Rd2", "2.Rd2 cannot be played", [""]),  # and is no French king
    ],
)
def test_a_move_that_cannot_be_played_is_named_and_the_rest_is_kept(moves, problem, kept):
    read = read_chapters(f'[Event "Open"]\n\n1. e4 e5 {moves}\n\n[Event "Next"]\n\n1. d4 d5 *')
    [told] = read.problems
    assert told.startswith("Open: after 1.e4") and problem in told
    assert lines(read) == [*(f"1.e4 e5 {line}".strip() for line in kept), "1.d4 d5"]


def test_a_studys_chapters_may_start_anywhere_or_have_no_moves():
    read = read_chapters(
        '[StudyName "Mine"]\n[ChapterName "Intro"]\n\n1. Z0 {Hello} *\n\n'
        f'[ChapterName "Caro"]\n[Orientation "black"]\n[FEN "{AFTER_E4}"]\n\n7... c6 8. d4 *\n\n'
        '[ChapterName "Odd"]\n[Variant "Atomic"]\n\n1. Nf3 f6 *'
    )
    assert (read.study, lines(read), read.chapters[0].side) == ("Mine", ["1…c6 2.d4"], "black")
    assert [problem.partition(":")[0] for problem in read.problems] == ["Intro", "Odd"]


@pytest.mark.parametrize(
    ("pgn", "said"),
    [
        ("hello", "no moves"),
        ("1. e4 " + "(1. Ke3) " * 1001, "Over 1,000 lines"),
        ("1. e5 e6", "1.e5 cannot be played"),
        ("1. e4 e5 2. d4 d5", "limit"),
    ],
)
def test_what_is_refused(pgn, said, monkeypatch):
    monkeypatch.setattr(reader, "MOST_PLIES", 3)
    with pytest.raises(KibitzError, match=said):
        read_chapters(pgn)


def test_the_deepest_and_longest_lines_are_cut_and_still_export():
    deep = read_chapters("1. e4 " + "(1. d4 " * 500 + ")" * 500)
    long = read_chapters("Nf3 Nf6 Ng1 Ng8 " * 60)
    assert "40 deep" in deep.problems[0] and "longer than 100 moves" in long.problems[0]
    again = read_chapters(chapters_pgn([*deep.chapters, *long.chapters], chess.WHITE))
    assert lines(again) == lines(deep) + lines(long)


def test_an_export_keeps_comments_and_marks_and_a_name_stays_text():
    pgn = '[Event "A \\"b\\" \\\\"]\n\n{Café} 1. e4! {Best} e5 (1... f5? 2. exf5) *'
    read = read_file(pgn.encode("cp1252"), "windows-1252")
    game = chess.pgn.read_game(io.StringIO(chapters_pgn(read.chapters, chess.WHITE)))
    assert (game.headers["Event"], game.comments, game.errors) == ("A 'b' /", ["Café"], [])
    assert "$1 { Best } 1... e5 ( 1... f5 $2" in str(game)


def by_python_chess(pgn):
    file, found = io.StringIO(pgn), set()
    while game := chess.pgn.read_game(file):
        nodes = list(game.variations)
        while nodes:
            board = (node := nodes.pop()).board()
            found.add((board.root().fen(), *map(str, board.move_stack)))
            nodes += node.variations
    return found


@pytest.mark.skipif(not (SHARED / "repertoires").is_dir(), reason="no real repertoires")
def test_real_repertoires_are_read_as_python_chess_reads_them():
    files, lost = sorted((SHARED / "repertoires").glob("*.pgn")), 0
    for file in files:
        read, theirs = read_file(file.read_bytes(), None), by_python_chess(file.read_text())
        own = by_python_chess(chapters_pgn(read.chapters, chess.WHITE))
        assert own == theirs or (own < theirs and read.problems), file.name
        lost += len(theirs - own)
    assert files and lost == 1  # which has a wrong number
