"""The pages of teams and of team events. They have results, and never who will be where."""

from collections.abc import Sequence
from itertools import groupby

from bot.club.dates import spelt_out
from bot.club.values import Player, Season
from bot.pages.club_view import ClubView
from bot.pages.page import Page, PageCell, PageGrid, PageLink, PagePart
from bot.teams.cup import cup_winner
from bot.teams.events import TEAM_TIEBREAKS, TeamPlacing, round_called
from bot.teams.record import record_in, season_of
from bot.teams.values import ClubTeams, Team, TeamEvent, TeamMatch, TeamSystem
from bot.tournaments.event import points_text
from bot.tournaments.printouts import marks_text


def teams_page(club: ClubTeams) -> Page:
    rows = [(PageLink(team.name, f"team-{team.id}"), _latest(club, team)) for team in club.teams]
    parts = [PagePart(grid=PageGrid(("Team", "Latest result"), rows, (0, 1)))]
    events = [
        (PageLink(e.name, f"team-event-{e.id}"), spelt_out(e.day)) for e in reversed(club.events)
    ]
    parts += [PagePart("Team events", grid=PageGrid(("Event", "From"), events, (0,)))] * bool(
        events
    )
    return Page("teams", "Teams", parts)


def _latest(club: ClubTeams, team: Team) -> PageCell:
    played = [match for match in club.matches_of(team) if is_public(match)]
    return _link(played[-1]) if played else ""


def is_public(match: TeamMatch) -> bool:
    return any(board.marks for board in match.boards)


def _link(match: TeamMatch) -> PageCell:
    return (
        PageLink(match.title, f"match-{match.id}") if is_public(match) else " v ".join(match.names)
    )


def _day(match: TeamMatch) -> str:
    return spelt_out(match.day) if match.day and is_public(match) else ""


def team_page(view: ClubView, club: ClubTeams, team: Team, closed: Sequence[Season]) -> Page:
    names, parts = {0: "This season"} | {season.id: season.name for season in closed}, []
    played = [match for match in reversed(club.matches_of(team)) if is_public(match)]
    for season_id, own in groupby(played, lambda match: season_of(match, closed)):
        record = record_in(list(own), team)
        won, name = record.won, names[season_id]
        matches = [(_link(match), _day(match)) for match in record.matches]
        said = f"Won {won.wins}, drawn {won.draws}, lost {won.losses}."
        parts.append(PagePart(name, said, PageGrid(("Match", "Date"), matches, (0,))))
        players = [
            (view.cell(each.player.id), points_text(each.games.points), str(each.games.games))
            for each in record.players
        ]
        parts.append(
            PagePart(
                f"{name}, by player", grid=PageGrid(("Name", "Points", "Games"), players, (0,))
            )
        )
    return Page(f"team-{team.id}", team.name, parts, "It has played no match yet." * (not parts))


def match_page(view: ClubView, match: TeamMatch) -> Page:
    def seat(player: Player | None) -> PageCell:
        if player and player.visiting:
            return f"{view.text(player.id)} ({player.visiting})"
        return view.cell(player.id) if player else "Nobody"

    rows = [
        (str(board.number), seat(board.players[0]), marks_text(board.marks), seat(board.players[1]))
        for board in match.boards
        if board.marks
    ]
    grid = PageGrid(("#", match.names[0], "Result", match.names[1]), rows, (1, 3))
    lead = _day(match) + " · not every board has finished" * (not match.is_over)
    key = "+ and − are forfeits." * any("-" in (board.marks or "") for board in match.boards)
    return Page(f"match-{match.id}", match.title, [PagePart(grid=grid, key=key)], lead)


def team_event_page(event: TeamEvent, table: Sequence[TeamPlacing]) -> Page:
    """A knockout has no table."""
    rows: list[Sequence[PageCell]] = [
        (
            str(row.place),
            PageLink(row.team.name, f"team-{row.team.id}"),
            str(row.played),
            *map(points_text, (row.match_points, *row.values)),
        )
        for row in table
    ]
    key = " · ".join(("MP: match points", *(f"{c}: {TEAM_TIEBREAKS[c]}" for c in event.tiebreaks)))
    grid = PageGrid(("#", "Team", "Played", "MP", *event.tiebreaks), rows)
    parts = [PagePart("Table", grid=grid, key=key)] * bool(rows)
    is_a_cup = event.system is TeamSystem.KNOCKOUT
    for number in range(1, event.rounds + 1):
        matches = [(_link(m), _winner(m) if is_a_cup else _day(m)) for m in event.round(number)]
        grid = PageGrid(("Match", "Winner" if is_a_cup else "Date"), matches, (0, 1))
        parts.append(PagePart(round_called(event, number).capitalize(), grid=grid))
    lead = f"{event.system.capitalize()}, from {spelt_out(event.day)}"
    return Page(f"team-event-{event.id}", event.name, parts, lead)


def _winner(match: TeamMatch) -> str:
    if not match.is_over:
        return ""
    side, rule = cup_winner(match)
    return f"{match.names[side]}, {rule}"
