"""A card while it waits for its captain, and what they have answered so far."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from bot.teams.card import MatchCard

KIND = "card"  # the first key of such a draft
NEW = 0  # as the answer to which team, match or player


class CardTopic(StrEnum):
    SIDE = "side"  # which half of the card is the club's, or the home team's
    TEAM = "team"
    MATCH = "match"
    PLAYER = "player"


@dataclass(frozen=True)
class CardDraft:
    card: MatchCard
    server: int
    day: int | None = None  # as the command gave it, or the card
    # By topic, or for a player by topic, line and half: "player 2 0".
    answers: Mapping[str, int] = field(default_factory=dict)


class CardQuestion(Exception):
    """The card cannot be placed until this is answered."""

    def __init__(self, key: str, text: str, options: Mapping[int, str]) -> None:
        self.key, self.text, self.options = key, text, options
