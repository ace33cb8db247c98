"""Moves in chat, with no tags: a game is noticed, and talk is not."""

import pytest

from bot.games.pgn import is_plainly_a_game

ITALIAN = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. c3 Nf6 5. d4 exd4 6. cxd4 Bb4+"
FURTHER = (
    f"{ITALIAN} 7. Bd2 Bxd2+ 8. Nbxd2 d5 9. exd5 Nxd5 10. Qb3 Nce7 11. O-O O-O 12. Rfe1 c6 "
    "13. a4 Qb6 14. Qa3 Be6 15. a5 Qc7"
)
WHOLE = f"{FURTHER} 16. Ne4 Rad8 17. Nc5 Bc8 18. g3 Nf5 19. Rad1 Nd6 20. Bxd5 Nb5"
MATE = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7#"


@pytest.mark.parametrize(
    "letters", ["QRBN", "DTLS", "DTFC", "DTAC", "DTLP", "ФЛСК", "HWGS", "♕♖♗♘"]
)
def test_a_game_is_noticed_in_any_language(letters):
    for text in (f"{ITALIAN} 1-0", WHOLE, MATE):
        assert is_plainly_a_game(text.translate(str.maketrans("QRBN", letters)))


@pytest.mark.parametrize(
    "text",
    [
        f"my game from tonight: {ITALIAN} ½-½ what a mess",
        f"```\n{ITALIAN} 0:1\n```",
        f"{ITALIAN} White resigns",
        f"where did I go wrong? {WHOLE}",
        f"{ITALIAN.replace('Nf6', 'Nf5')} 1-0",
        "e4 e5 nf3 nc6 bc4 bc5 c3 nf6 d4 exd4 1-0",
    ],
)
def test_a_game_is_noticed_as_people_paste_it(text):
    assert is_plainly_a_game(text)


@pytest.mark.parametrize(
    "text",
    [
        ITALIAN,
        f"{ITALIAN} *",
        f"The main line is {FURTHER}, and White is a little better",
        f"{ITALIAN} is a draw",
        f"after {ITALIAN} my score is 1-0",
        f"never fall for {MATE}",
        "1. e4 e5 2. Ke2 1-0",
        "every time: 1. e4 e5 2. Nf3 Nc6 3. Bb5 Nf6 ½-½ lol",
        "then 21. Rxe6 fxe6 22. Qxe6+ Kh8 23. Ng5 Rf6 24. Nf7+ Rxf7 25. Qxf7 Rg8 1-0",
        "rooms: a1 b2 c3 d4 e5 f6 g7 h8 a2 b3 1-0",
        "commit a1b2c3d4e5f6a7b8 fixed it",
        "I play e4, d4 or c4, and against e4 I like c5, c6 or e6. Won 1-0 today",
    ],
)
def test_talk_is_no_game(text):
    assert not is_plainly_a_game(text)
