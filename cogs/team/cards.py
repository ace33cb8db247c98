"""/team card and forfeit, and the buttons of a card's preview."""

import datetime
from functools import partial

import discord
from discord import TextStyle, app_commands

from bot.club.dates import read_date
from bot.club.values import Member, Player
from bot.errors import KibitzError
from bot.imports.cards.service import CardPreview
from bot.imports.service import FileOptions
from bot.teams import scoring
from bot.teams.organising import require_may_score
from bot.teams.store import load_teams, match_called, match_numbered
from bot.teams.values import ClubTeams, TeamMatch
from cogs.common import routes
from cogs.common.files import download, suggest_encodings
from cogs.common.match_cards import board_lines, card_preview
from cogs.common.organisers import calling_organisers
from cogs.common.people import acting_member, server_of, settings_of
from cogs.common.replies import Reply, form, note, plain
from cogs.common.responding import (
    chosen,
    edit,
    in_time,
    one_at_a_time,
    respond,
    responds,
    responds_privately,
    send,
    typed,
    updates,
)
from cogs.common.routes import Interaction
from cogs.team.group import changing_teams, suggest_matches, team_group, teams_of, with_undo_for
from cogs.team.notices import cup_verdict

_WRITTEN = {"10": "1-0", "01": "0-1", "==": "½-½", "+-": "+/-", "-+": "-/+", "--": "-/-", None: "v"}


@team_group.command()
@app_commands.autocomplete(match=suggest_matches, encoding=suggest_encodings)
async def card(
    interaction: Interaction,
    match: str | None = None,
    file: discord.Attachment | None = None,
    date: str | None = None,
    encoding: str | None = None,
) -> None:
    """Captains: enter or correct a match card, typed, pasted or from a file, with a preview

    Args:
        match: Which: the one that the card's headings fit, if left out
        file: The league's card, as CSV, XLSX or a saved web page
        date: When it was played, if not on the fixture's or the card's date
        encoding: How the file was saved, if its names come out wrong
    """
    by, club = await acting_member(interaction), await teams_of(interaction)
    meant = match_called(club, match) if match else None
    _require_scorer(by, club, meant)
    if not file:
        settings = await settings_of(interaction)
        day = read_date(date, settings.today, settings.date_order).toordinal() if date else 0
        await _ask(interaction, meant, day)
        return

    async def reply() -> Reply:
        cards, given = interaction.client.services.imports.cards, FileOptions(date=date)
        read = await cards.read_file(by, file.size, partial(download, file), encoding)
        match_id = meant.id if meant else 0
        return card_preview(await cards.preview(server_of(interaction), by, read, match_id, given))

    await respond(interaction, reply(), private=True)


def _require_scorer(by: Member, club: ClubTeams, match: TeamMatch | None) -> None:
    if match:
        require_may_score(by, match)
    elif not (by.is_organiser or any(team.is_led_by(by) for team in club.teams)):
        raise KibitzError("That is for organisers, and for the teams' captains.")


@routes.ENTER_CARD.handler
async def _pressed(interaction: Interaction, match_id: int) -> None:
    meant = match_numbered(await teams_of(interaction), match_id)
    require_may_score(await acting_member(interaction), meant)
    await _ask(interaction, meant, 0)


async def _ask(interaction: Interaction, match: TeamMatch | None, day: int) -> None:
    box = form(
        "Match card",
        routes.CARD_FORM.id(match.id if match else 0, day),
        "Paste the card, or type a board a line",
        style=TextStyle.paragraph,
        placeholder="Riverside A v Hilltop B\n1. Ann Lee 1-0 Otto Vane (1880)",
        default=match and _as_typed(match),
    )
    await interaction.response.send_modal(box)


def _as_typed(match: TeamMatch) -> str | None:
    """What is known so far, for the captain to fill in or correct."""

    def seat(player: Player | None) -> str:
        return player.name + f" ({player.visiting})" * bool(player.visiting) if player else ""

    lines = [
        f"{b.number}. {seat(b.players[0])} {_WRITTEN[b.marks or b.reported]} {seat(b.players[1])}"
        for b in match.boards
        # A number at a name's end would be read as a rating, and a board that is left out stays.
        if any(b.players) and not any(p and p.name.split()[-1].isdigit() for p in b.players)
    ]
    return "\n".join([" v ".join(match.names), *lines])[:4000] if lines else None


@routes.CARD_FORM.handler
@responds_privately
async def _typed(interaction: Interaction, match_id: int, day: int) -> Reply:
    cards, by = interaction.client.services.imports.cards, await acting_member(interaction)
    _require_scorer(by, await teams_of(interaction), None)
    given = FileOptions(date=datetime.date.fromordinal(day).isoformat() if day else None)
    read = await cards.read_text(by, typed(interaction))
    return card_preview(await cards.preview(server_of(interaction), by, read, match_id, given))


@updates
async def _answered(interaction: Interaction, draft_id: str, key: str, answer: int) -> Reply:
    cards, by = interaction.client.services.imports.cards, await acting_member(interaction)
    return card_preview(await cards.answer(server_of(interaction), by, draft_id, key, answer))


routes.CARD_ANSWER.handler(_answered)


@routes.CARD_CHOICE.handler
async def _chosen(interaction: Interaction, draft_id: str, key: str) -> None:
    await _answered(interaction, draft_id, key, int(chosen(interaction)))


@routes.RECORD_CARD.handler
async def _record(interaction: Interaction, draft_id: str, checksum: str) -> None:
    async def replies() -> tuple[Reply, Reply | None]:
        cards, by = interaction.client.services.imports.cards, await acting_member(interaction)
        server_id, channel_id = server_of(interaction), interaction.channel_id
        outcome = await cards.record(server_id, by, draft_id, checksum, channel_id)
        if isinstance(outcome, CardPreview):
            return card_preview(outcome), None
        change, match = outcome
        if not change.has_edits:
            return note("That card is recorded already. Nothing was changed."), None
        verdict = cup_verdict(await teams_of(interaction), match) or ""
        done = with_undo_for(by, change, plain(match.title), board_lines(match), verdict)
        if any(board.reported for board in match.boards):
            done = await calling_organisers(interaction, done, "these wait in /club pending.")
        return note("Recorded."), done

    with one_at_a_time(draft_id):
        in_its_place, recorded = await in_time(interaction, replies(), in_place=True)
        await edit(interaction, in_its_place)
        if recorded:
            await send(interaction, recorded)


@team_group.command()
@app_commands.autocomplete(match=suggest_matches)
@responds
async def forfeit(interaction: Interaction, match: str, team: str) -> Reply:
    """Captains: a team loses, unrated, every board of a match that has no result

    Args:
        match: Which
        team: The one that did not play
    """
    async with changing_teams(interaction) as at_work:
        require_may_score(at_work.by, meant := match_called(at_work.club, match))
        await scoring.forfeit(at_work.change, at_work.by, meant, team)
        now = match_numbered(club := await load_teams(at_work.change), meant.id)
    return at_work.reply(plain(now.title), board_lines(now), cup_verdict(club, now) or "")
