"""From whatever a member brought to exactly one finished game, a question, or a refusal."""

import asyncio
import logging
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.errors import (
    Answers,
    KibitzError,
    NotAGameError,
    NotFoundError,
    Option,
    Question,
    SiteError,
)
from bot.games._addresses import CHESSCOM, LICHESS
from bot.games._latest import latest_game
from bot.games.chesscom import Chesscom, read_archived
from bot.games.game import DRAW, UNKNOWN_RESULT, WHITE_SCORES, Found
from bot.games.lichess import Lichess
from bot.games.lichess_export import STILL_PLAYING, is_being_played, read_export
from bot.games.links import (
    USERNAME,
    ChesscomGame,
    LichessGame,
    LichessMoves,
    LichessStudy,
    Link,
    find_links,
)
from bot.games.odd_links import OddLink, odd_links
from bot.games.pgn import GameText, has_tags, read_game, split_games
from bot.games.results import read_result

_log = logging.getLogger(__name__)
Accounts = Mapping[str, str]  # a member's names, by "lichess" or "chesscom"
_MOST_LOOKUPS = 3
_LONGEST_CHAT, _CONVINCING_TAGS, _CONVINCING_PLIES = 6000, 3, 6


class Picker(Question):
    """There are several games to choose from."""


class NameNeeded(KibitzError):
    """Answer with a player's Chess.com name under the key "name"."""


class GameFinder:
    def __init__(self, lichess: Lichess, chesscom: Chesscom) -> None:
        self.lichess, self.chesscom = lichess, chesscom
        self.unknown_links = Counter({LICHESS: 0, CHESSCOM: 0})  # by host

    async def find(self, text: str, answers: Answers, accounts: Accounts) -> Found:
        """Read a link, a PGN or the word "last", and apply the fair-play rules."""
        if text.strip().lower() == "last":
            found = await latest_game(self.lichess, self.chesscom, accounts, answers)
        else:
            found = await self._from_text(text, answers, accounts)
        return _with_result(found, answers)

    async def notice_odd_links(self, text: str) -> list[OddLink]:
        """Log and count those that are not understood: a site may have moved its games."""
        found = await asyncio.to_thread(odd_links, text)
        for link in found:
            if not link.is_unpublished:
                _log.warning(
                    "A link that looks like a game is not understood: %s%s", link.host, link.path
                )
                self.unknown_links[link.host] += 1
        return found

    async def follow(self, link: Link, answers: Answers, accounts: Accounts) -> Found:
        match link:
            case LichessGame():
                found = await asyncio.to_thread(read_export, await self.lichess.game(link))
                return replace(found, ply=link.ply, side=link.side)
            case LichessStudy():
                found = await self._from_pgn(await self.lichess.study(link), answers, link)
                return replace(found, game=replace(found.game, url=link.url), ply=link.ply)
            case LichessMoves():
                return await self._from_pgn(link.moves, answers)
            case ChesscomGame():
                return await self._from_chesscom(link, answers, accounts)

    async def _from_text(self, text: str, answers: Answers, accounts: Accounts) -> Found:
        odd = await self.notice_odd_links(text)
        if links := await asyncio.to_thread(linked_games, text):
            link = links[pick([link.url for link in links], "link", answers)]
            return await self.follow(link, answers, accounts)
        try:
            return await self._from_pgn(text, answers)
        except NotAGameError:
            if odd:
                raise odd[0].refusal() from None
            raise

    async def _from_pgn(
        self, text: str, answers: Answers, study: LichessStudy | None = None
    ) -> Found:
        games = await asyncio.to_thread(split_games, text)
        chosen = games[pick([game.title for game in games], "game", answers)]
        if study and study.broadcast:
            _require_result(chosen)
            published = None
        else:
            published = await self._look_up(chosen)
        game = (await asyncio.to_thread(read_game, chosen, answers)).game
        if published and (published.game.fen, published.game.moves) == (game.fen, game.moves):
            known = game.result != UNKNOWN_RESULT
            game = game if known else replace(game, result=published.game.result)
            return Found(game, published.analysis)
        # Anyone can type an [%eval], so only scores fetched from Lichess count as Lichess's.
        return Found(game)

    async def _look_up(self, text: GameText) -> Found | None:
        """Refuse a PGN whose game Lichess says is being played. Silence lets the PGN stand."""
        named = [*text.tags.values(), *text.preamble]
        if re.fullmatch("[A-Za-z0-9]{8}", game_id := text.tag("GameId") or text.tag("LichessId")):
            named.append(LichessGame(game_id).url)
        published: Found | None = None
        for link in find_links(" ".join(named))[:_MOST_LOOKUPS]:
            try:
                if isinstance(link, LichessStudy) and link.broadcast and link.chapter:
                    live = await asyncio.to_thread(split_games, await self.lichess.study(link))
                    _require_result(live[0])
                elif isinstance(link, LichessGame) and (export := await self.lichess.game(link)):
                    if is_being_played(export):
                        raise KibitzError(STILL_PLAYING)
                    published = published or await asyncio.to_thread(read_export, export)
            except SiteError:
                continue
        return published

    async def _from_chesscom(
        self, link: ChesscomGame, answers: Answers, accounts: Accounts
    ) -> Found:
        if link.kind in ("computer", "coach"):
            raise KibitzError("Chess.com does not publish games against its bots. Paste the PGN.")
        given = answers.get("name")
        if given is not None and not USERNAME.fullmatch(given):
            raise KibitzError("That is not a Chess.com username. Paste the game's PGN instead.")
        names = (given, link.username, *link.players, accounts.get("chesscom"))
        searched: list[str] = []
        failures: list[SiteError] = []
        for name in dict.fromkeys(name.lower() for name in names if name):
            try:
                if archived := await self.chesscom.game(link, name):
                    return await asyncio.to_thread(read_archived, archived, answers)
                searched.append(name)
            except NotFoundError as unknown:
                # A name that was only guessed at may be nobody's.
                if name == (given or link.username or "").lower():
                    failures.append(unknown)
            except SiteError as failure:
                failures.append(failure)
        if failures:
            raise failures[0]
        missing = not_among_games_of(searched)
        if given or link.username:
            raise NotFoundError(f"{missing} Paste its PGN instead.")
        ask = "Chess.com finds a game only by a player's name. Give either player's, or the PGN."
        raise NameNeeded(f"{missing} {ask}" if searched else ask)


