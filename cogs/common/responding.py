"""Answer an interaction within Discord's three seconds, publicly or privately as the reply says."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar

import discord

from bot.errors import KibitzError
from bot.runtime.processes import Turns
from cogs.common.messages import OUTAGE
from cogs.common.pauses import PausableWork
from cogs.common.replies import Reply, Row, note, view_of
from cogs.common.routes import Interaction

_log = logging.getLogger(__name__)
_T = TypeVar("_T")
_P = ParamSpec("_P")
# A public answer that was deferred takes three requests and loses its heading, so it waits longer.
_PATIENCE, _PUBLIC_PATIENCE = 0.12, 1.0
_under_way: set[object] = set()
_drawing = Turns(2)


async def in_time(
    interaction: Interaction,
    work: Awaitable[_T],
    *,
    private: bool = False,
    in_place: bool = False,
    may_take_long: bool = False,
) -> _T:
    """Await the work, deferring only if it is slow."""
    pausable = PausableWork(interaction.user.id, work)
    waited = time.monotonic() - interaction.extras.setdefault("first_wait", time.monotonic())
    patience = _PATIENCE if private or in_place or may_take_long else _PUBLIC_PATIENCE
    await asyncio.wait([pausable.task], timeout=patience - waited)
    if not pausable.task.done() and not interaction.response.is_done():
        await defer(interaction, in_place=in_place)
    if (notice := await pausable.notice()) is None:
        return await pausable.result()
    if turn := interaction.extras.get("turn"):
        turn.close()  # their other commands need not wait for the site
    told = None
    with suppress(discord.HTTPException, *OUTAGE):
        if interaction.extras.get("has_placeholder"):  # whatever comes next takes its place
            await interaction.edit_original_response(content=notice)
        else:
            told = await interaction.followup.send(notice, ephemeral=True, wait=True)
    try:
        return await pausable.result()
    finally:
        if told:
            with suppress(discord.HTTPException, *OUTAGE):
                await told.delete()


async def defer(interaction: Interaction, *, in_place: bool = False) -> None:
    """The placeholder is private, because the answer may yet be a refusal."""
    try:
        await interaction.response.defer(ephemeral=True, thinking=not in_place)
    except discord.HTTPException as error:
        _log.warning("Discord refused a deferral: %s", error)
        return
    interaction.extras["has_placeholder"] = not in_place


async def respond(
    interaction: Interaction, work: Awaitable[Reply], *, private: bool = False
) -> None:
    reply = await in_time(interaction, _in_turn(interaction, work), private=private)
    await send(interaction, replace(reply, private=True) if private else reply)


async def update(interaction: Interaction, work: Awaitable[Reply]) -> None:
    """Replace the message that was clicked."""
    await edit(interaction, await in_time(interaction, _in_turn(interaction, work), in_place=True))


async def _in_turn(interaction: Interaction, work: Awaitable[Reply]) -> Reply:
    """Replies are drawn in threads that everybody shares."""
    await (turn := _drawing.of(interaction.user.id)).acquire()
    with ExitStack() as in_turn:
        in_turn.callback(turn.release)
        interaction.extras["turn"] = in_turn
        return await work


async def browse(interaction: Interaction, work: Awaitable[Reply]) -> None:
    """A private message changes in place; a public one gives each member a copy of their own."""
    if is_private(interaction):
        await update(interaction, work)
    else:
        await respond(interaction, work, private=True)


class _Answering:
    """Lets a command, or the handler of a button, return its reply."""

    def __init__(self, how: Callable[[Interaction, Awaitable[Reply]], Awaitable[None]]) -> None:
        self._how = how

    def __call__(
        self, handle: Callable[_P, Awaitable[Reply]]
    ) -> Callable[_P, Coroutine[Any, Any, None]]:
        @wraps(handle)
        async def answer(*args: _P.args, **options: _P.kwargs) -> None:
            interaction = next(each for each in args if isinstance(each, discord.Interaction))
            await self._how(interaction, handle(*args, **options))

        return answer


responds, responds_privately = _Answering(respond), _Answering(partial(respond, private=True))
updates, browses = _Answering(update), _Answering(browse)


async def send(interaction: Interaction, reply: Reply) -> int | None:
    """Post a new message, and return its id."""
    if not interaction.response.is_done():
        sent = await interaction.response.send_message(**reply.to_send(), ephemeral=reply.private)
        return sent.message_id
    has_placeholder = interaction.extras.pop("has_placeholder", False)
    if has_placeholder and reply.private:
        return (await interaction.edit_original_response(**reply.to_edit())).id
    if has_placeholder:
        # A follow-up would take over the placeholder, stay private, and ping nobody.
        await interaction.edit_original_response(content="…")
    message: discord.WebhookMessage = await interaction.followup.send(
        **reply.to_send(), ephemeral=reply.private, wait=True
    )
    if has_placeholder:
        with suppress(discord.HTTPException):
            await interaction.delete_original_response()
    return message.id


async def edit(interaction: Interaction, reply: Reply) -> None:
    if interaction.response.is_done():
        await interaction.edit_original_response(**reply.to_edit())
    else:
        await interaction.response.edit_message(**reply.to_edit())


async def edit_rows(interaction: Interaction, rows: Sequence[Row], text: str | None = None) -> None:
    """The embed and its picture stay."""
    if interaction.response.is_done():
        await interaction.edit_original_response(content=text, view=view_of(rows))
    else:
        await interaction.response.edit_message(content=text, view=view_of(rows))


def explain(error: BaseException) -> Reply:
    """Refusals speak for themselves. Anything else is a bug, and its text stays in the log."""
    if isinstance(error, KibitzError):
        return note(str(error))
    _log.error("Unexpected failure", exc_info=error)
    return note("Something went wrong on my side. Try again; the bot's log has the details.")


def is_private(interaction: Interaction) -> bool:
    return bool(interaction.message and interaction.message.flags.ephemeral)


def chosen(interaction: Interaction) -> str:
    """The value picked in a menu."""
    return all_chosen(interaction)[0]


def all_chosen(interaction: Interaction) -> list[str]:
    data: Any = interaction.data
    return list(data["values"])


def typed(interaction: Interaction) -> str:
    """The text submitted in a form."""
    return all_typed(interaction)[0]


def all_typed(interaction: Interaction) -> list[str]:
    data: Any = interaction.data
    boxes = (row.get("component") or row["components"][0] for row in data["components"])
    return [str(box["value"]) for box in boxes]


@contextmanager
def one_at_a_time(key: object) -> Iterator[None]:
    """Turn away a second click while the first is at work."""
    if key in _under_way:
        raise KibitzError("One moment: I am still working on your last click.")
    _under_way.add(key)
    try:
        yield
    finally:
        _under_way.remove(key)
