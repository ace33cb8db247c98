"""A phrase for each kind of finding."""

from dataclasses import dataclass

import chess

from bot.commentary.comments import Quote
from bot.commentary.english import pieces
from bot.games.notation import line_text
from bot.tactics.findings import Finding, Kind, Role
from bot.tactics.material import after


@dataclass(frozen=True)
class Voice:
    board: chess.Board  # where the findings' lines start
    viewer: chess.Color | None = None  # the side that is "you"

    def san(self, found: Finding, index: int) -> str:
        return after(self.board, *found.line[:index]).san(found.line[index])

    def quoted(self, quote: Quote) -> str:
        """A reply that stands alone needs no number."""
        line, start, end = quote
        board = after(self.board, *line[:start])
        if start and end == start + 1:
            return board.san(line[start])
        return line_text(board, line[start:end])

    def target(self, found: Finding) -> str:
        """Such as "your knight on f6"."""
        return pieces.placed(found.pieces[0], found.squares[0], self.whose(found.pieces[0]))

    def whose(self, piece: chess.Piece | None) -> str:
        return "your" if piece and piece.color == self.viewer else "the"


@dataclass(frozen=True)
class _Named:
    """One of a finding's squares, for a template: {0} is "the knight on f6"."""

    piece: chess.Piece | None
    at: chess.Square
    voice: Voice

    def __str__(self) -> str:
        if self.piece is None:
            return self.square
        is_king = self.piece.piece_type == chess.KING
        return self.the if is_king else pieces.placed(self.piece, self.at, self.whose)

    @property
    def whose(self) -> str:
        return self.voice.whose(self.piece)

    @property
    def name(self) -> str:
        return pieces.name(self.piece)

    @property
    def the(self) -> str:
        return f"{self.whose} {self.name}"

    @property
    def side(self) -> str:
        """Such as "Black's"."""
        colour = bool(self.piece and self.piece.color)
        return "your" if colour == self.voice.viewer else f"{side_name(colour)}'s"

    @property
    def square(self) -> str:
        return chess.square_name(self.at)

    @property
    def file(self) -> str:
        return f"{self.square[0]}-file"


