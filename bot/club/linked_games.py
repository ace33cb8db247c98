"""From the link of a finished game to a report of who scored what."""

import datetime
from dataclasses import dataclass, replace

import chess

from bot.club.dates import Order, _local_day, read_date, readings
from bot.club.reporting import Report
from bot.club.values import Member, MembersAmong, Person, link_source
from bot.errors import KibitzError
from bot.games.finder import GameFinder, NameNeeded, not_among_games_of
from bot.games.game import WHITE_SCORES, Game
from bot.games.links import ChesscomGame, LichessGame, find_links
from bot.storage.accounts import AccountStore


@dataclass(frozen=True)
class Claim:
    """What a member typed about a game. The link supplies the rest."""

    player: Member
    opponent: Person | None = None
    score: float | None = None
    is_white: bool | None = None
    date: str | None = None
    pool: str | None = None
    date_order: Order | None = None  # the server's
    zone: str = "UTC"  # the server's

    def as_typed(self, today: datetime.date, source: str) -> Report:
        if self.opponent is None or self.score is None:
            raise KibitzError("Give opponent: (or guest:) and result:, or a link in game:.")
        when = read_date(self.date, today, self.date_order)
        return Report(
            self.player, self.opponent, self.score, when, source, self.pool, self.is_white
        )


class LinkedGames:
    def __init__(self, finder: GameFinder, accounts: AccountStore) -> None:
        self._finder, self._accounts = finder, accounts

    async def is_ratable(self, game: Game, members_among: MembersAmong) -> bool:
        """Whether it has a link, and two different members have linked its players' names."""
        if not (game.url and game.white.account and game.black.account):
            return False
        if not all((owners := await self._owners(game)).values()):
            return False
        white, black = [await members_among(each) for each in owners.values()]
        return bool(white and black) and white != black

    async def report(
        self, text: str, claim: Claim, today: datetime.date, members_among: MembersAmong
    ) -> Report:
        game = await self._finished_game(text, claim)
        owners = await self._owners(game)
        if _is_for_others(claim, owners):
            white, black = [await members_among(each) for each in owners.values()]
            if len(white) == len(black) == 1:
                claim = replace(claim, player=white[0], opponent=black[0])
        colour = _colour(game, claim, owners)
        white_score = WHITE_SCORES[game.result]
        score = white_score if colour == chess.WHITE else 1 - white_score
        if claim.score not in (None, score):
            raise KibitzError(
                f"That game ended {game.result}. Leave result: out, or check the link."
            )
        linked = [] if claim.opponent else await members_among(owners[not colour])
        if (opponent := claim.opponent or (linked[0] if len(linked) == 1 else None)) is None:
            raise KibitzError(
                f"I cannot tell who {game.player(not colour).name} is here. Use /elo with game: "
                "and opponent: or guest:."
            )
        local = _local_day(game.tags.get("UTCDate", ""), game.tags.get("UTCTime", ""), claim.zone)
        played = local or next(iter(readings(game.tags.get("Date", "")).values()), today)
        when = read_date(claim.date, today, claim.date_order) if claim.date else played
        source = link_source(str(game.url))
        report = Report(claim.player, opponent, score, when, source, claim.pool, colour, game.url)
        sides = ((claim.player, game.player(colour)), (opponent, game.player(not colour)))
        proofs = [await self._has_proved(person, side.account) for person, side in sides]
        # Another date would move the game in the replay, on one player's word.
        return replace(report, is_proven=all(proofs) and when == played)

    async def _has_proved(self, person: Person, account: str | None) -> bool:
        return isinstance(person, Member) and account in await self._accounts.proven(person.id)

    async def _finished_game(self, text: str, claim: Claim) -> Game:
        links = find_links(text)
        if not links and (odd := await self._finder.notice_odd_links(text)):
            raise odd[0].refusal()
        if len(links) != 1 or not isinstance(links[0], LichessGame | ChesscomGame):
            raise KibitzError("game: takes the link of one Lichess or Chess.com game.")
        accounts = await self._accounts.of(claim.player.id)
        try:
            game = (await self._finder.follow(links[0], {}, accounts)).game
        except NameNeeded:
            if name := accounts.get("chesscom"):
                raise KibitzError(not_among_games_of([name])) from None
            raise KibitzError(
                "Chess.com finds a game only by a player's name. Use /link first."
            ) from None
        if game.result not in WHITE_SCORES or not game.url:
            raise KibitzError("That game has no result, so it cannot be rated.")
        return game

    async def _owners(self, game: Game) -> dict[chess.Color, list[int]]:
        return {c: await self._accounts.owners(game.player(c).account) for c in chess.COLORS}


def _is_for_others(claim: Claim, owners: dict[chess.Color, list[int]]) -> bool:
    """Whether an organiser gave just a link, to a game that is not their own."""
    plays = any(claim.player.id in linked for linked in owners.values())
    says_more = claim.opponent is not None or claim.is_white is not None or claim.score is not None
    return claim.player.is_organiser and not plays and not says_more


def _colour(game: Game, claim: Claim, owners: dict[chess.Color, list[int]]) -> chess.Color:
    opponent_id = claim.opponent.id if isinstance(claim.opponent, Member) else None
    linked = {c for c in owners if claim.player.id in owners[c] or opponent_id in owners[not c]}
    if claim.is_white is not None:
        if linked and claim.is_white not in linked:
            raise KibitzError("By the linked names, that is the wrong colour. Check colour:.")
        return claim.is_white
    if len(linked) != 1:
        raise KibitzError(
            f"That game is {game.white.name} against {game.black.name}, and I cannot tell which "
            f"is {claim.player.name}. Its players can use /link, or add colour: to /elo."
        )
    return linked.pop()
