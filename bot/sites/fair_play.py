"""A game that the bot can know to be in progress gets no engine."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import chess

from bot.errors import KibitzError, NotFoundError, Option, Question, SiteError
from bot.games.examine import first_has_result
from bot.games.game import UNKNOWN_RESULT, FoundGame, Game
from bot.games.links import USERNAME, ChesscomGame, LichessGame, LichessStudy, Link
from bot.games.openings import find_opening
from bot.runtime.processes import Runner
from bot.sites.chesscom import Chesscom, link_of, read_archived
from bot.sites.lichess import Lichess
from bot.sites.lichess_export import STILL_PLAYING, is_being_played, read_export
from bot.sites.patience import impatience

_HIDDEN_PLIES, _ALWAYS_SHOWN = 3, 5  # Lichess holds back a live game's last, but not its first
_MADE_UP_PLIES = 2  # that get a review to judge the live position
_SHARED_PLIES = 6  # up to here, any two games may be alike
_SHARES_A_POSITION = (
    "That game reaches a position of a tournament game that is still being played. Send it again "
    "once that has finished."
)


@dataclass(frozen=True)
class Asker:
    """What is known of the games that somebody may be playing."""

    accounts: Mapping[str, str] = field(default_factory=dict)  # their names, by site
    challenges: Sequence[str] = ()  # the ids of the open ones in their clubs
    has_a_challenge: bool = False


@dataclass(frozen=True)
class LiveGame:
    game: Game
    hidden: int = 0  # plies that may have been played since


class FairPlay:
    def __init__(self, lichess: Lichess, chesscom: Chesscom, run: Runner) -> None:
        self._lichess, self._chesscom, self._run = lichess, chesscom, run

    async def require_finished(
        self,
        game: Game | None,
        asker: Asker,
        named: Sequence[Link] = (),
        *,
        is_from_a_site: bool = False,
    ) -> FoundGame | None:
        """For any moves on their way to an engine. With no link or challenge, no site is asked.

        `named` is where they are said to have been played, and `game` is None if they cannot be
        read. Returns the site's own record of them, if it has one.
        """
        published = None
        for link in named:
            may_go_on = game is not None and not _is_over_on_the_board(game)
            try:
                with impatience(unless=may_go_on):
                    published = await self._look_up(link, game, asker) or published
            except NotFoundError:
                continue
            except SiteError as failure:
                if may_go_on:
                    raise _waiting_for(failure) from None
        if game is None:
            return None
        if published and (published.game.fen, published.game.moves) != (game.fen, game.moves):
            published = None
        record = game if is_from_a_site else published and published.game
        is_finished = bool(record and record.is_between_accounts)
        # Even then it may be a tournament game's moves, replayed with a second account.
        live = await self.being_played(replace(asker, accounts={}) if is_finished else asker)
        is_live = await asyncio.to_thread(_is_among, game, live) if live else False
        if is_live:
            raise KibitzError(_SHARES_A_POSITION if is_finished else STILL_PLAYING)
        return published

    async def _look_up(self, link: Link, game: Game | None, asker: Asker) -> FoundGame | None:
        match link:
            case LichessStudy() if link.broadcast and link.chapter:
                text = await self._lichess.study(link)
                if not await self._run(len(text), first_has_result, text):
                    raise KibitzError(STILL_PLAYING)
            case LichessGame():
                if is_being_played(export := await self._lichess.game(link)):
                    raise KibitzError(STILL_PLAYING)
                with suppress(SiteError):  # it is over, whatever else is wrong with it
                    return await asyncio.to_thread(read_export, export)
            case ChesscomGame() if game and link.kind not in ("computer", "coach"):
                await self._require_over_on_chesscom(link, game, asker)
        return None

    async def _require_over_on_chesscom(self, link: ChesscomGame, game: Game, asker: Asker) -> None:
        """It lists daily games in progress. A live one shows only once it is in an archive."""
        if _is_over_on_the_board(game):
            return
        written = (game.white.name, game.black.name, link.username, asker.accounts.get("chesscom"))
        names = dict.fromkeys(n.lower() for n in written if n and USERNAME.fullmatch(n))
        must_be_archived = link.kind != "daily" and game.result == UNKNOWN_RESULT
        for name in names:
            with suppress(NotFoundError):
                daily = [] if link.kind == "live" else await self._chesscom.current_games(name)
                if any(listed and listed.id == link.id for listed in map(link_of, daily)):
                    raise KibitzError(STILL_PLAYING)
                if must_be_archived and await self._chesscom.game(link, name):
                    return
        if must_be_archived:
            raise KibitzError(
                "That game has no result, and Chess.com does not list it as finished. Send it "
                "again once it does, which can take a while."
            )

    async def being_played(self, asker: Asker) -> list[LiveGame]:
        """A site that cannot say holds up only a player who has a board there."""
        exports: list[Any] = []
        archived: list[Any] = []
        try:
            with impatience(unless=asker.has_a_challenge):
                exports += await self._lichess.games_with_moves(asker.challenges)
        except SiteError as failure:
            if asker.has_a_challenge:  # even for a mate, which they may have made up
                raise _waiting_for(failure) from None
        if name := asker.accounts.get("lichess"):
            with suppress(SiteError), impatience():
                exports += await self._lichess.current_games(name)
        if name := asker.accounts.get("chesscom"):
            with suppress(SiteError), impatience():
                archived += await self._chesscom.current_games(name)
        return await asyncio.to_thread(_read, exports, archived) if exports or archived else []


def _waiting_for(failure: SiteError) -> Question:
    return Question(
        f"That game waits until I can ask its site whether it is over. {failure}",
        [Option("Try again", "waited", "yes")],
    )


def _is_over_on_the_board(game: Game) -> bool:
    return game.board(len(game.moves)).is_game_over()


def _read(exports: Iterable[Any], archived: Iterable[Any]) -> list[LiveGame]:
    """Those that cannot be read are variants, or have no moves yet."""
    live = []
    for export in exports:
        with suppress(KibitzError):
            if isinstance(export, dict) and is_being_played(export):
                game = read_export(export | {"status": "unknownFinish"}).game
                live.append(LiveGame(game, _HIDDEN_PLIES * (len(game.moves) >= _ALWAYS_SHOWN)))
    for listed in archived:
        with suppress(KibitzError):
            live.append(LiveGame(read_archived(listed).game))
    return live


def guises_of(game: Game) -> list[list[chess.Board]]:
    """Its positions, also with the colours or the wings changed over: an engine plays all alike."""
    positions = list(game.positions())
    guises = [positions, [position.mirror() for position in positions]]
    return guises + [[board.transform(chess.flip_horizontal) for board in each] for each in guises]


def reaches(game: Game, ply: int, live: Sequence[LiveGame]) -> bool:
    """For a line of the member's choice from `ply` on, where a known opening is no excuse."""
    line = [guise[ply:] for guise in guises_of(game)] if live else []
    return any(_is_the_same(line, False, each) or _is_among(game, [each]) for each in live)


