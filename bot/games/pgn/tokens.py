"""Cut text into tokens. Whatever is not understood stays, as a WORD, for the reader to judge."""

import re
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum, auto
from typing import NamedTuple

from bot.games.results import DASHES, SCORE, WORDS


class TokenKind(Enum):
    TAG = auto()
    NUMBER = auto()
    MOVE = auto()
    RESULT = auto()
    COMMENT = auto()
    VARIATION = auto()
    WORD = auto()
    UNCLOSED = auto()


SIDE_NOTES = (TokenKind.COMMENT, TokenKind.VARIATION)


class Token(NamedTuple):
    kind: TokenKind
    text: str
    name: str = ""  # a tag's, or the glyphs that follow a move
    sign: str = ""  # before a move or its number: one that may bring in a move that was not played


_QUOTES = '"“”„‟«»″'
_TAG_START = (
    # Neither the words of a Markdown link nor an apostrophe, as in [here's my game], make a tag.
    r"\[(?![^\[\]\n]{0,200}+\]\(<?https?:)[ \t]*(?P<name>[A-Za-z]\w{0,40})"
    rf"(?:[ \t]*[{_QUOTES}]|(?:[ \t]+|(?=[^\[\]\n]{{0,200}}['‘’]\]))['‘’]{{1,2}})"
)
_TAG = (
    # The value ends at a quote and a bracket; failing that, at whichever of the two is there.
    rf"{_TAG_START}(?:(?P<value>(?:(?!\][ \t]*\[\w+ [{_QUOTES}])[^\n]){{0,500}}?)"
    rf"(?:[{_QUOTES}]|['‘’]{{1,2}})[ \t]*\]"
    rf"|(?P<loose>[^\n\]]{{0,500}}?)(?:\]|[{_QUOTES}][ \t]*$))"
)
_BARE_TAG = (
    r"(?i:\[(?P<bare>Event|Site|Date|Round|White|Black|Result|FEN|Variant):? ([^\]\n]{0,200})\])"
)
_FEN = (
    r"(?:[1-8pnbrqkPNBRQK]{1,8}/){7}[1-8pnbrqkPNBRQK]{1,8}"
    r"(?: [wb](?: [-KQkqA-Ha-h]{1,4}(?: (?:-|[a-h][36])(?: \d+ \d+(?![.\d]))?)?)?)?"
)
_LIKE_LETTERS = "¹²³µƒΔ"  # annotators' signs, which Unicode counts as letters or figures
_LETTER, _PIECE = rf"[^\W\d_{_LIKE_LETTERS}]", r"(?:[♔-♟][\ufe0e\ufe0f]? ?)"
_CASTLING = rf"[0OoОо](?:[{DASHES}][0OoОо]){{1,2}}"
# A move may run straight into a number, a capital piece letter, castling, or an annotator's sign.
_END = (
    rf"(?:(?![^\W_])|(?=\d{{1,3}}\.|[KQRBN][a-h1-8]?x?[a-h][1-8]|O[{DASHES}]O"
    rf"|[{_LIKE_LETTERS}]|(?:T?N|RR)(?!{_LETTER}|\d)))"
)
_EN_PASSANT = r"(?: ?\(?(?:e\.? ?p|i\.p)\b\.?\)?)?"
# Wider than any real move, so that a slip such as Nf9 is reported instead of passed over.
MOVE = (
    rf"(?:{_CASTLING}(?={_CASTLING}|[a-h]x?[a-h]?[1-8])|(?:{_CASTLING}|OOO?|ooo?|000?(?![.\d])"
    rf"|{_PIECE}?{_LETTER}{{0,3}}[1-8]?(?:(?!(?<=\d) ×\S) ?[x×] ?|[:@{DASHES}])?"
    rf"{_LETTER}[0-9](?:(?<=[18])(?: ?= ?|/)?(?:\({_LETTER}\)|{_LETTER}(?![^\W_])|[♔-♟]))?"
    rf"{_EN_PASSANT}"
    rf"|(?:ax?b|bx?[ac]|cx?[bd]|dx?[ce]|ex?[df]|fx?[eg]|gx?[fh]|hx?g)(?![’'])"
    rf"|(?<![{DASHES}+])--(?![{DASHES}+])|0000|@@@@)(?:ch|mate)?{_END}"
    rf"(?:\+\+?(?![/={DASHES}])|[#†‡])?)"
)
# Annotators' signs: arrows, mathematical signs, shapes, and their stand-ins in ChessBase's fonts.
_SIGNS = (
    f"{_LIKE_LETTERS}±‼⁇⁈⁉÷©™‖⅃☉♂⚮⚯✖\ufe0e\ufe0f"
    "\u2190-\u2211\u2213-\u23e7\u2500-\u25ff\u2794-\u27ff\u2900-\u2bff"
)
# More stand-ins. Against a square they may be a piece that a font or a scanner has garbled, as
# ¢£¤¥¦§ always are, and between tildes a move is struck out.
_STAND_IN = r"(?!~~[^\s~]{1,12}~~)(?:[®°¬¯‚‰†‡•›‘’~^<@]|(?<=/)&)(?![a-hx])"
# These may bring in a move or a square that was not played: "better is", "with the idea", "weak".
_SUGGESTING = r"[⌓≤≥⩽⩾△▵∆Δ▽∇¹‹✕×]|><|>=|<=(?!>)|/\\|RR(?!\w)"
_NOISE = (
    r"```(?i:pgn|text|txt|chess)?|(?i:\[/?(?:pgn|code|quote)\]|</?(?:pgn|pre|code|br|p) ?/?>)"
    rf"|(?m:^%.*)|\$\d{{1,3}}|\*\*+|\*(?=\w)|(?<=[\w+#!?])\*|\((?:[!?=+#]{{1,2}}|D)\)"
    r"|\[\+?\]|(?:T|(?<=[1-8O0+#!?]))N(?![^\W_])"
    rf"|(?:e\.p\.?|ep|N|(?i:check|mate|checkmate|matt))(?![\w'’]| ?[x×] ?[a-h][1-8]| [a-h][1-8])"
    rf"|[+=][+=/{DASHES}]*|[{DASHES}]+[+/][+=/{DASHES}]*|\.+|(?!--)[{DASHES}]|-{{3,}}"
    rf"|[`|>_,:!?#…{_QUOTES}'\\]|[{_SIGNS}]|{_STAND_IN}"
    rf"|(?<=[{_SIGNS}~>+])/"
)
_TOKEN = re.compile(
    rf"\s*+(?:(?P<TAG>{_TAG}|{_BARE_TAG})|(?P<FEN>{_FEN})|(?P<COMMAND>\[%[^\]\n]{{0,200}}\])"
    rf"|(?P<RESULT>\((?:{SCORE})\)|(?:{SCORE}|½|1/2|{WORDS})(?![^\W_]|[/{DASHES}]\d)"
    rf"|(?<![\w*+#!?])\*(?![\w*]))"
    rf"|(?P<OPEN>[{{;]|\((?![!?=+#]{{1,2}}\)|D\)))|(?P<SIGN>{_SUGGESTING})|(?P<MOVE>{MOVE})"
    rf"|(?P<NUMBER>[0-9]{{1,4}}(?:\\?[.…):](?:[ \t]*[.…])*+(?![0-9](?![{DASHES}]))"
    rf"|(?:\s{{1,3}}[.…](?:[ \t]*[.…])*+)?(?=[ \t]*+{MOVE})))"
    rf"|(?P<NOISE>{_NOISE})|(?P<WORD>https?://\S+|[^\s{{(\[,;`]+|\S))",
    re.MULTILINE,
)
_GLYPHS = re.compile(r"(?:[!?]{1,2}|\s{0,3}\$\d{1,3}){1,6}")
_NEXT_GAME = re.compile(rf"\n[ \t]*\[(?:Event|White) [{_QUOTES}]")
_BRACKET = re.compile(rf"[(){{]|{_NEXT_GAME.pattern}")
_BRACE = re.compile(rf"[{{}}]|{_NEXT_GAME.pattern}")
_COMMENT_END = re.compile(rf"}}|{_NEXT_GAME.pattern}")
_NUMBERED_MOVE = re.compile(rf"(?<!\w)[0-9]{{1,3}}\.+ ?{MOVE}")
_MORE_MOVES = re.compile(rf"[ \t]*(?:{_NUMBERED_MOVE.pattern}|{MOVE}[ \t]+{MOVE}|{SCORE})")


