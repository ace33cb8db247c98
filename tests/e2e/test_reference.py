import re

from tests.samples import ROOT


async def test_the_command_reference_matches_what_is_synced(d):
    synced = {}
    for command in (command for command in d.commands["global"] if command["type"] == 1):
        subcommands = [option for option in command["options"] if option["type"] == 1]
        for each in subcommands or [command]:
            name = f"{command['name']} {each['name']}" if subcommands else command["name"]
            synced[name] = [option["name"] for option in each["options"]]
            assert all(part["description"][-1] != "…" for part in (each, *each["options"])), name
    rows = re.findall(
        r"^\| `/([a-z -]+)` \|(.*?)\|", (ROOT / "docs" / "commands.md").read_text(), re.MULTILINE
    )
    assert {name: re.findall(r"`(\w+)`", options) for name, options in rows} == synced