def _is_among(game: Game, live: Iterable[LiveGame]) -> bool:
    guises = guises_of(game)
    return any(_is_the_same(guises, game.from_standard_start, each) for each in live)


def _is_the_same(guises: Iterable[Sequence[chess.Board]], is_whole: bool, live: LiveGame) -> bool:
    """Whether the moves stop in the live game, or pass through where it stands."""
    so_far, length = list(live.game.positions()), len(live.game.moves)
    is_an_opening = live.game.from_standard_start and (
        length < _SHARED_PLIES or length in find_opening(live.game, so_far).book_plies
    )
    for positions in guises:
        if any(_leads_to(earlier, positions[-1], 0) for earlier in so_far[1:]):
            return True
        if is_whole and is_an_opening:  # many games pass through it, and few stop so soon
            last = positions[-1 - live.hidden - _MADE_UP_PLIES :]
            if any(_leads_to(so_far[-1], position, 0) for position in last):
                return True
        elif any(_leads_to(so_far[-1], position, live.hidden) for position in positions):
            return True
    return False


def _leads_to(board: chess.Board, target: chess.Board, plies: int) -> bool:
    """Within so many plies, by moves of the pieces that stand differently."""
    differing = 0
    for colour in chess.COLORS:
        for piece in chess.PIECE_TYPES:
            differing |= board.pieces_mask(piece, colour) ^ target.pieces_mask(piece, colour)
    if not differing:
        return board.turn == target.turn
    if chess.popcount(differing) > 4 * plies:  # castling changes four squares
        return False
    moves = board.generate_legal_moves(from_mask=differing)
    return any(_leads_to(_after(board, move), target, plies - 1) for move in moves)


def _after(board: chess.Board, move: chess.Move) -> chess.Board:
    later = board.copy(stack=False)
    later.push(move)
    return later
