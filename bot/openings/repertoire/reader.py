"""Read a PGN with variations as chapters. What cannot be played is named, and the rest is kept."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import chess

from bot.errors import KibitzError, NotAGameError
from bot.games.notation import line_text, move_number
from bot.games.pgn import GameText, split_games
from bot.games.pgn.notation import Notation, looks_english, notations
from bot.games.pgn.notes import nags_in, tidy
from bot.games.pgn.reading import NULL_MOVES
from bot.games.pgn.tokens import Token, TokenKind, is_for_black, number_in, tokenise
from bot.games.positions import key_of
from bot.games.starting_position import starting_board
from bot.openings.repertoire.chapters import MOST_PLIES, Chapter, Twig
from bot.text import decode_file, one_line

LONGEST_LINE, DEEPEST, MOST_PROBLEMS = 200, 40, 1000
_PLACE_PLIES = 6  # that are quoted before a move which cannot be played
_TOO_LARGE = f"That has over {MOST_PLIES:,} half-moves, the limit. Send the chapters that you need."


@dataclass(frozen=True)
class ReadChapters:
    chapters: Sequence[Chapter]
    problems: Sequence[str]
    study: str  # its name, if it is one
    remarks: Sequence[str] = ()


@dataclass(frozen=True)
class _Text:
    """A chapter or a variation, with those inside it cut into tokens once."""

    source: str
    items: Sequence["Token | _Text"]

    def written_moves(self) -> Iterator[str]:
        for item in self.items:
            if isinstance(item, _Text):
                yield from item.written_moves()
            elif item.kind is TokenKind.MOVE and item.text not in NULL_MOVES:
                yield item.text


def read_file(data: bytes, encoding: str | None) -> ReadChapters:
    decoded = decode_file(data, encoding)
    remarks = decoded.remarks("send it again with encoding:")
    return replace(read_chapters(decoded.text), remarks=remarks)


def read_chapters(pgn: str) -> ReadChapters:
    try:
        games = split_games(pgn)
    except NotAGameError:
        raise KibitzError(
            "I found no moves there. Send a PGN, or the link of a public Lichess study."
        ) from None
    chapters, problems, plies = list[Chapter](), list[str](), 0
    for number, game in enumerate(games, 1):
        name = _name(game, number)
        chapter, faults = _read(game, name, MOST_PLIES - plies)
        problems += (f"{name}: {fault}" for fault in faults)
        if len(problems) > MOST_PROBLEMS:
            raise KibitzError(
                f"Over {MOST_PROBLEMS:,} lines cannot be played. First, {problems[0]}"
            )
        if chapter and chapter.moves:
            chapters.append(chapter)
            plies += len(chapter.moves)
    if not chapters:
        raise KibitzError(" ".join(["No move in that can be played.", *problems[:3]]))
    return ReadChapters(chapters, problems, _study(games[0]))


def _study(game: GameText) -> str:
    """Lichess once gave its name only before the chapter's, in the Event tag."""
    is_of_a_study = "lichess.org/study/" in game.tag("Site")
    return one_line(game.tag("StudyName") or game.tag("Event").partition(": ")[0] * is_of_a_study)


def _name(game: GameText, number: int) -> str:
    sides = " – ".join(filter(None, (game.tag("White"), game.tag("Black"))))
    return (
        one_line(game.tag("ChapterName") or sides or game.tag("Event"), 80) or f"Chapter {number}"
    )


def _read(game: GameText, name: str, room: int) -> tuple[Chapter | None, list[str]]:
    variant, fen = game.tag("Variant"), game.tag("FEN")
    try:
        is_standard = not (board := starting_board(variant, fen)).chess960
    except KibitzError as error:
        if not variant:
            return None, [str(error)]
        is_standard = False
    if not is_standard:
        return None, ["it is left out, as it does not start from a position of standard chess."]
    text = _cut("", game.tokens, 0)
    written = list(text.written_moves())
    main, others = notations(written)
    # A slip in English is likelier than a language that shares its letters.
    attempts: list[_ChapterReader] = []
    for notation in main[:1] if looks_english(written) else (*main, *others):
        attempts.append(_ChapterReader(notation, board, text, room))
        if not attempts[-1].problems:
            break
    best = max(attempts, key=lambda attempt: attempt.plies)
    best.root.comments[:0] = filter(None, map(tidy, game.opening_comments))
    side = game.tag("Orientation").lower()
    side = side if side in ("white", "black") else ""
    return Chapter.grown(name, board, best.root, side=side), best.problems


def _cut(source: str, tokens: Iterable[Token], depth: int) -> _Text:
    """A variation that lies too deep stays a token."""
    items = [
        _cut(token.text, tokenise(token.text), depth + 1)
        if token.kind is TokenKind.VARIATION and depth < DEEPEST
        else token
        for token in tokens
    ]
    return _Text(source, items)


