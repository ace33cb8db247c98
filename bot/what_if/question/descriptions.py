"""A move in plain English, such as "take the knight with the pawn" or "castle long"."""

import re
from dataclasses import dataclass, replace
from functools import partial

import chess

from bot.tactics.material import VALUES, victim

_PIECES = {name: piece for piece, name in enumerate(chess.PIECE_NAMES) if name}
_PIECES |= dict.fromkeys(("horse", "horsey", "horsie", "night", "kight", "knigt"), chess.KNIGHT)
_PIECES |= {chess.piece_symbol(piece): piece for piece in chess.PIECE_TYPES}
_NAME = rf"(?:(?:{'|'.join(name for name in _PIECES if len(name) > 1)})s?\b|(?-i:[KQRBN]\b))"
_SQUARE = r"[a-h][1-8](?!\w)"
_WHOSE = r"(?:my opponent'?s|opponent'?s|white'?s|black'?s|the|my|his|her|their|your|that|this|an?)"
_SORT = r"(?:other|free|hanging|own|white|black|(?:light|dark)[- ]squared?|(?:king|queen) ?side)"
_PIECE = rf"(?:{_WHOSE} )?(?:{_SORT} )*(?:[a-h][1-8]?[- ]?)?(?:{_NAME}|piece\b)"
_PLACED = rf"{_PIECE}(?: (?:on|at|from) {_SQUARE})?"
_TAKE = r"\b(?:(?:re)?(?:tak(?:es?|en|ing)|took|captur(?:e[sd]?|ing))|grab(?:s|bed|bing)?|eats?)\b"
_TRADE = r"(?:trad(?:e[sd]?|ing)|exchang(?:e[sd]?|ing)|swap(?:s|ped|ping)?)"
_GIVE = r"(?:sac(?:k?ed|k?ing|k|s|ced|cing)?|sacrific(?:e[sd]?|ing))\b"
_MOVE = (
    r"(?:mov(?:e[sd]?|ing)|push(?:e[sd]|ing)?|retreat(?:s|ed|ing)?|develop(?:s|ed|ing)?"
    r"|advanc(?:e[sd]?|ing)|bring(?:s|ing)?|brought|put(?:s|ting)?|drop(?:s|ped|ping)?)"
)
_WAY = (
    r"(?: (?:back|up|over|out|away|forwards?|across|goes|go|went|moves|moved|retreats|jumps?"
    r"|dropped|ran))*"
)
_WING = r"(?:long|short|(?:king|queen)'?s?[- ]?side)"
_EN_PRISE = r"(?:hangs?|hanging|loose|drops?|falls?|en prise|for free)\b"
_BACKWARDS = r"retreat|\b(?:back|home)\b"
_CHECK = r"(?: with check)?"
# "Take" alone is a move only where the clause ends: nobody takes a break on the board.
_CLAUSE_END = (
    r"(?= *(?:$|[^\w ])| (?:and|then|instead|first|there|here|now|or|on|at|in|but|i|he|anyway"
    r"|tho(?:ugh)?|obv\w*|right|with check|can|could|should|what|why)\b)"
)
_AFTER_TAKE = (
    rf"(?: back)?(?: (?:{_PLACED}|it\b|that\b))?(?: back)?(?: (?:on |at )?{_SQUARE})?"
    rf"(?: en pass[ae]nt)?(?: with {_PLACED})?(?: on {_SQUARE})?{_CHECK}"
)
_FORMS = (
    rf"(?:{_WING} )?castl(?:e[sd]?|ing)\b(?: (?:(?:on|to) the )?{_WING})?",
    r"(?-i:[KQRBNP] ?x ?[QRBNP])\b",
    rf"(?:(?:{_PLACED}|[a-h][1-8]?) (?:(?:had|just|have|simply) )*)?{_TAKE}"
    rf"(?:{_CLAUSE_END}|(?= (?:back|en pass|(?:it|that){_CLAUSE_END}|(?:it|that) (?:back|with)"
    rf"|(?:with )?{_PIECE}|{_SQUARE}))){_AFTER_TAKE}",
    r"en pass[ae]nt",
    rf"block(?:s|ed|ing)?(?: (?:(?:the|that) check|it|that))?(?: with {_PLACED}(?: to {_SQUARE})?"
    rf"| (?:on|at) {_SQUARE}(?: with {_PIECE})?|{_CLAUSE_END})",
    rf"(?:(?:giv(?:e|es|en|ing)|gave)(?: (?:a|the|that))? check|check(?:ing|ed)?(?= with| on)"
    rf"|(?:the|that) check)(?: on {_SQUARE})?(?: with {_PIECE}(?: on {_SQUARE})?)?",
    rf"{_PIECE} check\b(?: (?:on|at|from) {_SQUARE})?",
    rf"{_TRADE}(?: off)? (?:on|at) {_SQUARE}",
    rf"{_TRADE}(?: off)? {_PLACED}"
    rf"(?: off)?(?: for {_PLACED})?|(?:the |a )?{_NAME} (?:trade|exchange|swap)\b",
    rf"{_GIVE} {_PIECE}(?: (?:on|at) {_SQUARE})?|{_PIECE} {_GIVE}(?: on {_SQUARE})?",
    rf"{_GIVE} on {_SQUARE}|(?:(?<=\bhe )|(?<=\bshe )|(?<=\bi ))queen(?:s|ed)?\b|queening",
    rf"(?:under-?)?promot(?:e[sd]?|ing|ion)(?: (?:it|{_PLACED}))?(?: (?:to|into) {_PIECE})?",
    rf"(?:{_MOVE} )?(?:{_PLACED}{_WAY} (?:to|onto)|{_PIECE}{_WAY}(?: on| at)?) {_SQUARE}{_CHECK}",
    rf"(?:from )?{_SQUARE} to {_SQUARE}",
    rf"(?:{_MOVE}|back|go(?:es|ing)?|went|ran|(?:run|step|jump)\w*)(?: it)?{_WAY} to {_SQUARE}",
    rf"{_SQUARE}(?=(?: is| was)?(?: a| the)?(?: \w+)? square)",
    rf"(?:{_PLACED}|{_SQUARE})(?: (?:is|was|just|still|now))* {_EN_PRISE}(?! back| to {_SQUARE})",
    rf"hang(?:s|ing)? {_PLACED}",
    rf"{_PIECE}(?: just)? (?:went|goes|go) (?:back|home)\b|"
    rf"{_MOVE} {_PLACED}{_WAY}|{_PIECE} (?:back|move)\b",
)
IT_IS_TAKEN = re.compile(rf"{_TAKE} (?:it|that)", re.IGNORECASE)
LEFT_TO_TAKE = re.compile(rf".*{_EN_PRISE}", re.IGNORECASE)
CHESS_WORDS = (
    rf"(?!night){_NAME}|pieces?|(?:re)?captur\w+|{_GIVE}|block\w*|fork\w*|pin(?:ned|ning)?"
)
# Beside another move, these only say more about it.
A_GLOSS = re.compile(
    rf"(?:the|that) check|block|{_PIECE} {_GIVE}|.*{_EN_PRISE}.*"
    rf"|{_WHOSE} {_NAME} (?:on|at) {_SQUARE}|{_PIECE} back",
    re.IGNORECASE,
)
DESCRIBED = rf"(?i:{'|'.join(_FORMS)})"
# Straight after a move, these say what that move does: "Qb4 trades queens".
A_PREDICATE = re.compile(r"(?!takes back)(?:takes|trades|swaps|sacs|blocks|gives|\w+ing) \w", re.I)
_A_PIECE = re.compile(
    rf"(?<![\w'])(?:(?:{_WHOSE}) (?=\w))?(?:(?P<shade>light|dark)[- ]squared? |{_SORT} )*"
    rf"(?:(?P<at>[a-h][1-8]?)[- ]?)??(?P<name>{_NAME}|piece\b)"
    rf"(?: (?:on|at|from) (?P<on>{_SQUARE}))?",
    re.IGNORECASE,
)
_MINOR_OR_MORE = (chess.KNIGHT, chess.BISHOP, chess.ROOK, chess.QUEEN)


