"""Which game is which: the rows that are new, and those that repeat, settle or contradict results.

The rules run in turn, and the surest have first pick.
"""

from bisect import bisect
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from enum import Flag, auto

from bot.club.ledger.open_boards import open_board, open_by_pair
from bot.club.players.doubles import Double
from bot.club.values import DAYS_A_ROUND, DAYS_APART, DAYS_LATE, WAITING, State
from bot.imports.batch import EventFile
from bot.imports.match.answers import Answers
from bot.imports.match.boards import named_pool
from bot.imports.match.comparison import Comparison, GameKey, MatchedGames, is_link
from bot.imports.match.players import Who, WhoIsWho
from bot.imports.match.recorded import Recorded, RecordedResult
from bot.imports.match.repeats import Repeats

_SAME_DAY = (0,)
_NEAR_DAYS = tuple(days * sign for days in range(1, DAYS_APART + 1) for sign in (-1, 1))
_LATER_DAYS = tuple(range(DAYS_APART + 1, DAYS_LATE + 1))
_SCORES = (1.0, 0.5, 0.0)
_TELLING_GAMES = 4  # that two files or events share


class _HowRecorded(Flag):
    WAITING = auto()
    REPORTED = auto()  # counted, from /elo
    ENTERED = auto()  # counted, from a sheet or a file
    VOID = auto()


def match_games(
    repeats: Repeats,
    recorded: Recorded,
    people: WhoIsWho,
    doubles: list[Double],
    answers: Answers,
    count_repeats: bool,
) -> MatchedGames:
    both, batch = Comparison(repeats, recorded, people, answers), repeats.batch
    both.recognise_sources()
    both.claimed.update(each.dropped for each in doubles)
    both.ask_about_rows_alike()
    dropped = []
    if batch.event:
        _compare_as_an_event(both, batch.event)
    elif batch.is_export or not batch.entries or both.in_the_ledger == len(both.claimed):
        _compare_as_club_games(both)
    else:
        # It may have been sent before, and been mended, corrected or added to since.
        is_sent_again = _recognise_undated(both)
        _compare_as_club_games(both)
        _ask_about_undated(both, is_sent_again)
        dropped = _compare_with_earlier_versions(both)
    return replace(both.outcome(count_repeats), dropped=dropped, doubles=doubles)


def _compare_as_an_event(both: Comparison, event: EventFile) -> None:
    _compare_with_other_events(both, event.own_results)
    _compare_by_day(both)
    # Its file may date only its start, while members reported each game as it came.
    during = both.unclaimed(lambda day, _: both.batch.day <= day <= event.last_day)
    standing = [result for result in during if result.state != State.VOID]
    _ask_about(both, standing, _same_but_for_the_day, both.open_games())


def _compare_as_club_games(both: Comparison) -> None:
    casual = {index for index in both.open if both.answers.is_casual(both.rows[index])}
    both.open -= casual
    if not both.batch.is_export:
        _prefer_open_boards(both)
    _compare_with_boards(both, must_agree=True)
    _compare_by_day(both)
    _compare_with_boards(both, must_agree=False)
    if casual:  # no tournament games, but perhaps games that the ledger has
        rest, both.open, both.ruled_out = both.open, casual, set(both.recorded.on_boards)
        _compare_by_day(both)
        both.open |= rest


