"""/tournament add: from written names to entries."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

from discord import app_commands
from discord.app_commands import Range

from bot.club.standings import known_players
from bot.club.values import Person, Player
from bot.text import counted, one_line
from bot.tournaments import entries
from bot.tournaments.event import Entrant, Event
from bot.tournaments.sections import enter_in_sections
from cogs.common import routes
from cogs.common.events import done, suggest_events
from cogs.common.organisers import for_organisers, organiser, reading
from cogs.common.people import members_among, server_of, suggest_players, suggest_tags
from cogs.common.replies import AMBER, Reply, button, embed, listed, note, plain
from cogs.common.responding import respond, responds, send
from cogs.common.routes import Interaction
from cogs.tournament.group import (
    Which,
    name_of_all,
    organising_sections,
    sections_called,
    tournament,
)
from cogs.tournament.notices import names_of


@tournament.command()
@app_commands.autocomplete(
    players=for_organisers(suggest_players), tag=for_organisers(suggest_tags), event=suggest_events
)
async def add(
    interaction: Interaction,
    players: str | None = None,
    tag: str | None = None,
    rating: Range[int, 100, 3500] | None = None,
    new: bool = False,
    event: str | None = None,
) -> None:
    """Organisers: enter members, guests or a whole tag, before the start or late

    Args:
        players: Names or mentions, with commas between them. A new name becomes a guest
        tag: Everybody who has this tag
        rating: To seed them by. A newcomer is also rated from it
        new: True: a name that is like a known one is a new guest all the same
        event: Which tournament, if several are running
    """

    async def reply() -> Reply:
        await organiser(interaction)
        ledger, server_id = interaction.client.services.ledger, server_of(interaction)
        members = partial(members_among, interaction.guild)
        named = await entries.whom_to_enter(ledger, server_id, players or "", tag, new, members)
        if not named.people:
            async with reading(interaction) as reader:
                return _which_ones((await sections_called(reader, event))[0], named.unclear, rating)
        shown, found = await _entered(interaction, event, named.people, rating, named.new_guests)
        questions.extend([_which_ones(found, named.unclear, rating)] if named.unclear else [])
        return shown

    questions: list[Reply] = []
    # Discord shows everybody the options behind a public answer, and the tag may be private.
    await respond(interaction, reply(), private=bool(tag))
    for question in questions:
        await send(interaction, question)


@routes.ENTER_PLAYER.handler
@responds
async def _enter_player(
    interaction: Interaction, event_id: int, player_id: int, rating: int
) -> Reply:
    async with reading(interaction) as reader:
        meant = [p.person for p in await known_players(reader) if p.id == player_id]
    return (await _entered(interaction, event_id, meant, rating or None, []))[0]


async def _entered(
    interaction: Interaction,
    which: Which,
    people: Sequence[Person],
    rating: int | None,
    new_guests: Sequence[str],
) -> tuple[Reply, Event]:
    async with organising_sections(interaction, which) as (change, sections):
        if isinstance(which, int) and sections[0].lowest_rating is None:
            sections = [each for each in sections if each.id == which]
        changed = await enter_in_sections(change, sections, people, rating)
    if not (changed and change.has_edits):
        return note(f"They are in {name_of_all(sections)} already."), sections[0]
    lines = []
    for before, after in changed:
        lines += [f"**{plain(after.section or '')}**"] * (len(changed) > 1)
        lines += _lines(before, after, rating)
    if new_guests:
        lines.append(f"New guests: {plain(one_line(', '.join(new_guests), 500))}")
    entered = [after for _, after in changed]
    return done(change, f"Entered in {plain(name_of_all(entered))}", *lines), entered[0]


def _lines(before: Event, after: Event, rating: int | None) -> list[str]:
    was = {e.id: (e.is_playing, e.rating, e.club_rating) for e in before.entrants}
    added = [e for e in after.entrants if was.get(e.id) != (e.is_playing, e.rating, e.club_rating)]
    lines = [
        names_of(added),
        f"{counted(sum(e.is_playing for e in after.entrants), 'player')} in all.",
    ]
    lines += _about_ratings(added, rating)
    if after.rounds:
        mend = "`/tournament bye` gives points for rounds missed."
        if not after.format.takes_booked_byes:
            mend = "`/tournament board` sets up games missed, and `result` clears a forfeit."
        lines.append(f"They play from round {after.next_round}. {mend}")
    lines += filter(None, [after.format.dead_end_warning(after)])
    return lines


def _about_ratings(added: list[Entrant], rating: int | None) -> list[str]:
    if rating is None:
        unrated = names_of(entrant for entrant in added if not entrant.rating)
        return [f"Unrated, so seeded last: {unrated}. `rating:` gives them one."] * bool(unrated)
    lines = []
    if starting := [entrant for entrant in added if entrant.club_rating == rating]:
        lines.append(f"Seeded at {rating}, and rated from it: {names_of(starting)}.")
    if others := [f"{plain(e.name)} {e.club_rating}" for e in added if e.club_rating != rating]:
        theirs = listed(others, 700).replace("\n", ", ")
        lines.append(
            f"Seeded at {rating}, but still rated from their club rating: {theirs}. "
            "`/club start-rating` changes that."
        )
    return lines


def _which_ones(event: Event, unclear: dict[str, list[Player]], rating: int | None) -> Reply:
    lines = (
        plain(f"{one_line(name)}: is that {' or '.join(player.name for player in near)}?")
        for name, near in unclear.items()
    )
    shown = embed(
        "Not entered yet",
        listed(lines, 3000),
        colour=AMBER,
        footer="If it is somebody else, add them again with new:True.",
    )
    buttons = [
        button(f"Enter {player.name}", routes.ENTER_PLAYER.id(event.id, player.id, rating or 0))
        for player in dict.fromkeys(chain(*unclear.values()))
    ]
    return Reply(shown, [buttons[start : start + 5] for start in range(0, 25, 5)], private=True)
