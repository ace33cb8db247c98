"""What a written move may mean, in one language's piece letters. python-chess judges legality."""

import difflib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import chess

from bot.errors import KibitzError
from bot.games.results import DASH_CHARACTERS
from bot.text import one_line

ENGLISH = "English"
_ORDER = (chess.KING, chess.QUEEN, chess.ROOK, chess.BISHOP, chess.KNIGHT)
_MAIN_LANGUAGES = {
    ENGLISH: "KQRBN",
    "German": "KDTLS",  # also Scandinavian and Croatian
    "French": "RDTFC",
    "Spanish or Italian": "RDTAC",
    "Portuguese": "RDTBC",
    "Dutch": "KDTLP",
    "Russian": "ЦФЛСК",  # Кр is folded into Ц, the Bulgarian king, to make it one letter
}
# Tried only when no main language fits: several reuse English letters for other pieces.
_OTHER_LANGUAGES = {
    "Polish": "KHWGS",
    "Czech": "KDVSJ",
    "Hungarian": "KVBFH",
    "Romanian": "RDTNC",
    "Finnish": "KDTLR",
    "Icelandic": "KDHBR",
    "Turkish": "ŞVKFA",
    "Greek": "ΡΒΠΑΙ",
    "Ukrainian": "ЦФТСК",
    "Bulgarian": "ЦДТОК",
    "Russian with Latin letters": "ЦФЛCK",
}
_FIGURINES = {
    figure: piece
    for figures in ("♔♕♖♗♘♙", "♚♛♜♝♞♟")
    for figure, piece in zip(figures, (*_ORDER, chess.PAWN), strict=True)
}
_LOOKALIKES = str.maketrans(
    "асех×" + DASH_CHARACTERS, "acexx" + "-" * len(DASH_CHARACTERS), " \ufe0e\ufe0f"
)
_SUFFIX = re.compile(r"(?:\(?(?:e\.?p|i\.p)\.?\)?)?(?:ch|mate)?[+#†‡]*$")
_NO_PROMOTION = re.compile(r"(.+[18])(?:N|\([ND]\))")  # but a novelty, or a diagram
_CASTLING = re.compile(r"[0oо](?:-?[0oо]){1,2}", re.IGNORECASE)
_SHAPE = re.compile(
    r"(?P<file>[a-h])?(?P<rank>[1-8])?[-x:]?(?P<to_file>[a-h])(?P<to_rank>[1-8])?"
    r"(?:(?<=[18])[=/]?\(?(?P<promotion>[^\d()=/])\)?)?"
)


@dataclass(frozen=True)
class Notation:
    language: str
    letters: Mapping[str, chess.PieceType]
    caseless: bool  # the writer's capitals say nothing: "bxc3" may be a bishop's move

    def moves(self, board: chess.Board, written: str) -> list[chess.Move]:
        """Every legal move that the text can mean."""
        text = _core(written)
        if _CASTLING.fullmatch(text):
            kingside = len(text.replace("-", "")) == 2
            castlings = board.generate_castling_moves()
            return [move for move in castlings if board.is_kingside_castling(move) == kingside]
        found = list(dict.fromkeys(self._candidates(board, text)))
        if not found and (bare := _NO_PROMOTION.fullmatch(text)):
            found = [move for move in self.moves(board, bare[1]) if not move.promotion]
        if len(found) > 1 and written[-1] in "+#":
            return [move for move in found if board.gives_check(move)] or found
        return found

    def _candidates(self, board: chess.Board, text: str) -> Iterator[chess.Move]:
        first = text[0]
        coordinates = re.match(
            "[a-h][1-8][-x:]?[a-h][1-8]", text.lower() if self.caseless else text
        )
        piece = self.letters.get(first.upper() if self.caseless else first)
        if piece and not (coordinates and first.islower()):
            yield from self._matching(board, piece, text[1:])
        if first.islower() or self.caseless:
            yield from self._matching(board, None if coordinates else chess.PAWN, text)

    def _matching(
        self, board: chess.Board, piece: chess.PieceType | None, text: str
    ) -> Iterator[chess.Move]:
        if not (shape := _SHAPE.fullmatch(text.lower())):
            return
        if not shape["to_rank"] and not (piece == chess.PAWN and shape["file"]):
            return
        promotion = None
        if letter := shape["promotion"]:
            # Coordinates use English letters whatever the writer's language.
            english = _letters(_MAIN_LANGUAGES[ENGLISH]) if piece is None else {}
            if not (promotion := {**self.letters, **english}.get(letter.upper())):
                return
        origin_file = shape["file"] or (shape["to_file"] if piece == chess.PAWN else None)
        origins = _squares(origin_file, shape["rank"])
        targets = _squares(shape["to_file"], shape["to_rank"])
        if piece:
            origins &= board.pieces_mask(piece, board.turn)
        for move in board.generate_legal_moves(origins, targets):
            if promotion in (None, move.promotion) and not (piece and board.is_castling(move)):
                yield move
        if piece in (None, chess.KING) and shape["file"] and shape["rank"]:
            yield from _castlings_between(board, origins, targets)


