"""Play a game's tokens on a board. Every token is used, explained as chat, or asked about."""

import re
from collections.abc import Sequence
from itertools import takewhile

import chess

from bot.errors import Answers, KibitzError, Option, Question
from bot.games.game import MAX_PLIES
from bot.games.notation import move_number
from bot.games.pgn.notation import Notation, looks_english, notations
from bot.games.pgn.reading import Reading, fault, require_one
from bot.games.pgn.tokens import (
    SIDE_NOTES,
    Token,
    TokenKind,
    is_double_loss,
    is_for_black,
    is_side_line,
    moves_in,
    number_in,
)

_MOST_READINGS = 16
_LOOKED_AHEAD = 16  # tokens
_IN_A_RUN = (TokenKind.MOVE, *SIDE_NOTES)


def read_moves(start: chess.Board, tokens: Sequence[Token], answers: Answers) -> Reading:
    """The one legal reading of the tokens. Raises a Question if there is none, or several."""
    written = moves_in(tokens)
    attempts: list[Reading] = []
    main, others = notations(written)
    chosen = [n for n in main + others if n.language == answers.get("language")]
    for group in (chosen,) if chosen else (main, others):
        attempts += [_MoveReader(start, tokens, notation, answers).play() for notation in group]
        if legal := [reading for reading in attempts if reading.stuck_at is None]:
            break
    if legal and not chosen and attempts[0].stuck_at is not None and looks_english(written):
        # More likely a slip in English than a language that shares its letters.
        language = legal[0].notation.language
        raise fault(attempts[0], tokens, Option(f"Read as {language}", "language", language))
    if not legal:
        furthest = max(attempts, key=lambda reading: reading.stuck_at or 0)
        if "stop" not in answers or not furthest.board.move_stack:
            raise fault(furthest, tokens)
        closing = tokens[-1].text if tokens[-1].kind is TokenKind.RESULT else None
        furthest.truncated, furthest.result, legal = True, closing, [furthest]
    require_one(legal)
    return legal[0]


