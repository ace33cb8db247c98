"""Each topic's name, with a piece of advice."""

from typing import NamedTuple

from bot.commentary.topics import Topic


class TopicText(NamedTuple):
    name: str
    advice: str


TEXTS = {
    Topic.MATE: TopicText("mate", "Look at every check, for both sides, before you move."),
    Topic.LOOSE_PIECES: TopicText(
        "loose pieces", "Before you move, see what can be taken, on both sides."
    ),
    Topic.FORKS: TopicText("forks", "Watch for one square from which two targets can be hit."),
    Topic.PINS: TopicText("pins and skewers", "Notice when two pieces stand on one line."),
    Topic.DISCOVERED_ATTACKS: TopicText(
        "discovered attacks", "See what a piece would uncover by moving."
    ),
    Topic.TRAPPED_PIECES: TopicText("trapped pieces", "Count a piece's ways out."),
    Topic.REMOVING_THE_DEFENDER: TopicText(
        "removing the defender", "Ask whether a defender can be taken or driven off."
    ),
    Topic.FORCING_LINES: TopicText("forcing lines", "Follow checks and captures to the end."),
    Topic.THREATS: TopicText(
        "threats", "Ask what the last move threatens, and what the next one could."
    ),
    Topic.KING_SAFETY: TopicText(
        "king safety", "While the queens are on, both kings' cover comes first."
    ),
    Topic.DEVELOPMENT: TopicText("development", "Bring out the knights and bishops, and castle."),
    Topic.CENTRE: TopicText("the centre", "Look at the central pawn moves, for both sides."),
    Topic.WEAK_PAWNS: TopicText(
        "weak pawns", "Picture the pawns as they will stand after a capture."
    ),
    Topic.PASSED_PAWNS: TopicText("passed pawns", "Count each passed pawn's moves to promotion."),
    Topic.ACTIVE_PIECES: TopicText(
        "active pieces", "Find your worst piece, and a better square for it."
    ),
    Topic.ENDGAME_KING: TopicText(
        "the king in the endgame", "With few pieces left, the king belongs in the action."
    ),
    Topic.TRADES: TopicText("trades", "Before a trade, ask whom the position after it suits."),
    Topic.DRAWING_TRICKS: TopicText(
        "drawing tricks", "In a lopsided game, look for a way to force a draw."
    ),
}
# What a player does about a tactic that they allow, and about one that they miss.
HABITS = {
    Topic.MATE: ("Allowing mates", "Missing mates"),
    Topic.LOOSE_PIECES: ("Leaving pieces loose", "Missing free material"),
    Topic.FORKS: ("Allowing forks", "Missing forks"),
    Topic.PINS: ("Allowing pins and skewers", "Missing pins and skewers"),
    Topic.DISCOVERED_ATTACKS: ("Allowing discovered attacks", "Missing discovered attacks"),
    Topic.TRAPPED_PIECES: ("Getting pieces trapped", "Missing chances to trap a piece"),
    Topic.REMOVING_THE_DEFENDER: ("Losing a defender", "Missing chances to remove a defender"),
    Topic.FORCING_LINES: ("Allowing combinations", "Missing combinations"),
}