def _compare_by_day(both: Comparison) -> None:
    """With the same players' results on that day, or near it."""
    if not both.open or both.in_the_ledger <= len(both.claimed):
        return
    days = {both.rows[index].day or both.batch.day for index in both.open}
    days |= {day + apart for day in days for apart in (*_NEAR_DAYS, *_LATER_DAYS)}
    left: dict[tuple[GameKey, _HowRecorded, bool], deque[RecordedResult]] = {}
    for result in both.unclaimed(lambda day, _: day in days):
        key = both.game_of(result), _kind(result), is_link(result.source)
        left.setdefault(key, deque()).append(result)
    pairs = {game[:3] for game, _, _ in left}
    games = {index: game for index, game in both.open_games() if game[:3] in pairs}

    def take(
        index: int, kinds: _HowRecorded, must_agree: bool, offsets: Sequence[int]
    ) -> RecordedResult | None:
        game = games[index]
        # Two different links are two different games.
        linked = (False,) if both.has_a_link(index) else (False, True)
        for offset in offsets:
            for score in (game.score,) if must_agree else _SCORES:
                wanted = GameKey(game.pool, game.one, game.other, game.day + offset, score)
                for kind in kinds:
                    for is_linked in linked:
                        if waiting := left.get((wanted, kind, is_linked)):
                            return waiting.popleft()
        return None

    counted = _HowRecorded.REPORTED | _HowRecorded.ENTERED
    for kinds, must_agree, offsets, act in (
        (counted, True, _SAME_DAY, both.repeat),
        (_HowRecorded.WAITING, True, _SAME_DAY, both.settle),
        (_HowRecorded.WAITING, False, _SAME_DAY, both.overrule),
        (_HowRecorded.WAITING, True, _NEAR_DAYS, both.settle),
        (counted, False, _SAME_DAY, both.ask),
        (counted, True, _NEAR_DAYS, both.ask),
        (_HowRecorded.WAITING | _HowRecorded.REPORTED, False, _NEAR_DAYS, both.ask),
        (_HowRecorded.WAITING | _HowRecorded.REPORTED, True, _LATER_DAYS, both.ask),
        (_HowRecorded.VOID, True, _SAME_DAY, both.ask),
    ):
        for index in [index for index in games if index in both.open]:
            if found := take(index, kinds, must_agree, offsets):
                act(index, found)
    _compare_with_the_erased(both, (result for results in left.values() for result in results))


def _compare_with_the_erased(both: Comparison, left: Iterable[RecordedResult]) -> None:
    """An old file still has the name of somebody whose games have stayed under none."""
    if erased := {player.id for player in both.recorded.people if player.is_former}:
        theirs = [result for result in left if result.first in erased or result.second in erased]
        strangers = ((i, g) for i, g in both.open_games() if str in (type(g.one), type(g.other)))
        _ask_about(both, theirs, _same_but_for_a_player, strangers)


def _compare_with_other_events(both: Comparison, own_results: Sequence[int]) -> None:
    """Their games are not this event's, unless so many agree that it may be one of them."""
    on_boards, by_event = both.recorded.on_boards, dict[int, list[RecordedResult]]()
    others = on_boards.keys() - set(own_results)
    for result in both.unclaimed(lambda _, result_id: result_id in others):
        by_event.setdefault(on_boards[result.id], []).append(result)
    both.ruled_out = others
    games = list(both.open_games())
    ours = Counter(game.undated for _, game in games)
    for theirs in by_event.values():
        alike = ours & Counter(both.game_of(result).undated for result in theirs)
        is_telling = alike.total() >= _TELLING_GAMES or theirs[0].day == both.batch.day
        if is_telling and 4 * alike.total() >= 3 * min(len(games), len(theirs)):
            _ask_about(both, theirs, _same_but_for_the_day, games)


def _prefer_open_boards(both: Comparison) -> None:
    """A row that fits an open board corrects no older result, and repeats one only if asked."""
    by_pair = open_by_pair(both.recorded.boards)
    rows: dict[frozenset[Who], list[int]] = {}
    for index, game in both.open_games() if by_pair else ():
        pair, pool = frozenset(game[1:3]), named_pool(both.batch, both.rows[index])
        if open_board(by_pair.get(pair, ()), game.day, pool, None):
            rows.setdefault(pair, []).append(index)
    for board in both.recorded.boards if rows else ():
        # Where a pairing has several games, the colours tell them apart.
        whites = {both.who(both.rows[index].first) for index in rows.get(board.pair, ())}
        is_followed = any(map(board.is_reverse_of, by_pair.get(board.pair, ())))
        if board.result_id and is_followed and whites == {board.black}:
            both.ruled_out.add(board.result_id)
    for result in both.unclaimed(lambda *_: True) if rows else ():
        own = rows.get(pair := frozenset(both.players_of(result)))
        if not own or result.state in WAITING:
            continue
        boards, score = by_pair[pair], both.game_of(result).score
        agreeing = [index for index in own if both.game(index).score == score]
        event_id = both.recorded.on_boards.get(result.id)
        if result.id <= boards[0].last_result_id:
            day = both.game(own[0]).day
            if boards[0].is_dated and both.batch.has_no_date(both.rows[own[0]]):
                day = boards[0].day
            is_another_game = not agreeing or result.day != day
        elif event_id:  # recorded since, as another board's game
            is_elsewhere = all(b.is_a_tiebreak or b.event_id != event_id for b in boards)
            is_another_game = is_elsewhere and not agreeing
        elif is_link(result.source):
            is_another_game = False
        else:
            continue
        if is_another_game:
            both.ruled_out.add(result.id)
        elif len(own) <= len(boards) and (left := [i for i in agreeing if i in both.open]):
            both.ask(left[0], result)


