"""Kinds of finding grouped as a player would study them, each with a piece of advice."""

from typing import NamedTuple

from bot.tactics.findings import Finding, Kind


class Topic(NamedTuple):
    name: str
    advice: str


_K = Kind
_TOPICS = {
    Topic("mate", "Look at every check, for both sides, before you move."): (
        _K.MATE,
        _K.BACK_RANK_MATE,
        _K.MATE_THREAT,
    ),
    Topic("loose pieces", "Before you move, see what can be taken, on both sides."): (
        _K.HANGING_PIECE,
        _K.CAPTURE,
        _K.RECAPTURE,
        _K.DELAYS_CAPTURE,
        _K.MOVES_INTO_ATTACK,
        _K.LOSING_CAPTURE,
        _K.LEAVES_ATTACKED,
        _K.STOPS_GUARDING,
        _K.BLOCKS_GUARD,
        _K.OPENS_LINE,
    ),
    Topic("forks", "Watch for one square from which two targets can be hit."): (
        _K.FORK,
        _K.FORK_THREAT,
        _K.DOUBLE_ATTACK,
    ),
    Topic("pins and skewers", "Notice when two pieces stand on one line."): (
        _K.PIN,
        _K.PINNED_DEFENDER,
        _K.PINNED_TARGET,
        _K.SKEWER,
        _K.UNPINNING,
    ),
    Topic("discovered attacks", "See what a piece would uncover by moving."): (
        _K.DISCOVERED_ATTACK,
        _K.DOUBLE_CHECK,
    ),
    Topic("trapped pieces", "Count a piece's ways out."): (_K.TRAPPED_PIECE,),
    Topic("removing the defender", "Ask whether a defender can be taken or driven off."): (
        _K.CAPTURING_DEFENDER,
        _K.CHASING_DEFENDER,
        _K.OVERLOADING,
        _K.DEFLECTION,
    ),
    Topic("forcing lines", "Follow checks and captures to the end."): (
        _K.COMBINATION,
        _K.INTERMEZZO,
        _K.SACRIFICE,
        _K.POISONED,
    ),
    Topic("threats", "Ask what the last move threatens, and what the next one could."): (
        _K.IGNORES_THREAT,
        _K.THREAT,
        _K.TARGET,
        _K.ATTACK,
        _K.TEMPO,
        _K.ESCAPE,
        _K.DEFENCE,
        _K.PREVENTION,
        _K.REMOVES_ATTACKER,
        _K.KEEPS_GUARD,
    ),
    Topic("king safety", "While the queens are on, both kings' cover comes first."): (
        _K.KING_DRAWN_OUT,
        _K.KING_OPENED,
        _K.KING_CHASED,
        _K.KING_ATTACK,
        _K.STOPS_CASTLING,
        _K.WEAKENS_KING,
        _K.PAWN_STORM,
        _K.GIVES_UP_FIANCHETTO,
        _K.EXPOSES_KING,
        _K.GIVES_UP_CASTLING,
    ),
    Topic("development", "Bring out the knights and bishops, and castle."): (
        _K.CASTLING,
        _K.DEVELOPMENT,
        _K.SLOW_DEVELOPMENT,
    ),
    Topic("the centre", "Look at the central pawn moves, for both sides."): (
        _K.CENTRE,
        _K.CRAMP,
        _K.PAWN_BREAK,
        _K.GIVES_UP_CENTRE,
    ),
    Topic("weak pawns", "Picture the pawns as they will stand after a capture."): (
        _K.WEAK_PAWNS,
        _K.WEAKENS_PAWNS,
    ),
    Topic("passed pawns", "Count each passed pawn's moves to promotion."): (
        _K.PROMOTION,
        _K.PASSED_PAWN,
        _K.PAWN_ADVANCE,
        _K.STOPS_PAWN,
        _K.FREES_PAWN,
    ),
    Topic("active pieces", "Find your worst piece, and a better square for it."): (
        _K.OPEN_FILE,
        _K.SEVENTH_RANK,
        _K.OUTPOST,
        _K.ACTIVE_PIECE,
        _K.BLOCKS_PIECE,
        _K.PASSIVE_PIECE,
    ),
    Topic("the king in the endgame", "With few pieces left, the king belongs in the action."): (
        _K.ACTIVE_KING,
        _K.OPPOSITION,
        _K.PASSIVE_KING,
        _K.DRIVES_KING_FORWARD,
    ),
    Topic("trades", "Before a trade, ask whom the position after it suits."): (
        _K.TRADE,
        _K.QUEENS_OFF,
        _K.SIMPLIFICATION,
        _K.PAWN_ENDING,
        _K.BISHOP_PAIR,
        _K.TRADES_ACTIVE_PIECE,
        _K.TRADES_WHEN_BEHIND,
        _K.TRADES_INTO_PAWN_ENDING,
        _K.TRADES_QUEENS,
        _K.TRADES_ATTACKER,
        _K.GIVES_UP_BISHOP_PAIR,
        _K.HELPFUL_TRADE,
        _K.TWO_PIECES_FOR_A_ROOK,
        _K.WRONG_CAPTURE,
    ),
    Topic("drawing tricks", "In a lopsided game, look for a way to force a draw."): (
        _K.PERPETUAL_CHECK,
        _K.STALEMATE,
        _K.INSUFFICIENT_MATERIAL,
        _K.REPETITION,
        _K.FIFTY_MOVES,
    ),
}
# What a player does about a tactic that they allow or miss, by the first kind of its topic.
TACTICS = {
    _K.MATE: ("Allowing mates", "Missing mates"),
    _K.HANGING_PIECE: ("Leaving pieces loose", "Missing free material"),
    _K.FORK: ("Allowing forks", "Missing forks"),
    _K.PIN: ("Allowing pins and skewers", "Missing pins and skewers"),
    _K.DISCOVERED_ATTACK: ("Allowing discovered attacks", "Missing discovered attacks"),
    _K.TRAPPED_PIECE: ("Getting pieces trapped", "Missing chances to trap a piece"),
    _K.CAPTURING_DEFENDER: ("Losing a defender", "Missing chances to remove a defender"),
    _K.COMBINATION: ("Allowing combinations", "Missing combinations"),
}
_BY_KIND = {kind: topic for topic, kinds in _TOPICS.items() for kind in kinds}


def topic_of(found: Finding) -> Topic:
    return _BY_KIND[found.kind]


def topic_and_kinds(kind: Kind) -> tuple[Topic, tuple[Kind, ...]]:
    """Its topic, and all that belong to it."""
    return _BY_KIND[kind], _TOPICS[_BY_KIND[kind]]
