"""The rows of a sheet or a file that settle open tournament boards."""

from dataclasses import dataclass, field
from datetime import date

from bot.club.dates import spelt_out
from bot.club.ledger.open_boards import PairedBoard, open_board, open_by_pair
from bot.club.players.names import Directory, Name, identity
from bot.club.settings import MAIN_POOL
from bot.club.values import WAITING
from bot.imports.batch import NEITHER, Batch, GameRow
from bot.imports.match.answers import CASUAL, ON_THE_BOARD, Answers, FileQuestion, QuestionKind
from bot.imports.match.comparison import MatchedGames, NewGame
from bot.imports.match.players import Who, WhoIsWho
from bot.imports.match.recorded import Recorded


@dataclass(frozen=True)
class BoardEffects:
    lines: list[str] = field(default_factory=list)  # for the preview
    offers: list[FileQuestion] = field(default_factory=list)  # to have it otherwise
    forfeits: dict[int, str] = field(default_factory=dict)  # each side's mark, by board
    # By a game's source, where recording would not find it alone: its board, or 0 for none.
    board_ids: dict[str, int] = field(default_factory=dict)


def named_pool(batch: Batch, row: GameRow) -> str | None:
    """None if nobody named one, so that a tournament game can go to its event's."""
    return row.pool or (batch.pool if batch.roster_pool or batch.pool != MAIN_POOL else None)


def _answer_for(board: PairedBoard) -> str:
    return f"event-{board.event_id}"


class BoardMatcher:
    def __init__(
        self, batch: Batch, recorded: Recorded, people: WhoIsWho, answers: Answers
    ) -> None:
        self._batch, self._recorded, self._people, self._answers = batch, recorded, people, answers
        self._open = open_by_pair(recorded.boards, people.joined)
        self._in_several = {
            pair for pair, own in self._open.items() if len({b.event_id for b in own}) > 1
        }
        self._effects = BoardEffects()

    def match(self, games: MatchedGames) -> tuple[list[NewGame], BoardEffects]:
        """A new game on an open board goes to its event's pool. Recording puts it on the board."""
        labels = {board.result_id: board.label for board in self._recorded.boards}
        for row, result, values in games.amendments:
            if result.id in labels and result.state in WAITING and "state" in values:
                self._say_settles(row, labels[result.id])
        for row, source in games.new:
            if self._answers.is_casual(row):
                self._effects.board_ids[source] = 0
                self._say_casual(row)
        if not self._open:
            return games.new, self._effects
        new = list(map(self._on_its_board, games.new))
        self._settle_forfeits()
        if self._batch.is_sheet:
            self._warn_of_new_names(new)
        for row in games.repeats:
            if board := self._take(row, *map(self._people.called, row.names)):
                self._effects.lines.append(
                    f"{row.place} is left out as a repeat, so {board.label} stays open"
                )
        return new, self._effects

    def _on_its_board(self, game: NewGame) -> NewGame:
        row, source = game
        if source in self._effects.board_ids:
            return game
        pair = self._people.called(row.first), self._people.called(row.second)
        if board := self._take(row, *pair):
            day = board.day if board.is_dated and self._batch.has_no_date(row) else row.day
            dated = f", of {spelt_out(date.fromordinal(board.day))}" * (day != row.day)
            if board.pair in self._in_several:
                self._effects.board_ids[source] = board.board_id
            self._say_settles(row, board.label + dated, board)
            return NewGame(row._replace(pool=board.pool, day=day), source)
        if row.place in self._batch.clocks and (boards := self._open.get(frozenset(pair))):
            self._effects.board_ids[source] = 0
            self._effects.lines.append(
                f"{row.place} does not fit {boards[0].label}, which stays open"
            )
        return game

    def _take(self, row: GameRow, first: Who, second: Who) -> PairedBoard | None:
        batch, boards = self._batch, self._open.get(frozenset((first, second)), [])
        white = first if isinstance(first, int) else None
        clock = batch.clocks.get(row.place)
        meant = self._answers.on_its_board(row)
        named = [board for board in boards if _answer_for(board) == meant]
        suitable = (board for board in named or boards if clock is None or board.suits(clock))
        if board := open_board(suitable, row.day or batch.day, named_pool(batch, row), white):
            boards.remove(board)
        return board

    def _settle_forfeits(self) -> None:
        directory = Directory(self._recorded.people)

        def player(name: Name) -> int:
            known = self._people.known.get(identity(name))
            found = [known] if known else directory.exact(name)
            return found[0].id if len(found) == 1 else 0

        for row in self._batch.forfeits:
            if self._answers.is_casual(row):
                self._say_casual(row)
            elif not (board := self._take(row, player(row.first), player(row.second))):
                self._effects.lines.append(
                    f"{row.place}: that forfeit fits no open board. Write both names in full, like "
                    "Ann Lee - Ben Ray +/-, or use /tournament result"
                )
            elif row.score == NEITHER:
                self._effects.forfeits[board.board_id] = "--"
                self._say_settles(row, f"{board.label}: both forfeit", board)
            else:
                winner = directory.by_id[player(row.first if row.score == 1 else row.second)]
                self._effects.forfeits[board.board_id] = "+-" if winner.id == board.white else "-+"
                self._say_settles(row, f"{board.label}: {winner.name} wins by forfeit", board)

    def _warn_of_new_names(self, games: list[NewGame]) -> None:
        who, shown = self._people.called, self._people.shown
        waiting = {own: boards[0] for pair, boards in self._open.items() if boards for own in pair}
        for row, _ in games:
            for own, other in (row.names, row.names[::-1]):
                if who(own) in waiting and isinstance(who(other), str):
                    self._effects.lines.append(
                        f"{row.place}: {shown(other)} is new here, so this does not settle "
                        f"{shown(own)}'s board, {waiting[who(own)].label}"
                    )

    def _say_settles(self, row: GameRow, said: str, board: PairedBoard | None = None) -> None:
        """With its board, the same players' other events are offered."""
        theirs = self._open.get(board.pair, ()) if board else ()
        others = {b.event_id: b for b in reversed(theirs) if board and b.event_id != board.event_id}
        said += "".join(f"; {other.label} stays open" for other in others.values())
        answers = {_answer_for(other): f"It is for {other.event_name}" for other in others.values()}
        self._offer(row, f"settles {said}", {CASUAL: "Not the tournament game", **answers})

    def _say_casual(self, row: GameRow) -> None:
        effect = "is not the tournament game, and settles no board"
        self._offer(row, effect, {ON_THE_BOARD: "It is the tournament game"})

    def _offer(self, row: GameRow, effect: str, other: dict[str, str]) -> None:
        line, players = f"{row.place} {effect}", " – ".join(map(self._people.shown, row.names))
        self._effects.lines.append(line)
        question = FileQuestion(QuestionKind.BOARD, row.place, line, other, players)
        self._effects.offers.append(question)
