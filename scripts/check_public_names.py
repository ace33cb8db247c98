"""Fail if a public name under bot/ that a release had is gone, or takes other arguments."""

import subprocess
import sys
import tempfile
from pathlib import Path

import griffe

RELEASES = ("73f0c84",)
ROOT = Path(__file__).parents[1]


def breakages(released: Path, current: Path) -> list[str]:
    old, new = (
        griffe.load("bot", search_paths=[root], try_relative_path=False, allow_inspection=False)
        for root in (released, current)
    )
    return [
        f"{breakage.obj.path}: {breakage.kind.value}"
        for breakage in griffe.find_breaking_changes(old, new)
        # A constant keeps its name, not its value: the search's VERSION is there to be raised.
        if breakage.kind is not griffe.BreakageKind.ATTRIBUTE_CHANGED_VALUE
    ]


def main() -> None:
    for release in RELEASES:
        archive = subprocess.run(["git", "archive", release, "bot"], cwd=ROOT, capture_output=True)
        if archive.returncode:
            sys.exit(f"Release {release} is not in this checkout. It takes a full git clone.")
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
            if broken := breakages(Path(folder), ROOT):
                sys.exit("\n".join([f"These break release {release}:", *broken]))
        print(f"The public names of release {release} are kept.")


if __name__ == "__main__":
    main()
