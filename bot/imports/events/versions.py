"""A report may be a later version of an event that is here already. Then it replaces that."""

from dataclasses import dataclass, replace

from bot.club.players.likeness import spelling_key
from bot.club.values import name_key
from bot.imports.batch import place_key
from bot.imports.events.draft import place_of
from bot.tournaments.event import Board, Entrant, Event
from bot.tournaments.points import WHITE_SCORE
from bot.tournaments.trf.identities import main_line
from bot.tournaments.trf.reader import TournamentReport
from bot.tournaments.trf.writer import distinct

_DAYS_APART = 6  # a weekly event of one name is a new one each week
_ENOUGH_GAMES = 8  # to know an event under another name or date
_Key = tuple[int, frozenset[int]]  # a round, and the players by their numbers in the file


@dataclass(frozen=True)
class EarlierVersion:
    event: Event
    same_people: dict[int, Entrant]  # by their numbers in the file
    boards: dict[_Key, Board]

    @classmethod
    def of(cls, report: TournamentReport, earlier: Event) -> "EarlierVersion":
        names = distinct([entrant.name for entrant in earlier.entrants])
        by_key = {spelling_key(way): e for e in earlier.entrants for way in e.spellings}
        by_key |= {h.partition(":")[2]: e for e in earlier.entrants for h in e.handles}
        by_key |= {spelling_key(main_line(e, False).name): e for e in earlier.entrants}
        by_key |= dict(zip(map(spelling_key, names), earlier.entrants, strict=True))
        keys = ((entrant.id, spelling_key(entrant.name)) for entrant in report.event.entrants)
        same = {own: by_key[key] for own, key in keys if key in by_key}
        numbers = {entrant.id: own for own, entrant in same.items()}
        boards = {
            (each.number, frozenset(numbers.get(side, -side) for side in board.sides)): board
            for each in earlier.rounds
            for board in each.boards
        }
        return cls(earlier, same, boards)

    def board_like(self, number: int, board: Board) -> Board | None:
        return self.boards.get((number, frozenset(board.sides)))

    def is_earlier_than(self, report: TournamentReport) -> bool:
        """Most of the games that both have played out are the same. Dates count where few are."""
        old, new = self.event, report.event
        starts = [old.day, *(each.day for each in old.rounds[:1])]
        is_near = not report.is_dated or any(abs((d - new.day).days) <= _DAYS_APART for d in starts)
        is_namesake = is_near and name_key(old.name) == name_key(new.name)
        compared = [
            (board, self.board_like(each.number, board))
            for each in new.rounds[: len(old.rounds)]
            for board in each.games
            if board.marks in WHITE_SCORE
        ]
        if not compared:
            has_the_field = 2 * len(self.same_people) > len(old.entrants)
            is_over_and_before = new.is_over and new.day < old.day
            return is_namesake and has_the_field and not (old.is_over or is_over_and_before)
        if is_namesake:
            agreeing = sum(self._marks(like, b) in (None, b.marks) for b, like in compared if like)
            return 4 * agreeing + 2 >= 3 * len(compared)
        same = sum(self._marks(like, board) == board.marks for board, like in compared if like)
        return same >= _ENOUGH_GAMES and 10 * same >= 9 * len(compared)

    def has_all_of(self, new: Event) -> bool:
        old = self.event
        if (len(self.same_people), len(new.rounds)) != (len(new.entrants), len(old.rounds)):
            return False
        pairs = ((self.board_like(r.number, b), b) for r in new.rounds for b in r.boards)
        if not all(like and b.marks in (None, self._marks(like, b)) for like, b in pairs):
            return False
        same = ((self.same_people[entrant.id], entrant) for entrant in new.entrants)
        return new.planned == old.total_rounds and all(
            known.byes.items() >= entrant.byes.items() for known, entrant in same
        )

    def carried_into(self, new: Event) -> Event:
        """With what was set here and the file lacks: forfeits, byes and pairs kept apart."""

        def settled(number: int, board: Board) -> Board:
            like = None if board.marks else self.board_like(number, board)
            if like and like.is_forfeit:
                return replace(board, marks=self._marks(like, board))
            return board

        numbers = {entrant.id: own for own, entrant in self.same_people.items()}
        still_here = (pair for pair in self.event.apart if {*pair} <= numbers.keys())
        apart = [sorted(numbers[own] for own in pair) for pair in still_here]
        byes = {own: entrant.byes for own, entrant in self.same_people.items()}
        return replace(
            new,
            entrants=[replace(e, byes={**byes.get(e.id, {}), **e.byes}) for e in new.entrants],
            rounds=[
                replace(r, boards=[settled(r.number, b) for b in r.boards]) for r in new.rounds
            ],
            apart=[*new.apart, *(pair for pair in apart if pair not in new.apart)],
        )

    def never_played(self, new: Event) -> list[int]:
        """Results here whose board the file has as a forfeit, or not at all."""
        kept = {
            like.result_id
            for each in new.rounds
            for board in each.games
            if board.marks in (None, *WHITE_SCORE) and (like := self.board_like(each.number, board))
        }
        here = (board.result_id for board in self.boards.values())
        return [own for own in here if own and own not in kept]

    @property
    def left_out(self) -> list[Entrant]:
        there = {entrant.id for entrant in self.same_people.values()}
        return [entrant for entrant in self.event.entrants if entrant.id not in there]

    def results_to_carry(self, new: Event) -> dict[str, int]:
        """Reported here, for boards that the file has open."""
        return {
            place_key(place_of(each.number, board.number)): like.result_id
            for each in new.rounds
            for board in each.unsettled
            if (like := self.board_like(each.number, board)) and like.result_id
        }

    def _marks(self, like: Board, board: Board) -> str | None:
        """Of the earlier board, from the side of the file's White."""
        is_turned = self.same_people[board.white].id != like.white
        return like.marks[::-1] if like.marks and is_turned else like.marks
