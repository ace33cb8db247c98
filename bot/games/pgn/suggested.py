"""A move after a sign such as ⌓, “better is”, may be the annotator's and never have been played."""

from collections.abc import Sequence
from itertools import takewhile

import chess

from bot.games.pgn.reading import Reading
from bot.games.pgn.tokens import Token, TokenKind, is_for_black, number_in

_LOOKED_AHEAD = 16  # tokens
_IN_A_RUN = (TokenKind.MOVE, TokenKind.COMMENT, TokenKind.VARIATION)


def suggested(
    tokens: Sequence[Token], index: int, reading: Reading, offset: int | None, is_numbered: bool
) -> int:
    """How many tokens from a signed one on are no part of the game.

    `offset` is how far the text's move numbers are ahead of the board's, if they can be trusted.
    `is_numbered` says that White's moves have each had their number so far.
    """
    board, number = reading.board, tokens[index] if tokens[index].kind is TokenKind.NUMBER else None
    start = index + bool(number)
    ahead = tokens[start : start + _LOOKED_AHEAD]
    run = list(takewhile(lambda token: token.kind in _IN_A_RUN, ahead))
    if not (places := [place for place, token in enumerate(run) if token.kind is TokenKind.MOVE]):
        return 0

    def plies_until(written: Token) -> int:
        full_moves = number_in(written.text) - (offset or 0) - board.fullmove_number
        return 2 * full_moves + is_for_black(written.text) - (board.turn == chess.BLACK)

    first, after = run[places[0]].text, ahead[len(run) : len(run) + 1]
    is_legal = bool(reading.notation.moves(board, first))
    if offset is not None and after and after[0].kind is TokenKind.NUMBER:
        surplus = len(places) - plies_until(after[0])
        later = [rank for rank, place in enumerate(places) if rank and run[place].sign]
        if is_legal and later and len(places) - later[0] >= surplus:
            return 0
        # A line with a number of its own may go on past the next one.
        if number and surplus != len(places):
            return 0
    elif number:
        surplus = len(places) * (offset is not None and plies_until(number) < 0 and not is_legal)
    elif is_numbered and board.turn == chess.WHITE and _is_an_afterword(tokens, index, len(run)):
        surplus = len(places)
    else:
        surplus = not is_legal and _is_the_last_movers(first, reading)
    return start - index + places[surplus - 1] + 1 if 0 < surplus <= len(places) else 0


def _is_an_afterword(tokens: Sequence[Token], index: int, length: int) -> bool:
    """Whether these tokens have no number before them, and no game after them."""
    before = (token.kind for token in reversed(tokens[max(0, index - _LOOKED_AHEAD) : index]))
    after = [token.kind for token in tokens[index + length : index + length + 1]]
    is_last = after in ([], [TokenKind.RESULT], [TokenKind.WORD])
    return (
        is_last
        and next((k for k in before if k in (TokenKind.MOVE, TokenKind.NUMBER)), None)
        is TokenKind.MOVE
    )


def _is_the_last_movers(written: str, reading: Reading) -> bool:
    """In place of their move, or as its threat. A move that is neither is a slip."""
    if not reading.board.move_stack:
        return False
    before, again = reading.board.copy(stack=1), reading.board.copy(stack=False)
    before.pop()
    again.push(chess.Move.null())
    return any(reading.notation.moves(board, written) for board in (before, again))
