"""/federation: what rating offices need to know of players and events."""

from functools import partial

from discord import TextStyle, app_commands

from bot.app import Kibitz
from bot.club.ledger.actions import Action
from bot.club.players.names import Directory
from bot.club.players.particulars import Particulars
from bot.club.standings import known_players
from bot.errors import KibitzError
from bot.offices import editing
from bot.offices.fide import fide_lacks
from bot.text import counted
from bot.tournaments.store import events_called, load, sections_with
from bot.tournaments.trf.head import ReportHead
from cogs.common import routes
from cogs.common.events import suggest_events
from cogs.common.organisers import changing, organiser, reading
from cogs.common.people import acting_member, club_of, members_among, named, suggest_players
from cogs.common.replies import Reply, add_field, embed, form, listed, plain
from cogs.common.responding import responds_privately, typed
from cogs.common.results import change_reply
from cogs.common.routes import Interaction

_NAMES_A_FORM = 60

federation_group = app_commands.Group(name="federation", description="For rating offices")


@federation_group.command()
@app_commands.autocomplete(player=suggest_players)
@responds_privately
async def player(
    interaction: Interaction,
    player: str | None = None,
    name: str | None = None,
    fide_id: str | None = None,
    fide_rating: str | None = None,
    national_id: str | None = None,
    national_rating: str | None = None,
    federation: str | None = None,
    title: str | None = None,
    sex: str | None = None,
    born: str | None = None,
    look_up: bool = False,
) -> Reply:
    """See a player's ids and federation ratings. Organisers set them, or clear one with none

    Args:
        player: Whose: yours, if left out
        name: As reports should have it, surname first: van der Berg, Ed
        fide_id: Such as 1503014
        fide_rating: Their standard rating
        national_id: Such as a US Chess id or an ECF code
        national_rating: Their standard rating
        federation: Three letters, such as ENG
        title: Such as FM
        sex: m or w
        born: A year, or a date such as 1985-03-24
        look_up: Fill in the name, federation, title, year and rating from FIDE's list
    """
    written = {"name": name, "fide_id": fide_id, "fide_rating": fide_rating, "title": title}
    written |= {"national_id": national_id, "national_rating": national_rating}
    written |= {"federation": federation, "sex": sex, "born": born}
    given = {key: text for key, text in written.items() if text is not None}
    who = await (organiser if given or look_up else acting_member)(interaction)
    async with club_of(interaction) as reader:
        directory = Directory(await known_players(reader))
    members = partial(members_among, interaction.guild)
    person = await directory.person_called(player, members) if player else who
    async with club_of(interaction) as reader:
        found = await reader.find(person)
    known = found.particulars if found else {}
    if look_up:
        if not (wanted := fide_id or known.get("fide_id")):
            raise KibitzError("Give fide_id: to look a player up.")
        lichess = interaction.client.services.finder.lichess
        given = await editing.from_fides_list(lichess, wanted, known) | given
    if given:
        async with changing(interaction, Action.PARTICULARS) as change:
            found = await editing.set_particulars(change, person, given)
        lines = map(plain, Particulars(**found.particulars).lines)
        return change_reply(change, named(found), *lines, with_ratings=False)
    sees_all = who.is_organiser or bool(found and found.user_id == who.id)
    shown = Particulars(**known) if sees_all else Particulars(**known).public
    said = listed(map(plain, shown.lines)) or "Nothing is noted."
    footer = "Only organisers and the player see the ids, the name in reports, sex and birth."
    return Reply(embed(plain(found.name if found else person.name), said, footer=footer))


@federation_group.command()
@app_commands.autocomplete(event=suggest_events, like=suggest_events)
@responds_privately
async def event(
    interaction: Interaction,
    event: str | None = None,
    city: str | None = None,
    federation: str | None = None,
    arbiter: str | None = None,
    deputy: str | None = None,
    clock: str | None = None,
    affiliate: str | None = None,
    director_id: str | None = None,
    state: str | None = None,
    zip: str | None = None,
    like: str | None = None,
) -> Reply:
    """Organisers: say where and how a tournament was played, and see what its report lacks

    Args:
        event: Which tournament: the one that is running, or else the latest, if left out
        city: Where it was played
        federation: The host's, in three letters such as ENG
        arbiter: The chief arbiter's name
        deputy: The deputy's name
        clock: Such as 90+30, or G/60;d5
        affiliate: For US Chess: the club's id, such as A1234567
        director_id: For US Chess: the chief director's member id
        state: For US Chess: two letters
        zip: For US Chess: the ZIP code
        like: Copy all of these from an earlier tournament
    """
    written = {"city": city, "federation": federation, "arbiter": arbiter, "deputy": deputy}
    written |= {"clock": clock, "affiliate": affiliate, "director_id": director_id}
    written |= {"state": state, "zip": zip}
    given = {key: text for key, text in written.items() if text is not None}
    async with changing(interaction, Action.TOURNAMENT) as change:
        if like:
            earlier = ReportHead.of((await events_called(change, like))[0])
            given = {key: text for key in written if (text := earlier.detail(key))} | given
        sections = await events_called(change, event)
        await editing.set_details(change, sections, given)
        first = await load(change, sections[0].id)
    head = ReportHead.of(first)
    lines = [f"{key}: {plain(text)}" for key in written if (text := head.detail(key))]
    reply = change_reply(change, plain(first.whole_name), *lines, with_ratings=False)
    if reply.embed and first.fits_a_report:
        add_field(reply.embed, "FIDE's report still lacks", map(plain, fide_lacks(first)))
    return reply


@routes.SURNAMES.handler
async def _ask_surnames(interaction: Interaction, event_id: int) -> None:
    async with reading(interaction) as reader:
        unknown = editing.without_surnames(
            await sections_with(reader, await load(reader, event_id))
        )
    if not unknown:
        raise KibitzError("Every surname is known by now. Export the report again.")
    box = form(
        "Check the surnames",
        routes.SURNAMES_FORM.id(event_id),
        "Surname first, then a comma. Mend my guesses",
        style=TextStyle.paragraph,
        default="\n".join(map(editing.proposed_name, unknown[:_NAMES_A_FORM])),
    )
    await interaction.response.send_modal(box)


@routes.SURNAMES_FORM.handler
@responds_privately
async def _surnames(interaction: Interaction, event_id: int) -> Reply:
    async with changing(interaction, Action.PARTICULARS) as change:
        sections = await sections_with(change, await load(change, event_id))
        names = await editing.set_surnames(change, sections, typed(interaction))
    title, lines = f"{counted(len(names), 'surname')} noted", listed(map(plain, names), 3000)
    return change_reply(change, title, lines, "", "Export the report again.", with_ratings=False)


async def setup(bot: Kibitz) -> None:
    bot.tree.add_command(federation_group)
