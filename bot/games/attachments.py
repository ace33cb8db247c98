"""The text of a file that may hold games."""

import re

from bot.errors import NotAGameError
from bot.games.pgn import has_tags
from bot.text import Decoded, decode_file

_MOVE = r"\s{0,20}+\S{1,30}+\s"
_NUMBERED_MOVES = re.compile(rf"\b1\.{_MOVE}(?>[^\n]{{0,200}}?\b2\.{_MOVE})[\s\S]{{0,400}}?\b3\.")


def read_attachment(data: bytes, encoding: str | None, only_a_game: bool) -> Decoded:
    decoded = decode_file(data, encoding)
    if only_a_game and not (has_tags(decoded.text) or _NUMBERED_MOVES.search(decoded.text)):
        raise NotAGameError("That file has neither tags nor numbered moves.")
    return decoded
