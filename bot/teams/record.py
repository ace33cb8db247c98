"""A team's season, by match and by player."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.club.ledger.closed_seasons import closed_seasons
from bot.club.ledger.reader import LedgerReader
from bot.club.standings import WinsDrawsLosses
from bot.club.values import Player, Season, name_key
from bot.teams.values import AWAY, ClubTeams, Team, TeamMatch
from bot.tournaments.points import WHITE_SCORE, Mark


@dataclass(frozen=True)
class PlayersRecord:
    player: Player
    games: WinsDrawsLosses
    forfeit_wins: int
    opponents: int | None  # the average rating of the visitors who had one


@dataclass(frozen=True)
class TeamRecord:
    matches: Sequence[TeamMatch]  # those that have begun, by date
    won: WinsDrawsLosses  # of those that are over
    game_points: tuple[float, float]  # for and against
    players: Sequence[PlayersRecord]  # most points first


def season_of(match: TeamMatch, closed: Sequence[Season]) -> int:
    """Its id, or 0 for the open one. A match goes with its first game."""
    first = min((board.result_id for board in match.boards if board.result_id), default=0)
    day = match.day.toordinal() if match.day else 0
    return next((s.id for s in closed if (first or s.last_day) and s.reaches(day, first)), 0)


async def team_record(
    reader: LedgerReader, club: ClubTeams, team: Team, season_id: int
) -> TeamRecord:
    closed = await closed_seasons(reader)
    begun = (match for match in club.matches_of(team) if match.has_begun)
    return record_in([match for match in begun if season_of(match, closed) == season_id], team)


def record_in(matches: Sequence[TeamMatch], team: Team) -> TeamRecord:
    scores, sat = [], dict[Player, list[tuple[str, Player | None]]]()
    scored = conceded = 0.0
    for match in matches:
        side = match.side_of(team) or 0
        own, other = match.points(side), match.points(AWAY - side)
        scored, conceded = scored + own, conceded + other
        scores += [1 if own > other else 0.5 if own == other > 0 else 0] * match.is_over
        for board in match.boards:
            if board.marks and (player := board.players[side]):
                marks = board.marks[side] + board.marks[AWAY - side]
                sat.setdefault(player, []).append((marks, board.players[AWAY - side]))
    players = [_players_record(player, boards) for player, boards in sat.items()]
    players.sort(
        key=lambda each: (-each.games.points, each.games.games, name_key(each.player.name))
    )
    return TeamRecord(matches, WinsDrawsLosses.of(scores), (scored, conceded), players)


def _players_record(player: Player, boards: Sequence[tuple[str, Player | None]]) -> PlayersRecord:
    played = [(WHITE_SCORE[marks], met) for marks, met in boards if marks in WHITE_SCORE]
    ratings = [met.visiting for _, met in played if met and met.visiting]
    return PlayersRecord(
        player,
        WinsDrawsLosses.of([score for score, _ in played]),
        sum(marks[0] == Mark.FORFEIT_WIN for marks, _ in boards),
        round(sum(ratings) / len(ratings)) if ratings else None,
    )
