"""What a mistake is an instance of: a topic, and for a tactic whether it was allowed or missed."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import sqlalchemy as sa

from bot.commentary.english.topics import TACTICS, topic_and_kinds
from bot.tactics.findings import Kind

_MISSED = "-missed"


@dataclass(frozen=True)
class Weakness:
    kind: Kind  # the first of its topic
    is_missed: bool

    @classmethod
    @cache
    def of(cls, kind: str, is_missed: bool) -> Self:
        first = topic_and_kinds(Kind(kind))[1][0]
        return cls(first, is_missed and first in TACTICS)

    @classmethod
    def keyed(cls, key: str) -> Self:
        return cls.of(key.removesuffix(_MISSED), key.endswith(_MISSED))

    @property
    def key(self) -> str:
        """For a button."""
        return f"{self.kind}{_MISSED}" if self.is_missed else str(self.kind)

    @property
    def is_tactic(self) -> bool:
        return self.kind in TACTICS

    @property
    def title(self) -> str:
        if self.is_tactic:
            return TACTICS[self.kind][self.is_missed]
        return self.topic.capitalize()

    @property
    def topic(self) -> str:
        return topic_and_kinds(self.kind)[0].name

    @property
    def advice(self) -> str:
        return topic_and_kinds(self.kind)[0].advice

    def rows_of(self, table: sa.Table) -> sa.ColumnElement[bool]:
        """Rows keep the finding's own kind, so topics can be regrouped without a migration."""
        in_topic = table.c.kind.in_([kind.value for kind in topic_and_kinds(self.kind)[1]])
        return in_topic & (table.c.is_missed == self.is_missed) if self.is_tactic else in_topic

    @classmethod
    def columns_of(cls, table: sa.Table) -> tuple[sa.Label[str], sa.Label[bool]]:
        """What `of` gives, as SQL."""
        weaknesses = {kind.value: cls.of(kind, False) for kind in Kind}
        firsts = {kind: weakness.kind.value for kind, weakness in weaknesses.items()}
        tactics = [kind for kind, weakness in weaknesses.items() if weakness.is_tactic]
        is_missed = table.c.is_missed & table.c.kind.in_(tactics)
        return sa.case(firsts, value=table.c.kind).label("kind"), is_missed.label("is_missed")
