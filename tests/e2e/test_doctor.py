"""`kibitz doctor --online`, against the stand-ins."""

import pytest

from tests.e2e.driver import TOKEN, stand_ins
from tests.samples import LEGAL, SCHOLAR, pgn
from tests.standins.postgres import free_port
from tests.standins.sites import BY_IDS, answering


@pytest.fixture
async def d(tmp_path):
    async with stand_ins(tmp_path) as driver:
        driver.token = TOKEN
        driver.sites.lichess_game(SCHOLAR, id="q7ZvsdUF")
        driver.sites.chesscom_game(37470104825, "hikaru", pgn(LEGAL), "2022/02")
        yield driver


async def doctor(d, **env):
    status, printed = await d.terminal("doctor", "--online", **env)
    assert "Traceback" not in printed and TOKEN not in printed
    return status, {line.split()[1]: line for line in printed.splitlines()}


async def test_all_is_well(d):
    status, lines = await doctor(d)
    assert status == 0 and "signed in as bot" in lines["discord"]
    assert lines["intents"].startswith("ok") and "servers and users" in lines["installs"]
    assert "Ann 1-0 Ben, 4 moves" in lines["lichess"] and "7 moves" in lines["chesscom"]
    assert all("contact: https://discord" in r.headers["User-Agent"] for r in d.sites.requests)
    assert {event.method for event in d.events} == {"GET"} and not d.shards


async def test_without_the_flag_nothing_is_sent(d):
    assert (await d.terminal("doctor"))[0] == 0
    assert not d.events and not d.sites.requests


async def test_a_new_application_gets_tips(d):
    d.privileged, d.application["integration_types_config"] = False, {"0": {}}
    status, lines = await doctor(d)
    assert status == 0 and "Message Content Intent at https" in lines["intents"]
    assert "turn on User Install" in lines["installs"]


async def test_each_refusal_has_its_fix(d):
    d.sites.walled.add("q7ZvsdUF")
    d.sites.replies[BY_IDS] = answering(401)
    d.sites.replies["/pub/player/hikaru/games/archives"] = answering(403)
    status, lines = await doctor(d, DISCORD_TOKEN="another.token")
    assert status == 2 and "Reset Token" in lines["discord"]
    assert "Set lichess.token" in lines["lichess"] and "Set chesscom.contact" in lines["chesscom"]
    assert all(lines[name].startswith("FAIL") for name in ("discord", "lichess", "chesscom"))


async def test_a_misconfigured_application_an_outage_and_a_changed_site(d):
    d.application = {
        "interactions_endpoint_url": "https://old.example",
        "integration_types_config": {"1": {}},
    }
    d.sites.replies["/game/export/q7ZvsdUF"] = {"game": "in a new shape"}
    status, lines = await doctor(d, KIBITZ_CHESSCOM__BASE_URL=f"http://127.0.0.1:{free_port()}")
    assert status == 2 and "Empty the Interactions Endpoint URL" in lines["discord"]
    assert "Turn on Guild Install" in lines["installs"] and "site changed" in lines["lichess"]
    assert "cannot be reached. Check that this machine" in lines["chesscom"]