@dataclass(frozen=True)
class _Pieces:
    kinds: tuple[chess.PieceType, ...] = tuple(chess.PIECE_TYPES)
    squares: chess.Bitboard = chess.BB_ALL


@dataclass(frozen=True)
class Description:
    """All that the words say of a move."""

    mover: _Pieces = _Pieces()
    target: chess.Bitboard = chess.BB_ALL
    taken: _Pieces | None = None
    castles: tuple[bool, ...] = ()  # whether kingside, for each way that it may be
    promotion: chess.PieceType | None = None
    is_a_recapture: bool = False
    is_a_trade: bool = False
    is_en_passant: bool = False
    gives_check: bool = False
    blocks_a_check: bool = False
    is_a_retreat: bool = False

    @property
    def takes_anything(self) -> bool:
        return self.taken == _Pieces() and self.target == chess.BB_ALL

    def moves(self, board: chess.Board) -> list[chess.Move]:
        if self.castles:
            castlings = board.generate_castling_moves()
            return [move for move in castlings if board.is_kingside_castling(move) in self.castles]
        legal = board.generate_legal_moves(self.mover.squares, self.target)
        found = [move for move in legal if self._fits(board, move)]
        last = board.peek().to_square if board.move_stack else None
        in_return = [move for move in found if move.to_square == last]
        # To take, with nothing named, is to take what has just come.
        return in_return if self.is_a_recapture or (in_return and self.takes_anything) else found

    def _fits(self, board: chess.Board, move: chess.Move) -> bool:
        kind, taken = board.piece_type_at(move.from_square), victim(board, move)
        if kind not in self.mover.kinds or (board.chess960 and board.is_castling(move)):
            return False
        if move.promotion not in ((self.promotion,) if self.promotion else (None, chess.QUEEN)):
            return False
        if self.taken:
            is_there = self.taken.squares & chess.BB_SQUARES[move.to_square]
            if taken not in self.taken.kinds or not (is_there or board.is_en_passant(move)):
                return False
        if self.is_a_trade and kind and taken and VALUES[kind] != VALUES[taken]:
            return False
        if self.is_en_passant and not board.is_en_passant(move):
            return False
        if self.blocks_a_check and (taken or kind == chess.KING or not board.is_check()):
            return False
        forward = chess.square_rank(move.to_square) - chess.square_rank(move.from_square)
        if self.is_a_retreat and (forward if board.turn else -forward) > 0:
            return False
        return not self.gives_check or board.gives_check(move)


