"""Forwards for the first release's motifs, which came with their words."""

from dataclasses import dataclass

import chess

from bot.commentary.english.phrases import Voice, phrase
from bot.tactics import threats
from bot.tactics.combinations import combinations
from bot.tactics.continuation import Continuation

MOTIF_NAMES = {
    "mate": "mate",
    "backRankMate": "back-rank mate",
    "hangingPiece": "hanging piece",
    "fork": "fork",
    "pin": "pin",
    "skewer": "skewer",
    "discoveredAttack": "discovered attack",
    "trappedPiece": "trapped piece",
    "promotion": "promotion",
}


@dataclass(frozen=True)
class Tactic:
    motif: str
    index: int  # of the move that makes it
    phrase: str  # reads on from that move: "Nf6+, forking king and queen"


def find_tactics(line: Continuation, just_took: int = 0) -> list[Tactic]:
    """Earliest first. `just_took` is the worth of a capture on the square where the line starts."""
    return [
        Tactic(found.motif, found.index, phrase(found, Voice(line.boards[0])))
        for found in combinations(line, just_took)
        if found.motif
    ]


def is_trapped(board: chess.Board, square: chess.Square) -> bool:
    return threats.is_trapped(board, square)
