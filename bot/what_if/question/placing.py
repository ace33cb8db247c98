"""The line that a question means in a reviewed game. Where it may mean several, it asks."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import chess

from bot.errors import KibitzError
from bot.games.game import WHITE_SCORES
from bot.games.notation import line_text
from bot.games.pgn.notation import ENGLISH, near_misses, notation_of
from bot.review.highlights import shown_alternative
from bot.review.review import ReviewedMove
from bot.tactics.material import after
from bot.what_if.question.asking import Asking, Mood, NamedMove, Want, When
from bot.what_if.question.setting import MOST_CHOICES, Meant, Setting, UnclearError
from bot.what_if.question.starts import Starts, quoted
from bot.what_if.side_line import MOST_PLIES, TOO_LONG, SideLine

_NEARBY = 2  # moves, by which a number may be miscounted
_MOST_READINGS, _MOST_GUESSES = 16, 4


def place(asking: Asking, setting: Setting) -> Meant:
    """Raises UnclearError, or KibitzError for a line that is too long."""
    if asking.is_in_the_game:
        setting = replace(setting, line=None, is_on_the_board=False)
    led_up_to = _led_up_to(asking, setting)
    if asking.want:
        return _wanted(asking, setting, led_up_to)
    found = [_line(asking, setting, moves, led_up_to) for moves in asking.lines[:MOST_CHOICES]]
    # Beside the game's move, the other one is in question, and its answer compares the two.
    found = [each for each in found if each.line.moves] or found
    start = found[0].line.at(found[0].since)
    found += [each for move in asking.also for each in _played_from(setting, start, move)]
    return _the_only(found, "One at a time. Which first?")


def may_be_meant(asking: Asking, line: SideLine | None) -> bool:
    """For the bot, by a reply to a review or to that line which does not mention it."""
    if asking.mood is Mood.STATING:
        return asking.is_placed or line is not None
    return asking.mood is not Mood.CHAT


def place_if_meant(asking: Asking, setting: Setting) -> Meant | None:
    """None if it is a remark for clubmates, as one on a move that was played is."""
    if not may_be_meant(asking, setting.line):
        return None
    try:
        meant = place(asking, setting)
    except KibitzError:
        if asking.mood is Mood.STATING:
            return None
        raise
    is_news = meant.line.moves and meant.line != setting.line
    is_a_remark = asking.mood is Mood.STATING or (asking.mood is Mood.BARE and not setting.line)
    return None if is_a_remark and not is_news else meant


def _the_only(found: Sequence[Meant], question: str) -> Meant:
    if len({each.line for each in found}) > 1:
        raise UnclearError(question, found)
    return found[0]


def _led_up_to(asking: Asking, setting: Setting) -> list[SideLine]:
    """By "after 12.Nf3", which may have been played or not."""
    if not asking.after:
        return []
    first, *rest = asking.after
    named = setting.where_played(first, asking.number) or setting.where_played(first)
    named += [] if first.is_told else setting.where_advised(first, asking.number)
    is_in_the_line = any(each.moves or each == setting.line for each in named)
    if setting.line and not (is_in_the_line or first.number or asking.number):  # "after he takes"
        named = [each.line for each in _played_from(setting, setting.line, first)] or named
    if named:
        return [each.line for each in _carried_on(setting, [*map(Meant, named)], rest)]
    supposing = replace(asking, mood=Mood.SUPPOSING, instead_of=None, whose=None)
    return [_line(supposing, setting, asking.after, ()).line]


def _line(
    asking: Asking, setting: Setting, moves: Sequence[NamedMove], led_up_to: Sequence[SideLine]
) -> Meant:
    first, *rest = moves
    starts = Starts(asking, setting, first).find(led_up_to)
    found = [each for start in starts for each in _played_from(setting, start, first)]
    is_another_try = asking.when is When.INSTEAD or not found
    is_a_square = re.fullmatch("[a-h][1-8]", first.text) and not asking.is_placed
    if setting.line and is_another_try and is_a_square:
        found += _same_piece_to(setting, setting.line, chess.parse_square(first.text))
    if not found and (first.description or not starts) and not (asking.is_placed or setting.line):
        # Such as "take the queen", which was possible only once.
        anywhere = _elsewhere(asking, setting, first)
        found = anywhere if len({each.since for each in anywhere}) == 1 else []
    if not found:
        raise _not_legal(asking, setting, moves, starts)
    found = _narrowed(found, asking, setting, first)
    known = setting.line or SideLine(0)
    # Moves that lead up to the one in question are news too, unless they are the line's.
    is_known = [each for each in found if known.at(each.since) == each.line.at(each.since)]
    found = [each if each in is_known else each._replace(since=0) for each in found]
    return _the_only(_carried_on(setting, found, rest), "Which do you mean?")


def _narrowed(found: list[Meant], asking: Asking, setting: Setting, move: NamedMove) -> list[Meant]:
    if move.text.endswith(("+", "#")):
        found = [each for each in found if setting.board(each.line).is_check()] or found
    if asking.mood is Mood.RECALLING:
        found = [each for each in found if not each.line.moves] or found
    if setting.line and setting.line.moves and move.description:
        # "He takes my bishop" is about the one that has just moved.
        last = setting.line.moves[-1].to_square
        replies = [each for each in found if each.line.previous == setting.line]
        found = [each for each in replies if each.line.moves[-1].to_square == last] or found
    return found


def _same_piece_to(setting: Setting, line: SideLine, square: chess.Square) -> list[Meant]:
    """After 4…Ne4, "I meant h5" may be the knight's."""
    start, board = line.previous, setting.board(line)
    origin = chess.BB_SQUARES[board.peek().from_square] if line.plies else chess.BB_EMPTY
    moves = setting.board(start).generate_legal_moves(origin, chess.BB_SQUARES[square])
    return [Meant(start.then(setting.game, move), start.plies) for move in moves]