def _compare_with_boards(both: Comparison, must_agree: bool) -> None:
    """A tournament game may be in another pool, and reported days before it is on a sheet."""
    boards = {board.result_id: board for board in both.recorded.boards if board.result_id}
    by_pair: dict[frozenset[Who], list[RecordedResult]] = {}
    if boards and both.open:
        for result in both.unclaimed(lambda _, result_id: result_id in boards):
            by_pair.setdefault(frozenset(both.players_of(result)), []).append(result)
    for index, game in both.open_games() if by_pair else ():
        pool = named_pool(both.batch, both.rows[index])
        theirs = by_pair.get(frozenset((game.one, game.other)), [])
        for result in sorted(theirs, key=lambda result: abs(result.day - game.day)):
            agrees, late = both.game_of(result).score == game.score, game.day - result.day
            if both.batch.has_no_date(both.rows[index]):
                late = game.day - (boards[result.id].entered_on or result.day)
            are_links = is_link(result.source) and both.has_a_link(index)
            is_other = are_links or pool not in (None, result.pool) or agrees != must_agree
            if is_other or game.day < boards[result.id].day:
                continue
            if result.state in WAITING:
                act = both.settle if agrees else both.ask if late else both.overrule
            elif late <= (_days_in_question(result) if agrees else 0):
                act = both.repeat if agrees and not late else both.ask
            else:
                continue
            act(index, result)
            theirs.remove(result)
            break


def _days_in_question(result: RecordedResult) -> int:
    """For a board's result. Once it has been on a sheet, it is less likely to come again."""
    return DAYS_APART if _kind(result) is _HowRecorded.ENTERED else DAYS_A_ROUND


def _recognise_undated(both: Comparison) -> bool:
    """A file without dates is known again by holding all of an earlier import, in its order."""
    rows, is_found = _undated_rows(both) if both.batch.origin else {}, False
    for earlier in _imports_within(both, sum(map(len, rows.values()))):
        if len(earlier) >= _TELLING_GAMES and (indexes := _in_order(both, earlier, rows)):
            is_found = True
            for index, result in zip(indexes, earlier, strict=True):
                both.repeat(index, result)
    return is_found


def _in_order(
    both: Comparison, earlier: Sequence[RecordedResult], rows: dict[Hashable, list[int]]
) -> list[int]:
    """A row for each of the results, or else none."""
    indexes = [-1]
    for result in earlier:
        alike = rows.get(both.game_of(result).undated, [])
        at = bisect(alike, indexes[-1])
        if at == len(alike) or alike[at] not in both.open:
            return []
        if both.who(both.rows[alike[at]].first) != both.players_of(result)[0]:
            return []  # the return games
        indexes.append(alike[at])
    return indexes[1:]


def _ask_about_undated(both: Comparison, is_sent_again: bool) -> None:
    """Once one version is found, a small import may be what an earlier mending added."""
    rows = {game: deque(indexes) for game, indexes in _undated_rows(both).items()}
    size, least = sum(map(len, rows.values())), 2 if both.batch.is_sheet else 1
    for earlier in _imports_within(both, size):
        games = [both.game_of(result).undated for result in earlier]
        shared = sum(min(n, len(rows.get(game, ()))) for game, n in Counter(games).items())
        is_large = shared >= max(least, size / 2)
        if 4 * shared >= 3 * len(earlier) and (is_large or is_sent_again):
            is_sent_again = True
            for game, result in zip(games, earlier, strict=True):
                if rows.get(game):
                    both.ask(rows[game].popleft(), result)