def notations(written: Sequence[str]) -> tuple[list[Notation], list[Notation]]:
    """The ways to read these moves: in the main languages, and in the others."""
    cores = [core for core in map(_core, written) if not _CASTLING.fullmatch(core)]
    caseless = any(re.match(r"[A-H][1-8]($|[-x]?[A-H])|[^\Wa-h\d]?[A-H][1-8]$", c) for c in cores)
    caseless |= any(core[0].islower() and not re.match("[a-h]", core) for core in cores)
    caseless |= any(re.fullmatch("[a-h][a-h]x?[a-h]?[1-8]", c) for c in cores) and not any(
        core[0].isupper() for core in cores
    )
    # P is a pawn only for a writer who never leaves it out; for the Dutch it is a knight.
    pawn = {} if any(re.fullmatch("[a-h][1-8]", core) for core in cores) else {"P": chess.PAWN}
    used = {letter.upper() for core in cores for letter in (core[0], core.rstrip(")")[-1])}
    seen = set()

    def distinct(languages: Mapping[str, str]) -> Iterator[Notation]:
        for language, alphabet in languages.items():
            letters = _letters(alphabet) | (pawn if language == ENGLISH else {})
            meaning = frozenset(item for item in letters.items() if item[0] in used)
            if meaning not in seen:
                seen.add(meaning)
                yield Notation(language, letters, caseless)

    return list(distinct(_MAIN_LANGUAGES)), list(distinct(_OTHER_LANGUAGES))


def notation_of(language: str, caseless: bool) -> Notation:
    letters = _letters({**_MAIN_LANGUAGES, **_OTHER_LANGUAGES}[language])
    return Notation(
        language, letters | ({"P": chess.PAWN} if language == ENGLISH else {}), caseless
    )


def is_castling(written: str) -> bool:
    return _CASTLING.fullmatch(_core(written)) is not None


def looks_english(written: Sequence[str]) -> bool:
    return all(re.match("[KQRBNO0a-hkqrno]", move) for move in written)


def near_misses(board: chess.Board, written: str, notation: Notation) -> list[chess.Move]:
    """The legal moves that are spelt most like this one, likeliest first."""
    text = _core(written)
    if piece := notation.letters.get(text[0]):
        text = chess.piece_symbol(piece).upper() + text[1:]
    text = text.replace("x", "").replace("0", "O")

    def likeness(move: chess.Move) -> float:
        san = re.sub("[x+#]", "", board.san(move))
        return difflib.SequenceMatcher(None, text, san).ratio() + 0.05 * (san[0] == text[:1])

    ranked = sorted(((likeness(move), move) for move in board.legal_moves), key=lambda x: -x[0])
    return [move for score, move in ranked if score >= 0.5]


@lru_cache(maxsize=4096)
def _core(written: str) -> str:
    """The move without spaces, check marks and lookalike letters."""
    text = re.sub("^[КK][рp]", "Ц", written)
    return _SUFFIX.sub("", text.translate(_LOOKALIKES), count=1) or text


def _letters(alphabet: str) -> dict[str, chess.PieceType]:
    return dict(zip(alphabet, _ORDER, strict=True)) | _FIGURINES


def _squares(file: str | None, rank: str | None) -> chess.Bitboard:
    files = chess.BB_FILES[chess.FILE_NAMES.index(file)] if file else chess.BB_ALL
    return files & (chess.BB_RANKS[int(rank) - 1] if rank else chess.BB_ALL)


def _castlings_between(
    board: chess.Board, origins: chess.Bitboard, targets: chess.Bitboard
) -> Iterator[chess.Move]:
    """Castling written as the king's journey, or as king takes rook."""
    for move in board.generate_castling_moves(origins):
        back_rank = chess.BB_RANKS[chess.square_rank(move.from_square)]
        kingside = board.is_kingside_castling(move)
        ends = chess.BB_SQUARES[move.to_square]
        if board.chess960:
            landing = chess.BB_FILE_G if kingside else chess.BB_FILE_C
            if chess.square_distance(move.from_square, chess.lsb(landing & back_rank)) > 1:
                ends |= landing
        else:
            ends |= chess.BB_FILE_H if kingside else chess.BB_FILE_A
        if ends & back_rank & targets:
            yield move


class Meanings(NamedTuple):
    moves: list[chess.Move]
    is_sure: bool = True  # False if English letters fit only when read in another language


def meanings(board: chess.Board, written: str, beside: Sequence[str] = ()) -> Meanings:
    """Of a move outside a game. English comes first, unless the moves `beside` it are not."""
    own, others = _foreign_letters([written]), _foreign_letters(beside)
    english = _read_in([ENGLISH], board, written)
    if english and not (own or others):
        return Meanings(english)
    found: list[chess.Move] = []
    for languages in (_MAIN_LANGUAGES, _OTHER_LANGUAGES):
        fitting = [name for name, letters in languages.items() if own | others <= set(letters)]
        found = found or _read_in(fitting, board, written)
    # A phone makes Dxe5 of dxe5, which is also a German queen's move.
    found = list(dict.fromkeys(found + english * bool(own or not found)))
    promotes = all(move.promotion for move in found)  # as in e8=D
    return Meanings(found, bool(own or others or promotes))


def _foreign_letters(written: Sequence[str]) -> set[str]:
    first = (_core(each)[0] for each in written if not re.match("[KQRBNPO0a-hkqrnpo]", _core(each)))
    return {letter.upper() for letter in first if letter not in _FIGURINES}


def _read_in(languages: Sequence[str], board: chess.Board, written: str) -> list[chess.Move]:
    """Capitals count, unless no move fits them."""
    for caseless in (False, True):
        each = (notation_of(language, caseless) for language in languages)
        if found := list(dict.fromkeys(move for n in each for move in n.moves(board, written))):
            return found
    return []


def read_move(board: chess.Board, written: str) -> chess.Move:
    """One typed move."""
    text = re.sub(r"^\d+[.…]+|[!?\s]", "", written)
    found, is_sure = meanings(board, text) if text else Meanings([])
    if len(found) == 1 and is_sure:
        return found[0]
    likely = found or near_misses(board, text or "?", notation_of(ENGLISH, caseless=False))[:3]
    meant = " or ".join(map(board.san, likely))
    problem = "could be several moves" if found and is_sure else "is not a legal move here"
    raise KibitzError(f"“{one_line(written)}” {problem}." + f" Did you mean {meant}?" * bool(meant))
