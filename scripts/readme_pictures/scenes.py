"""A made-up club's week, by commands and buttons. Each scene returns the messages to draw."""

import asyncio
import time
from dataclasses import dataclass

from tests.e2e.driver import MANAGE_SERVER, Driver, mention, text_of
from tests.e2e.steps import prove, publish, shows
from tests.samples import OPERA, pgn
from tests.standins.discord.process import PATIENCE
from tests.standins.discord.rules import Json
from tests.standins.sites import lichess_export

RATINGS = {
    "Ben": 1810,
    "Cleo": 1745,
    "Dev": 1690,
    "Ela": 1620,
    "Gus": 1575,
    "Hana": 1510,
    "Ann": 1460,
    "Ivo": 1405,
    "Finn": 1380,
    "Jo": 1290,
    "Kit": 1245,
    "Lou": 1180,
}
NAMED_IN_DIGEST = ("Ben", "Cleo", "Finn", "Hana")
WHITE, DRAW, BLACK = "White wins, 1-0", "Draw, ½-½", "Black wins, 0-1"
# By round and board. The last round is still being played.
RESULTS = (
    (WHITE, BLACK, BLACK, BLACK, WHITE, DRAW),
    (BLACK, WHITE, DRAW, WHITE, BLACK, WHITE),
    (WHITE, DRAW, BLACK),
)
RETI_TARTAKOWER = (
    "e4 c6 d4 d5 Nc3 dxe4 Nxe4 Nf6 Qd3 e5 dxe5 Qa5+ Bd2 Qxe5 O-O-O Nxe4 Qd8+ Kxd8 Bg5+ Kc7 Bd8#"
)


@dataclass(frozen=True)
class Club:
    organiser: Json
    members: dict[str, Json]


async def found_club(d: Driver) -> Club:
    organiser = await d.join("Olga", MANAGE_SERVER)
    members = {name: await d.join(name) for name in RATINGS}
    for name, rating in RATINGS.items():
        player = mention(members[name])
        await d.run(organiser, "club start-rating", player=player, rating=rating, games=30)
    return Club(organiser, members)


async def review(d: Driver, club: Club) -> list[Json]:
    game = pgn(RETI_TARTAKOWER, White="Réti", Black="Tartakower")
    card = await d.review(club.members["Ann"], game)
    # Without its second embed, the graph, it is about as tall as the other pictures.
    first = card["embeds"][0]
    board = [file for file in card["attachments"] if file["filename"] in first["image"]["url"]]
    return [card | {"embeds": [first], "attachments": board}]


async def tournament(d: Driver, club: Club) -> list[Json]:
    # The first colour is otherwise drawn by lot, and the boards would differ from run to run.
    rules = {"rounds": 5, "days": 7, "first_colour": "white"}
    entries = await d.run(club.organiser, "tournament create", name="Winter Swiss", **rules)
    for member in club.members.values():
        await d.press(member, entries, "Join")
    for number, results in enumerate(RESULTS, 1):
        boards = await publish(d, club.organiser, f"round {number} of")
        for board, result in enumerate(results, 1):
            await d.run(club.organiser, "tournament result", board=str(board), result=result)
        await shows(d, boards, f"{len(results)} of {len(RATINGS) // 2} results in")
    return [boards, await d.run(club.members["Ann"], "tournament standings")]


async def digest(d: Driver, club: Club) -> list[Json]:
    for name in NAMED_IN_DIGEST:
        member = club.members[name]
        await d.press(member, await d.run(member, "together"), "Opt in")
    await _play_online(d, club.members["Cleo"])
    # The weekly post ends at a full hour, before these games. Its preview ends now.
    settings = await d.run(club.organiser, "club together")
    async with asyncio.timeout(PATIENCE):
        while True:
            preview = await d.press(club.organiser, settings, "Preview the digest")
            if "Best move" in text_of(preview):  # the game is reviewed in the background
                return [preview | {"content": ""}]  # which only says that it is a preview
            await asyncio.sleep(1)


async def _play_online(d: Driver, member: Json) -> None:
    began = round(1000 * (time.time() - 3600))
    game = lichess_export("opera001", OPERA, "Cleo", "Duke")
    d.sites.play(game | {"createdAt": began, "lastMoveAt": began + 600_000, "perf": "rapid"})
    await prove(d, member, "cleo")
    await d.run(member, "follow")
