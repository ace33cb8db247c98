"""Today's Kibitz offers all that each release did. It may offer more."""

import json
import math
import os
import re
import signal
import sys
from pathlib import Path

import pytest

from cogs.common import routes as _routes
from tests.e2e.driver import running_bot
from tests.released import doors, expected
from tests.released.releases import RELEASES
from tests.standins.postgres import free_port

HERE = Path(__file__).parent
GAMES = HERE / "games.ndjson"
ROUTES = {key: value for each in RELEASES for key, value in each.surface["routes"].items()}
each_release = pytest.mark.parametrize("release", RELEASES, ids=str)


@pytest.fixture(scope="module")
async def d(tmp_path_factory):
    env = {"KIBITZ_MONITORING__PORT": str(free_port()), "PYTHONPATH": str(HERE / "spy")}
    async with running_bot(tmp_path_factory.mktemp("bot"), **env) as driver:
        os.kill(driver.pid, signal.SIGUSR1)
        await driver.until(lambda: "Spying" in driver.logged)
        yield driver
        await driver.kill()  # a traced process is slow to stop


async def test_each_posted_button_reaches_a_handler_with_its_arguments(d):
    ann = await d.join("Ann")

    async def calls(custom_id):
        """The bot's functions that the press went through, with what each was given."""
        button = {"type": 2, "style": 2, "label": "Old", "custom_id": custom_id}
        message = d._blank(d.me) | {"components": [{"type": 1, "components": [button]}]}
        d.log.clear()
        reply = await d.click(ann, d._publish(message), "Old")
        # Another pipe brings the log, so wait for a later press to show in it.
        later = await d.click(ann, d._publish(message | {"components": [row]}), "Unknown")
        await d.until(lambda: f"call {later.request['id']}" in d.logged)
        return list(map(json.loads, re.findall(rf"call {reply.request['id']} (.*)\n", d.logged)))

    unknown = {"type": 2, "style": 2, "label": "Unknown", "custom_id": "no-such-route"}
    row = {"type": 1, "components": [unknown]}
    routing = {function for function, _ in await calls("no-such-route")}
    pinned = ROUTES | {"step:r1:lichess:5:0|next": {"review_id": "r1", "ply": 5, "side": False}}
    lost = {}
    for custom_id, arguments in pinned.items():
        given = [each for function, each in await calls(custom_id) if function not in routing]
        if not any(arguments.items() <= each.items() for each in given):
            lost[custom_id] = given
    assert not lost


def test_each_button_is_still_written_the_same_way():
    routes = [each for each in vars(_routes).values() if isinstance(each, _routes.Route)]
    for custom_id, arguments in ROUTES.items():
        assert custom_id in {route.id(*arguments.values()).partition("|")[0] for route in routes}


@each_release
async def test_commands_and_options(d, release):
    offered = doors.commands(d)
    for name, was in release.surface["commands"].items():
        now = offered[name]
        assert now["type"] == was["type"], name
        assert now["default_member_permissions"] in (None, was["default_member_permissions"]), name
        for key in ("contexts", "integration_types"):
            assert set(was[key]) <= set(now[key]), (name, key)
        for key, option in was["options"].items():
            assert _takes_all_of(now["options"][key], option), (name, key)
        for key, option in now["options"].items():
            assert was["options"].get(key, {}).get("required") or not option.get("required"), key


def _takes_all_of(now, was):
    def is_kept(key):
        return key not in now or (key in was and set(was[key]) <= set(now[key]))

    return (
        now["type"] == was["type"]
        and now.get("autocomplete", False) >= was.get("autocomplete", False)
        and all(map(is_kept, ("choices", "channel_types")))
        and all(now.get(k, -math.inf) <= was.get(k, -math.inf) for k in ("min_value", "min_length"))
        and all(now.get(k, math.inf) >= was.get(k, math.inf) for k in ("max_value", "max_length"))
    )


@each_release
async def test_health_and_metrics(d, release):
    health, metrics = await doors.monitoring(d)
    expected.assert_keeps(health, release.surface["health"])
    for name, labels in release.surface["metrics"].items():
        if sys.platform == "linux" or not name.startswith("process_"):  # those are read in /proc
            assert set(labels) <= set(metrics[name]), name


async def test_terminal_commands_and_flags():
    offered = await doors.terminal()
    for name, was in (item for each in RELEASES for item in each.surface["terminal"].items()):
        now = offered[name]
        assert len(now["arguments"]) >= len(was["arguments"]), name
        assert sum(now["arguments"]) <= sum(was["arguments"]), name
        for flag, values in was["flags"].items():
            taken = now["flags"][flag]
            assert (taken is None) == (values is None), (name, flag)
            assert not taken or (values and set(values) <= set(taken)), (name, flag)


async def test_config_keys_in_a_file_and_in_the_environment(tmp_path):
    sections = [item for each in RELEASES for item in each.surface["config"].items()]
    values = {(name, key): value for name, section in sections for key, value in section.items()}

    def variables(values):
        return {f"KIBITZ_{name}__{key}".upper(): str(v) for (name, key), v in values.items()}

    def file(written):
        lines = (f"{name}.{key} = {written(value)}" for (name, key), value in values.items())
        (tmp_path / "config.toml").write_text("\n".join(lines))
        return "--config", tmp_path / "config.toml"

    env = variables(values)
    assert await doors.kibitz("review", GAMES, "--game", "1", *file(json.dumps), env=env)
    # Only a key that is read can have its value refused.
    refusal = await doors.kibitz("doctor", *file(lambda _: "[[]]"), status=2)
    assert [key for key in map(".".join, values) if f"{key}:" not in refusal] == []
    numbers = {key: "many" for key, value in values.items() if not isinstance(value, str)}
    refusal = await doors.kibitz("review", GAMES, env=variables(numbers), status=2)
    assert [key for key in map(".".join, numbers) if f"{key}:" not in refusal] == []


async def test_json_fields(tmp_path):
    # A list shows its type only where it has an item, and none of those games has a trade to name.
    (tmp_path / "trade.pgn").write_text("1. e4 e5 2. Qh5 Nc6 3. Qxf7+ Kxf7 4. Nf3 d6 0-1")
    fields = await doors.json_fields(tmp_path / "trade.pgn") | await doors.json_fields(GAMES)
    for path, kinds in (item for each in RELEASES for item in each.surface["json"].items()):
        assert path in fields and (not kinds or fields[path] == kinds), path
    printed = json.loads(await doors.kibitz("review", GAMES, "--game", "1", "--json"))
    expected.assert_keeps(printed, expected.JSON_GAME)
    expected.assert_keeps(printed["moves"][5], expected.JSON_MOVE)