def described(text: str, before: str = "") -> Description:
    """`text` matches DESCRIBED. The words `before` it may say which piece "it" is."""
    if named := [found["name"] for found in _A_PIECE.finditer(before)]:
        text = re.sub(rf"\bit(?=( \w+)* to )|^(?={_SQUARE}$)", f"the {named[-1]} ", text, count=1)
        text = " ".join(text.split())
    has = partial(re.search, string=text, flags=re.IGNORECASE)
    if has("castl"):
        return Description(
            castles=(False,) * (not has("short|king")) + (True,) * (not has("long|que"))
        )
    if letters := re.fullmatch("([KQRBNP]) ?x ?([QRBNP])", text):
        mover, taken = (_Pieces((_PIECES[each.lower()],)) for each in letters.groups())
        return Description(mover, taken=taken)
    pieces = list(_A_PIECE.finditer(text))
    if has(_EN_PRISE) and not has(rf"{_TAKE}|^{_MOVE}| to {_SQUARE}"):
        square = has(_SQUARE)
        taken = _piece(pieces[0]) if pieces else _Pieces(squares=_mask(square[0] if square else ""))
        return Description(taken=taken)
    if has(r"promot|^queen(s|ed|ing)?$"):
        new = _piece(pieces[-1]).kinds[0] if has(r"\b(in)?to\b") else chess.QUEEN
        return Description(promotion=new)
    if has(_TRADE) and not pieces:
        return Description(target=_mask(text[-2:]), taken=_Pieces(), is_a_trade=True)
    if has(_TRADE):
        own = _piece(pieces[0])
        other = _piece(pieces[1]) if pieces[1:] else _Pieces(squares=own.squares)
        mover = own if pieces[1:] else replace(own, squares=chess.BB_ALL)
        return Description(mover, taken=other, is_a_trade=not pieces[1:])
    if has(r"^(block|g[ia]v|check|the check|that check)"):
        mover = _Pieces(_piece(pieces[0]).kinds) if pieces else _Pieces()
        square, blocks = has(_SQUARE), bool(has("^block"))
        target = _mask(square[0] if square else "")
        return Description(mover, target, gives_check=not blocks, blocks_a_check=blocks)
    return replace(_moving(text, pieces), gives_check=bool(has(r"\bcheck")))