class _ChapterReader:
    def __init__(self, notation: Notation, start: chess.Board, text: _Text, room: int) -> None:
        self._notation, self._room = notation, room
        self.root, self.plies, self.problems = Twig(key_of(start)), 0, list[str]()
        # From a set position, moves may be numbered from its FEN, from 1, or from anywhere.
        self._offset = 0 if start.fen() == chess.STARTING_FEN else None
        self._follow(text, self.root, start.copy())

    def _follow(self, text: _Text, twig: Twig, board: chess.Board) -> None:
        """`board` is `twig`'s, and is used up."""
        before, start, number = None, twig, None
        remarks, in_words = list[str](), False
        for index, item in enumerate(text.items):
            if isinstance(item, _Text):
                self._branch(item, before, twig, board)
            elif item.kind is TokenKind.NUMBER:
                number = item.text
            elif item.kind is TokenKind.COMMENT:
                remarks += filter(None, [tidy(item.text)])
            elif item.kind is TokenKind.RESULT:
                continue
            elif _is_prose(item, in_words and number is None, twig is not start):
                remarks.append(tidy(item.text))
                in_words = True
            else:
                found = self._move(item, number, board)
                if isinstance(found, str):
                    self._report(found, board)
                    self._alternatives(text.items[index + 1 :], twig, board)
                    break
                board.push(found)
                before, twig, number, in_words = twig, self._reply(twig, board), None, False
                twig.nags |= nags_in(item.name)
            if twig is not start:
                twig.comments += remarks
                remarks = []
        twig.comments += remarks

    def _branch(self, text: _Text, before: Twig | None, twig: Twig, board: chess.Board) -> None:
        """In place of the last move, unless its number says that it goes on from there."""
        if len(self.problems) > MOST_PROBLEMS:
            return
        tokens = [item for item in text.items if isinstance(item, Token)]
        kinds = {token.kind for token in tokens}
        is_a_line = TokenKind.NUMBER in kinds or (
            TokenKind.MOVE in kinds and TokenKind.WORD not in kinds
        )
        if not (is_a_line or re.match(r"\s*\d+\.", text.source)):
            twig.comments += [f"({remark})" for remark in [tidy(text.source)] if remark]
            return
        earlier = board.copy()
        first = next((token.text for token in tokens if token.kind is TokenKind.NUMBER), None)
        if before:
            earlier.pop()
        goes_on = first and self._is_due(first, board) and not self._is_due(first, earlier)
        if before is None or goes_on:
            self._follow(text, twig, board.copy())
        else:
            self._follow(text, before, earlier)

    def _alternatives(self, rest: Sequence[Token | _Text], twig: Twig, board: chess.Board) -> None:
        """The variations of a move that cannot be played do not depend on it."""
        for item in rest:
            if isinstance(item, _Text):
                self._branch(item, None, twig, board)
            elif item.kind is not TokenKind.COMMENT:
                return

    def _move(self, token: Token, number: str | None, board: chess.Board) -> chess.Move | str:
        """Or why there is none."""
        written = f"{move_number(board)}{one_line(token.text, 20)}"
        if token.kind is TokenKind.UNCLOSED:
            return f"a bracket is never closed: “{one_line(token.text, 20)}”"
        if token.kind is TokenKind.VARIATION:
            return f"variations lie more than {DEEPEST} deep"
        if token.kind is not TokenKind.MOVE:
            return f"I cannot read “{one_line(token.text, 20)}”"
        if number and self._offset is None:
            self._offset = number_in(number) - board.fullmove_number
        if number and number_in(number) - (self._offset or 0) != board.fullmove_number:
            return f"move {board.fullmove_number} is due, not {one_line(number + token.text, 20)}"
        if len(board.move_stack) == LONGEST_LINE:
            return f"the line is longer than {LONGEST_LINE // 2} moves"
        if token.text in NULL_MOVES:
            return f"{written} is a null move"
        if len(moves := self._notation.moves(board, token.text)) > 1:
            return f"{written} could be {' or '.join(map(board.san, moves))}"
        return moves[0] if moves else f"{written} cannot be played"

    def _is_due(self, number: str, board: chess.Board) -> bool:
        is_its_turn = is_for_black(number) == (board.turn == chess.BLACK)
        return is_its_turn and number_in(number) - (self._offset or 0) == board.fullmove_number

    def _reply(self, twig: Twig, board: chess.Board) -> Twig:
        """To the move that has just been made on the board."""
        if (uci := board.peek().uci()) not in twig.replies:
            twig.replies[uci], self.plies = Twig(key_of(board)), self.plies + 1
            if self.plies > self._room:
                raise KibitzError(_TOO_LARGE)
        return twig.replies[uci]

    def _report(self, fault: str, board: chess.Board) -> None:
        earlier = board.copy(stack=_PLACE_PLIES)
        place = line_text(earlier.root(), earlier.move_stack)
        self.problems.append(f"after {place}, {fault}." if place else f"at the start, {fault}.")


def _is_prose(token: Token, is_in_a_remark: bool, has_begun: bool) -> bool:
    """Words between moves are a remark, until a move has its number. So is “with the idea Nf3”."""
    if token.kind is TokenKind.MOVE:
        return is_in_a_remark or bool(token.sign and has_begun)
    return token.kind is TokenKind.WORD and (
        is_in_a_remark or not re.search("[a-h][1-9]", token.text)
    )
