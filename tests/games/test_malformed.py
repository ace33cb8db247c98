"""Whatever a site puts in a field, the member gets a review or a plain message."""

import copy
import json

import pytest

from bot.errors import KibitzError, SiteError
from bot.review.annotated import annotated_pgn
from bot.review.as_json import review_json
from bot.review.build import build_review
from bot.scoring.labels import Scheme
from tests.samples import SCHOLAR, SCHOLAR_EVALS, pgn
from tests.standins.sites import answering, lichess_export

ODD_VALUES = [
    None,
    10**400,
    -(10**30),
    float("nan"),
    float("inf"),
    "",
    "\ud800x",
    [],
    [0],
    {"a": 1},
]
EXPORT = lichess_export("abcd1234", SCHOLAR) | {
    "analysis": SCHOLAR_EVALS,
    "clocks": [60000] * 7,
    "opening": {"name": "Bishop's Opening"},
    "initialFen": None,
}


def spoilt(value):
    """Every copy of a reply that has one odd value in it."""
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    for key in keys:
        for odd in (*ODD_VALUES, *spoilt(value[key])):
            changed = copy.copy(value)
            changed[key] = odd
            yield changed


async def is_reviewed(finding):
    try:
        found = await finding
    except KibitzError as error:
        assert "Error" not in str(error) and len(str(error).encode()) < 300
        return False
    json.dumps(found.game.to_json(), allow_nan=False, ensure_ascii=False).encode()
    if found.analysis:
        review = build_review(found.game, found.analysis, Scheme.CHESSCOM)
        json.dumps(review_json(review), allow_nan=False)
        assert annotated_pgn(review).encode()
    return True


async def test_any_field_of_a_lichess_game(sites, find):
    outcomes = set()
    for export in spoilt(EXPORT):
        sites.replies["/api/games/user/ann"] = json.dumps(export)
        outcomes.add(await is_reviewed(find("last", lichess="ann")))
    assert outcomes == {True, False}


async def test_any_field_of_a_chesscom_reply(sites, find):
    link, outcomes = sites.chesscom_game(1, "cleo", pgn(SCHOLAR), initial_setup=""), set()
    for path in ("/pub/player/cleo/games/archives", "/pub/player/cleo/games/2026/03"):
        whole = sites.replies[path]
        for sites.replies[path] in spoilt(whole):
            outcomes |= {await is_reviewed(find(text, chesscom="cleo")) for text in (link, "last")}
        sites.replies[path] = whole
    assert outcomes == {True, False}


@pytest.mark.parametrize("fault", [{"end_time": None}, {"end_time": 1e300}, {"pgn": ["e4"]}])
async def test_a_spoilt_latest_game_is_not_passed_over(sites, find, fault):
    sites.chesscom_game(1, "cleo", pgn(SCHOLAR), end_time=1)
    sites.chesscom_game(3, "cleo", **{"pgn": pgn(SCHOLAR)} | fault)
    with pytest.raises(SiteError, match=r"cannot (be )?read"):
        await find("last", chesscom="cleo")


@pytest.mark.parametrize("path", ["archives", "2020/03"])
async def test_an_empty_200_is_no_empty_archive(sites, find, path):
    link = sites.chesscom_game(1, "cleo", pgn(SCHOLAR), "2020/03")
    sites.replies[f"/pub/player/cleo/games/{path}"] = ""
    with pytest.raises(SiteError, match="cannot read"):
        await find(link, chesscom="cleo")


async def test_an_absurd_pause_is_an_hour(sites, find):
    sites.replies["/game/export/abcd1234"] = answering(429, **{"Retry-After": "9" * 5000})
    with pytest.raises(SiteError, match="3600 seconds"):
        await find("lichess.org/abcd1234")