# Each reads on from the move that makes the point: "Nf6+, forking king and queen".
_DOING = {
    Kind.BACK_RANK_MATE: "with a back-rank mate",
    Kind.HANGING_PIECE: "taking {0.whose} undefended {0.name}",
    Kind.CAPTURE: "taking {0}",
    Kind.COMBINATION: "winning material",
    Kind.RECAPTURE: "taking back {0.the}",
    Kind.FORK: "forking {pair}",
    Kind.PIN: "pinning {0} to {1.the}",
    Kind.PINNED_DEFENDER: "exploiting the pin of {0} to {1.the}",
    Kind.PINNED_TARGET: "attacking {0}, which is pinned to {1.the}",
    Kind.SKEWER: "skewering {pair}",
    Kind.DISCOVERED_ATTACK: "uncovering an attack on {0}",
    Kind.DOUBLE_CHECK: "with a double check",
    Kind.TRAPPED_PIECE: "trapping {0}",
    Kind.PROMOTION: "promoting",
    Kind.CAPTURING_DEFENDER: "removing the defender of {1}",
    Kind.CHASING_DEFENDER: "forcing {0.the} to stop defending {1}",
    Kind.OVERLOADING: "overloading {0}, which has to guard {1.square} too",
    Kind.DEFLECTION: "luring {0} away from the defence of {1}",
    Kind.INTERMEZZO: "an in-between move before taking {0}",
    Kind.PERPETUAL_CHECK: "with a perpetual check",
    Kind.MATE_THREAT: "threatening {last}",
    Kind.FORK_THREAT: "threatening a fork of {pair} with {last}",
    Kind.THREAT: "threatening {aim} with {last}",
    Kind.TARGET: "going after {0}",
    Kind.UNPINNING: "breaking the pin on {0}",
    Kind.QUEENS_OFF: "getting the queens off",
    Kind.CRAMP: "gaining space and cramping {0.side} pieces",
    Kind.PAWN_STORM: "starting a pawn storm against {0}",
    Kind.DOUBLE_ATTACK: "forking {0} and {1}",
    Kind.ATTACK: "attacking {0}",
    Kind.TEMPO: "driving away {0} with tempo",
    Kind.KING_DRAWN_OUT: "dragging {0} out",
    Kind.KING_OPENED: "breaking up the pawns in front of {0}",
    Kind.KING_CHASED: "chasing {0} to {1.square}",
    Kind.KING_ATTACK: "bringing {1.the} into the attack on {0}",
    Kind.STOPS_CASTLING: "stopping {0} from castling",
    Kind.ESCAPE: "moving {0.the} out of danger",
    Kind.DEFENCE: "protecting {0}",
    Kind.PREVENTION: "stopping {last}",
    Kind.REMOVES_ATTACKER: "removing the attacker of {0}",
    Kind.KEEPS_GUARD: "keeping {0} guarded",
    Kind.STOPS_PAWN: "holding back {0.whose} passed pawn on {0.square}",
    Kind.CASTLING: "getting {0} to safety",
    Kind.DEVELOPMENT: "developing {0.the}",
    Kind.CENTRE: "taking space in the centre",
    Kind.PAWN_BREAK: "striking at {0.whose} centre pawn on {0.square}",
    Kind.WEAK_PAWNS: "leaving {weakness}",
    Kind.PASSED_PAWN: "making a passed pawn on the {0.file}",
    Kind.PAWN_ADVANCE: "pushing {0.whose} passed pawn",
    Kind.OPEN_FILE: "taking the open {0.file}",
    Kind.SEVENTH_RANK: "getting a rook in among the pawns",
    Kind.OUTPOST: "reaching an outpost that no pawn can attack",
    Kind.ACTIVE_PIECE: "making {0.the} more active",
    Kind.ACTIVE_KING: "bringing {0} into play",
    Kind.OPPOSITION: "taking the opposition",
    Kind.SIMPLIFICATION: "trading pieces while ahead",
    Kind.PAWN_ENDING: "trading into a pawn ending with the extra material",
    Kind.BISHOP_PAIR: "gaining the bishop pair",
    Kind.TRADES_ACTIVE_PIECE: "trading off {0.side} active {0.name}",
    Kind.POISONED: "{1} is pinned to {2.the}",
    Kind.TRADE: "trading {traded}",
}
# Each reads on from the move played: "18…Qd7?? stops guarding the bishop on d3".
_FLAWS = {
    Kind.MOVES_INTO_ATTACK: "puts {0.the} where it can be taken",
    Kind.LOSING_CAPTURE: "takes on a guarded square",
    Kind.LEAVES_ATTACKED: "leaves {0} hanging",
    Kind.STOPS_GUARDING: "stops guarding {0}",
    Kind.BLOCKS_GUARD: "cuts off {1.the} that guards {0}",
    Kind.TRADES_QUEENS: "lets the queens come off too soon",
    Kind.OPENS_LINE: "opens {way} for {1}",
    Kind.IGNORES_THREAT: "ignores the threat of {last}",
    Kind.WEAKENS_KING: "loosens the pawns in front of {0}",
    Kind.EXPOSES_KING: "puts {0} where it can be attacked",
    Kind.GIVES_UP_CASTLING: "gives up the right to castle",
    Kind.SLOW_DEVELOPMENT: "spends a move on {0.the} with {at_home} still at home",
    Kind.BLOCKS_PIECE: "shuts in {0}",
    Kind.PASSIVE_PIECE: "puts {0.the} on a passive square",
    Kind.PASSIVE_KING: "takes {0} away from the action",
    Kind.WEAKENS_PAWNS: "leaves {weakness}",
    Kind.GIVES_UP_CENTRE: "gives up {0.whose} centre pawn",
    Kind.TRADES_WHEN_BEHIND: "trades pieces while behind in material",
    Kind.TRADES_INTO_PAWN_ENDING: "trades into a pawn ending",
    Kind.TRADES_ATTACKER: "trades the queen that was attacking {1}",
    Kind.GIVES_UP_BISHOP_PAIR: "gives up the bishop pair",
    Kind.GIVES_UP_FIANCHETTO: "gives up the bishop that guards the squares around {1}",
    Kind.TWO_PIECES_FOR_A_ROOK: "gives two pieces for a rook",
    Kind.WRONG_CAPTURE: "is the wrong way to take on {0.square}",
    Kind.DELAYS_CAPTURE: "puts off taking {0}",
    Kind.FREES_PAWN: "stops holding back {0.side} passed pawn on {0.square}",
    Kind.DRIVES_KING_FORWARD: "is a check that only helps {0} forward",
    Kind.HELPFUL_TRADE: "makes a trade that brings {0.side} {0.name} into play with {last}",
    Kind.STALEMATE: "gives stalemate",
    Kind.INSUFFICIENT_MATERIAL: "leaves too little to mate with",
    Kind.REPETITION: "allows a draw by repetition",
    Kind.FIFTY_MOVES: "runs into the fifty-move rule",
}


