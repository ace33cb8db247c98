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
# A first hint, for a solver who is to bring it about, and for one who is to keep it from happening.
TO_FIND = {
    Topic.MATE: "You can force mate.",
    Topic.LOOSE_PIECES: "You can win material.",
    Topic.LOOSE_PAWNS: "You can win a pawn.",
    Topic.FORKS: "The idea is a fork.",
    Topic.PINS: "The idea is a pin or a skewer.",
    Topic.DISCOVERED_ATTACKS: "The idea is a discovered attack.",
    Topic.TRAPPED_PIECES: "A piece is short of squares.",
    Topic.REMOVING_THE_DEFENDER: "The idea is to remove a defender.",
    Topic.SEQUENCES: "You can win material a few moves on.",
    Topic.KING_ATTACKS: "Go for the king.",
    Topic.PASSED_PAWNS: "Think about making a queen.",
}
TO_PREVENT = {
    Topic.MATE: "Take care not to allow mate.",
    Topic.LOOSE_PIECES: "Take care not to lose material.",
    Topic.LOOSE_PAWNS: "Take care not to lose a pawn for nothing.",
    Topic.FORKS: "Take care not to allow a fork.",
    Topic.PINS: "Take care not to lose to a pin or a skewer.",
    Topic.DISCOVERED_ATTACKS: "Take care not to allow a discovered attack.",
    Topic.TRAPPED_PIECES: "Take care not to get a piece trapped.",
    Topic.REMOVING_THE_DEFENDER: "Take care: one of your defenders can be removed.",
    Topic.SEQUENCES: "Take care not to lose material a few moves on.",
    Topic.THREATS: "Your opponent has a threat. What is it?",
    Topic.KING_ATTACKS: "Take care of your king.",
}