def _played_from(setting: Setting, start: SideLine, move: NamedMove) -> Iterator[Meant]:
    for each in setting.moves(start, move):
        yield Meant(start.then(setting.game, each), start.plies)


def _carried_on(setting: Setting, found: list[Meant], moves: Sequence[NamedMove]) -> list[Meant]:
    for move in moves:
        onward = [
            each._replace(since=meant.since)
            for meant in found
            if _is_its_turn(setting.board(meant.line), move)
            for each in _played_from(setting, meant.line, move)
        ]
        # "Take with the pawn, cxd3" says one move twice.
        restated = [each for each in found if _is_its_last(setting, each.line, move)]
        if restated and (not onward or len(restated) < len(found)):
            found = restated
            continue
        if not onward:
            raise _stuck(setting, found[0], move)
        if move.may_be_a_plan and _suits_either_side(setting.board(found[0].line), move):
            question = "A line needs both sides' moves. Do you mean one of these?"
            raise UnclearError(question, [*onward, *found])
        found = onward[:_MOST_READINGS]
        _require_short(found)
    _require_short(found)
    return found


def _is_its_last(setting: Setting, line: SideLine, move: NamedMove) -> bool:
    return not move.whose and setting.board(line).peek() in setting.moves(line.previous, move)


def _require_short(found: Sequence[Meant]) -> None:
    if any(len(each.line.moves) > MOST_PLIES for each in found):
        raise KibitzError(TOO_LONG)


def _is_its_turn(board: chess.Board, move: NamedMove) -> bool:
    return move.number in (None, board.fullmove_number) and not (move.dots > 1 and board.turn)


def _suits_either_side(board: chess.Board, move: NamedMove) -> bool:
    return not board.is_check() and bool(move.meanings(after(board, chess.Move.null())).moves)


def _wanted(asking: Asking, setting: Setting, led_up_to: Sequence[SideLine]) -> Meant:
    starts = Starts(asking, setting, None).find(led_up_to)
    if asking.want is Want.UNREAD:
        question = "I could not read that move. What is it in notation, such as 12.Nf3 or 12...Nf6?"
        raise UnclearError(question, starts=starts)
    is_anywhere = not (starts or asking.number or asking.story or asking.when is When.ELSEWHERE)
    if asking.want is Want.THE_WORST or is_anywhere:
        starts = [_worst(asking, setting).previous]
    if asking.want is Want.THE_LAST_CHANCE:
        starts = [_last_chance(asking, setting)]
    if len(starts) == 1 and starts[0] not in setting.in_the_game[:-1]:
        return Meant(starts[0], starts[0].plies, wants_the_best=True)
    moves = [setting.review.moves[s.ply] for s in starts if s in setting.in_the_game[:-1]]
    errors = [move for move in moves if move.is_error]
    if asking.number and len(errors) == 1:
        moves = errors
    moves = [move for move in moves if move.colour == setting.own] or moves
    if len(moves) != 1:
        likeliest = moves or _told_of(asking, setting)[:_MOST_GUESSES]
        raise UnclearError("At which move?", [Meant(SideLine(move.ply)) for move in likeliest])
    [played], wants_better = moves, asking.want in (Want.THE_BEST, Want.THE_LAST_CHANCE)
    better = shown_alternative(played) if played.better and wants_better else None
    return Meant(SideLine(played.ply - 1, better.moves[:1]) if better else SideLine(played.ply))


def _told_of(asking: Asking, setting: Setting) -> list[ReviewedMove]:
    """The moves that fit the story, and then the other errors."""
    squares, colour = re.findall("[a-h][1-8]", asking.story), setting.colour(asking.whose)
    named = [m for m in setting.review.moves if chess.square_name(m.move.to_square) in squares]
    named += [
        move for move in setting.errors if setting.is_told_of(SideLine(move.ply), asking.story)
    ]
    colour = setting.own if colour is None else colour
    own = {move.ply: move for move in (*named, *setting.errors) if colour in (None, move.colour)}
    return list(own.values())


