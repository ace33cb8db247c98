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
    Topic.LOOSE_PAWNS: TopicText("loose pawns", "Count each pawn's attackers and defenders."),
    Topic.FORKS: TopicText("forks", "Watch for one square from which two targets can be hit."),
    Topic.PINS: TopicText("pins and skewers", "Notice when two pieces stand on one line."),
    Topic.DISCOVERED_ATTACKS: TopicText(
        "discovered attacks", "See what a piece would uncover by moving."
    ),
    Topic.TRAPPED_PIECES: TopicText("trapped pieces", "Count a piece's ways out."),
    Topic.REMOVING_THE_DEFENDER: TopicText(
        "removing the defender", "Ask whether a defender can be taken or driven off."
    ),
    Topic.SEQUENCES: TopicText("looking ahead", "Follow checks, captures and attacks to the end."),
    Topic.THREATS: TopicText("threats", "Ask what your opponent would do with another move."),
    Topic.KING_ATTACKS: TopicText(
        "attacks on the king", "Look for moves that threaten mate, for both sides."
    ),
    Topic.PASSED_PAWNS: TopicText("passed pawns", "Count each passed pawn's moves to promotion."),
    Topic.DRAWING_TRICKS: TopicText(
        "drawing tricks", "In a lopsided game, look for a way to force a draw."
    ),
}
# What a player does about a tactic that they allow, and about one that they miss.
HABITS = {
    Topic.MATE: ("Allowing mates", "Missing mates"),
    Topic.LOOSE_PIECES: ("Leaving pieces loose", "Missing free pieces"),
    Topic.LOOSE_PAWNS: ("Dropping pawns", "Missing free pawns"),
    Topic.FORKS: ("Allowing forks", "Missing forks"),
    Topic.PINS: ("Allowing pins and skewers", "Missing pins and skewers"),
    Topic.DISCOVERED_ATTACKS: ("Allowing discovered attacks", "Missing discovered attacks"),
    Topic.TRAPPED_PIECES: ("Getting pieces trapped", "Missing chances to trap a piece"),
    Topic.REMOVING_THE_DEFENDER: ("Losing a defender", "Missing chances to remove a defender"),
    Topic.SEQUENCES: ("Losing material a few moves on", "Missing material a few moves on"),
    Topic.THREATS: ("Ignoring threats",),
    Topic.KING_ATTACKS: ("Allowing attacks on the king", "Missing attacks on the king"),
}