def moves_in(tokens: Iterable[Token]) -> list[str]:
    return [token.text for token in tokens if token.kind is TokenKind.MOVE]


def is_for_black(number: str) -> bool:
    return number.count(".") > 1 or "…" in number


def number_in(text: str) -> int:
    return int(re.sub(r"\D", "", text))


def is_side_line(token: Token) -> bool:
    """A variation with moves in it, as against a remark in brackets."""
    return token.kind is TokenKind.VARIATION and re.search("[a-h][1-8]|O-O", token.text) is not None


def is_double_loss(written: str) -> bool:
    """Both players lost, or one castled: 0-0 is both."""
    return re.fullmatch(f"0 ?[{DASHES}:] ?0", written) is not None


def has_tags(text: str) -> bool:
    return re.search(_TAG_START, text) is not None


def tokenise(text: str) -> Iterator[Token]:
    position, nested, sign = 0, _nested_comments(text), ""
    while match := _TOKEN.match(text, position):
        position, kind = match.end(), match.lastgroup or ""
        if kind in ("SIGN", "NOISE"):
            sign = match["SIGN"] or sign
            continue
        if kind == "TAG":
            yield _tag(match)
        elif kind == "FEN":
            yield Token(TokenKind.TAG, match[kind], "FEN")
        elif kind == "COMMAND":
            yield Token(TokenKind.COMMENT, match[kind])
        elif kind == "OPEN":
            token, position = _enclosed(text, position - 1, nested)
            yield token
        elif kind == "MOVE":
            glyphs = _GLYPHS.match(text, position)
            yield Token(TokenKind.MOVE, match[kind], glyphs[0] if glyphs else "", sign)
        else:
            yield Token(TokenKind[kind], match[kind], sign=sign if kind == "NUMBER" else "")
        sign = ""


