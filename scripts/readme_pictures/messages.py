"""Discord messages as a web page that needs nothing outside itself."""

import re
from base64 import b64encode
from datetime import UTC, datetime
from html import escape
from pathlib import Path

from markdown_it import MarkdownIt

from tests.standins.discord.rules import Json
from tests.standins.discord.world import World

_STYLE = Path(__file__).with_name("discord.css").read_text(encoding="utf-8")
# Discord keeps every line break, and these are the marks that the bot uses.
_MARKDOWN = MarkdownIt("zero", {"breaks": True}).enable(
    ["backticks", "emphasis", "escape", "link", "newline", "strikethrough"]
)
_BUTTON = 2
_BUTTON_STYLES = {1: "primary", 2: "secondary", 3: "success", 4: "danger", 5: "secondary"}


def page(world: World, messages: list[Json]) -> str:
    chat = _div("chat", "".join(_message(world, message) for message in messages))
    return f'<!doctype html><meta charset="utf-8"><style>{_STYLE}</style>{chat}'


def _div(kind: str, html: str) -> str:
    return f'<div class="{kind}">{html}</div>' if html else ""


def _message(world: World, message: Json) -> str:
    files = {f"attachment://{file['filename']}": file for file in message["attachments"]}
    embedded = {embed["image"]["url"] for embed in message["embeds"] if "image" in embed}
    parts = [
        _div("content", _text(world, message["content"])),
        *(_file(world, file) for url, file in files.items() if url not in embedded),
        *(_embed(world, embed, files) for embed in message["embeds"]),
        *(_div("row", "".join(map(_control, row["components"]))) for row in message["components"]),
    ]
    return _div("message", "".join(parts))


def _embed(world: World, embed: Json, files: dict[str, Json]) -> str:
    parts = [
        _div("title", _text(world, embed.get("title", ""))),
        _div("description", _text(world, embed.get("description", ""))),
        *(_field(world, field) for field in embed.get("fields", ())),
        _file(world, files[embed["image"]["url"]]) if "image" in embed else "",
        _div("footer", escape(embed.get("footer", {}).get("text", ""))),
    ]
    stripe = f"border-color: #{embed.get('color', 0):06x}"
    return f'<div class="embed" style="{stripe}">{"".join(parts)}</div>'


def _field(world: World, field: Json) -> str:
    """A phone stacks them, even those marked inline."""
    return _div("field", _div("name", _text(world, field["name"])) + _text(world, field["value"]))


def _file(world: World, file: Json) -> str:
    kind = file["content_type"] or ""
    if not kind.startswith("image/"):
        return _div("file", escape(file["filename"]))
    return f'<img src="data:{kind};base64,{b64encode(world.blobs[file["id"]]).decode()}">'


def _control(control: Json) -> str:
    state = " disabled" if control.get("disabled") else ""
    if control["type"] == _BUTTON:
        return _div(f"button {_BUTTON_STYLES[control['style']]}{state}", escape(control["label"]))
    chosen = [option["label"] for option in control.get("options", ()) if option.get("default")]
    return _div(f"menu{state}", escape(", ".join(chosen) or control["placeholder"]))


def _text(world: World, markdown: str) -> str:
    def member(found: re.Match[str]) -> str:
        name = world.members[found[1]]["user"]["username"]
        return f'<span class="mention">@{escape(name)}</span>'

    def date(found: re.Match[str]) -> str:
        moment = datetime.fromtimestamp(int(found[1]), UTC)
        return f"<time>{moment.day} {moment:%B %Y %H:%M}</time>"

    html = _MARKDOWN.renderInline(markdown)  # which escapes it
    html = re.sub(r"&lt;@!?(\d+)&gt;", member, html)
    return re.sub(r"&lt;t:(\d+)(?::\w)?&gt;", date, html)
