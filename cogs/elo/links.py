"""From the link of a finished game to a report of who scored what."""

import hashlib
from dataclasses import dataclass

import chess

from bot.club.dates import read_date, readings
from bot.club.reporting import Report
from bot.club.values import Member, Person
from bot.errors import KibitzError
from bot.games.finder import NameNeeded, not_among_games_of
from bot.games.game import WHITE_SCORES, Game
from bot.games.links import ChesscomGame, LichessGame, find_links
from cogs._people import members_among, server_of
from cogs._routes import Interaction


@dataclass(frozen=True)
class Claim:
    """What a member typed about a game. The link supplies the rest."""

    player: Member
    opponent: Person | None = None
    score: float | None = None
    is_white: bool | None = None
    date: str | None = None
    pool: str | None = None


async def report_of_link(interaction: Interaction, text: str, claim: Claim) -> Report:
    game = await _finished_game(interaction, text, claim)
    services = interaction.client.services
    owners = {c: await services.accounts.owners(game.player(c).account) for c in chess.COLORS}
    colour = _colour(game, claim, owners)
    white_score = WHITE_SCORES[game.result]
    score = white_score if colour == chess.WHITE else 1 - white_score
    if claim.score not in (None, score):
        raise KibitzError(f"That game ended {game.result}. Leave result: out, or check the link.")
    linked = [] if claim.opponent else await members_among(interaction.guild, owners[not colour])
    if (opponent := claim.opponent or (linked[0] if len(linked) == 1 else None)) is None:
        raise KibitzError(
            f"I cannot tell who {game.player(not colour).name} is here. Use /elo with game: and "
            "opponent: or guest:."
        )
    today = (await services.ledger.settings(server_of(interaction))).today
    played = next(iter(readings(game.tags.get("Date", "")).values()), today)
    when = read_date(claim.date, today) if claim.date else played
    # A digest, so that the game stays counted once even after a player has had the link erased.
    source = f"game {hashlib.sha256(str(game.url).encode()).hexdigest()[:24]}"
    return Report(claim.player, opponent, score, when, source, claim.pool, colour, game.url)


async def _finished_game(interaction: Interaction, text: str, claim: Claim) -> Game:
    services, links = interaction.client.services, find_links(text)
    if not links and (odd := await services.finder.notice_odd_links(text)):
        raise odd[0].refusal()
    if len(links) != 1 or not isinstance(links[0], LichessGame | ChesscomGame):
        raise KibitzError("game: takes the link of one Lichess or Chess.com game.")
    accounts = await services.accounts.of(claim.player.id)
    try:
        game = (await services.finder.follow(links[0], {}, accounts)).game
    except NameNeeded:
        if name := accounts.get("chesscom"):
            raise KibitzError(not_among_games_of([name])) from None
        raise KibitzError(
            "Chess.com finds a game only by a player's name. Use /link first."
        ) from None
    if game.result not in WHITE_SCORES or not game.url:
        raise KibitzError("That game has no result, so it cannot be rated.")
    return game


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
