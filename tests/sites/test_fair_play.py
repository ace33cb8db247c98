"""Which typed moves are taken for a game in progress, and what it costs to ask."""

import pytest

from bot.errors import KibitzError, Question
from bot.sites.fair_play import Asker
from tests.samples import LEGAL, OPERA, SCHOLAR, pgn, random_moves
from tests.standins.sites import BY_IDS, answering, internal_error, lichess_export


def opera(plies, more=""):
    return f"{' '.join(OPERA.split()[:plies])} {more}"


def begin(sites, moves):
    sites.play(lichess_export("LiveGame", moves, "mal") | {"status": "started"})


@pytest.mark.parametrize(
    "typed",
    [
        opera(18),
        opera(17),
        opera(12),
        opera(18, "a3"),
        opera(18, "a3 a6 h3 h6 g3 g6 Rg1 Rg8"),
        "Nf3 d6 e4 e5 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 a3",
    ],
)
@pytest.mark.parametrize("site", ["lichess", "chesscom"])
async def test_the_askers_own_game_is_refused_however_it_is_typed(sites, find, site, typed):
    begin(sites, opera(18))
    sites.chesscom_daily(1, "mal", pgn(opera(18), "*"))
    with pytest.raises(KibitzError, match="still being played"):
        await find(pgn(typed), **{site: "mal"})


async def test_so_is_its_position_as_a_start_or_as_an_import(sites, find):
    begin(sites, opera(18))
    fen = "rn2kb1r/p3qppp/2p2n2/1p2p1B1/2B1P3/1QN5/PPP2PPP/R3K2R w KQkq - 0 10"
    imported = sites.lichess_game(
        opera(18, "a3"), source="import", players={"white": {}, "black": {}}
    )
    for text in (pgn("a3", FEN=fen, SetUp="1"), imported):
        with pytest.raises(KibitzError, match="still being played"):
            await find(text, lichess="mal")


TRAP = "r1bqkbnr/pppp1ppp/8/4N3/2BnP3/8/PPPP1PPP/RNBQK2R b KQkq - 0 4"


@pytest.mark.parametrize(
    "typed",
    [
        pgn("a6 Bxf7+", FEN=TRAP),
        pgn("a6 a3 h6 h3 b6 b3 g6 g3", FEN=TRAP.replace("KQkq", "-")),
        pgn("h6 Bxc7+", FEN="rnbkqb1r/ppp1pppp/8/3N4/3PnB2/8/PPP1PPPP/R2KQBNR b - - 0 4"),
        pgn("e3 e5 e4 Nf6 Nc3 Bc5 Nd5 Nxe4 a3 Bxf2+"),
    ],
)
async def test_an_opening_is_known_as_a_start_and_in_a_mirror(sites, find, typed):
    begin(sites, "e4 e5 Nf3 Nc6 Bc4 Nd4 Nxe5")
    with pytest.raises(KibitzError, match="still being played"):
        await find(typed, lichess="mal")


@pytest.mark.parametrize("plies", [0, 2, 4, 6, 18])
async def test_other_games_are_reviewed_meanwhile_even_from_the_same_opening(sites, find, plies):
    begin(sites, opera(plies))
    for moves in (SCHOLAR, LEGAL, *(random_moves(seed, 60) for seed in range(20))):
        assert (await find(pgn(moves), lichess="mal")).game.moves


async def test_no_site_is_asked_without_a_link_or_about_a_game_that_it_gave(sites, find):
    await find(pgn(opera(18)))
    assert not sites.requests
    await find(sites.lichess_game(opera(18)), lichess="mal", chesscom="mal")
    assert len(sites.requests) == 1


@pytest.mark.parametrize(
    ("link", "path", "failure"),
    [
        ("https://lichess.org/abcd1234", "/game/export/abcd1234", answering(429)),
        ("https://lichess.org/abcd1234", "/game/export/abcd1234", answering(500)),
        ("https://www.chess.com/game/daily/7", "/pub/player/ann/games", answering(429)),
        ("https://www.chess.com/game/daily/7", "/pub/player/ann/games", internal_error),
    ],
)
async def test_a_named_game_waits_for_its_site_unless_it_ends_on_the_board(
    sites, find, link, path, failure
):
    sites.replies[path] = failure
    with pytest.raises(Question, match="waits until I can ask") as asked:
        await find(pgn(opera(18), Link=link))
    [again] = asked.value.options
    with pytest.raises(Question, match="waits until I can ask"):
        await find(pgn(opera(18), Link=link), {again.key: again.value})
    assert (await find(pgn(SCHOLAR, Link=link))).game.result == "1-0"


async def test_a_silent_site_is_waited_for_too(sites, find):
    sites.delay = 5
    with pytest.raises(Question, match="Lichess is not answering"):
        await find(pgn(opera(18), Site=sites.lichess_game(opera(18), status="started")))


@pytest.mark.parametrize("how", ["lichess", "chesscom", "pgn", "last"])
async def test_a_finished_copy_of_a_tournament_game_is_refused(sites, finder, how):
    begin(sites, opera(18))
    link = sites.play(lichess_export("TheCopy1", moves := opera(18, "Be2 h6"), "alt"))
    sides = {"white": {"username": "alt"}, "black": {"username": "Ben"}}
    text = {
        "lichess": link,
        "chesscom": sites.chesscom_game(7, "alt", pgn(moves, Site="Chess.com"), **sides),
        "pgn": pgn(moves, Site=link),
        "last": "last",
    }[how]
    asker = Asker({"chesscom" if how == "chesscom" else "lichess": "alt"}, ["LiveGame"])
    with pytest.raises(KibitzError, match="position of a tournament game"):
        await finder.find(text, {}, asker)
    assert await finder.find(sites.lichess_game(LEGAL), {}, asker)
    sites.play(lichess_export("LiveGame", OPERA, "mal"))
    assert len((await finder.find(text, {}, asker)).game.moves) == 20


async def test_a_player_with_a_challenge_waits_even_with_a_mate(sites, finder):
    sites.replies[BY_IDS] = answering(429)
    with pytest.raises(Question, match="waits until I can ask"):
        await finder.find(pgn(SCHOLAR), {}, Asker({}, ["chal0000"], has_a_challenge=True))
    assert await finder.find(pgn(opera(18)), {}, Asker({}, ["chal0000"]))


async def test_a_site_that_is_down_holds_up_no_game_from_elsewhere(sites, find):
    sites.replies["/api/games/user/mal"] = answering(500)
    assert (await find(pgn(opera(18)), lichess="mal")).game.moves


async def test_a_chesscom_live_game_with_no_result_must_be_in_an_archive(sites, find):
    link = "https://www.chess.com/game/live/7"
    with pytest.raises(KibitzError, match="does not list it as finished"):
        await find(pgn(opera(18), "*", Link=link))
    sites.chesscom_game(7, "ann", pgn(opera(18)))
    with pytest.raises(Question, match="How did it end"):
        await find(pgn(opera(18), "*", Link=link))
