"""Reads what a Kibitz shows its users: a release when it is pinned, and today's in the tests."""

import asyncio
import json
import os
import re
import sys
import time
from pathlib import Path

import aiohttp

_KINDS = {3: "string", 4: "integer", 5: "boolean", 6: "user", 7: "channel", 8: "role"}
_KINDS |= {9: "mentionable", 10: "number", 11: "attachment"}
_LIMITS = ("min_value", "max_value", "min_length", "max_length", "channel_types")
_PLACES = ("type", "contexts", "integration_types", "default_member_permissions")
# Keyed by what the game holds, so their keys are no fields.
_TABLES = ("counts", "phases", "disagreements")


def clock_at(moment):
    """The environment of a process for which it is that Unix time now."""
    folder = Path(__file__).with_name("clock")
    return {"PYTHONPATH": str(folder), "CLOCK_SHIFT": str(moment - time.time())}


async def kibitz(*args, env=None, status=0):
    """What a terminal command prints. Never for one that talks to Discord."""
    process = await asyncio.create_subprocess_exec(
        Path(sys.executable).with_name("kibitz"),
        *args,
        env=os.environ | {"TYPER_USE_RICH": "0"} | (env or {}),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    printed = (await process.communicate())[0].decode()
    assert process.returncode == status, printed
    return printed


def commands(d):
    """Each command that can be run, with where it is offered and its options."""

    def option(spec):
        found = {"type": _KINDS[spec["type"]]}
        found |= {key: True for key in ("required", "autocomplete") if spec.get(key)}
        found |= {key: spec[key] for key in _LIMITS if spec.get(key) not in (None, [])}
        choices = [choice["value"] for choice in spec.get("choices", ())]
        return found | ({"choices": choices} if choices else {})

    def leaves(path, node, places):
        below = node.get("options", ())
        if any(each["type"] < 3 for each in below):
            for each in below:
                yield from leaves(f"{path} {each['name']}", each, places)
        else:
            yield path, places | {"options": {each["name"]: option(each) for each in below}}

    return {
        path: command
        for root in d.commands["global"]
        for path, command in leaves(root["name"], root, {key: root.get(key) for key in _PLACES})
    }


async def terminal():
    """Each command's arguments, as whether they are required, and its flags with their values."""
    listed = (await kibitz("--help")).partition("Commands:")[2]
    found = {}
    for name in re.findall(r"^  (\S+)", listed, re.MULTILINE):
        text = await kibitz(name, "--help")
        arguments, _, options = text.partition("Options:")
        arguments = re.split(r"^  (?=\S)", arguments.partition("Arguments:")[2], flags=re.MULTILINE)
        flags = re.findall(r"^  (--[\w-]+) ?(\S*)", options, re.MULTILINE)
        found[name] = {
            "arguments": ["[required]" in each for each in arguments[1:]],
            # The choices, [] for any value, or None for a switch.
            "flags": {
                flag: (value.strip("<>[]").split("|") if "|" in value else []) if value else None
                for flag, value in flags
            },
        }
    return found


async def json_fields(export, *args, env=None):
    """The path of each field of `kibitz review --json`, with the types of its values."""
    found = {}

    def visit(path, value):
        found.setdefault(path, set()).add(type(value).__name__)
        if isinstance(value, list):
            for item in value:
                visit(f"{path}[]", item)
        elif isinstance(value, dict):
            for key, item in value.items():
                visit(f"{path}.{'*' if path.endswith(_TABLES) else key}", item)

    for line in (await kibitz("review", export, "--all", "--json", *args, env=env)).splitlines():
        visit("game", json.loads(line))
    return {path: sorted(kinds - {"NoneType"}) for path, kinds in found.items()}


async def monitoring(d):
    """The answer of /healthz, and each metric with the names of its labels."""
    address = f"http://127.0.0.1:{d.env['KIBITZ_MONITORING__PORT']}"
    async with aiohttp.ClientSession(address) as session:
        health = await (await session.get("/healthz")).json()
        text = await (await session.get("/metrics")).text()
    samples = re.findall(r"^(\w+)(\S*) ", text, re.MULTILINE)
    return health, {name: re.findall(r"(\w+)=", labels) for name, labels in samples}
