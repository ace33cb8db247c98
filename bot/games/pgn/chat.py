"""Whether moves in a chat message, with no tags, are a game that was played or only talk."""

import re
from itertools import pairwise

import chess

from bot.errors import KibitzError
from bot.games.pgn.notation import notations
from bot.games.pgn.split import GameText, split_games
from bot.games.pgn.tokens import SIDE_NOTES, TokenKind, moves_in

# In plies. Among other words, a short game is as likely to be a joke or a well-known trap.
_SHORTEST, _PAST_A_JOKE, _PAST_A_TRAP, _PAST_AN_OPENING = 6, 10, 20, 40
_LEGAL_START = 4
_SQUARE = re.compile("[a-hасе][1-8](?![0-9a-z])", re.IGNORECASE)


def may_have_moves(text: str) -> bool:
    """Quick enough for every message, and whatever the pieces are called."""
    return len(_SQUARE.findall(text)) >= _SHORTEST


def is_plainly_a_game(text: str) -> bool:
    """From the first move to its end, or for longer than anybody quotes an opening."""
    try:
        return may_have_moves(text) and any(map(_was_played, split_games(text)))
    except KibitzError:
        return False


def _was_played(game: GameText) -> bool:
    written = moves_in(game.tokens)
    if game.tags or len(written) < _SHORTEST:
        return False
    main_line = (token for token in game.tokens if token.kind not in SIDE_NOTES)
    has_a_score = any(
        one.kind is TokenKind.MOVE and other.kind is TokenKind.RESULT and _is_a_score(other.text)
        for one, other in pairwise(main_line)
    )
    is_mate = written[-1].endswith("#")
    has_ended = has_a_score or is_mate or game.closing_result[:1].isalpha()
    stands_alone = not (game.preamble or game.count(TokenKind.WORD))
    needed = _PAST_A_JOKE if has_a_score else _PAST_A_TRAP if has_ended else _PAST_AN_OPENING
    return ((stands_alone and has_ended) or len(written) >= needed) and _starts_legally(written)


def _is_a_score(result: str) -> bool:
    return result != "*" and not result[0].isalpha()


def _starts_legally(written: list[str]) -> bool:
    """A slip further on is worth a question."""
    main, others = notations(written)
    for notation in (*main, *others):
        board = chess.Board()
        for text in written[:_LEGAL_START]:
            if not (moves := notation.moves(board, text)):
                break
            board.push(moves[0])
        else:
            return True
    return False
