"""A team match as a message: who is free, the line-up, and then the card."""

from discord import ButtonStyle

from bot.club.dates import spelt_out
from bot.teams.cup import cup_winner
from bot.teams.events import round_called
from bot.teams.values import Availability, ClubTeams, TeamMatch, TeamSystem
from bot.text import counted, one_line
from cogs.common import routes
from cogs.common.match_cards import board_lines
from cogs.common.people import named
from cogs.common.replies import (
    BLUE,
    GREEN,
    MOST_OPTIONS,
    Reply,
    Row,
    add_field,
    button,
    embed,
    menu,
    plain,
)

_ANSWERS = {
    Availability.YES: ("Free", "I can play", ButtonStyle.success),
    Availability.MAYBE: ("If needed", "If needed", ButtonStyle.secondary),
    Availability.NO: ("Not free", "I cannot", ButtonStyle.secondary),
}
_NAMES_ROOM = 500


def match_reply(club: ClubTeams, match: TeamMatch) -> Reply:
    event = club.event_of(match)
    facts = [f"{match.day:%a} {spelt_out(match.day)}"] if match.day else []
    facts += [plain(match.details)] if match.details else []
    facts += [f"{plain(event.name)}, {round_called(event, match.round or 0)}"] if event else []
    shown = embed(
        plain(match.title),
        " · ".join([*facts, counted(len(match.boards), "board")]),
        board_lines(match),
        cup_verdict(club, match),
        colour=GREEN if match.is_over else BLUE,
        footer=f"Match #{match.id}",
    )
    card = button(
        "Correct the card" if match.is_over else "Enter the card", routes.ENTER_CARD.id(match.id)
    )
    if match.has_begun:
        return Reply(shown, [[card]])
    squad = dict.fromkeys(player for team in match.own_teams for player in team.squad)
    for answer, (heading, *_) in _ANSWERS.items():
        theirs = [player for player, own in match.answers.items() if own is answer]
        names = [named(player) + " (reserve)" * (player not in squad) for player in theirs]
        add_field(shown, f"{heading} ({len(names)})", _in_a_row(names))
    silent = [named(player) for player in squad if player.user_id and player not in match.answers]
    add_field(shown, "Yet to answer", _in_a_row(silent))
    day = match.day.toordinal() if match.day else 0
    answers = [
        button(label, routes.AM_FREE.id(match.id, day, answer), style)
        for answer, (_, label, style) in _ANSWERS.items()
    ]
    return Reply(shown, [answers, [button("Line-up", routes.LINE_UP.id(match.id)), card]])


def _in_a_row(names: list[str]) -> list[str]:
    kept = [
        name for count, name in enumerate(names, 1) if len(", ".join(names[:count])) < _NAMES_ROOM
    ]
    return [", ".join(kept) + f" and {len(names) - len(kept)} more" * (kept != names)] * bool(names)


def cup_verdict(club: ClubTeams, match: TeamMatch) -> str | None:
    event = club.event_of(match)
    if not (event and event.system is TeamSystem.KNOCKOUT and match.has_begun):
        return None
    lines = ["⚠ An earlier result has changed since, and would send another team here."]
    lines *= match.is_overtaken
    if match.is_over:
        side, rule = cup_winner(match)
        prize = "wins the cup" if match.round == event.rounds else "goes through"
        lines.insert(0, f"**{plain(match.names[side])}** {prize} {rule}.")
    return "\n".join(lines)


def match_menu(found: list[TeamMatch]) -> Row:
    options = [(one_line(m.dated_title, 100), str(m.id)) for m in found if m.is_known]
    return menu("Open a match", routes.TEAM_MATCH.id(), options[:MOST_OPTIONS]) if options else []
