"""Custom ids, flags, config keys and JSON fields are as released."""

import importlib
import inspect
import json
import pkgutil

import pytest
import typer.main

import cogs
from bot.cli import _app
from bot.config import Settings
from bot.games.lichess_export import read_export
from bot.review.as_json import review_json
from bot.review.build import build_review
from bot.scoring.labels import Scheme
from cogs import _routes as routes
from tests.released import expected
from tests.samples import SCHOLAR, SCHOLAR_EVALS
from tests.standins.sites import lichess_export


@pytest.fixture(scope="module", autouse=True)
def handlers_are_registered():
    for module in pkgutil.iter_modules(cogs.__path__):
        importlib.import_module(f"cogs.{module.name}")


@pytest.mark.parametrize("custom_id", expected.CUSTOM_IDS)
async def test_a_posted_button_reaches_its_handler(custom_id, monkeypatch):
    route, arguments = expected.CUSTOM_IDS[custom_id]
    assert getattr(routes, route).id(*arguments.values()) == custom_id
    name, received = custom_id.partition(":")[0], {}
    handler, kinds = routes._handlers[name]

    async def record(*args):
        received.update(inspect.signature(handler).bind(*args).arguments)

    monkeypatch.setitem(routes._handlers, name, (record, kinds))
    await routes.dispatch(None, custom_id)
    assert received == {"interaction": None} | arguments


def test_terminal_commands_and_flags():
    commands = typer.main.get_command(_app).commands
    for name, flags in expected.FLAGS.items():
        assert set(flags.split()) <= {flag for each in commands[name].params for flag in each.opts}


def test_config_keys():
    sections = Settings().model_dump()
    for section, keys in expected.CONFIG_KEYS.items():
        assert set(keys.split()) <= set(sections[section])


def test_json_fields():
    found = read_export(lichess_export("abcd1234", SCHOLAR) | {"analysis": SCHOLAR_EVALS})
    review = build_review(found.game, found.analysis, Scheme.LICHESS)
    printed = json.loads(json.dumps(review_json(review)))
    expected.assert_keeps(printed, expected.JSON_GAME)
    expected.assert_keeps(printed["moves"][5], expected.JSON_MOVE)
