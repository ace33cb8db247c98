"""Make a Game of one game's text: its start, moves, players, clocks and result."""

import re

import chess

from bot.errors import Answers, Option, Question
from bot.games.bots import COACH_EVENT
from bot.games.game import UNKNOWN_RESULT, WHITE_SCORES, FoundGame, Game, GamePlayer
from bot.games.links import USERNAME, LichessMoves, find_links
from bot.games.pgn.moves import read_moves
from bot.games.pgn.notation import is_castling
from bot.games.pgn.notes import lichess_analysis, notes_of
from bot.games.pgn.reading import Reading
from bot.games.pgn.split import GameText
from bot.games.pgn.tokens import moves_in
from bot.games.results import read_result
from bot.games.starting_position import starting_board
from bot.text import one_line

_LINK_TAGS = ("Link", "GameURL", "Site", "LichessURL", "ChapterURL")
# These have fields of their own, or could disagree with what was read.
_DROPPED_TAGS = re.compile(
    "(white|black)(elo)?|result|fen|setup|variant|plycount|currentposition", re.IGNORECASE
)
_MOST_TAGS = 40
_CLOCK = re.compile(r"\[%clk\s+(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2}(?:\.\d{1,3})?)\s*\]")


def read_game(text: GameText, answers: Answers | None = None) -> FoundGame:
    """Raises a Question where the text is ambiguous, and a KibitzError where it is unusable."""
    answers = answers or {}
    start = _start(text)
    reading = read_moves(start, text.tokens, answers)
    if not reading.board.move_stack:
        raise Question("That PGN has no moves to review.", ())
    truncated = reading.truncated or _is_cut_short(text, reading, answers)
    links = find_links(" ".join(map(text.tag, _LINK_TAGS)))
    url = next((link.url for link in links if not isinstance(link, LichessMoves)), None)
    site = f"{url} {text.tag('Site')}".lower()
    kept = [(k, v) for k, v in text.tags.items() if k.isascii() and not _DROPPED_TAGS.fullmatch(k)]
    game = Game(
        moves=tuple(reading.board.move_stack),
        white=_player(text, "White", site),
        black=_player(text, "Black", site),
        result=_result(text, reading, answers),
        fen=start.fen(),
        chess960=start.chess960,
        clocks=_clocks(reading),
        tags={k: one_line(v, 200) for k, v in kept[:_MOST_TAGS] if v.strip("?.- ")},
        url=None if text.tag("Event") == COACH_EVENT else url,  # its Link opens another game
        truncated=truncated,
        notes=notes_of(reading, text.opening_comments),
    )
    # A study's evaluations are its author's; only a game's own come from Lichess's analysis.
    from_lichess = re.fullmatch(r"https://lichess\.org/\w{8}", url or "")
    trusted = from_lichess or "lichess.org" in text.tag("Annotator").lower().split("/")[:1]
    return FoundGame(game, lichess_analysis(game, reading.notes) if trusted else None)


def _start(text: GameText) -> chess.Board:
    """Without a Variant tag, it is Chess960 if a side castles as only Chess960 would let it."""
    start = starting_board(text.tag("Variant") or text.tag("Rules"), fen := text.tag("FEN"))
    if start.chess960 or not fen:
        return start
    shuffled = starting_board("Chess960", fen)
    for ply, written in enumerate(moves_in(text.tokens)):
        back_rank = chess.BB_RANK_1 if start.turn == (ply % 2 == 0) else chess.BB_RANK_8
        gained = shuffled.castling_rights & ~start.castling_rights & back_rank
        if gained and is_castling(written):
            return shuffled
    return start


def _player(text: GameText, side: str, site: str) -> GamePlayer:
    name, rating = one_line(text.tag(side)), text.tag(f"{side}Elo")
    host = "lichess" if "lichess.org" in site else "chesscom" if "chess.com" in site else None
    return GamePlayer(
        name or side,
        int(rating) if re.fullmatch("[1-9][0-9]{2,3}", rating) else None,
        f"{host}:{name.lower()}" if host and USERNAME.fullmatch(name) else None,
    )


def _result(text: GameText, reading: Reading, answers: Answers) -> str:
    outcome = reading.board.outcome()
    # Players often play on in a dead draw, so only mate and stalemate contradict a result.
    final = outcome if not any(reading.board.legal_moves) else None
    claims = {
        "the Result tag says": read_result(text.tag("Result")),
        "the moves end with": read_result(reading.result or ""),
        "the final position is": final.result() if final else None,
    }
    said = {source: result for source, result in claims.items() if result}
    results = list(dict.fromkeys(said.values()))
    if len(results) > 1 and answers.get("result") in results:
        return answers["result"]
    if len(results) > 1:
        listed = ", but ".join(f"{next(s for s in said if said[s] == r)} {r}" for r in results)
        options = [Option(result, "result", result) for result in results]
        raise Question(f"The result is unclear: {listed}. Which is right?", options)
    if results or outcome:
        return results[0] if results else reading.board.result()
    return answers["result"] if answers.get("result") in WHITE_SCORES else UNKNOWN_RESULT


def _is_cut_short(text: GameText, reading: Reading, answers: Answers) -> bool:
    promised, plies = text.tag("PlyCount"), len(reading.board.move_stack)
    unfinished = reading.result is None and not reading.board.is_game_over()
    if not (unfinished and re.fullmatch("[0-9]{1,4}", promised) and int(promised) > plies):
        return False
    if "stop" in answers:
        return True
    raise Question(
        f"The PlyCount tag says {promised} half-moves, but the text stops after {plies}. "
        "Was it cut off?",
        [Option("Review up to there", "stop", "yes")],
    )


def _clocks(reading: Reading) -> tuple[float | None, ...]:
    clocks: list[float | None] = []
    for ply in range(1, len(reading.board.move_stack) + 1):
        match = _CLOCK.search(" ".join(note.text for note in reading.notes.get(ply, ())))
        clocks.append(
            int(match[1] or 0) * 3600 + int(match[2]) * 60 + float(match[3]) if match else None
        )
    return tuple(clocks) if any(clock is not None for clock in clocks) else ()
