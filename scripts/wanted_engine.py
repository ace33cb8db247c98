"""Print which engine `kibitz ARGS` wants scripts/start to provide: none, packaged or built."""

import argparse
from pathlib import Path

from bot.config import load_settings
from bot.errors import KibitzError


def wanted_engine(config: Path | None) -> str:
    try:
        engine = load_settings(config).engine
    except KibitzError:
        return "none"  # kibitz itself will say what is wrong
    if engine.path:
        return "none"
    return "built" if engine.build else "packaged"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--config", type=Path, nargs="?")
    print(wanted_engine(parser.parse_known_args()[0].config))
