"""Who is free for a match, who plays on which board, and what a league would query about that."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from bot.club.ledger.change import Change
from bot.club.ledger.reader import LedgerReader
from bot.club.ratings.careers import load_rows, start_of
from bot.club.values import Member, Person, Player
from bot.errors import KibitzError
from bot.scoring.rounding import whole
from bot.storage.database import upsert
from bot.storage.tables import availability
from bot.teams.store import write_boards
from bot.teams.values import AWAY, HOME, Availability, ClubTeams, OrderBy, Team, TeamMatch
from bot.text import counted
from bot.tournaments.event import rating_pool

_FACTS = {OrderBy.NATIONAL: "national_rating", OrderBy.FIDE: "fide_rating"}


class OrderRating(NamedTuple):
    rating: int
    is_stand_in: bool  # the club's, for want of the one that the league goes by

    def __str__(self) -> str:
        return f"{self.rating}" + " (club)" * self.is_stand_in


async def order_ratings(
    reader: LedgerReader, team: Team, people: Sequence[Player]
) -> dict[int, OrderRating]:
    pool, found = rating_pool(team.pool), {}
    for row in await load_rows(reader.connection, pool, {player.id for player in people}):
        official = row.particulars.get(_FACTS.get(team.order_by))
        own = whole(row.rating or start_of(row, reader.settings, pool).rating)
        found[row.id] = OrderRating(official or own, team.order_by in _FACTS and not official)
    return found


async def say_if_free(
    change: Change, match: TeamMatch, member: Member, answer: Availability
) -> None:
    """Anybody may, since a captain wants to know of reserves. No history keeps it."""
    if match.has_begun or (match.day and match.day < change.settings.today):
        raise KibitzError(f"It is too late for that: {match.title} has been played, or is past.")
    row = {"match_id": match.id, "player_id": (await change.enrol(member)).id}
    row |= {"server_id": change.server_id}
    await upsert(change.connection, availability, [{**row, "answer": answer.value}], ("answer",))


async def suggested(reader: LedgerReader, match: TeamMatch, team: Team) -> list[Player]:
    """The line-up so far, or else the strongest of the squad who are free, and then the rest."""
    if picked := line_up(match, team):
        return picked
    ratings = await order_ratings(reader, team, team.squad)
    possible = [p for p in team.squad if match.answers.get(p) is not Availability.NO]
    possible.sort(key=lambda player: -ratings[player.id].rating)
    free_first = sorted(possible, key=lambda p: match.answers.get(p) is not Availability.YES)
    return [player for player in possible if player in free_first[: len(match.boards)]]


def line_up(match: TeamMatch, team: Team) -> list[Player]:
    side = match.side_of(team) or HOME
    return [player for board in match.boards if (player := board.players[side])]


def require_to_be_picked(match: TeamMatch, team: Team) -> None:
    if match.side_of(team) is None or not match.is_known:
        raise KibitzError(f"{team.name} is not in that match, or its opponent is not known yet.")
    if match.has_begun:
        raise KibitzError("That match has results. To change its players, enter its card again.")


async def set_line_up(
    change: Change, match: TeamMatch, team: Team, people: Sequence[Person]
) -> None:
    require_to_be_picked(match, team)
    side = match.side_of(team) or HOME
    if len(people) > len(match.boards):
        raise KibitzError(
            f"That is {len(people)} players, and the match has "
            f"{counted(len(match.boards), 'board')}. /team move can change that."
        )
    picked = [await change.enrol_known(person) for person in people]
    taken = [board.players[AWAY - side] for board in match.boards]
    if twice := next((p for p in picked if picked.count(p) > 1 or p in taken), None):
        raise KibitzError(f"{twice.name} would play twice in that match.")
    ids = [player.id for player in picked] + [None] * (len(match.boards) - len(picked))
    column = "home_id" if side == HOME else "away_id"
    await write_boards(change, match, {n: {column: own} for n, own in enumerate(ids, 1)})


def out_of_order(
    team: Team, picked: Sequence[Player], ratings: Mapping[int, OrderRating]
) -> Iterator[str]:
    """Each player who is too far above the weakest on a higher board. It is only a warning."""
    for index, player in enumerate(picked[1:] if team.tolerance is not None else (), 1):
        weakest = min(picked[:index], key=lambda above: ratings[above.id].rating)
        gap = ratings[player.id].rating - ratings[weakest.id].rating
        if gap > (team.tolerance or 0):
            yield (
                f"{player.name} is rated {gap} above {weakest.name}, who is on a higher board. "
                f"The tolerance is {team.tolerance}."
            )


def doubts(club: ClubTeams, match: TeamMatch, team: Team) -> Iterator[str]:
    that_day = [m for m in club.matches if match.day and m.day == match.day and m.id != match.id]
    for player in line_up(match, team):
        if match.answers.get(player) is Availability.NO:
            yield f"{player.name} has said that they cannot play."
        if not team.has(player):
            yield f"{player.name} is not in the squad."
        for other in that_day:
            if not other.is_over and any(player in board.players for board in other.boards):
                yield f"{player.name} is also picked for {other.title} that day."