def _undated_rows(both: Comparison) -> dict[Hashable, list[int]]:
    """Those that are still open, by their game."""
    rows: dict[Hashable, list[int]] = {}
    for index in sorted(both.open) if both.batch.origin or both.batch.is_sheet else ():
        if both.rows[index].day is None:
            rows.setdefault(both.game(index).undated, []).append(index)
    return rows


def _imports_within(both: Comparison, size: int) -> list[list[RecordedResult]]:
    """Of each that so many rows could mostly hold, the results without a row. Oldest first."""
    small = {i for i, (*_, count) in enumerate(both.recorded.imports) if 3 * count <= 4 * size}
    found = _by_import(both, small)
    return [sorted(found[i], key=lambda result: result.id) for i in sorted(small) if i in found]


def _by_import(both: Comparison, wanted: set[int]) -> dict[int | None, list[RecordedResult]]:
    """The results of these imports that have no row."""
    import_of, found = both.recorded.import_of, dict[int | None, list[RecordedResult]]()
    for result in both.unclaimed(lambda _, own: import_of(own) in wanted) if wanted else ():
        found.setdefault(import_of(result.id), []).append(result)
    return found


def _compare_with_earlier_versions(both: Comparison) -> list[RecordedResult]:
    """A result that only an earlier version has was corrected, or else is returned as dropped."""
    missing = [result for result in _of_earlier_versions(both) if result.state == State.COUNTED]
    for keys_of in (_same_but_for_the_day, _same_but_for_a_player, _same_players):
        _ask_about(both, missing, keys_of, both.open_games())
    return [result for result in missing if result.id not in both.claimed]


def _of_earlier_versions(both: Comparison) -> list[RecordedResult]:
    imports, import_of, size = both.recorded.imports, both.recorded.import_of, len(both.rows)
    repeated = Counter(map(import_of, both.claimed))
    mostly_here = {i for i, (*_, count) in enumerate(imports) if 2 * repeated[i] >= count}
    same_size = {i for i, (*_, count) in enumerate(imports) if count == size > 1}
    undated = Counter(both.game(i).undated for i in both.open if same_size)

    def is_redated(earlier: Sequence[RecordedResult]) -> bool:
        theirs = Counter(both.game_of(result).undated for result in earlier)
        return 4 * (theirs & undated).total() >= 3 * size

    return [
        result
        for index, earlier in _by_import(both, mostly_here | same_size).items()
        if index in mostly_here or is_redated(earlier)
        for result in earlier
    ]


def _ask_about(
    both: Comparison,
    results: Sequence[RecordedResult],
    keys_of: Callable[[GameKey], Iterable[Hashable]],
    games: Iterable[tuple[int, GameKey]],
) -> None:
    by_key: dict[Hashable, deque[RecordedResult]] = {}
    for result in results:
        for key in keys_of(both.game_of(result)):
            by_key.setdefault(key, deque()).append(result)
    for index, game in games if by_key else ():
        for key in keys_of(game):
            waiting = by_key.get(key, deque())
            while waiting and index in both.open:
                result = waiting.popleft()
                are_links = is_link(result.source) and both.has_a_link(index)
                if result.id not in both.claimed and not are_links:
                    both.ask(index, result)


def _kind(result: RecordedResult) -> _HowRecorded:
    if result.state in WAITING:
        return _HowRecorded.WAITING
    if result.state == State.VOID:
        return _HowRecorded.VOID
    is_entered = (result.source or "").startswith("row ")
    return _HowRecorded.ENTERED if is_entered else _HowRecorded.REPORTED


def _same_but_for_the_day(game: GameKey) -> Iterable[Hashable]:
    return [game.undated]


def _same_but_for_a_player(game: GameKey) -> Iterable[Hashable]:
    sides = ((game.one, game.score), (game.other, 1 - game.score))
    return [(game.pool, game.day, *side) for side in sides]


def _same_players(game: GameKey) -> Iterable[Hashable]:
    return [game[:3]]