def _worst(asking: Asking, setting: Setting) -> SideLine:
    colour, point = setting.colour(asking.whose), setting.review.turning_point
    errors = [move for move in setting.errors if colour in (None, move.colour)]
    if not (errors and point):
        raise UnclearError("The review finds no error there. Which move do you mean?")
    return SideLine(point.ply if colour in (None, point.colour) else errors[0].ply)


def _last_chance(asking: Asking, setting: Setting) -> SideLine:
    """Before the last error that a side made while it was not yet lost."""
    colour = setting.colour(asking.whose)
    colour = WHITE_SCORES.get(setting.game.result) == 0 if colour is None else colour
    plies = [move.ply for move in setting.errors if move.colour == colour and move.is_in_open_play]
    return SideLine(max(plies) - 1) if plies else _worst(asking, setting).previous


def _elsewhere(asking: Asking, setting: Setting, move: NamedMove) -> list[Meant]:
    starts = _likeliest_first(asking, setting, move)
    return [each for start in starts for each in _played_from(setting, start, move)]


def _not_legal(
    asking: Asking, setting: Setting, moves: Sequence[NamedMove], starts: Sequence[SideLine]
) -> UnclearError:
    """It offers the same move at other times, and moves that are spelt like it."""
    first, *rest = moves
    number = first.number or asking.number
    is_placed = asking.is_placed or setting.line
    alike = [each for start in starts for each in _spelt_alike(setting, start, first)]
    elsewhere, choices = _elsewhere(asking, setting, first), list[Meant]()
    likely = [*elsewhere[:2], *alike[:2], *elsewhere[2:]] if is_placed else elsewhere
    for choice in likely[:_MOST_READINGS]:
        with suppress(KibitzError):
            choices += _carried_on(setting, [choice], rest)
    sides = {chess.COLOR_NAMES[setting.board(start).turn].title() for start in starts}
    fault = f"{quoted(first)} is not possible{f' for {min(sides)}' if len(sides) == 1 else ''}"
    choices = list({each.line: each for each in choices}.values())[:_MOST_GUESSES]
    if not (starts and is_placed):
        nowhere = f"I find no place for {quoted(first)} in this game. Which move do you mean?"
        return UnclearError(
            f"At which move do you mean {quoted(first)}?" if elsewhere else nowhere, choices
        )
    where = f"on move {number}" if number and not asking.after else "there"
    question = "Do you mean one of these?" if choices else "Which move do you mean?"
    return UnclearError(f"{fault} {where}. {question}", choices, starts)


def _likeliest_first(asking: Asking, setting: Setting, move: NamedMove) -> list[SideLine]:
    """Near its number if it has one, and otherwise at the asker's own errors."""
    number = move.number or asking.number
    colour = chess.BLACK if move.dots > 1 else setting.colour(move.whose or asking.whose)
    played = [each for each in setting.review.moves if colour in (None, each.colour)]
    if number:
        played = [each for each in played if abs(each.board.fullmove_number - number) <= _NEARBY]
        played.sort(key=lambda each: abs(each.board.fullmove_number - number))
    else:
        played.sort(key=lambda each: -each.facts.points_lost)
        played.sort(key=lambda each: SideLine(each.ply) not in setting.shown)
        played.sort(key=lambda each: not setting.is_told_of(SideLine(each.ply), asking.story))
        played.sort(key=lambda each: setting.own not in (None, each.colour))
    line = setting.line
    near_the_line = [line, line.previous] if line and not number else []
    return [*near_the_line, *(SideLine(each.ply - 1) for each in played)]


def _spelt_alike(setting: Setting, start: SideLine, move: NamedMove) -> list[Meant]:
    board = setting.board(start)
    alike = move.meanings(board).moves  # in another language
    if not (alike or move.description):
        alike = near_misses(board, move.text, notation_of(ENGLISH, caseless=False))[:2]
    return [Meant(start.then(setting.game, each), start.plies) for each in alike]


def _stuck(setting: Setting, so_far: Meant, move: NamedMove) -> UnclearError:
    line, board = so_far.line, setting.board(so_far.line)
    last = line_text(setting.board(line.previous), [board.peek()])
    alike = [each._replace(since=so_far.since) for each in _spelt_alike(setting, line, move)]
    side = chess.COLOR_NAMES[board.turn].title()
    return UnclearError(
        f"After {last} it is {side}'s turn, and {quoted(move)} does not fit. What comes next?",
        [so_far, *(each for each in alike if len(each.line.moves) <= MOST_PLIES)],
    )
