"""A file that gives one event twice: as a crosstable, and as pairings or a further crosstable."""

from collections import defaultdict, deque
from collections.abc import Hashable, Sequence

from bot.club.players.spelling import spelling_key
from bot.club.values import score_text
from bot.imports.batch import Batch, GameRow, Interpretation, Unclear


def ask_about_overlaps(batch: Batch, crosstables: Sequence[range]) -> None:
    """`crosstables` has the indexes of each one's entries."""
    entries, unclear = batch.entries, {each.place for each in batch.unclear}
    in_crosstables = {index for indexes in crosstables for index in indexes}
    others = defaultdict[Hashable, deque[GameRow]](deque)
    for index, entry in enumerate(entries if crosstables else ()):
        if index not in in_crosstables:
            others[_game(entry)].append(entry)
    for indexes in crosstables:
        own = [entries[index] for index in indexes if entries[index].place not in unclear]
        for entry in own:
            if twins := others.get(_game(entry)):
                game = f"{entry.first.text} {score_text(entry.score)} {entry.second.text}"
                question = f"is {game} the game in {twins.popleft().place_in_a_sentence} again?"
                batch.unclear.append(
                    Unclear(
                        entry.place,
                        question,
                        {Interpretation.SAME_GAME: (), Interpretation.ANOTHER_GAME: (entry.score,)},
                    )
                )
        for entry in own:
            others[_game(entry)].append(entry)


def _game(entry: GameRow) -> Hashable:
    sides = (entry.first, entry.score), (entry.second, 1 - entry.score)
    return frozenset((spelling_key(name.text), score) for name, score in sides)
