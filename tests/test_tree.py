"""What keeps the source easy to find one's way in. import-linter holds the layers."""

import ast
import re
from collections import defaultdict
from graphlib import TopologicalSorter

import grimp
import pytest

from tests.samples import ROOT

SOURCES = {
    path.relative_to(ROOT): ast.parse(path.read_text())
    for package in ("bot", "cogs")
    for path in (ROOT / package).rglob("*.py")
}


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def test_no_module_starts_with_an_underscore():
    assert [path for path in SOURCES if any(map(is_private, path.with_suffix("").parts))] == []


def test_every_module_says_what_it_is_for():
    assert [path for path, tree in SOURCES.items() if not ast.get_docstring(tree)] == []


def test_no_private_name_is_imported():
    imported = [
        (path, each.name)
        for path, tree in SOURCES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom)
        for each in node.names
        if is_private(each.name) or is_private(each.asname or "")
    ]
    assert imported == []


def test_a_class_name_has_one_meaning():
    homes = defaultdict(list)
    for path, tree in SOURCES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ClassDef):
                homes[node.name.lstrip("_")].append(str(path))
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}


def test_no_imports_go_in_a_circle():
    """Not even for type hints alone."""
    graph = grimp.build_graph("bot", "cogs", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)


@pytest.mark.parametrize("page", ["contributors.md", "architecture.md"])
def test_the_contributors_pages_name_what_is_there(page):
    text = (ROOT / "docs" / page).read_text()
    paths = re.findall(r"`((?:bot|cogs|tests|scripts)/[\w./-]*)`", text)
    assert paths and [path for path in paths if not (ROOT / path).exists()] == []
    source = " ".join(map(ast.unparse, SOURCES.values()))
    names = set(re.findall(r"`@?([A-Z][a-z]\w+|[a-z]+_\w+)`", text))
    assert names and {name for name in names if not re.search(rf"\b{name}\b", source)} == set()
