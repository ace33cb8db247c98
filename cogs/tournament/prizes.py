"""/tournament prizes, and the podium."""

from collections.abc import Sequence

from discord import app_commands

from bot.tournaments import printouts, prizes, tiebreak_explanations
from bot.tournaments.event import Event, EventTable, Placing, RankedBy
from bot.tournaments.knockout.bracket import brackets
from bot.tournaments.prizes import Award
from bot.tournaments.standings import best_performances
from cogs.common.events import done, suggest_events
from cogs.common.people import club_of
from cogs.common.replies import GREEN, Reply, add_field, embed, listed, plain
from cogs.common.responding import responds_privately
from cogs.common.routes import Interaction
from cogs.tournament.group import (
    name_of_all,
    organising_sections,
    sections_called,
    tournament,
)
from cogs.tournament.notices import name_of, names_of, standings_button
from cogs.tournament.standings import further, table_of

_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_BEST_PERFORMANCES, _ROOM = 5, 3600


@tournament.command(name="prizes")
@app_commands.rename(written="list")
@app_commands.autocomplete(event=suggest_events)
@responds_privately
async def show_prizes(
    interaction: Interaction,
    written: str | None = None,
    several: bool | None = None,
    event: str | None = None,
) -> Reply:
    """See who would win each prize as things stand. Organisers set the prizes here

    Args:
        written: For organisers, such as 1st £50, 2nd £25, U1600 £20, juniors: a book
        several: For organisers. True: one player may win a place and other prizes too
        event: Which tournament, if several are running
    """
    if written is None and several is None:
        async with club_of(interaction) as reader:
            sections = await sections_called(reader, event)
        return Reply(
            embed(
                f"Prizes of {plain(name_of_all(sections))}", *await _preview(interaction, sections)
            )
        )
    async with organising_sections(interaction, event) as (change, sections):
        for each in sections:
            await prizes.set_prizes(change, each, written, several)
    title = f"Prizes of {plain(name_of_all(sections))}"
    return done(change, title, *await _preview(interaction, sections))


async def _preview(interaction: Interaction, sections: Sequence[Event]) -> list[str]:
    lines = []
    for section in sections:
        table = await table_of(interaction, section.id)
        event = table.event
        rule = (
            "A player may win several." if prizes.allows_several(event) else "One prize a player."
        )
        lines += [f"**{plain(event.section or '')}**"] * (len(sections) > 1)
        lines.append(f"*{printouts.progress(table)}. {rule}*")
        if table.after or not event.format.is_run_here:
            lines += [_award_line(event, award) for award in prizes.awards(table)]
        else:
            lines += [_prize_text([prize]) for prize in prizes.prizes_of(event)]
    return [listed(lines, _ROOM)]


def _prize_text(shared: Sequence[prizes.Prize]) -> str:
    return plain(" and ".join(f"{p.name} ({p.reward})" if p.reward else p.name for p in shared))


def _award_line(event: Event, award: Award) -> str:
    if not award.winners:
        return f"{_prize_text(award.prizes)}: nobody"
    first = award.winners[0]
    said = [f"**{names_of(row.entrant for row in award.winners)}**{_points(event, first)}"]
    said += [f"place {first.place}"] * (
        first.place != award.prizes[0].rank or bool(award.prizes[0].eligible)
    )
    said += ["shared"] * (len(award.winners) > 1)
    return f"{_prize_text(award.prizes)}: {', '.join(said)}"


def _points(event: Event, row: Placing) -> str:
    is_a_cup = event.format.ranked_by is RankedBy.PROGRESS
    return "" if is_a_cup else f" {printouts.total_text(event, row.points)}"


def podium_reply(table: EventTable) -> Reply:
    def scored(row: Placing) -> str:
        performance = f" · performance {row.performance}" if row.performance else ""
        decided = tiebreak_explanations.deciding_tiebreak(table, row)
        why = f"\n-# Ahead on {decided}" if decided else ""
        return f"**{plain(row.entrant.name)}**{_points(event, row)}{performance}{why}"

    event = table.event
    podium = (
        f"{_MEDALS[r.place]} {r.place}. {scored(r)}" for r in table.places if r.place in _MEDALS
    )
    shown = embed(
        f"{plain(event.name)}: final results",
        listed(podium, 1500),
        colour=GREEN,
        footer=printouts.progress(table),
    )
    shown.url = event.url
    best = [
        f"{plain(row.entrant.name)} **{row.performance}** · "
        + (f"rated {row.entrant.rating}" if row.entrant.rating else "unrated")
        for row in best_performances(table)[:_BEST_PERFORMANCES]
    ]
    add_field(shown, "Best performances", best)
    if event.format.ranked_by is RankedBy.PROGRESS:
        plate = [each.winner for each in brackets(event) if each.is_plate and each.winner]
        add_field(shown, "Plate", [f"**{name_of(event, winner)}**" for winner in plate])
    awards = [
        _award_line(event, award)
        for award in prizes.awards(table)
        if prizes.has_own_prizes(event) or (award.prizes[0].eligible and award.winners)
    ]
    for start in range(0, min(len(awards), 30), 10):
        add_field(shown, "More prizes" if start else "Prizes", awards[start : start + 10])
    return Reply(shown, [[standings_button(event), *further(event, 0)]])
