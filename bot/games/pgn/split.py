"""Find where each game starts and ends, and leave out the chat around it. No board is needed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from bot.errors import KibitzError, NotAGameError
from bot.games.game import length_in_words
from bot.games.pgn.tokens import (
    SIDE_NOTES,
    Token,
    TokenKind,
    is_double_loss,
    is_side_line,
    tokenise,
)
from bot.text import normalise, one_line

MAX_BYTES = 2_000_000
MAX_GAMES = 1000
_CONVINCING_PLIES = 4
_QUOTED_PLIES = 10


@dataclass
class GameText:
    """One game's share of a text, not yet checked against a board."""

    tags: dict[str, str] = field(default_factory=dict, init=False)
    tokens: list[Token] = field(default_factory=list)
    preamble: list[str] = field(default_factory=list)  # the words before its first move
    opening_comments: list[str] = field(default_factory=list)  # between its tags and its moves
    _spellings: dict[str, str] = field(default_factory=dict, init=False, repr=False, compare=False)

    def add_tag(self, name: str, value: str) -> None:
        self.tags[name] = value
        self._spellings.setdefault(name.lower(), name)

    def tag(self, name: str) -> str:
        """A tag's value, however its name is capitalised; empty for "?" and the like."""
        value = self.tag_as_written(name)
        return value if value.strip("?.- ") else ""

    def tag_as_written(self, name: str) -> str:
        return self.tags.get(self._spellings.get(name.lower(), name), "")

    def count(self, kind: TokenKind) -> int:
        return sum(token.kind is kind for token in self.tokens)

    @property
    def plies(self) -> int:
        return self.count(TokenKind.MOVE)

    @property
    def closing_result(self) -> str:
        """The result as written, if the text ends with one."""
        last = self.tokens[-1] if self.tokens else None
        return last.text if last and last.kind is TokenKind.RESULT else ""

    @property
    def title(self) -> str:
        names = [one_line(self.tag(side), 28) or side for side in ("White", "Black")]
        length = length_in_words(self.plies)
        details = (one_line(self.tag("Result"), 7), one_line(self.tag("Date"), 10), length)
        return " · ".join(filter(None, (" – ".join(names), *details)))


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise KibitzError(f"That is over the limit of {MAX_BYTES // 10**6} MB. Send fewer games.")


def split_games(text: str) -> list[GameText]:
    """The games that have a move. Raises NotAGameError if there is none."""
    check_size(len(text))
    games, tagged = [], None
    for section in _sections(list(tokenise(normalise(text)))):
        tagged = section if section.tags else tagged
        if _is_game(section):
            games.append(section)
        if len(games) > MAX_GAMES:
            raise KibitzError(f"That holds over {MAX_GAMES:,} games, the limit. Split the file.")
    if not games:
        raise NotAGameError(_why_no_game(tagged))
    return [game for game in games if not _is_quotation(game)] or games


def tagged_games(text: str) -> Iterator[GameText]:
    """Every game that has tags, with or without moves."""
    check_size(len(text))
    return (section for section in _sections(list(tokenise(normalise(text)))) if section.tags)


def _why_no_game(tagged: GameText | None) -> str:
    if tagged is None:
        return "I found no game there. Send a Lichess or Chess.com game link, or a game's PGN."
    if tagged.tag("FEN"):
        return "That is a position with no moves to review. Only finished games are reviewed."
    result = tagged.tag("Result")
    if is_double_loss(result) or re.fullmatch(r"[-+][-:/ ]+|[-:/ ]+\+", result):
        return "That game is a forfeit: there are no moves to review."
    return "That PGN has no moves to review."


def _is_game(section: GameText) -> bool:
    plies = section.plies
    if section.tags:
        return plies > 0 or section.count(TokenKind.UNCLOSED) > 0
    if not (section.preamble or section.count(TokenKind.WORD)):
        return plies > 1 or (plies == 1 and section.count(TokenKind.NUMBER) > 0)
    return plies >= (2 if section.count(TokenKind.RESULT) else _CONVINCING_PLIES)


def _is_quotation(game: GameText) -> bool:
    """A few moves within a sentence, such as "I always meet 1. e4 e5 2. Nf3 Nc6 like this"."""
    in_prose = bool(game.preamble or game.count(TokenKind.WORD))
    unmarked = not game.tags and not game.count(TokenKind.RESULT)
    return in_prose and unmarked and game.plies < _QUOTED_PLIES


def _sections(tokens: Sequence[Token]) -> Iterator[GameText]:
    game, ended = GameText(), False
    for index, token in enumerate(tokens):
        if token.kind is TokenKind.TAG:
            if game.tokens or ended or (token.name in game.tags and _starts_header(game, token)):
                yield game
                game, ended = GameText(), False
            game.add_tag(token.name, token.text)
            game.preamble.clear()
            game.opening_comments.clear()
            continue
        if _repeats_result_tag(game, tokens, index):
            token = Token(TokenKind.RESULT, token.text)
        elif game.tokens and _starts_next_game(tokens, index, ended):
            yield game
            game, ended = GameText(preamble=_word_before(tokens, index)), False
        if game.tokens or (
            token.kind is not TokenKind.RESULT and _starts_moves(game, tokens, index)
        ):
            game.tokens.append(token)
            ended = ended or (token.kind is TokenKind.RESULT and not token.text[0].isalpha())
        elif token.kind is TokenKind.UNCLOSED and not game.tags:
            # Just a sad face before the game. Without its brackets, the rest cannot recurse.
            rest = token.text.lstrip("({")
            plain = rest if rest.count("(") + rest.count("{") < 50 else ""
            yield from _sections([Token(TokenKind.WORD, token.text[0]), *tokenise(plain)])
        elif token.kind is TokenKind.RESULT and game.tags:
            ended = True
        elif token.kind not in SIDE_NOTES:
            game.preamble.append(token.text)
        elif token.kind is TokenKind.COMMENT:
            game.opening_comments.append(token.text)
    yield game