def phrase(found: Finding, voice: Voice) -> str:
    named = [_Named(*pair, voice) for pair in zip(found.pieces, found.squares, strict=True)]
    if found.kind is Kind.DISCOVERED_ATTACK and found.is_check_or_mate:
        return "with a discovered check"
    template = (_FLAWS if found.role is Role.FLAW else _DOING)[found.kind]
    return template.format(*named, **_details(found, voice, named))


def _details(found: Finding, voice: Voice, named: list[_Named]) -> dict[str, str]:
    match found.kind:
        case Kind.FORK | Kind.FORK_THREAT | Kind.SKEWER:
            first, second = named[0].name, named[1].name
            pair = f"two {first}s" if first == second else f"{first} and {second}"
            pair = f"your {pair}" if voice.viewer == _colour(found) else pair
            return {"pair": pair, "last": voice.san(found, -1)}
        case Kind.THREAT:
            aim = "to promote" if found.line[-1].promotion else "to win material"
            aim = f"mate in {found.mate_in}" if found.mate_in else aim
            return {"aim": aim, "last": voice.san(found, -1)}
        case Kind.MATE_THREAT | Kind.PREVENTION | Kind.IGNORES_THREAT | Kind.HELPFUL_TRADE:
            return {"last": voice.san(found, -1)}
        case Kind.WEAK_PAWNS | Kind.WEAKENS_PAWNS:
            pawns = "doubled pawns" if len(named) > 1 else "an isolated pawn"
            side = "you" if voice.viewer == _colour(found) else side_name(_colour(found))
            return {"weakness": f"{side} with {pawns} on the {named[0].file}"}
        case Kind.OPENS_LINE:
            start, end = (each.square for each in named)
            way = f"the {named[0].file}" if start[0] == end[0] else "the diagonal"
            return {"way": "the rank" if start[1] == end[1] else way}
        case Kind.SLOW_DEVELOPMENT:
            waiting = [piece.piece_type for piece in found.pieces[1:] if piece]
            return {"at_home": pieces.listed(waiting)}
        case Kind.TRADE:
            own, other = named[0].name, named[1].name
            return {"traded": f"{own}s" if own == other else f"{own} for {other}"}
    return {}


def _colour(found: Finding) -> chess.Color:
    return bool(found.pieces[0] and found.pieces[0].color)


def side_name(colour: chess.Color, viewer: chess.Color | None = None) -> str:
    if viewer is None:
        return chess.COLOR_NAMES[colour].title()
    return "you" if colour == viewer else "your opponent"
