"""From the link of a finished game to a report of who scored what."""

from collections.abc import Mapping
from dataclasses import dataclass

import chess

from bot.accounts.store import AccountStore
from bot.club.dates import local_day, read_date, readings
from bot.club.ledger.ledger import Ledger
from bot.club.players.site_names import SiteName, site_name
from bot.club.results.reporting import ResultReport
from bot.club.settings import ClubSettings
from bot.club.values import Member, MembersAmong, Person, link_source
from bot.errors import KibitzError
from bot.games.game import WHITE_SCORES, Game
from bot.games.links import ChesscomGame, LichessGame, find_links
from bot.sites.fair_play import Asker
from bot.sites.finder import GameFinder, NameNeeded, not_among_games_of

_Names = Mapping[chess.Color, SiteName]


@dataclass(frozen=True)
class TypedReport:
    """What a member typed about a game. The link supplies the rest."""

    player: Member
    opponent: Person | None = None
    score: float | None = None
    is_white: bool | None = None
    date: str | None = None
    pool: str | None = None

    def as_report(self, settings: ClubSettings, source: str) -> ResultReport:
        if self.opponent is None or self.score is None:
            raise KibitzError("Give opponent: (or guest:) and result:, or a link in game:.")
        when = read_date(self.date, settings.today, settings.date_order)
        return ResultReport(
            *(self.player, self.opponent, self.score, when, source, self.pool, self.is_white),
            is_dated=bool(self.date),
        )


class LinkedGames:
    def __init__(self, finder: GameFinder, accounts: AccountStore, ledger: Ledger) -> None:
        self._finder, self._accounts, self._ledger = finder, accounts, ledger

    async def is_ratable(self, server_id: int, game: Game, members_among: MembersAmong) -> bool:
        """Whether it has a link, and its players' names lead to two different people here."""
        if not (server_id and game.url and game.white.account and game.black.account):
            return False
        names = await self._names(server_id, game)
        if game.is_against_a_bot or SiteName() in names.values():
            return False
        white, black = [await name.bearers(members_among) for name in names.values()]
        return bool(white and black) and white != black

    async def report(
        self, server_id: int, text: str, typed: TypedReport, members_among: MembersAmong
    ) -> ResultReport:
        settings = await self._ledger.settings(server_id)
        today, zone = settings.today, settings.timezone
        game = await self._finished_game(text, typed)
        names = await self._names(server_id, game)
        player, opponent, colour, by_claim = await _players(game, typed, names, members_among)
        white_score = WHITE_SCORES[game.result]
        score = white_score if colour == chess.WHITE else 1 - white_score
        if typed.score not in (None, score):
            raise KibitzError(
                f"That game ended {game.result}. Leave result: out, or check the link."
            )
        local = local_day(game.tags.get("UTCDate", ""), game.tags.get("UTCTime", ""), zone)
        played = local or next(iter(readings(game.tags.get("Date", "")).values()), today)
        when = read_date(typed.date, today, settings.date_order) if typed.date else played
        sides = ((player, names[colour]), (opponent, names[not colour]))
        is_proven = all(isinstance(who, Member) and who.id == name.prover for who, name in sides)
        source = link_source(str(game.url))
        return ResultReport(
            *(player, opponent, score, when, source, typed.pool, colour, game.url),
            # Another date would move the game in the replay, on one player's word.
            is_proven=is_proven and when == played,
            clock=game.tags.get("TimeControl", "-"),
            site_day=played.toordinal(),
            is_by_claim=by_claim,
        )

    async def _finished_game(self, text: str, typed: TypedReport) -> Game:
        links = find_links(text)
        if not links and (odd := await self._finder.notice_odd_links(text)):
            raise odd[0].refusal()
        if len(links) != 1 or not isinstance(links[0], LichessGame | ChesscomGame):
            raise KibitzError("game: takes the link of one Lichess or Chess.com game.")
        accounts = await self._accounts.of(typed.player.id)
        try:
            game = (await self._finder.follow(links[0], {}, Asker(accounts))).game
        except NameNeeded:
            if name := accounts.get("chesscom"):
                raise KibitzError(not_among_games_of([name])) from None
            raise KibitzError(
                "Chess.com finds a game only by a player's name. Use /link first."
            ) from None
        if game.is_against_a_bot:
            raise KibitzError("That game is against a bot, so it cannot be rated.")
        if game.result not in WHITE_SCORES or not game.url:
            raise KibitzError("That game has no result, so it cannot be rated.")
        return game

    async def _names(self, server_id: int, game: Game) -> _Names:
        async with self._ledger.read(server_id) as reader:
            return {c: await site_name(reader, game.player(c).account) for c in chess.COLORS}


async def _players(
    game: Game, typed: TypedReport, names: _Names, members_among: MembersAmong
) -> tuple[Person, Person, chess.Color, bool]:
    """With the first one's colour, and whether an unproven link was needed to tell who played."""
    if _is_for_others(typed, names):
        white, black = [await name.bearers(members_among) for name in names.values()]
        if len(white) == len(black) == 1:
            return white[0], black[0], chess.WHITE, any(name.claimants for name in names.values())
    _require_a_right_to_guests(typed.player, names)
    colour = _colour(game, typed, names)
    others = [typed.opponent] if typed.opponent else await names[not colour].bearers(members_among)
    if len(others) != 1:
        raise KibitzError(
            f"I cannot tell who {game.player(not colour).name} is here. Use /elo with game: "
            "and opponent: or guest:."
        )
    for person, side in ((typed.player, colour), (others[0], not colour)):
        if await names[side].is_anothers(person, members_among):
            raise KibitzError(
                f"By a proof or by the roster, {game.player(side).name} is not {person.name}. Its "
                "owner can prove it with /link, or use /claim if the roster has them."
            )
    return typed.player, others[0], colour, bool(names[not colour].claimants and not typed.opponent)


def _require_a_right_to_guests(member: Member, names: _Names) -> None:
    """Which guest has a site name is told only to organisers, and to those who have played them."""
    has_played = any(name.fits(member) and not name.claimants for name in names.values())
    is_a_guests = any(not player.user_id for name in names.values() for player in name.listed)
    if is_a_guests and not (has_played or member.is_organiser):
        raise KibitzError(
            "Only an organiser can rate that link, or its player once they prove their account "
            "with /link. Or leave game: out, and give the result."
        )


def _is_for_others(typed: TypedReport, names: _Names) -> bool:
    """Whether an organiser gave just a link, to a game that is not their own."""
    plays = any(name.fits(typed.player) for name in names.values())
    says_more = typed.opponent is not None or typed.is_white is not None or typed.score is not None
    return typed.player.is_organiser and not plays and not says_more


def _colour(game: Game, typed: TypedReport, names: _Names) -> chess.Color:
    linked = {c for c in names if names[c].fits(typed.player)}
    linked |= {c for c in names if typed.opponent and names[not c].fits(typed.opponent)}
    if typed.is_white is not None:
        if linked and typed.is_white not in linked:
            raise KibitzError("By the linked names, that is the wrong colour. Check colour:.")
        return typed.is_white
    if len(linked) != 1:
        raise KibitzError(
            f"That game is {game.white.name} against {game.black.name}, and I cannot tell which "
            f"is {typed.player.name}. Its players can use /link, or add colour: to /elo."
        )
    return linked.pop()