def _moving(text: str, pieces: list[re.Match[str]]) -> Description:
    has = partial(re.search, string=text, flags=re.IGNORECASE)
    if verb := has(rf"{_TAKE}|^en pass"):
        return _capture(text, verb, pieces)
    squares = re.findall(_SQUARE, text.lower())
    if not pieces:
        origin = _Pieces(squares=_mask(squares[0] if squares[1:] else ""))
        return Description(origin, _mask(squares[-1]))
    mover, rest = _piece(pieces[0]), text[pieces[0].end() :].lower()
    if to := re.search(_SQUARE, rest):
        return Description(mover, _mask(to[0]))
    if has(_GIVE) and not pieces[0]["on"]:
        return Description(mover, taken=_Pieces(tuple(chess.PIECE_TYPES[:-1])))
    # "Put the rook on d1" says where it goes, and "move the rook on d1" where it stands.
    if pieces[0]["on"] and not has(r"^(mov|push|retreat|advanc)| from "):
        return Description(_Pieces(mover.kinds), _mask(pieces[0]["on"]))
    return Description(mover, is_a_retreat=bool(has(_BACKWARDS)))


def _capture(text: str, verb: re.Match[str], pieces: list[re.Match[str]]) -> Description:
    mover, taken, lower = _Pieces(), _Pieces(), text.lower()
    if origin := re.match(r"([a-h][1-8]?) (?:had |just |have |simply )*$", lower[: verb.start()]):
        kinds = mover.kinds if len(origin[1]) == 2 else (chess.PAWN,)
        mover = _Pieces(kinds, _mask(origin[1]))
    target = chess.BB_ALL
    for piece in pieces:
        if piece.start() < verb.start():
            mover = _piece(piece)
        elif not lower[: piece.start()].endswith("with "):
            taken = _piece(piece)
        elif piece["on"] and not re.search(_SQUARE, lower[verb.end() : piece.start()]):
            # "Take with the knight on e5" may name either end of the move.
            mover, target = replace(_piece(piece), squares=chess.BB_ALL), _mask(piece["on"])
            if " from " in piece[0].lower() or taken != _Pieces():
                mover, target = _piece(piece), chess.BB_ALL
        else:
            mover = _piece(piece)
    if square := re.search(_SQUARE, _A_PIECE.sub("", text[verb.end() :]).lower()):
        target = _mask(square[0])
    return Description(
        mover,
        target,
        taken,
        is_a_recapture=bool(re.search(r"\bre(?:cap|t[ao])|\bback\b", lower)),
        is_en_passant="en pass" in lower,
    )


def _piece(found: re.Match[str]) -> _Pieces:
    name, squares = found["name"].lower(), _mask(found["on"] or found["at"] or "")
    if shade := found["shade"]:
        squares &= chess.BB_LIGHT_SQUARES if shade.lower() == "light" else chess.BB_DARK_SQUARES
    kind = _PIECES.get(name) or _PIECES.get(name.removesuffix("s"))
    return _Pieces((kind,) if kind else _MINOR_OR_MORE, squares)


def _mask(place: str) -> chess.Bitboard:
    """Of a square or a file. With neither, the whole board."""
    if len(place := place.lower()) == 2:
        return chess.BB_SQUARES[chess.parse_square(place)]
    return chess.BB_FILES[chess.FILE_NAMES.index(place)] if place else chess.BB_ALL
