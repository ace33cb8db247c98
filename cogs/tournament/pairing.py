"""/tournament pair: a round's preview, and the green button that publishes it."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

import discord
from discord import ButtonStyle, app_commands

from bot.club.dates import read_date, spelt_out
from bot.club.values import Organiser, State
from bot.text import counted
from bot.tournaments import board_results, entries, rules
from bot.tournaments.event import RankedBy
from bot.tournaments.formats.round_robin import RoundRobin
from bot.tournaments.pairing import Director, OutdatedError, Proposal
from cogs.common import routes
from cogs.common.events import done, suggest_events
from cogs.common.organisers import importing
from cogs.common.people import club_of
from cogs.common.replies import (
    AMBER,
    BLUE,
    Component,
    Reply,
    Upload,
    add_field,
    button,
    embed,
    form,
    listed,
    plain,
)
from cogs.common.responding import one_at_a_time, respond, typed, update
from cogs.common.routes import Interaction
from cogs.tournament.group import Which, organising, sections_called, tournament
from cogs.tournament.noticeboard import Noticeboard
from cogs.tournament.notices import board_line, name_of, names_of
from cogs.tournament.organising import require_channel

_BOARDS_ROOM, _SECTIONS_ROOM = 3000, 1600
_REMATCHES, _NO_SHOWS, _CONFIRM, _ROUND_ROBIN = "rematches", "no-shows", "confirm", "round-robin"


@tournament.command()
@app_commands.autocomplete(event=suggest_events)
async def pair(interaction: Interaction, date: str | None = None, event: str | None = None) -> None:
    """Organisers: preview the next round, and publish it

    Args:
        date: If the round was played before today: its date, which its games take
        event: Which tournament, if several are running
    """
    await respond(interaction, _proposed(interaction, event, date), private=True)


@routes.PAIR.handler
async def _pair(interaction: Interaction, event_id: int) -> None:
    await respond(interaction, _proposed(interaction, event_id, None), private=True)


async def _directing(interaction: Interaction) -> tuple[Director, Organiser]:
    _, by = await importing(interaction)
    return interaction.client.services.tournaments.director, by


async def _proposed(interaction: Interaction, which: Which, date: str | None) -> Reply:
    director, by = await _directing(interaction)
    settings = await interaction.client.services.ledger.settings(by.server)
    day = read_date(date, settings.today, settings.date_order) if date else None
    async with club_of(interaction) as reader:
        sections = await sections_called(reader, which)
    proposal = await director.propose_together(by, sections, day)
    paired = {each.event.id for each in (proposal, *proposal.others)}
    idle = [each.name for each in sections if each.id not in paired and not each.is_fully_paired]
    return _preview(
        proposal, plain(f"Left out, with under two players: {', '.join(idle)}.") * bool(idle)
    )


def _preview(proposal: Proposal, lead: str = "") -> Reply:
    event, draft_id = proposal.event, proposal.draft_id
    number, warnings = event.next_round, [plain(str(breach)) for breach in proposal.breaches]
    by_hand = button("Change boards", routes.BY_HAND.id(draft_id))
    discard = button("Discard", routes.DISCARD.id(draft_id))
    if not (proposal.can_be_published or proposal.is_by_hand):
        return _dead_end(proposal, discard)
    remarks, remedies = _remarks(proposal)
    lines = [board_line(event, board, number) for board in proposal.boards]
    boards = listed(lines, _BOARDS_ROOM // (1 + len(proposal.others)))
    shown = embed(
        f"Preview of {plain(event.name)}: {event.round_out_of(number)}",
        boards,
        colour=AMBER if warnings or remedies else BLUE,
        footer="White is named first. Nobody else sees this yet.",
    )
    add_field(shown, "⚠ Against the rules", warnings)
    add_field(shown, "Before you publish", remarks)
    is_cut = boards != "\n".join(lines)
    for other in proposal.others:
        is_cut |= _add_section(shown, other, _SECTIONS_ROOM // len(proposal.others))
    whole = Upload("preview.txt", _as_text(proposal).encode(), "Every board") if is_cut else None
    is_ready = all(each.can_be_published for each in (proposal, *proposal.others))
    label = "Publish all sections" if proposal.others else "Publish"
    publish = button(label, routes.PUBLISH.id(draft_id), ButtonStyle.success, is_ready)
    last = [publish, *[by_hand] * event.format.may_pair_by_hand, discard]
    turns = [
        button(f"Look at {other.event.section}", routes.OTHER_SECTION.id(draft_id, other.event.id))
        for other in proposal.others
    ]
    return Reply(shown, [remedies, turns, last], whole, lead, private=True)


def _add_section(shown: discord.Embed, other: Proposal, room: int) -> bool:
    """Returns whether some of its boards are left out."""
    event = other.event
    needs_a_look = (
        other.breaches or other.left_out or _remarks(other)[1] or not other.can_be_published
    )
    lines = [f"⚠ There is more to know: press **Look at {plain(event.section or '')}**."] * bool(
        needs_a_look
    )
    lines += [board_line(event, board, event.next_round) for board in other.boards]
    boards = listed(lines, min(room, 1000))
    add_field(
        shown, f"{plain(event.section or '')}: {event.round_out_of(event.next_round)}", [boards]
    )
    return boards != "\n".join(lines)


def _as_text(proposal: Proposal) -> str:
    lines = []
    for each in (proposal, *proposal.others):
        lines += [each.event.name] * bool(proposal.others)
        lines += [
            f"{board.number or 'Bye'}: {' - '.join(each.event.by_id[s].name for s in board.sides)}"
            for board in each.boards
        ]
    return "\n".join(lines)


def _remarks(proposal: Proposal) -> tuple[list[str], list[Component]]:
    """What the organiser should know, and the buttons that deal with it."""
    event, lines, remedies = proposal.event, _about_its_date(proposal), []

    def remedy(label: str, how: str) -> None:
        again = routes.PAIR_AGAIN.id(proposal.draft_id, how)
        remedies.append(button(label, routes.as_of(again, event.as_of)))

    waiting = [board for each in event.rounds for board in each.unsettled]
    if waiting and event.format.pairs_by_results:
        games = (" v ".join(name_of(event, side) for side in board.sides) for board in waiting)
        named = listed(games, 300).replace("\n", ", ")
        lines.append(f"Without a result that counts, so paired as drawn: {named}.")
        if pending := sum(board.result_state is State.PENDING for board in waiting):
            remedy(f"Confirm {counted(pending, 'reported result')}", _CONFIRM)
    if questioned := [b for each in event.rounds[-1:] for b in each.games if b.is_questioned]:
        games = (" v ".join(name_of(event, side) for side in board.sides) for board in questioned)
        named = listed(games, 200).replace("\n", ", ")
        lines.append(f"⚠ In question, and counted as it stands: {named}. See `/club pending`.")
    if proposal.no_shows:
        lines.append(f"Missed the last round, and still paired: {names_of(proposal.no_shows)}.")
        remedy(f"Withdraw {counted(len(proposal.no_shows), 'no-show')}", _NO_SHOWS)
    if proposal.left_out:
        fixes_the_field = event.format.has_fixed_field and not event.rounds
        fate = "absent" if event.format.ranked_by is RankedBy.VALUES else "no points"
        fate = "left out of the event" if fixes_the_field else fate
        lines.append(f"Not paired, so {fate}: {names_of(proposal.left_out)}.")
    if event.format.ranked_by is RankedBy.VALUES and not event.is_checking_in:
        lines.append("Everybody is paired who has not excused themselves, as there is no check-in.")
    if event.games > 1:
        lines.append("Each pair plays two games, the second with the colours reversed.")
    if warning := event.format.dead_end_warning(event):
        lines.append(warning)
        if len(event.entrants) > 2:
            remedy("Make it a round robin", _ROUND_ROBIN)
    return lines, remedies


def _about_its_date(proposal: Proposal) -> list[str]:
    if not (day := proposal.day):
        return []
    lines = [f"Its games are dated {spelt_out(day)}, unless a result gives another date."]
    if later := next((each for each in proposal.event.rounds if each.day > day), None):
        lines.append(f"That is before round {later.number}, of {spelt_out(later.day)}.")
    if proposal.closed_season:
        lines.append(
            f"That is in {plain(proposal.closed_season)}, a closed season: they join its table, "
            "and a player's report waits for an organiser."
        )
    return lines


def _dead_end(proposal: Proposal, discard: Component) -> Reply:
    event, draft_id = proposal.event, proposal.draft_id
    shown = embed(
        f"{plain(event.name)}: round {event.next_round} has no legal pairing",
        "Every way to pair those present repeats a game or a bye, breaks the colour rules, or "
        "joins two who are kept apart. You can:",
        "- allow rematches of the earliest games",
        "- pair the round by hand",
        "- finish now, with the standings as they are" if event.rounds else None,
        "- add a player, or cancel a bye, and pair again",
        colour=AMBER,
    )
    ways = [
        button("Allow rematches", routes.PAIR_AGAIN.id(draft_id, _REMATCHES), ButtonStyle.primary),
        button("Pair by hand", routes.BY_HAND.id(draft_id)),
    ]
    if event.rounds:
        ways.append(button("Finish now", routes.as_of(routes.FINISH.id(event.id), event.as_of)))
    return Reply(shown, [[*ways, discard]], private=True)


async def _on_the_preview(
    interaction: Interaction,
    draft_id: str,
    act: Callable[[Director, Organiser], Awaitable[Reply]],
) -> None:
    async def reply() -> Reply:
        director, by = await _directing(interaction)
        try:
            return await act(director, by)
        except OutdatedError as error:
            return _preview(await director.again(by, draft_id), f"{error} This is the round now.")

    with one_at_a_time(draft_id):
        await update(interaction, reply())


@routes.PAIR_AGAIN.handler
async def _pair_again(interaction: Interaction, draft_id: str, how: str) -> None:
    async def act(director: Director, by: Organiser) -> Reply:
        proposal = await director.proposal(by, draft_id)
        async with organising(interaction, proposal.event.id) as (change, event):
            if how == _NO_SHOWS:
                await entries.withdraw(change, event, proposal.no_shows)
            elif how == _CONFIRM:
                await board_results.confirm_reported(change, event, routes.drawn_at(interaction))
            elif how == _ROUND_ROBIN:
                await rules.edit(change, event, rules.Wishes(format_id=RoundRobin.id))
        again = await director.again(by, draft_id, allows_rematches=how == _REMATCHES)
        is_stuck = how == _REMATCHES and not again.has_games
        return replace(_preview(again), text="Rematches do not help here." * is_stuck)

    await _on_the_preview(interaction, draft_id, act)


@routes.OTHER_SECTION.handler
async def _other_section(interaction: Interaction, draft_id: str, event_id: int) -> None:
    async def act(director: Director, by: Organiser) -> Reply:
        return _preview(await director.turn_to(by, draft_id, event_id))

    await _on_the_preview(interaction, draft_id, act)


@routes.BY_HAND.handler
async def _by_hand(interaction: Interaction, draft_id: str) -> None:
    box = form(
        "Change boards",
        routes.BY_HAND_FORM.id(draft_id),
        "The boards you want, White first",
        style=discord.TextStyle.paragraph,
        placeholder="Ann - Ben\nCleo bye\nDev out\n(Opponents left over meet each other.)",
    )
    await interaction.response.send_modal(box)


@routes.BY_HAND_FORM.handler
async def _revise(interaction: Interaction, draft_id: str) -> None:
    async def act(director: Director, by: Organiser) -> Reply:
        return _preview(await director.revise(by, draft_id, typed(interaction)))

    await _on_the_preview(interaction, draft_id, act)


@routes.PUBLISH.handler
async def _publish(interaction: Interaction, draft_id: str) -> None:
    async def act(director: Director, by: Organiser) -> Reply:
        own = (await director.proposal(by, draft_id)).event.channel_id
        # The event's own channel may be gone, or an archived thread.
        channel_id = own if own and interaction.client.get_channel(own) else interaction.channel_id
        require_channel(interaction, channel_id)
        change, events = await director.publish(by, draft_id, channel_id)
        board = interaction.client.cog(Noticeboard)
        is_posted = all([await board.show(by.server, event.id) for event in events])
        posted, owed = f"It is posted in <#{channel_id}>.", "I will post it once Discord lets me."
        where = f"{posted if is_posted else owed} Undo takes it back, until it has a result."
        return done(change, f"Round {len(events[0].rounds)} is published", where)

    await _on_the_preview(interaction, draft_id, act)
