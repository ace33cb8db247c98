"""Which match a card is of, and which half of it is whose."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import chain
from typing import NamedTuple

from bot.club.players.likeness import spelling_key
from bot.club.players.names import Directory, Name
from bot.club.settings import MAIN_POOL
from bot.club.values import DAYS_APART, Member, name_key
from bot.errors import KibitzError
from bot.imports.cards.draft import NEW, CardDraft, CardQuestion, CardTopic
from bot.teams.card import CardLine
from bot.teams.store import match_numbered, team_called
from bot.teams.values import AWAY, HOME, SIDES, ClubTeams, MatchBoard, Team, TeamMatch


class PlacedCard(NamedTuple):
    match: TeamMatch  # with the id 0 if it is new, as a team in it may have too
    lines: Sequence[CardLine]  # with the home team on the left
    notes: Sequence[str]


class CardPlacer:
    def __init__(
        self, draft: CardDraft, club: ClubTeams, directory: Directory, by: Member, today: date
    ) -> None:
        self._draft, self._club, self._directory = draft, club, directory
        self._by, self._today, self._headings = by, today, draft.card.teams
        self._lines, self._notes = list(draft.card.lines), list[str]()

    def place(self) -> PlacedCard:
        if match_id := self._draft.answers.get(CardTopic.MATCH):
            match = match_numbered(self._club, match_id)
            if not match.is_known:
                raise KibitzError("That match waits for the winners of the round before.")
            is_turned = self._is_turned(match)
        else:
            written = self._as_written()
            match = self._fixture_like(written) or written
            ours = written.own_teams[0]
            is_turned = written.side_of(ours) != match.side_of(ours)
            if not match.is_known:
                raise KibitzError(
                    f"I find no fixture of {ours.name} that is due. Pick one with match:, or "
                    f"begin the card with a line like: {ours.name} v Hilltop B"
                )
        lines = [line.turned for line in self._lines] if is_turned else self._lines
        return PlacedCard(match, lines, self._notes)

    def _is_turned(self, match: TeamMatch) -> bool:
        """Whether the away team is on the left."""
        keys, headings = (list(map(name_key, names)) for names in (match.names, self._headings))
        for side in SIDES:
            if headings[side] in keys:
                if headings[AWAY - side] not in keys:
                    self._notes.append(f"⚠ The card is headed {' v '.join(self._headings)}.")
                return keys.index(headings[side]) != side
        if all(self._headings):
            self._notes.append(f"⚠ The card is headed {' v '.join(self._headings)}.")
        side = HOME if match.teams[HOME] else AWAY
        return self._half_of(match.own_teams[0], is_alone=bool(match.opponent)) != side

    def _as_written(self) -> TeamMatch:
        by_name = {name_key(team.name): team for team in self._club.teams}
        home, away = (by_name.get(name_key(heading)) for heading in self._headings)
        opponent = None
        if not (home and away):
            half = HOME if home else AWAY if away else self._half_of(None, is_alone=True)
            team = home or away or self._team(self._headings[half])
            home, away = (team, None) if half == HOME else (None, team)
            opponent = self._headings[AWAY - half] or None
        boards = [MatchBoard(number) for number in range(1, len(self._lines) + 1)]
        return TeamMatch(0, (home, away), boards, opponent)

    def _team(self, heading: str) -> Team:
        """No team has that name. It may be the league's name for one."""
        active = [team for team in self._club.teams if not team.is_retired]
        chosen, may_be_new = (
            self._draft.answers.get(CardTopic.TEAM),
            bool(heading) and self._by.is_organiser,
        )
        if chosen:
            return team_called(self._club, f"#{chosen}")
        if may_be_new and (chosen == NEW or not active):
            return Team(0, heading, len(self._lines), MAIN_POOL)
        led = [team for team in active if team.is_led_by(self._by)]
        if not led or (len(led) == 1 and not heading):
            return led[0] if led else team_called(self._club, None)
        options = {team.id: team.name for team in led} | (
            {NEW: f"A new team, {heading}"} if may_be_new else {}
        )
        raise CardQuestion(CardTopic.TEAM, f"Which of our teams is {heading or 'this'}?", options)

    def _half_of(self, team: Team | None, is_alone: bool) -> int:
        """By who is known: to the club if it meets another, and else to this team's squad."""

        def is_ours(line: CardLine, half: int) -> bool:
            found = self._directory.exact(Name.read(line.players[half].name))
            return any(is_alone or (team and team.has(player)) for player in found)

        ours = [[is_ours(line, half) for half in SIDES] for line in self._lines]
        halves = [own.index(True) for own in ours if sum(own) == 1]
        is_by_colour = len(halves) == len(ours) > 1 and all(map(int.__ne__, halves, halves[1:]))
        if is_by_colour and not any(self._headings):
            white_first = (replace(line, left_has_white=True) for line in self._lines)
            self._lines = [
                x.turned if half else x for x, half in zip(white_first, halves, strict=True)
            ]
            self._notes.append("Our players change sides from board to board, so White is first.")
            return HOME
        if (answer := self._draft.answers.get(CardTopic.SIDE)) is not None:
            return answer
        if halves.count(HOME) != halves.count(AWAY):
            return max(SIDES, key=halves.count)
        first = self._lines[0].players
        options = {
            half: self._headings[half] or f"{first[half].name or 'Nobody'} and those below"
            for half in SIDES
        }
        raise CardQuestion(
            CardTopic.SIDE, f"Which side is {team.name if team else 'ours'}?", options
        )

    def _fixture_like(self, written: TeamMatch) -> TeamMatch | None:
        """One with this very card, or of its date, or else the latest that is due."""
        ours, day = written.own_teams[0], self._draft.day
        if self._draft.answers.get(CardTopic.MATCH) == NEW or not ours.id:
            return None
        found = [m for m in self._club.matches_of(ours) if m.is_known]
        if written.is_known:
            teams = sorted(map(name_key, written.names))
            near = [m for m in found if day and m.day and m.day.toordinal() == day and m.opponent]
            found = [m for m in found if sorted(map(name_key, m.names)) == teams] or [
                match for match in near if written.opponent and not match.has_begun
            ]
        else:
            found = [match for match in found if match.opponent]
        wanted = date.fromordinal(day) if day else self._today
        found.sort(key=lambda match: abs((match.day or wanted) - wanted))
        near = [m for m in found if day and m.day and abs(m.day - wanted).days <= DAYS_APART]
        again = [match for match in found if not day and self._has_these_players(match)]
        soon = self._today + timedelta(1)
        due = [m for m in found if not m.has_begun and (day or not m.day or m.day <= soon)]

        def is_its_leg(match: TeamMatch) -> bool:
            """The return match is another, though a card may name the two sides either way."""
            return not written.is_known or match.side_of(ours) == written.side_of(ours)

        turned = (*near, *again, *(match for match in due if match.event_id))
        return next(chain(filter(is_its_leg, (*near, *again, *due)), turned), None)

    def _has_these_players(self, match: TeamMatch) -> bool:
        """Most of them, in the same pairs."""
        played = {
            frozenset(spelling_key(player.name) for player in board.players if player)
            for board in match.boards
            if match.has_begun
        }
        pairs = (
            frozenset(spelling_key(p.name) for p in line.players if p.name) for line in self._lines
        )
        return 2 * sum(pair in played for pair in pairs) > len(self._lines)
