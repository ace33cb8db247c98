"""The manual's links lead somewhere, and its examples can be typed."""

import ast
import re
from pathlib import Path

import pytest

from tests.samples import ROOT

PAGES = [
    *(ROOT / name for name in ("README.md", "CHANGELOG.md", "engine/README.md")),
    *sorted((ROOT / "docs").rglob("*.md")),
]
FENCED = re.compile(r"^```.*?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PATHS = {"/analysis", "/data", "/healthz", "/metrics"}  # which only look like commands

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def prose(page: Path) -> str:
    return FENCED.sub("", page.read_text())


def links(page: Path) -> list[tuple[Path, str]]:
    """The file and the anchor of each relative link or picture."""
    written = re.findall(r'(?:\]\(|src=")(?!\w+:)([^)"#]*)#?([^)"]*)', prose(page))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in written]


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def examples(page: Path) -> list[str]:
    lines = [line for block in FENCED.findall(page.read_text()) for line in block.splitlines()]
    code = [" ".join(each.split()) for each in (*lines, *re.findall(r"`([^`]+)`", prose(page)))]
    return [each for each in code if re.match(r"/[a-z-]+( |$)", each) and each not in PATHS]


def documented_options() -> dict[str, set[str]]:
    """By command. Another test holds this table to what the bot registers with Discord."""
    table = (ROOT / "docs" / "commands.md").read_text()
    rows = re.findall(r"^\| `(/[a-z -]+)` \|(.*?)\|", table, re.MULTILINE)
    groups: dict[str, set[str]] = {name.split()[0]: set() for name, _ in rows}
    return groups | {name: set(re.findall(r"`(\w+)`", options)) for name, options in rows}


def can_be_typed(example: str) -> bool:
    command, *options = re.split(r" (\w+):", example)
    known = documented_options()
    return command in known and set(options[::2]) <= known[command]


@each_page
def test_every_link_leads_somewhere(page):
    broken = [
        f"{target}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert not broken


def test_the_readme_links_to_every_page_of_the_manual():
    linked = {target for target, _ in links(ROOT / "README.md")}
    assert {page.resolve() for page in (ROOT / "docs").rglob("*.md")} <= linked


@each_page
def test_every_example_uses_a_real_command_and_its_options(page):
    assert not [example for example in examples(page) if not can_be_typed(example)]


def test_examples_are_found_and_wrong_ones_are_noticed():
    found = examples(ROOT / "docs" / "members" / "club-games.md")
    assert {"/elo opponent:@Ben result:win", "/elo guest:Cleo Diaz result:draw"} <= set(found)
    for wrong in ("/ello", "/club vanish", "/elo rival:@Ben", "/club id:1", "/club void id:1 x:2"):
        assert not can_be_typed(wrong)


def test_every_command_that_the_bot_tells_somebody_to_type_is_real():
    commands = re.findall(r"^\| `(/[a-z-]+)", (ROOT / "docs" / "commands.md").read_text(), re.M)
    texts = (
        node.value
        for package in ("bot", "cogs")
        for path in (ROOT / package).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    )
    named = {name for text in texts for name in re.findall(r"[ `](/[a-z][a-z-]+)(?![\w/])", text)}
    assert named - PATHS == set(commands)
