"""Games between clubmates, the daily message, and an open puzzle's answer."""

from dataclasses import replace
from datetime import date

import chess
import pytest

from bot.following.daily_message import DailyMessages
from bot.openings.repertoire.repertoire import Ending
from bot.storage.tables import cards, now, puzzles
from tests.club.office import ANN, BEN, OLGA
from tests.openings.games import keep
from tests.samples import SCHOLAR, game_of, pgn
from tests.training.school import export


async def follows(school, *games):
    for game in games:
        school.sites.play(game)
    await school.follow()
    await school.poll()
    await school.study()


@pytest.mark.parametrize(
    ("written", "bens_side", "games"),
    [
        ("Kay, Ben", None, 1),
        ("B. K.", chess.WHITE, 1),
        ("B. K.", chess.BLACK, 0),
        ("Ben Low", None, 0),
    ],
)
async def test_a_game_over_the_board_is_theirs_by_name_or_claim(school, written, bens_side, games):
    store, game = school.services.review.reviewer.store, game_of(pgn(SCHOLAR, White=written))
    await store.put(replace(await school.paste(export(), False), id="typed", game=game), None)
    for member, side in ((ANN, chess.BLACK), (BEN, bens_side)):
        await store.claim("typed", member.id, side)
        await school.services.training.record.catch_up(member.id)
    found = await school.services.openings.clubmates.games_between(ANN.id, BEN.id, ["Ben Kay"])
    assert len(found) == games


async def test_an_account_that_another_has_proved_is_not_a_clubmates(school, sites):
    accounts, clubmates = school.services.accounts, school.services.openings.clubmates
    sites.play(export())
    for member, name in ((ANN, "ann"), (BEN, "rival"), (OLGA, "rival")):
        await accounts.link(member.id, "lichess", name)
    await accounts.prove(OLGA.id, "lichess", "rival")
    await school.fetch_history()
    assert [len(await clubmates.games_between(ANN.id, m.id, [])) for m in (BEN, OLGA)] == [0, 1]


async def test_whoever_leaves_shares_no_more(school):
    clubmates, participants = (
        school.services.openings.clubmates,
        school.services.community.participants,
    )
    await clubmates.share(1, ANN.id, True)
    assert [await clubmates.shares(server, ANN.id) for server in (1, 2)] == [True, False]
    await participants.has_left(*(await participants.everyone())[0])
    assert not await clubmates.shares(1, ANN.id)


async def test_the_daily_message_gives_a_games_verdict_once(school):
    services, told = school.services, []
    daily = DailyMessages(school.database, services.training.deck, services.openings.repertoires)
    await keep(school, "1. e4 c5", chess.BLACK)
    await follows(school, export())
    for _ in range(2):
        await services.following.followers.set_daily_message(ANN.id, True)
        await daily.settled(message := await daily.message_for(ANN.id))
        told.append([left.ending for _, left in message.departures])
    assert told == [[Ending.YOU_LEFT], []]


async def test_a_repeated_error_does_not_answer_an_open_puzzle(school):
    openings = school.services.openings.played
    await follows(school, export(), export())
    assert len((await openings.of(ANN.id)).repeated) == 1
    [position] = await school.column(cards.c.position)
    await school.configure()
    puzzle = {"server_id": 1, "user_id": ANN.id, "position": position, "exercise": {}}
    day = {"channel_id": 5, "day": date.today().toordinal(), "created_at": now()}
    await school.write(puzzles.insert(), **puzzle, **day)
    assert not (await openings.of(ANN.id)).repeated
