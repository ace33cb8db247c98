"""The starting position of a game. Nothing that could crash or mislead an engine gets past."""

import re

import chess

from bot.errors import KibitzError
from bot.text import one_line

_STANDARD = re.compile(r"|standard(chess)?|chess|normal|classic(al)?|fromposition|odds(chess)?")
_CHESS960 = re.compile(r".*(960|fisc?her+andom|freestyle|chess9lx).*|frc|fischer|wildfr")
_VARIANT_NAMES = {
    "kingofthehill": "King of the Hill",
    "threecheck": "Three-check",
    "racingkings": "Racing Kings",
}
_FAULTS = {
    chess.Status.TOO_MANY_KINGS: "there are too many kings",
    chess.Status.TOO_MUCH_MATERIAL: "one side has more men than a game can give it",
    chess.Status.PAWNS_ON_BACKRANK: "a pawn stands on the first or last rank",
    chess.Status.OPPOSITE_CHECK: "the side that is not to move is in check",
}


def starting_board(variant: str, fen: str | None) -> chess.Board:
    key = re.sub(r"[\W_]", "", variant).lower()
    chess960 = bool(_CHESS960.fullmatch(key))
    if not chess960 and not _STANDARD.fullmatch(key):
        name = _VARIANT_NAMES.get(key) or one_line(variant[:1].upper() + variant[1:], 30)
        raise KibitzError(f"{name} is not reviewed: only standard chess and Chess960 are.")
    if not fen:
        if chess960:
            raise KibitzError("This Chess960 game has no FEN tag, so its start is unknown.")
        return chess.Board()
    try:
        board = chess.Board(" ".join(fen.split()), chess960=True)
    except ValueError:
        raise KibitzError(f"The start position is not a valid FEN: {one_line(fen, 90)}") from None
    if max(board.fullmove_number, board.halfmove_clock) > 9999:
        raise KibitzError("The start position's move counters are impossibly large.")
    board.promoted = chess.BB_EMPTY
    board.chess960 = chess960 or _castles_only_as_960(board, fen)
    # Real files often claim rights that the position cannot have.
    board.castling_rights = board.clean_castling_rights()
    if board.status() & chess.Status.INVALID_EP_SQUARE:
        board.ep_square = None
    for colour in chess.COLORS:
        if not board.pieces(chess.KING, colour):
            side = chess.COLOR_NAMES[colour].title()
            raise KibitzError(f"The start position is impossible: {side} has no king.")
    if status := board.status():
        faults = (text for flag, text in _FAULTS.items() if status & flag)
        fault = next(faults, "no legal move could have given that check")
        raise KibitzError(f"The start position is impossible: {fault}.")
    return board


def _castles_only_as_960(board: chess.Board, fen: str) -> bool:
    standard = board.copy()
    standard.chess960 = False
    names_files = bool(re.search(r"\s[wb]\s+[KQkq]*[A-Ha-h]", fen))
    unusual = board.clean_castling_rights() != standard.clean_castling_rights()
    return unusual and (names_files or board.chess960_pos(ignore_counters=True) is not None)
