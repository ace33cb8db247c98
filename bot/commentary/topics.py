"""Kinds of finding, grouped as a player would study them."""

from enum import StrEnum

from bot.tactics.findings import Kind


class Topic(StrEnum):
    """The values are keys in posted buttons. Each is that of one of the topic's kinds."""

    MATE = "mate"
    LOOSE_PIECES = "hangingPiece"
    FORKS = "fork"
    PINS = "pin"
    DISCOVERED_ATTACKS = "discoveredAttack"
    TRAPPED_PIECES = "trappedPiece"
    REMOVING_THE_DEFENDER = "capturingDefender"
    FORCING_LINES = "combination"
    THREATS = "ignoresThreat"
    KING_SAFETY = "kingDrawnOut"
    DEVELOPMENT = "castling"
    CENTRE = "centre"
    WEAK_PAWNS = "weakPawns"
    PASSED_PAWNS = "promotion"
    ACTIVE_PIECES = "openFile"
    ENDGAME_KING = "activeKing"
    TRADES = "trade"
    DRAWING_TRICKS = "perpetualCheck"


KINDS = {
    Topic.MATE: (Kind.MATE, Kind.BACK_RANK_MATE, Kind.MATE_THREAT),
    Topic.LOOSE_PIECES: (
        Kind.HANGING_PIECE,
        Kind.CAPTURE,
        Kind.RECAPTURE,
        Kind.DELAYS_CAPTURE,
        Kind.MOVES_INTO_ATTACK,
        Kind.LOSING_CAPTURE,
        Kind.LEAVES_ATTACKED,
        Kind.STOPS_GUARDING,
        Kind.BLOCKS_GUARD,
        Kind.OPENS_LINE,
    ),
    Topic.FORKS: (Kind.FORK, Kind.FORK_THREAT, Kind.DOUBLE_ATTACK),
    Topic.PINS: (Kind.PIN, Kind.PINNED_DEFENDER, Kind.PINNED_TARGET, Kind.SKEWER, Kind.UNPINNING),
    Topic.DISCOVERED_ATTACKS: (Kind.DISCOVERED_ATTACK, Kind.DOUBLE_CHECK),
    Topic.TRAPPED_PIECES: (Kind.TRAPPED_PIECE,),
    Topic.REMOVING_THE_DEFENDER: (
        Kind.CAPTURING_DEFENDER,
        Kind.CHASING_DEFENDER,
        Kind.OVERLOADING,
        Kind.DEFLECTION,
    ),
    Topic.FORCING_LINES: (Kind.COMBINATION, Kind.INTERMEZZO, Kind.SACRIFICE, Kind.POISONED),
    Topic.THREATS: (
        Kind.IGNORES_THREAT,
        Kind.THREAT,
        Kind.TARGET,
        Kind.ATTACK,
        Kind.TEMPO,
        Kind.ESCAPE,
        Kind.DEFENCE,
        Kind.PREVENTION,
        Kind.REMOVES_ATTACKER,
        Kind.KEEPS_GUARD,
    ),
    Topic.KING_SAFETY: (
        Kind.KING_DRAWN_OUT,
        Kind.KING_OPENED,
        Kind.KING_CHASED,
        Kind.KING_ATTACK,
        Kind.STOPS_CASTLING,
        Kind.WEAKENS_KING,
        Kind.PAWN_STORM,
        Kind.GIVES_UP_FIANCHETTO,
        Kind.EXPOSES_KING,
        Kind.GIVES_UP_CASTLING,
    ),
    Topic.DEVELOPMENT: (Kind.CASTLING, Kind.DEVELOPMENT, Kind.SLOW_DEVELOPMENT),
    Topic.CENTRE: (Kind.CENTRE, Kind.CRAMP, Kind.PAWN_BREAK, Kind.GIVES_UP_CENTRE),
    Topic.WEAK_PAWNS: (Kind.WEAK_PAWNS, Kind.WEAKENS_PAWNS),
    Topic.PASSED_PAWNS: (
        Kind.PROMOTION,
        Kind.PASSED_PAWN,
        Kind.PAWN_ADVANCE,
        Kind.STOPS_PAWN,
        Kind.FREES_PAWN,
    ),
    Topic.ACTIVE_PIECES: (
        Kind.OPEN_FILE,
        Kind.SEVENTH_RANK,
        Kind.OUTPOST,
        Kind.ACTIVE_PIECE,
        Kind.BLOCKS_PIECE,
        Kind.PASSIVE_PIECE,
    ),
    Topic.ENDGAME_KING: (
        Kind.ACTIVE_KING,
        Kind.OPPOSITION,
        Kind.PASSIVE_KING,
        Kind.DRIVES_KING_FORWARD,
    ),
    Topic.TRADES: (
        Kind.TRADE,
        Kind.QUEENS_OFF,
        Kind.SIMPLIFICATION,
        Kind.PAWN_ENDING,
        Kind.BISHOP_PAIR,
        Kind.TRADES_ACTIVE_PIECE,
        Kind.TRADES_WHEN_BEHIND,
        Kind.TRADES_INTO_PAWN_ENDING,
        Kind.TRADES_QUEENS,
        Kind.TRADES_ATTACKER,
        Kind.GIVES_UP_BISHOP_PAIR,
        Kind.HELPFUL_TRADE,
        Kind.TWO_PIECES_FOR_A_ROOK,
        Kind.WRONG_CAPTURE,
    ),
    Topic.DRAWING_TRICKS: (
        Kind.PERPETUAL_CHECK,
        Kind.STALEMATE,
        Kind.INSUFFICIENT_MATERIAL,
        Kind.REPETITION,
        Kind.FIFTY_MOVES,
    ),
}
# Those in which allowing it and missing it are different weaknesses.
TACTICS = (
    Topic.MATE,
    Topic.LOOSE_PIECES,
    Topic.FORKS,
    Topic.PINS,
    Topic.DISCOVERED_ATTACKS,
    Topic.TRAPPED_PIECES,
    Topic.REMOVING_THE_DEFENDER,
    Topic.FORCING_LINES,
)
TOPIC_OF = {kind: topic for topic, kinds in KINDS.items() for kind in kinds}
