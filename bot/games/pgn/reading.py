"""A reading of a game's moves, and the question to ask when none is legal, or several are."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

import chess

from bot.errors import KibitzError, Option, Question
from bot.games.notation import move_number
from bot.games.pgn.notation import ENGLISH, Notation, near_misses
from bot.games.pgn.tokens import Token, TokenKind, is_for_black, moves_in
from bot.text import one_line

_MOST_SUGGESTIONS = 4
NULL_MOVES = ("--", "Z0", "0000", "@@@@")


@dataclass
class Reading:
    """One attempt at the moves, in one notation."""

    notation: Notation
    boards: list[chess.Board]  # several while a loosely written move could be either of two
    notes: dict[int, list[Token]] = field(default_factory=dict)  # comments and lines, by ply
    glyphs: dict[int, str] = field(default_factory=dict)  # by ply
    result: str | None = None  # as written after the moves
    stuck_at: int | None = None  # the token that could not be read
    truncated: bool = False

    @property
    def board(self) -> chess.Board:
        return self.boards[0]


def require_one(legal: Sequence[Reading]) -> None:
    games = {tuple(board.move_stack): (r, board) for r in legal for board in r.boards}
    if len(games) == 1:
        return
    shared = sum(1 for _ in takewhile(lambda ms: len(set(ms)) == 1, zip(*games, strict=False)))
    board = legal[0].board.root()
    for move in legal[0].board.move_stack[:shared]:
        board.push(move)
    options = {}
    for moves, (reading, _) in games.items():
        san = board.san(moves[shared]) if len(moves) > shared else "no move"
        language = reading.notation.language
        if len({r.notation.language for r, _ in games.values()}) > 1:
            options[language] = Option(f"{san} ({language})", "language", language)
        else:
            options[san] = Option(san, f"ply{shared + 1}", moves[shared].uci())
    meanings = " or ".join(option.label for option in options.values())
    text = f"Move {move_number(board)} can be read as {meanings}. Which was played?"
    raise Question(text, list(options.values()))


def fault(reading: Reading, tokens: Sequence[Token], *extra: Option) -> KibitzError:
    index, board = reading.stuck_at or 0, reading.board
    token, number, ply = tokens[index], move_number(board), len(board.move_stack) + 1
    shown, options = one_line(token.text, 30), list(extra)
    if ply == 1 and _starts_with_other_side(reading, tokens):
        mover, other = (chess.COLOR_NAMES[c].title() for c in (board.turn, not board.turn))
        text = (
            f"The FEN has {mover} to move, but the moves start with {other}. Correct one of them."
        )
    elif token.kind is TokenKind.UNCLOSED:
        text = f"At move {number} a bracket is never closed: “{shown}”."
    elif token.kind is TokenKind.NUMBER and ply == 1:
        text = f"The moves start at {shown} and there is no FEN tag. Send the game from move 1."
    elif token.kind is TokenKind.NUMBER:
        text = f"Move {number} is due, but the text goes on with “{shown}”. Is a move missing?"
        options.append(Option("Ignore the move numbers", "renumber", "yes"))
    elif token.kind is not TokenKind.MOVE:
        text = f"At move {number} I cannot read “{shown}”."
        options.append(Option("Skip those words", f"skip{index}", "yes"))
    elif token.text in NULL_MOVES:
        text = f"{number}{shown} is a null move, which cannot be played in a game."
    elif "@" in token.text:
        return KibitzError(f"{number}{shown} is a drop. Crazyhouse and Bughouse are not reviewed.")
    elif not any(board.legal_moves):
        text = f"{number}{shown} cannot be played: the game is already over."
    else:
        guesses = _suggestions(reading, tokens, index)
        text = f"{number}{shown} cannot be played."
        if reading.notation.language != ENGLISH:
            text += f" (The piece letters look {reading.notation.language}.)"
        if guesses:
            text += f" Did you mean {' or '.join(map(board.san, guesses))}?"
        options += [Option(board.san(move), f"ply{ply}", move.uci()) for move in guesses]
    if ply > 1:
        options.append(Option("Review up to there", "stop", "yes"))
    return Question(text, options) if options else KibitzError(text)


def _starts_with_other_side(reading: Reading, tokens: Sequence[Token]) -> bool:
    first = next((token.text for token in tokens if token.kind is TokenKind.MOVE), None)
    if first is None or reading.board.fen() == chess.STARTING_FEN:
        return False
    other = reading.board.copy()
    other.turn, other.ep_square = not other.turn, None
    if tokens[0].kind is TokenKind.NUMBER and other.turn == chess.BLACK:
        return is_for_black(tokens[0].text)
    if tokens[0].kind is TokenKind.NUMBER and is_for_black(tokens[0].text):
        return False
    return other.is_valid() and bool(reading.notation.moves(other, first))


def _suggestions(reading: Reading, tokens: Sequence[Token], index: int) -> list[chess.Move]:
    """Near misses, led by those after which most of the game can be played."""
    later = moves_in(tokens[index + 1 :])[:40]

    def playable(first: chess.Move) -> int:
        board = reading.board.copy(stack=False)
        board.push(first)
        for written in later:
            if not (moves := reading.notation.moves(board, written)):
                break
            board.push(moves[0])
        return len(board.move_stack)

    similar = near_misses(reading.board, tokens[index].text, reading.notation)
    return sorted(similar, key=playable, reverse=True)[:_MOST_SUGGESTIONS]