def not_among_games_of(names: Sequence[str]) -> str:
    return (
        f"That game is not among the finished games of {' or '.join(names)} on Chess.com. "
        "A game that has just ended can take a while to appear."
    )


def linked_games(text: str) -> list[Link]:
    """The links to follow. Those in a PGN's tags are not: the PGN itself is the game."""
    links = find_links(text)
    return [] if links and has_tags(text) and _is_pgn(text) else links


def _is_pgn(text: str) -> bool:
    """In chat, words in brackets can look like a tag, and a few others like moves."""
    if len(text) > _LONGEST_CHAT:
        return True
    try:
        games = split_games(text)
    except NotAGameError:
        return False
    return any(
        len(game.tags) >= _CONVINCING_TAGS or game.plies >= _CONVINCING_PLIES for game in games
    )


def pick(titles: Sequence[str], key: str, answers: Answers) -> int:
    """The index of the only or the chosen game. People count them from 1."""
    chosen = answers.get(key, "1" if len(titles) == 1 else "")
    if chosen.isdecimal() and 1 <= int(chosen) <= len(titles):
        return int(chosen) - 1
    options = [Option(f"{n}. {title}", key, str(n)) for n, title in enumerate(titles, 1)]
    raise Picker(f"There are {len(titles)} games here. Which one?", options)


def _require_result(broadcast_game: GameText) -> None:
    if not read_result(broadcast_game.tag("Result")):
        raise KibitzError(STILL_PLAYING)


def _with_result(found: Found, answers: Answers) -> Found:
    if found.game.result != UNKNOWN_RESULT:
        return found
    if (answer := answers.get("result")) in WHITE_SCORES:
        return replace(found, game=replace(found.game, result=answers["result"]))
    if answer == UNKNOWN_RESULT:
        raise KibitzError("Good luck! Send it again once it has finished.")
    endings = {"White won": "1-0", "Black won": "0-1", "Draw": DRAW, "Still playing": "*"}
    raise Question(
        "This game has no result, and only finished games are reviewed. How did it end?",
        [Option(label, "result", result) for label, result in endings.items()],
    )
