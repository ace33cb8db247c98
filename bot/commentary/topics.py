"""Kinds of reason, grouped as a player would study them."""

from enum import StrEnum

from bot.tactics.findings import DRAWS, UNDERMINING, Kind


class Topic(StrEnum):
    """The values are keys in posted buttons."""

    MATE = "mate"
    LOOSE_PIECES = "hangingPiece"
    LOOSE_PAWNS = "pawnCapture"
    FORKS = "fork"
    PINS = "pin"
    DISCOVERED_ATTACKS = "discoveredAttack"
    TRAPPED_PIECES = "trappedPiece"
    REMOVING_THE_DEFENDER = "capturingDefender"
    SEQUENCES = "combination"
    THREATS = "ignoresThreat"
    KING_ATTACKS = "kingDrawnOut"
    PASSED_PAWNS = "promotion"
    DRAWING_TRICKS = "perpetualCheck"


KINDS = {
    Topic.MATE: (Kind.MATE,),
    Topic.LOOSE_PIECES: (Kind.HANGING_PIECE, Kind.CAPTURE, Kind.RECAPTURE),
    Topic.LOOSE_PAWNS: (Kind.PAWN_CAPTURE,),
    Topic.FORKS: (Kind.FORK,),
    Topic.PINS: (Kind.PIN, Kind.PINNED_DEFENDER, Kind.SKEWER),
    Topic.DISCOVERED_ATTACKS: (Kind.DISCOVERED_ATTACK,),
    Topic.TRAPPED_PIECES: (Kind.TRAPPED_PIECE,),
    Topic.REMOVING_THE_DEFENDER: UNDERMINING,
    Topic.SEQUENCES: (Kind.COMBINATION,),
    Topic.THREATS: (Kind.IGNORES_THREAT,),
    Topic.KING_ATTACKS: (Kind.ATTACK, Kind.MATE_THREAT),
    Topic.PASSED_PAWNS: (Kind.PROMOTION, Kind.PASSED_PAWN),
    Topic.DRAWING_TRICKS: DRAWS,
}
# Those in which allowing it and missing it are different weaknesses.
TACTICS = (
    Topic.MATE,
    Topic.LOOSE_PIECES,
    Topic.LOOSE_PAWNS,
    Topic.FORKS,
    Topic.PINS,
    Topic.DISCOVERED_ATTACKS,
    Topic.TRAPPED_PIECES,
    Topic.REMOVING_THE_DEFENDER,
    Topic.SEQUENCES,
    Topic.THREATS,
    Topic.KING_ATTACKS,
)
TOPIC_OF: dict[str, Topic] = {kind: topic for topic, kinds in KINDS.items() for kind in kinds}
