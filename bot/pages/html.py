"""Pages as HTML, with no script and nothing to fetch."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from bot.pages.page import HOME, Page, PageFrame

if TYPE_CHECKING:
    import jinja2

# The one picture is the empty icon, without which a browser asks for one.
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'"


def as_one_file(frame: PageFrame, pages: Sequence[Page]) -> bytes:
    """A link shows its page and hides the rest. The style needs the first page to come last."""
    in_order = sorted(pages, key=lambda page: page.key == HOME)
    return _rendered(frame, in_order, frame.club, prefix="#")


def as_live_page(frame: PageFrame, page: Page) -> bytes:
    return _rendered(frame, [page], f"{page.title} · {frame.club}", prefix="./")


def _rendered(frame: PageFrame, pages: Sequence[Page], title: str, prefix: str) -> bytes:
    html = _template().render(frame=frame, pages=pages, title=title, prefix=prefix, policy=POLICY)
    return html.encode()


@cache
def _template() -> "jinja2.Template":
    import jinja2  # slow to import, and seldom needed

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("bot.pages"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("pages.html")
