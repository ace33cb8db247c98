"""A message as a value, and its parts, kept within Discord's limits."""

import io
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import chess
import discord

from bot.text import one_line

BLUE, GREEN, AMBER, GREY = 0x5AA9F0, 0x6CB857, 0xE9C23B, 0x80848E
MOST_PINGED = 80  # whose mentions fit in one message
MOST_OPTIONS = 25
DISCS = {chess.WHITE: "⚪", chess.BLACK: "⚫"}  # figurines look reversed on a dark theme
_CONTENT, _TITLE, _DESCRIPTION, _FIELD, _ALT_TEXT = 2000, 256, 4096, 1024, 1024
_MARKUP = re.compile(r"[\\*_~`|\[\]<>]|^[#-]", re.MULTILINE)

_TURNS_TEXT = re.compile("[\u202a-\u202e\u2066-\u2069]")

Component = discord.ui.Button[Any] | discord.ui.Select[Any]
Row = Sequence[Component]


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes
    alt: str


@dataclass(frozen=True)
class Reply:
    embed: discord.Embed | None = None
    rows: Sequence[Row] = ()
    upload: Upload | None = None  # a picture is shown in the embed
    text: str = ""
    private: bool = False
    ping: Sequence[int] = ()  # members
    ping_role: int | None = None
    below: Upload | None = None  # a second picture, in an embed of its own
    sections: Sequence["Reply"] = ()  # further embeds and their uploads

    def to_send(self) -> dict[str, Any]:
        edit = self.to_edit()
        edit["files"] = edit.pop("attachments")
        return edit

    def to_edit(self) -> dict[str, Any]:
        parts = [self, *self.sections]
        if self.embed and self.below:
            parts.insert(1, Reply(discord.Embed(colour=self.embed.colour), upload=self.below))
        files, embeds = [], [part.embed for part in parts if part.embed]
        for part in reversed(parts):
            if upload := part.upload:
                alt = _clipped(upload.alt, _ALT_TEXT) or None
                files.append(discord.File(io.BytesIO(upload.data), upload.name, description=alt))
                if part.embed and upload.name.endswith((".png", ".gif")):
                    part.embed.set_image(url=f"attachment://{upload.name}")
        mentions = discord.AllowedMentions.none()
        if self.ping:
            mentions.users = list(map(discord.Object, self.ping))
        if self.ping_role:
            mentions.roles = [discord.Object(self.ping_role)]
        return {
            "content": _clipped(self.text, _CONTENT) or None,
            "embeds": embeds,
            "attachments": files,
            "view": view_of(self.rows),
            "allowed_mentions": mentions,
        }


def plain(text: str) -> str:
    """Text that Discord shows as written: no markup, mentions or links."""
    escaped = _MARKUP.sub(r"\\\g<0>", _TURNS_TEXT.sub("", text))
    return re.sub(r"@|:(?=//)|(?<=discord)\.(?=gg)", "\\g<0>\u200b", escaped)


def note(text: str, *rows: Row) -> Reply:
    """A few private words."""
    return Reply(text=plain(text), rows=rows, private=True)


def embed(title: str, *lines: str | None, colour: int = BLUE, footer: str = "") -> discord.Embed:
    """The title and lines are markup: pass users' text through `plain`."""
    description = "\n".join(line for line in lines if line is not None).strip()
    made = discord.Embed(
        title=_clipped(title, _TITLE), description=_clipped(description, _DESCRIPTION), color=colour
    )
    return made.set_footer(text=footer) if footer else made


def add_field(to: discord.Embed, name: str, lines: Iterable[str], inline: bool = False) -> None:
    """Nothing is added for no lines."""
    if value := listed(lines):
        to.add_field(name=_clipped(name, _TITLE), value=value, inline=inline)


def listed(lines: Iterable[str], limit: int = _FIELD, out_of: int = 0) -> str:
    """As many whole lines as fit, and how many did not. `out_of` counts lines not given too."""
    remaining = list(lines)
    kept: list[str] = []
    room = limit - 24
    for line in remaining:
        if (room := room - len(line) - 1) < 0 and kept:
            return "\n".join([*kept, f"…and {(out_of or len(remaining)) - len(kept):,} more"])
        kept.append(_clipped(line, limit - 24))
    return "\n".join(kept)


def button(
    label: str,
    custom_id: str,
    style: discord.ButtonStyle = discord.ButtonStyle.secondary,
    enabled: bool = True,
) -> Component:
    label = one_line(label, 80)
    return discord.ui.Button(label=label, custom_id=custom_id, style=style, disabled=not enabled)


def link(label: str, url: str) -> Component:
    return discord.ui.Button(label=label, url=url)


def menu(
    placeholder: str, custom_id: str, options: Iterable[tuple[str, str]], chosen: str | None = None
) -> Row:
    """Each option is a label and a value."""
    choices = [
        discord.SelectOption(label=one_line(label, 100), value=value, default=value == chosen)
        for label, value in options
    ]
    return [discord.ui.Select(placeholder=placeholder, custom_id=custom_id, options=choices)]


def multiple_choice(
    placeholder: str,
    custom_id: str,
    options: Sequence[tuple[str, str]],
    chosen: Collection[str] = (),
) -> Row:
    """A menu in which several can be picked at once. With no options there is none."""
    row = menu(placeholder, custom_id, options[:MOST_OPTIONS]) if options else []
    for select in row:
        assert isinstance(select, discord.ui.Select)
        select.max_values = len(select.options)
        for option in select.options:
            option.default = option.value in chosen
    return row


def menufuls(options: Sequence[tuple[str, str]]) -> list[Sequence[tuple[str, str]]]:
    return [options[start : start + MOST_OPTIONS] for start in range(0, len(options), MOST_OPTIONS)]


def relative(moment: datetime) -> str:
    """Such as "in 3 days", in each member's language. A time with no zone is UTC."""
    return discord.utils.format_dt(moment if moment.tzinfo else moment.replace(tzinfo=UTC), "R")


def on_the_clock(moment: datetime) -> str:
    """Its weekday, date and time, in each member's own zone. A time with no zone is UTC."""
    return discord.utils.format_dt(moment if moment.tzinfo else moment.replace(tzinfo=UTC), "F")


def pager(page_id: Callable[[int], str], page: int, more: bool) -> Row:
    if not page and not more:
        return []
    return [
        button("Previous", page_id(max(0, page - 1)), enabled=page > 0),
        button("Next", page_id(page + 1), enabled=more),
    ]


def form(title: str, custom_id: str, label: str, **box: Any) -> discord.ui.Modal:
    """A form with one text box."""
    modal = discord.ui.Modal(title=title, custom_id=custom_id)
    modal.stop()
    return with_box(modal, "text", label, **box)


def with_box(modal: discord.ui.Modal, key: str, label: str, **box: Any) -> discord.ui.Modal:
    text_input = discord.ui.TextInput[Any](custom_id=key, **box)
    return modal.add_item(discord.ui.Label(text=label, component=text_input))


def view_of(rows: Sequence[Row]) -> discord.ui.View:
    view, seen = discord.ui.View(timeout=None), Counter[str | None]()
    for number, row in enumerate(filter(None, rows)):
        for component in row:
            seen[component.custom_id] += 1
            if component.custom_id and (count := seen[component.custom_id]) > 1:
                component.custom_id = f"{component.custom_id}|{count}"
            component.row = number
            view.add_item(component)
    # Clicks are routed by id, so discord.py need not keep the view in memory.
    view.stop()
    return view


def _clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"
