"""One move of a finished game, with all that it takes to show it once its review is gone."""

from dataclasses import dataclass, replace
from typing import Any, Self

import chess

from bot.commentary import choose
from bot.commentary.english.phrases import Voice
from bot.commentary.english.sentences import worded
from bot.commentary.evidence import Evidence
from bot.games.positions import position_of
from bot.review import wording
from bot.review.board_views import BoardView, Showing, choice, line_of, of_move
from bot.review.explain import evidence, reasons_of
from bot.review.review import Review, ReviewedMove
from bot.scoring.labels import Label
from bot.tactics.findings import Role
from bot.tactics.material import after
from bot.training.weaknesses import Weakness

_UNNAMED = ("White", "Black")


@dataclass(frozen=True)
class KeyMoment:
    """Moves are in UCI."""

    fen: str  # before `last`, if there is one
    chess960: bool
    last: str | None  # the opponent's
    played: str
    written: str  # such as "18…Qd7??"
    mark: Label | None
    evidence: Evidence | str | None  # an earlier release's sentence, until it is explained again
    line: tuple[str, ...]  # for an error, the better one
    reply: tuple[str, ...]  # the best play after the move
    threat: str | None  # the reply that an error allows, or what a good move aims at
    kind: str | None  # of the first reason, unless the game was decided anyway
    is_missed: bool
    ply: int
    names: tuple[str, str]
    url: str | None

    @classmethod
    def of(cls, review: Review, move: ReviewedMove) -> Self:
        reasons = reasons_of(review.game, move)
        move, lead = replace(move, reasons=reasons), reasons[0] if reasons else None
        view, start = of_move(move, reasons), move.board.copy(stack=1)
        last = start.pop() if start.move_stack else None
        return cls(
            fen=start.fen(),
            chess960=start.chess960,
            last=last.uci() if last else None,
            played=move.move.uci(),
            written=move.written,
            mark=move.mark,
            evidence=evidence(move, reasons),
            line=tuple(each.uci() for each in line_of(move, Showing.BEST)[1] if move.is_error),
            reply=tuple(each.uci() for each in line_of(move, Showing.WHY)[1][1:]),
            threat=next((each.uci() for each in view.threats), None),
            kind=lead.kind.value if lead and move.is_in_open_play else None,
            is_missed=bool(lead and lead.role is Role.MISSED),
            ply=move.ply,
            names=wording.names(review.game),
            url=review.game.url,
        )

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        fields = dict(data)
        fields |= {key: tuple(data[key]) for key in ("line", "reply", "names")}
        fields["mark"] = data["mark"] and Label(data["mark"])
        if "why" in fields:
            fields["evidence"] = fields.pop("why")
        elif data["evidence"]:
            fields["evidence"] = Evidence.from_json(data["evidence"])
        return cls(**fields)

    def to_json(self) -> dict[str, Any]:
        data = dict(vars(self))
        if isinstance(self.evidence, str):
            data["why"] = data.pop("evidence")
        elif self.evidence:
            data["evidence"] = self.evidence.to_json()
        return data

    @property
    def why(self) -> str:
        if isinstance(self.evidence, str):
            return self.evidence
        if self.evidence is None:
            return f"{self.written} was played."
        board = self.board()
        comment = choose.comment(board, self.move, self.evidence)
        return f"{self.written} {worded(comment, Voice(board))}"

    @property
    def awaits_reasons(self) -> bool:
        return isinstance(self.evidence, str) or bool(
            self.evidence and not self.evidence.is_checked
        )

    def explained_as(self, fresh: "KeyMoment") -> Self:
        """Its mark stays. Nothing is said if the fresh look does not bear that out."""
        if fresh.is_error != self.is_error:
            return self.unexplained()
        fields = ("evidence", "line", "reply", "threat", "kind", "is_missed")
        return replace(self, **{field: getattr(fresh, field) for field in fields})

    def unexplained(self) -> Self:
        return replace(self, evidence=None, threat=None, kind=None, is_missed=False)

    def board(self) -> chess.Board:
        """Before the move."""
        board = chess.Board(self.fen, chess960=self.chess960)
        if self.last:
            board.push_uci(self.last)
        return board

    def positions(self) -> set[str]:
        """Those in which showing this gives a move away."""
        found = set()
        for line in (self.line, (self.played, *self.reply)):
            board = self.board()
            found.add(position_of(board))
            for uci in line:
                board.push_uci(uci)
                found.add(position_of(board))
        return found

    @property
    def move(self) -> chess.Move:
        return chess.Move.from_uci(self.played)

    @property
    def is_error(self) -> bool:
        return self.mark not in (None, Label.BRILLIANT, Label.GREAT)

    @property
    def weakness(self) -> Weakness | None:
        return Weakness.of(self.kind, self.is_missed)

    def view(self) -> BoardView:
        """After the move, unless all there is to show is a better one."""
        if self.line and (self.is_missed or not self.threat):
            better = chess.Move.from_uci(self.line[0])
            return choice(self.board(), self.move, self.written, self.mark, better)
        return BoardView(
            after(self.board(), self.move),
            caption=self.written,
            last=self.move,
            mark=self.mark,
            threats=[chess.Move.from_uci(self.threat)] if self.threat else [],
        )

    @property
    def is_anonymous(self) -> bool:
        return self.names == _UNNAMED and not self.url

    def anonymous(self) -> Self:
        return replace(self, names=_UNNAMED, url=None)