class _MoveReader:
    def __init__(
        self, start: chess.Board, tokens: Sequence[Token], notation: Notation, answers: Answers
    ) -> None:
        self._reading = Reading(notation, [start.copy()])
        self._tokens, self._answers, self._numbers = tokens, answers, 0
        # A game from a set position may be numbered from its FEN, from 1, or from anywhere.
        self._offset = 0 if start.fen() == chess.STARTING_FEN else None
        if tokens and tokens[0].kind is TokenKind.NUMBER and number_in(tokens[0].text) == 0:
            self._offset = None  # some programs count from 0

    def play(self) -> Reading:
        reading, after_words, resumes_at = self._reading, False, 0
        for index, token in enumerate(self._tokens):
            understood = True
            if token.sign and index >= resumes_at:
                resumes_at = index + self._note_suggestion(index)
            if index < resumes_at or self._is_a_novelty(index):
                continue
            if token.kind in SIDE_NOTES:
                self._keep(token)
            elif token.kind is TokenKind.NUMBER:
                understood = self._number_fits(index)
                self._numbers += not is_for_black(token.text)
            elif token.kind is TokenKind.MOVE and self._is_double_loss(index):
                break
            elif token.kind is TokenKind.MOVE:
                understood, after_words = self._push(token.text), False
                if understood and token.name:
                    reading.glyphs[len(reading.board.move_stack)] = token.name
            elif token.kind is TokenKind.UNCLOSED:
                understood = not re.search(r"[a-h][1-8]", token.text)
            elif after_words or f"skip{index}" in self._answers:
                after_words = True
            elif self._game_goes_on(index):
                understood = False
            else:
                reading.result = self._closing_result(index)
                break
            if not understood:
                reading.stuck_at = index
                break
        return reading

    def _keep(self, note: Token) -> None:
        self._reading.notes.setdefault(len(self._reading.board.move_stack), []).append(note)

    def _note_suggestion(self, index: int) -> int:
        """Keeps as a comment what a sign brings in, if it was not played. Returns its length."""
        if length := self._suggested(index):
            words = (token.text for token in self._tokens[index : index + length])
            comment = Token(TokenKind.COMMENT, " ".join((self._tokens[index].sign, *words)))
            self._keep(comment)
        return length

    def _suggested(self, index: int) -> int:
        """How many tokens from a signed one on are no part of the game.

        A move after a sign such as ⌓, “better is”, may be the annotator's and never played.
        """
        tokens, reading, board = self._tokens, self._reading, self._reading.board
        offset = None if "renumber" in self._answers else self._offset
        is_numbered = self._numbers >= max(2, len(board.move_stack) // 2)  # each of White's so far
        white_needs_a_number = is_numbered and board.turn == chess.WHITE
        number = tokens[index] if tokens[index].kind is TokenKind.NUMBER else None
        start = index + bool(number)
        ahead = tokens[start : start + _LOOKED_AHEAD]
        run = list(takewhile(lambda token: token.kind in _IN_A_RUN, ahead))
        places = [place for place, token in enumerate(run) if token.kind is TokenKind.MOVE]
        if not places:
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
            is_behind = offset is not None and plies_until(number) < 0
            surplus = len(places) if is_behind and not is_legal else 0
        elif white_needs_a_number and _is_an_afterword(tokens, index, len(run)):
            surplus = len(places)
        else:
            surplus = not is_legal and _is_the_last_movers(first, reading)
        return start - index + places[surplus - 1] + 1 if 0 < surplus <= len(places) else 0

    def _is_a_novelty(self, index: int) -> bool:
        """Whether the N of “Bb5 N a6” is that sign, since no knight can go there."""
        if self._tokens[index][:2] != (TokenKind.WORD, "N"):
            return False
        around = self._tokens[index - 1 : index + 2 : 2]
        if [token.kind for token in around] != [TokenKind.MOVE, TokenKind.MOVE]:
            return False
        return not self._reading.notation.moves(self._reading.board, f"N{around[1].text}")

    def _push(self, written: str) -> bool:
        reading = self._reading
        ply = len(reading.board.move_stack) + 1
        if ply > MAX_PLIES:
            raise KibitzError(f"That game is over the limit of {MAX_PLIES // 2} moves.")
        answer, boards = self._answers.get(f"ply{ply}"), []
        for board in reading.boards:
            if answer:
                moves = [move for move in board.legal_moves if move.uci() == answer]
            else:
                moves = reading.notation.moves(board, written)
            for move in moves:
                boards.append(board if move is moves[-1] else board.copy())
                boards[-1].push(move)
        if boards:
            reading.boards = boards
        if len(boards) > _MOST_READINGS:
            require_one([reading])
        return bool(boards)

    def _number_fits(self, index: int) -> bool:
        following = self._tokens[index + 1 : index + 2]
        if "renumber" in self._answers or not following or following[0].kind is TokenKind.RESULT:
            return True
        board, text = self._reading.board, self._tokens[index].text
        if self._offset is None:
            self._offset = number_in(text) - board.fullmove_number
        in_turn = board.turn == chess.BLACK or not is_for_black(text)
        ahead = number_in(text) - self._offset - board.fullmove_number
        return (in_turn and not ahead) or self._is_stale(index, ahead)

    def _is_stale(self, index: int, ahead: int) -> bool:
        """Some programs lose count where the main line resumes after a variation."""
        before = reversed(self._tokens[max(0, index - 8) : index])
        notes = takewhile(lambda token: token.kind in SIDE_NOTES, before)
        # One that runs ahead could mean that moves are missing, so a later number must tell.
        later = (token.kind for token in self._tokens[index + 1 : index + 12])
        return any(map(is_side_line, notes)) and (ahead <= 0 or TokenKind.NUMBER in later)

    def _is_double_loss(self, index: int) -> bool:
        """Whether a last 0-0, where White's move would have had a number, is the result."""
        tokens, board = self._tokens, self._reading.board
        if not is_double_loss(tokens[index].text):
            return False
        rest = (token for token in tokens[index + 1 :] if token.text != "*")
        if any(token.kind in (TokenKind.MOVE, TokenKind.RESULT) for token in rest):
            return False
        numbered = (
            tokens[0].kind is TokenKind.NUMBER and tokens[index - 1].kind is not TokenKind.NUMBER
        )
        ply = len(board.move_stack) + 1
        if not numbered or board.turn == chess.BLACK or f"ply{ply}" in self._answers:
            return False
        castlings = self._reading.notation.moves(board, tokens[index].text)
        if not castlings or f"skip{index}" in self._answers:
            return True
        raise Question(
            f"Is the closing 0-0 the move {move_number(board)}O-O, or the result?",
            [
                Option("O-O", f"ply{ply}", castlings[0].uci()),
                Option("The result", f"skip{index}", "yes"),
            ],
        )

    def _game_goes_on(self, index: int) -> bool:
        """Whether words or a result interrupt the moves, instead of following them."""
        board, tokens = self._reading.board, self._tokens
        # The moves before a stray brace may belong to a comment.
        if tokens[index].text[0] == "}" and tokens[index - 1].kind is TokenKind.MOVE:
            return True
        if tokens[index].kind is TokenKind.WORD and not board.is_game_over():
            numbered = index > 0 and tokens[index - 1].kind is TokenKind.NUMBER
            if _looks_like_a_move(tokens[index].text, numbered):
                return True
        looks_back = ended = False
        for token, following in zip(tokens[index:], [*tokens[index + 1 :], None], strict=True):
            ended = ended or (token.kind is TokenKind.RESULT and not token.text[0].isalpha())
            if token.kind is TokenKind.NUMBER and following and following.kind is TokenKind.MOVE:
                ahead = number_in(token.text) - (self._offset or 0) - board.fullmove_number
                looks_back = ahead < 0 or not self._is_legal(following)
                if (ahead > 0 and not ended and "." in token.text) or not looks_back:
                    return True
            elif token.kind is TokenKind.MOVE and not looks_back:
                in_run = following is not None and following.kind is TokenKind.MOVE
                directly = token is tokens[index + 1]
                if (directly or not ended) and (self._is_legal(token) or (in_run and not ended)):
                    return not board.is_checkmate()
            elif token.kind is TokenKind.WORD:
                looks_back = False
        return False

    def _is_legal(self, token: Token) -> bool:
        has_square = any(character.isdigit() for character in token.text) or "-" in token.text
        return has_square and bool(self._reading.notation.moves(self._reading.board, token.text))

    def _closing_result(self, index: int) -> str | None:
        """A result right after the moves, or one that ends the words that follow them."""
        first = self._tokens[index]
        rest = [t for t in self._tokens[index:] if t.kind not in SIDE_NOTES]
        in_figures = [t for t in rest if t.kind is TokenKind.RESULT and not t.text[0].isalpha()]
        if in_figures and in_figures[0] in (first, rest[-1]):
            return in_figures[0].text
        # A lone "draw" in a sentence is not a result.
        says_who = first.kind is TokenKind.RESULT and (len(rest) == 1 or " " in first.text)
        return first.text if says_who else None


def _is_an_afterword(tokens: Sequence[Token], index: int, length: int) -> bool:
    """Whether these tokens have no number before them, and no game after them."""
    before = (token.kind for token in reversed(tokens[max(0, index - _LOOKED_AHEAD) : index]))
    after = [token.kind for token in tokens[index + length : index + length + 1]]
    is_last = after in ([], [TokenKind.RESULT], [TokenKind.WORD])
    latest = next((kind for kind in before if kind in (TokenKind.MOVE, TokenKind.NUMBER)), None)
    return is_last and latest is TokenKind.MOVE


def _is_the_last_movers(written: str, reading: Reading) -> bool:
    """In place of their move, or as its threat. A move that is neither is a slip."""
    if not reading.board.move_stack:
        return False
    before, again = reading.board.copy(stack=1), reading.board.copy(stack=False)
    before.pop()
    again.push(chess.Move.null())
    return any(reading.notation.moves(board, written) for board in (before, again))


def _looks_like_a_move(word: str, after_number: bool) -> bool:
    if re.fullmatch(r"(?i:resign\w*|aufg\w*|abandon\w*|time\w*|flag\w*|stalemate)\W*", word):
        return False
    garbled = (
        r"[KQRBN♔-♟]x?[a-h]?x?[a-h]?[+#]?|[a-h]x|[0O]-.*|\S{0,4}[a-hA-H]\d\S{0,3}|[KQRBN]\S?\d"
    )
    return after_number or re.fullmatch(garbled, word) is not None
