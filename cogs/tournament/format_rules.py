"""/tournament swiss, keizer and knockout: the rules that only one format has."""

from typing import Any, Literal

from discord import app_commands
from discord.app_commands import Range

from bot.club.settings import UNRATED
from bot.tournaments.event import MOST_ROUNDS
from bot.tournaments.keizer.rules import read_share
from bot.tournaments.knockout.rules import read_chain
from bot.tournaments.rules import Wishes
from bot.tournaments.store import events_of, load
from cogs.common.events import suggest_events
from cogs.common.people import club_of, settings_of, suggest_pools
from cogs.common.replies import Reply, embed, plain
from cogs.common.responding import responds
from cogs.common.routes import Interaction
from cogs.tournament.group import Which, name_of_all, sections_called, tournament
from cogs.tournament.notices import rule_lines
from cogs.tournament.organising import edited

_NO = ("none", "off", "-", "stay", "unrated")


async def _changed(
    interaction: Interaction, event: str | None, needs: str, wishes: Wishes
) -> Reply:
    """By default, of the running event that has the rule `needs`. With no wish it shows them."""
    async with club_of(interaction) as reader:
        running = [
            await load(reader, e.id) for e in await events_of(reader) if e.is_running and not event
        ]
        fitting = {
            each.group_id or each.id: each.id for each in running if needs in each.format.choices
        }
        which: Which = next(iter(fitting.values())) if len(fitting) == 1 else event
        sections = await sections_called(reader, which)
    if wishes == Wishes():
        return Reply(embed(plain(name_of_all(sections)), *rule_lines(sections[0])), private=True)
    return await edited(interaction, which, wishes)


def _given(**rules: Any) -> dict[str, Any] | None:
    return {name: value for name, value in rules.items() if value is not None} or None


@tournament.command()
@app_commands.autocomplete(event=suggest_events)
@responds
async def swiss(
    interaction: Interaction,
    accelerated: bool | None = None,
    games: Literal[1, 2] | None = None,
    event: str | None = None,
) -> Reply:
    """Organisers: accelerate a Swiss, or give each pairing two games

    Args:
        accelerated: True: the top half meets itself at first, by FIDE's Baku method
        games: In each pairing (1 at first)
        event: Which tournament, if several are running
    """
    return await _changed(
        interaction, event, "is_accelerated", Wishes(is_accelerated=accelerated, games=games)
    )


@tournament.command()
@app_commands.autocomplete(event=suggest_events)
@responds
async def keizer(
    interaction: Interaction,
    rematch_after: Range[int, 0, MOST_ROUNDS] | None = None,
    excuses: Range[int, 0, MOST_ROUNDS] | None = None,
    excused: str | None = None,
    duty: str | None = None,
    bye: str | None = None,
    absent: str | None = None,
    left: str | None = None,
    top_value: Range[int, 0, 999] | None = None,
    event: str | None = None,
) -> Reply:
    """Organisers: change a Keizer's rules. A share is of one's own value, such as 1/3 or 35%

    Args:
        rematch_after: Rounds before two players meet again (4 at first)
        excuses: How often a member can excuse themselves (5 at first)
        excused: The share for an excused absence (1/3 at first)
        duty: The share for club duty (2/3 at first)
        bye: The share for the bye (2/3 at first)
        absent: The share for any other absence (0 at first)
        left: The share for beating a leaver, who then leaves the table (none at first)
        top_value: Of first place (at first 0: about 1½ times the field)
        event: Which tournament, if several are running
    """
    written = {"excused": excused, "duty": duty, "bye": bye, "absent": absent}
    shares = {name: text and read_share(text) for name, text in written.items()}
    shares["left"] = left and ("" if left.strip().lower() in _NO else read_share(left))
    rules = _given(rematch_after=rematch_after, top_value=top_value, **shares)
    return await _changed(interaction, event, "duty", Wishes(half_byes=excuses, format_rules=rules))


@tournament.command()
@app_commands.autocomplete(event=suggest_events, tiebreak_pool=suggest_pools)
@responds
async def knockout(
    interaction: Interaction,
    draws: str | None = None,
    games: Literal[1, 2] | None = None,
    plate: bool | None = None,
    tiebreak_pool: str | None = None,
    event: str | None = None,
) -> Reply:
    """Organisers: change a knockout's rules

    Args:
        draws: What follows a level match (at first: replay, 2 blitz, Armageddon)
        games: In each match, before any tie-break (1 at first)
        plate: True: those who lose in round 1 play for a plate
        tiebreak_pool: In which the faster games are rated (none at first)
        event: Which tournament, if several are running
    """
    pool = tiebreak_pool
    if pool:
        pool = (
            UNRATED if pool.strip().lower() in _NO else (await settings_of(interaction)).pool(pool)
        )
    chain = draws and ", ".join(map(str, read_chain(draws)))
    rules = _given(draws=chain, plate=plate, tiebreak_pool=pool)
    return await _changed(interaction, event, "draws", Wishes(games=games, format_rules=rules))
