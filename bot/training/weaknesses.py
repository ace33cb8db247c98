"""What a mistake is an instance of: a topic, and for a tactic whether it was allowed or missed."""

from dataclasses import dataclass
from typing import Self

import sqlalchemy as sa

from bot.commentary.english.topics import HABITS, TEXTS
from bot.commentary.topics import KINDS, TACTICS, TOPIC_OF, Topic
from bot.errors import KibitzError

_MISSED = "-missed"


@dataclass(frozen=True)
class Weakness:
    topic: Topic
    is_missed: bool

    @classmethod
    def of(cls, kind: str | None, is_missed: bool) -> Self | None:
        """A mistake that is yet to be explained again may be of a kind that has no topic."""
        topic = TOPIC_OF.get(kind or "")
        return cls(topic, is_missed and topic in TACTICS) if topic else None

    @classmethod
    def keyed(cls, key: str) -> Self:
        try:
            return cls(Topic(key.removesuffix(_MISSED)), key.endswith(_MISSED))
        except ValueError:
            message = "Mistakes are no longer sorted that way. See /progress for today's kinds."
            raise KibitzError(message) from None

    @property
    def key(self) -> str:
        """For a button."""
        return f"{self.topic}{_MISSED}" if self.is_missed else str(self.topic)

    @property
    def is_tactic(self) -> bool:
        return self.topic in TACTICS

    @property
    def title(self) -> str:
        if self.is_tactic:
            return HABITS[self.topic][-self.is_missed]
        return TEXTS[self.topic].name.capitalize()

    @property
    def advice(self) -> str:
        return TEXTS[self.topic].advice

    def rows_of(self, table: sa.Table) -> sa.ColumnElement[bool]:
        """Rows keep the reason's own kind, so topics can be regrouped without a migration."""
        in_topic = table.c.kind.in_([kind.value for kind in KINDS[self.topic]])
        return in_topic & (table.c.is_missed == self.is_missed) if self.is_tactic else in_topic

    @classmethod
    def columns_of(cls, table: sa.Table) -> tuple[sa.Label[str], sa.Label[bool]]:
        """What `of` gives, as SQL."""
        topics = {str(kind): topic.value for kind, topic in TOPIC_OF.items()}
        tactics = [kind.value for topic in TACTICS for kind in KINDS[topic]]
        is_missed = table.c.is_missed & table.c.kind.in_(tactics)
        return sa.case(topics, value=table.c.kind).label("topic"), is_missed.label("is_missed")
