import string

import pytest

from bot.games.links import ChesscomGame, LichessGame, LichessStudy, find_links, odd_links
from tests.samples import SCHOLAR, game_of, pgn

GAME = LichessGame("AbCd1234")
FORMS = [
    *(
        f"{prefix}/AbCd1234{ending}"
        for prefix in ("", "/game", "/embed", "/embed/game")
        for ending in ("", "/", "wx_z", "/white", "/black/analysis", "/analysis", "?a=b#last")
    ),
    "/game/export/AbCd1234.pgn",
    "/game/export/gif/black/AbCd1234.gif",
    "/game/export/gif/thumbnail/AbCd1234.gif",
    "/api/game/AbCd1234",
    "/de/game/AbCd1234",
]


@pytest.mark.parametrize("path", FORMS)
def test_every_form_is_the_same_game(path):
    assert find_links(f"https://lichess.org{path}") == [GAME]
    assert game_of(pgn(SCHOLAR, Site=f"https://lichess.org{path}")).url == GAME.url
    assert not odd_links(f"https://lichess.org{path}")


@pytest.mark.parametrize(
    ("ending", "ply", "side"),
    [
        ("/black#5", 5, False),
        ("/white/analysis#17.", 17, True),
        ("/black?from=app#5😀", 5, False),
        ("wxyz#5", 5, None),
        ("/black, then", None, False),
    ],
)
def test_the_side_and_the_ply(ending, ply, side):
    [link] = find_links(f"https://lichess.org/game/AbCd1234{ending}")
    assert (link.ply, link.side) == (ply, side)


NEIGHBOURS = [
    *string.punctuation.replace("/", ""),
    *"“”«»—…、。「」😀♟",
    "看",
    "игра",
    "です",
    "لعبة",
]


@pytest.mark.parametrize(
    ("address", "link"),
    [
        ("https://lichess.org/game/AbCd1234", GAME),
        ("https://lichess.org/AbCd1234", GAME),
        ("https://lichess.org/study/abcd1234/wxyz5678", LichessStudy("abcd1234", "wxyz5678")),
        ("https://www.chess.com/game/live/123", ChesscomGame(123, "live")),
    ],
)
def test_a_link_is_found_beside_anything(address, link):
    for mark in NEIGHBOURS:
        for text in (f"{mark}{address}{mark}", f"gg{mark}{address}{mark}and so on"):
            assert find_links(text) == [link], text
    for mark in "“(_*看😀":
        assert find_links(mark + address.removeprefix("https://") + mark) == [link]


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("lichess.org/AbCd1234,lichess.org/game/EfGh5678", [GAME, LichessGame("EfGh5678")]),
        ("[lichess.org/AbCd1234](https://lichess.org/game/AbCd1234)", [GAME]),
        ("HTTPS://EN.LICHESS.ORG/AbCd1234", [GAME]),
        (
            "lichess.org/broadcast/a/b/abcd1234/wxyz5678",
            [LichessStudy("abcd1234", "wxyz5678", True)],
        ),
        ("https://www.chess.com/analysis/game/live/123?tab=review", [ChesscomGame(123, "live")]),
        ("https://www.chess.com/de/game/123", [ChesscomGame(123)]),
        ("https://www.chess.com/game/coach/123?move=0", [ChesscomGame(123, "coach")]),
        ("https://lichess.org.evil.example/AbCd1234", []),
        ("https://evil.example/lichess.org/AbCd1234", []),
        ("https://notlichess.org/AbCd1234 https://my-chess.com/game/123", []),
    ],
)
def test_links(text, links):
    assert find_links(text) == links


@pytest.mark.parametrize(
    "address",
    [
        *(
            f"https://lichess.org/{path}"
            for path in [
                "",
                "training",
                "training/fork/AbC12",
                "analysis/standard/8/8/8/8",
                "@/SomeOne1",
                "tournament/AbCd1234",
                "swiss/AbCd1234",
                "broadcast/world-cup/AbCd1234",
                "study/by/SomeOne1",
                "games/blitz",
                "player/top/200/bullet",
            ]
        ),
        *(
            f"https://www.chess.com/{path}"
            for path in ["puzzles/problem/12345678", "member/cleo", "play/arena/31234567", "events"]
        ),
    ],
)
def test_other_pages_are_neither_games_nor_odd(address):
    assert not find_links(address) and not odd_links(address)


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("https://lichess.org/g/AbCd1234", "do not know its form"),
        ("https://lichess.org/games/AbCd1234/black", "do not know its form"),
        ("https://lichess.org/game/AbCd12", "cut short"),
        ("https://www.chess.com/game/rapid/165000000001", "do not know its form"),
        ("https://www.chess.com/review/165000000001", "do not know its form"),
        ("https://www.chess.com/events/2026-club-open/03/Smith_Ann-Jones_Ben", "cannot be fetched"),
        ("https://www.chess.com/analysis/game/pgn/2Ab3Cd?tab=review", "cannot be fetched"),
        ("https://www.chess.com/de/games/view/16012345", "cannot be fetched"),
        ("https://www.chess.com/a/2Ab3Cd", "cannot be fetched"),
    ],
)
def test_an_odd_link_has_its_cause(address, cause):
    [odd] = odd_links(f"look: {address}!")
    assert not find_links(address) and cause in str(odd.refusal()) and "PGN" in str(odd.refusal())


def test_a_players_own_characters_are_not_kept():
    assert odd_links("https://lichess.org/g/AbCd1234wxyz?key=1")[0].path == "/g/AbCd1234****"
