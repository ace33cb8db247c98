"""The manual stays in step with the code."""

import re
import tomllib
from importlib import import_module

from bot.app import _COGS
from bot.config import Settings
from cogs.common.routes import _handlers
from tests.samples import ROOT


def test_the_example_config_has_every_key_with_its_default_and_a_comment():
    text = (ROOT / "config.example.toml").read_text()
    example, defaults = tomllib.loads(text), Settings()
    assert {name: set(keys) for name, keys in example.items()} == {
        name: set(keys) for name, keys in defaults.model_dump().items()
    }
    assert Settings(**example) == defaults
    assert len(re.findall(r"^# .*\n\w+ = ", text, re.MULTILINE)) == sum(map(len, example.values()))


def test_the_terminal_reference_has_every_command_and_flag():
    import typer.main

    from bot.cli import _app

    manual = (ROOT / "docs" / "commands.md").read_text()
    for name, command in typer.main.get_command(_app).commands.items():
        [row] = re.findall(rf"^\| `kibitz {name}\b.*", manual, re.MULTILINE)
        flags = {
            flag for parameter in command.params for flag in parameter.opts if flag.startswith("--")
        }
        assert set(re.findall(r"--[a-z-]+", row.split("` |")[0])) == flags - {"--config"}


def test_every_route_has_a_handler():
    for name in _COGS:
        import_module(f"cogs.{name}")
    declared = re.findall(
        r'= Route\[.*\]\("(.+?)"', (ROOT / "cogs" / "common" / "routes.py").read_text()
    )
    assert sorted(declared) == sorted(_handlers)
