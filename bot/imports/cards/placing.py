"""Which match a card is of, and which half of it is whose."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import chain, islice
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

_LATELY = 21  # days, for which a card with the same pairs is taken for a correction
_MOST_OFFERED = 8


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
        teams = {name_key(team.name) for team in self._club.teams}
        for name in (player.name for line in self._lines for player in line.players):
            if name_key(name) in teams and not self._directory.knows(name):
                raise KibitzError(f"{name} is a team, and is read as a player. Number the boards.")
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
        """The one that it plainly is. If it only may be one, the captain is asked."""
        ours = written.own_teams[0]
        if self._draft.answers.get(CardTopic.MATCH) == NEW:
            return None
        own = [match for match in self._club.matches_of(ours) if match.is_known]
        own.sort(key=self._days_off)
        teams = sorted(map(name_key, written.names))
        named = [
            match
            for match in own
            if (sorted(map(name_key, match.names)) == teams if written.is_known else match.opponent)
        ]
        # The return match is another, though a card may name the two sides either way.
        legs = [
            m for m in named if not written.is_known or m.side_of(ours) == written.side_of(ours)
        ]
        is_an_event = not legs and all(match.event_id for match in named)
        due = list(filter(self._is_due, named if is_an_event else legs))
        again = list(filter(self._is_more_of, legs))
        alike = list(filter(self._may_be_a_copy_of, reversed(self._club.matches)))
        rivals = [match for match in alike if match in legs or match not in named]
        if len(again) == 1 and not due:
            return again[0]
        is_plain = len(due) == 1 or (due and self._days_off(due[0]) < self._days_off(due[1]))
        if is_plain and not (again or rivals):
            return due[0]
        near = [m for m in own if m.day and self._days_off(m) <= DAYS_APART]
        near = [m for m in near if m in named or (m.opponent and not m.has_begun)]
        others = (m for m in legs if not m.has_begun or self._days_off(m) <= _LATELY)
        offered = {match.id: match for match in chain(due, again, alike, near, others)}
        options = {m.id: m.dated_title for m in islice(offered.values(), _MOST_OFFERED)}
        if options:
            new = {NEW: "Another match"} if written.is_known else {}
            raise CardQuestion(CardTopic.MATCH, "Which match is this card of?", options | new)
        return None

    def _days_off(self, match: TeamMatch) -> int:
        wanted = self._draft.day or self._today.toordinal()
        return abs(match.day.toordinal() - wanted) if match.day else 0

    def _is_due(self, match: TeamMatch) -> bool:
        """A card with no date may come days after its match, but not before it."""
        is_late = not self._draft.day and match.day and match.day <= self._today
        return not match.has_begun and self._days_off(match) <= (_LATELY if is_late else DAYS_APART)

    def _is_more_of(self, match: TeamMatch) -> bool:
        """Whether the card corrects that match, or has only boards that are open in it."""
        if not match.has_begun or self._days_off(match) > (
            DAYS_APART if self._draft.day else _LATELY
        ):
            return False
        still_open = {board.number for board in match.boards if not board.has_result}
        is_the_rest = self._draft.day and still_open >= {line.number for line in self._lines}
        return bool(is_the_rest) or 2 * self._pairs_in(match) > len(self._lines)

    def _may_be_a_copy_of(self, match: TeamMatch) -> bool:
        """Its games would then count twice."""
        if not (match.has_begun and (shared := self._pairs_in(match))):
            return False
        is_open = not match.is_over
        return is_open or self._days_off(match) <= _LATELY or 2 * shared > len(self._lines)

    def _pairs_in(self, match: TeamMatch) -> int:
        played = {
            frozenset(spelling_key(player.name) for player in board.players if player)
            for board in match.boards
        }
        pairs = (
            frozenset(spelling_key(p.name) for p in line.players if p.name) for line in self._lines
        )
        return sum(len(pair) > 1 and pair in played for pair in pairs)
