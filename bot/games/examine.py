"""All that can be told from a text without asking a site. It may run in another process."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.errors import Answers, KibitzError, NotAGameError, Option, Question
from bot.games.game import Game
from bot.games.links import LICHESS_ID, LichessGame, Link, OddLink, find_links, odd_links
from bot.games.pgn import MAX_GAMES, GameText, has_tags, read_game, split_games
from bot.games.results import read_result

_MOST_LOOKUPS = 3
_LONGEST_CHAT, _CONVINCING_TAGS, _CONVINCING_PLIES = 6000, 3, 6


class Picker(Question):
    """There are several games to choose from."""


@dataclass(frozen=True)
class Written:
    """The chosen game of a PGN."""

    game: Game | KibitzError  # a refusal waits, because a game in progress is refused first
    named: Sequence[Link]  # where it says that it was played
    has_result: bool


def examine(text: str, answers: Answers) -> tuple[list[OddLink], Link | Written | KibitzError]:
    """The text's odd links, which count whatever else it holds, and what it holds."""
    odd = odd_links(text)
    try:
        links, games = _links_or_games(text)
        if len(links) > MAX_GAMES:
            raise KibitzError(f"That holds over {MAX_GAMES:,} links, the limit. Send fewer.")
        if links:
            return odd, links[pick([link.url for link in links], "link", answers)]
        return odd, _chosen(games or split_games(text), answers)
    except NotAGameError as error:
        return odd, odd[0].refusal() if odd else error
    except KibitzError as error:
        return odd, error


def examine_pgn(text: str, answers: Answers) -> Written:
    return _chosen(split_games(text), answers)


def first_has_result(text: str) -> bool:
    return _has_result(split_games(text)[0])


def pick(titles: Sequence[str], key: str, answers: Answers) -> int:
    """The index of the only or the chosen game. People count them from 1."""
    chosen = answers.get(key, "1" if len(titles) == 1 else "")
    if chosen.isdecimal() and 1 <= int(chosen) <= len(titles):
        return int(chosen) - 1
    options = [Option(f"{n}. {title}", key, str(n)) for n, title in enumerate(titles, 1)]
    raise Picker(f"There are {len(titles)} games here. Which one?", options)


def _links_or_games(text: str) -> tuple[list[Link], list[GameText]]:
    """The games too, if it took splitting them to tell."""
    links = find_links(text)
    if not (links and has_tags(text)):
        return links, []
    if len(text) > _LONGEST_CHAT:
        return [], []
    try:
        games = split_games(text)
    except NotAGameError:
        return links, []
    # In chat, words in brackets can look like a tag, and a few others like moves.
    if any(len(g.tags) >= _CONVINCING_TAGS or g.plies >= _CONVINCING_PLIES for g in games):
        return [], games
    return links, []


def _chosen(games: Sequence[GameText], answers: Answers) -> Written:
    text = games[pick([game.title for game in games], "game", answers)]
    named = [*text.tags.values(), *text.preamble]
    if LICHESS_ID.fullmatch(game_id := text.tag("GameId") or text.tag("LichessId")):
        named.append(LichessGame(game_id).url)
    game: Game | KibitzError
    try:
        game = read_game(text, answers).game
    except KibitzError as error:
        game = error
    return Written(game, find_links(" ".join(named))[:_MOST_LOOKUPS], _has_result(text))


def _has_result(text: GameText) -> bool:
    return read_result(text.tag("Result")) is not None