def _tag(match: re.Match[str]) -> Token:
    if name := match["bare"]:
        return Token(TokenKind.TAG, match["TAG"][len(name) + 2 : -1].strip(), name)
    value = re.sub(r'\\(["\\])', r"\1", match["value"] or match["loose"] or "")
    return Token(TokenKind.TAG, value.strip(), match["name"])


def _enclosed(text: str, start: int, nested: Mapping[int, int]) -> tuple[Token, int]:
    """The comment or variation that opens at `start`, and where it ends."""
    if text[start] == ";":
        end = _line_comment_end(text, start + 1)
        return Token(TokenKind.COMMENT, text[start + 1 : end]), end
    end, closed = (_comment_end if text[start] == "{" else _variation_end)(text, start, nested)
    if not closed:
        return Token(TokenKind.UNCLOSED, text[start:end]), end
    kind = TokenKind.COMMENT if text[start] == "{" else TokenKind.VARIATION
    return Token(kind, text[start + 1 : end - 1]), end


def _line_comment_end(text: str, start: int) -> int:
    # People also put semicolons between moves, and a slash command loses the line's end.
    if _MORE_MOVES.match(text, start):
        return start
    if (end := text.find("\n", start)) >= 0 and end < len(text) - 1:
        return end
    resumed = _NUMBERED_MOVE.search(text, start)
    return resumed.start() if resumed else len(text)


def _nested_comments(text: str) -> dict[int, int]:
    """Where each comment that holds another starts and ends, if their braces balance."""
    ends: dict[int, int] = {}
    unclosed: list[int] = []
    latest = 0
    for brace in _BRACE.finditer(text):
        if brace[0] == "{":
            unclosed.append(latest := brace.start())
        elif brace[0] != "}":
            unclosed.clear()
        elif unclosed and (start := unclosed.pop()) != latest:
            ends[start] = brace.end()
    return ends


def _comment_end(text: str, start: int, nested: Mapping[int, int]) -> tuple[int, bool]:
    if start in nested:
        return nested[start], True
    if not (match := _COMMENT_END.search(text, start)):
        return len(text), False
    return (match.end(), True) if match[0] == "}" else (match.start(), False)


def _variation_end(text: str, position: int, nested: Mapping[int, int]) -> tuple[int, bool]:
    depth = 0
    while match := _BRACKET.search(text, position):
        position = match.end()
        if match[0] == "{":
            position = _comment_end(text, match.start(), nested)[0]
        elif match[0] not in "()":
            return match.start(), False
        elif (depth := depth + (1 if match[0] == "(" else -1)) == 0:
            return position, True
    return len(text), False
