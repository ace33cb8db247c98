"""Play each scene, and save its messages as docs/NAME.png."""

import asyncio
import os
import tempfile
from pathlib import Path

from scripts.readme_pictures import scenes
from scripts.readme_pictures.browser import photograph
from scripts.readme_pictures.messages import page
from tests.e2e.driver import check_conduct, running_bot
from tests.e2e.steps import BRISK

ROOT = Path(__file__).parents[2]


async def pages(folder: Path) -> dict[str, str]:
    settings = BRISK | {
        "KIBITZ_REVIEW__EFFORT": "standard",
        "KIBITZ_ENGINE__NODES_PERCENT": "100",
        # This checkout's bot, even if the environment is shared with another.
        "PYTHONPATH": os.pathsep.join([os.environ["PYTHONPATH"], str(ROOT)]),
    }
    async with running_bot(folder, **settings) as d:
        club = await scenes.found_club(d)
        # In this order, since the digest tells of the tournament.
        drawn = {
            "review": page(d, await scenes.review(d, club)),
            "tournament": page(d, await scenes.tournament(d, club)),
            "digest": page(d, await scenes.digest(d, club)),
        }
        check_conduct(d)
    return drawn


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        drawn = asyncio.run(pages(Path(folder)))
    for name, html in drawn.items():
        path, picture = Path("docs", f"{name}.png"), photograph(html)
        picture.save(ROOT / path, optimize=True)
        print(f"{path}: {picture.width} × {picture.height}")


if __name__ == "__main__":
    main()