def _starts_header(game: GameText, repeated: Token) -> bool:
    """A repeated tag opens the next game if it is one that says which game this is."""
    return repeated.name == next(iter(game.tags)) or repeated.name in ("White", "Black")


def _word_before(tokens: Sequence[Token], index: int) -> list[str]:
    return [tokens[index - 1].text] if tokens[index - 1].kind is TokenKind.WORD else []


def _repeats_result_tag(game: GameText, tokens: Sequence[Token], index: int) -> bool:
    """A closing 0-0 or -- looks like a move. Where the Result tag says the same, it is not."""
    token = tokens[index]
    if token.kind is not TokenKind.MOVE or not (is_double_loss(token.text) or token.text == "--"):
        return False
    following = next((t for t in tokens[index + 1 : index + 6] if t.kind not in SIDE_NOTES), None)
    goes_on = following and following.kind in (TokenKind.MOVE, TokenKind.NUMBER, TokenKind.RESULT)
    if following and goes_on and not _is_first_number(following):
        return False
    if tokens[index - 1].kind is TokenKind.NUMBER:
        return False
    said = game.tag_as_written("Result")
    return said == token.text or (is_double_loss(token.text) and is_double_loss(said))


def _is_first_number(token: Token) -> bool:
    return token.kind is TokenKind.NUMBER and re.fullmatch(r"1\\?\s*[.):]?", token.text) is not None


def _starts_numbering(tokens: Sequence[Token], index: int) -> bool:
    """Whether a game's numbers could start here: at 1, or for some programs at 0."""
    token = tokens[index]
    if token.kind is TokenKind.NUMBER and token.text == "0.":
        return any(after.kind is TokenKind.MOVE for after in tokens[index + 1 : index + 2])
    if not _is_first_number(token):
        return False
    # Straight after a game's first move or two, a 1 goes on from 0, or is a slip.
    earlier = [t for t in tokens[max(0, index - 12) : index] if t.kind not in SIDE_NOTES]
    moves = sum(1 for _ in takewhile(lambda t: t.kind is TokenKind.MOVE, reversed(earlier)))
    if not 1 <= moves <= 2 or moves == len(earlier):
        return True
    opener = earlier[-moves - 1]
    is_low = opener.kind is TokenKind.NUMBER and re.fullmatch(r"[01]\D*", opener.text)
    return not (is_low or (opener.kind is TokenKind.TAG and moves == 2))


def _starts_next_game(tokens: Sequence[Token], index: int, ended: bool) -> bool:
    if not _starts_numbering(tokens, index):
        return ended and _run_length(tokens, index) >= _QUOTED_PLIES
    if ended:
        return _run_length(tokens, index) >= 1
    later = (
        token.text for token in tokens[index + 1 : index + 8] if token.kind is TokenKind.NUMBER
    )
    is_stale = is_side_line(tokens[index - 1]) and next(later, "").rstrip(". ") != "2"
    return not is_stale and _run_length(tokens, index) >= 2


def _starts_moves(game: GameText, tokens: Sequence[Token], index: int) -> bool:
    token = tokens[index]
    if token.kind is TokenKind.UNCLOSED:
        return bool(game.tags)
    if token.kind is TokenKind.NUMBER and not token.text.isdigit() and game.tag("FEN"):
        return True
    if _is_first_number(token) or _starts_numbering(tokens, index):
        return any(after.kind is TokenKind.MOVE for after in tokens[index + 1 : index + 4])
    if not (run := _run_length(tokens, index)):
        return False
    if game.tags and not game.preamble and run > 1:
        return True  # straight after the tags these are no chat, and must not be passed over
    if run < _CONVINCING_PLIES and any(map(_is_first_number, tokens[index : index + 12])):
        return False
    # Starting after a garbled move would drop the moves before it without a word.
    nearby = sum(after.kind is TokenKind.MOVE for after in tokens[index : index + 8])
    resumes = nearby >= 6 and any(character.isdigit() for character in token.text)
    return not game.preamble or run >= _CONVINCING_PLIES or resumes


def _run_length(tokens: Sequence[Token], start: int) -> int:
    """How many moves follow one another from `start`, counted only as far as matters."""
    if tokens[start].kind not in (TokenKind.MOVE, TokenKind.NUMBER):
        return 0
    moves = 0
    for index, token in enumerate(tokens[start : start + 6 * _QUOTED_PLIES], start):
        restarts = index > start and _starts_numbering(tokens, index)
        if token.kind is TokenKind.MOVE:
            moves += 1
        elif token.kind not in (TokenKind.NUMBER, *SIDE_NOTES) or restarts:
            break
        if moves == _QUOTED_PLIES:
            break
    return moves
