"""A club's teams, their matches and its own team events, as they stand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum

from bot.club.dates import spelt_out
from bot.club.values import WAITING, Member, Player, State
from bot.tournaments.event import points_text
from bot.tournaments.points import Scoring

HOME, AWAY = 0, 1
SIDES = (HOME, AWAY)


class OrderBy(StrEnum):
    CLUB = "club"
    NATIONAL = "national"
    FIDE = "FIDE"


class Availability(StrEnum):
    YES = "yes"
    MAYBE = "maybe"
    NO = "no"


class TeamSystem(StrEnum):
    ROUND_ROBIN = "round robin"
    DOUBLE_ROUND_ROBIN = "double round robin"
    KNOCKOUT = "knockout"


@dataclass(frozen=True)
class Team:
    id: int
    name: str
    boards: int
    pool: str
    tolerance: int | None = None
    order_by: OrderBy = OrderBy.CLUB
    channel_id: int | None = None
    is_retired: bool = False
    captain: Player | None = None
    squad: Sequence[Player] = ()

    def is_led_by(self, member: Member) -> bool:
        return member.is_organiser or bool(self.captain and self.captain.user_id == member.id)

    def has(self, player: Player) -> bool:
        return any(own.id == player.id for own in self.squad)


@dataclass(frozen=True)
class MatchBoard:
    number: int
    players: tuple[Player | None, Player | None] = (None, None)  # home and away
    marks: str | None = None  # None until a result counts
    id: int = 0
    result_id: int | None = None
    result_state: State | None = None
    reported: str | None = None  # the marks of a result that waits
    is_rated: bool = False

    @property
    def has_result(self) -> bool:
        return bool(self.marks) or self.result_state in WAITING

    def points(self, side: int) -> float:
        return Scoring().total(self.marks[side]) if self.marks else 0


@dataclass(frozen=True)
class TeamMatch:
    id: int
    teams: tuple[Team | None, Team | None]  # None for another club's, or until a cup has its winner
    boards: Sequence[MatchBoard]
    opponent: str | None = None
    day: date | None = None
    details: str | None = None
    home_has_white: bool | None = None  # on board 1
    event_id: int | None = None
    round: int | None = None
    answers: Mapping[Player, Availability] = field(default_factory=dict)
    pool: str | None = None  # of its event, once that is called off
    is_overtaken: bool = False  # it was played, and a correction has sent another team to it

    @property
    def names(self) -> tuple[str, str]:
        home, away = (team.name if team else self.opponent or "To come" for team in self.teams)
        return home, away

    @property
    def title(self) -> str:
        return (f" {self.score_text} " if self.has_begun else " v ").join(self.names)

    @property
    def dated_title(self) -> str:
        return self.title + (f" · {spelt_out(self.day)}" if self.day else "")

    @property
    def own_teams(self) -> list[Team]:
        return [team for team in self.teams if team]

    @property
    def is_known(self) -> bool:
        """Who meets whom."""
        return bool(self.opponent) or all(self.teams)

    @property
    def has_begun(self) -> bool:
        return any(board.has_result for board in self.boards)

    @property
    def is_over(self) -> bool:
        return all(board.marks for board in self.boards)

    def side_of(self, team: Team) -> int | None:
        return next((s for s, own in enumerate(self.teams) if own and own.id == team.id), None)

    def points(self, side: int) -> float:
        return sum(board.points(side) for board in self.boards)

    @property
    def score_text(self) -> str:
        return "–".join(points_text(self.points(side)) for side in SIDES)

    def has_white(self, side: int, number: int) -> bool | None:
        """Colours alternate by board."""
        if self.home_has_white is None:
            return None
        return self.home_has_white == ((side + number) % 2 == 1)


@dataclass(frozen=True)
class TeamEvent:
    id: int
    name: str
    system: TeamSystem
    teams: Sequence[Team]  # by seed
    pool: str
    day: date
    tiebreaks: Sequence[str]
    channel_id: int | None
    matches: Sequence[TeamMatch]

    @property
    def rounds(self) -> int:
        return max(match.round or 0 for match in self.matches)

    @property
    def is_over(self) -> bool:
        return all(match.is_over for match in self.matches)

    def round(self, number: int) -> list[TeamMatch]:
        return [match for match in self.matches if match.round == number]


@dataclass(frozen=True)
class ClubTeams:
    teams: Sequence[Team] = ()
    matches: Sequence[TeamMatch] = ()  # by date, with those that have none last
    events: Sequence[TeamEvent] = ()

    def matches_of(self, team: Team) -> list[TeamMatch]:
        return [match for match in self.matches if match.side_of(team) is not None]

    def event_of(self, match: TeamMatch) -> TeamEvent | None:
        return next((event for event in self.events if event.id == match.event_id), None)
