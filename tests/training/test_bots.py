"""Games against a site's coach or bots."""

import time
from datetime import UTC, datetime, timedelta

import pytest

from bot.sites.lichess_export import read_export
from tests.club.office import ANN
from tests.samples import SCHOLAR, game_of, pgn
from tests.training.school import archive, export

COMPUTER, A_BOT = {"aiLevel": 3}, {"user": {"id": "maia1", "title": "BOT"}, "rating": 2400}


def against(opponent, **extra):
    game = export(white="Ann", black="Rival", **extra)
    return game | {"players": game["players"] | {"black": opponent}}


@pytest.mark.parametrize(
    ("tags", "is_a_bots"),
    [
        ({"Event": "Play vs Coach"}, True),
        ({"Event": "Play vs Bot"}, True),
        ({"Link": "https://www.chess.com/game/computer/356220950?move=0"}, True),
        ({"Black": "lichess AI level 3"}, True),
        ({"WhiteTitle": "BOT"}, True),
        ({"Event": "Simul vs Coach Pat", "Black": "Abbot", "WhiteTitle": "GM"}, False),
    ],
)
def test_a_pgn_says_so(tags, is_a_bots):
    assert game_of(pgn(SCHOLAR, **tags)).is_against_a_bot == is_a_bots


async def test_they_are_not_followed(school, sites):
    links = {sites.play(export()), archive(sites, 1, time.time() - 60)}
    for opponent in (COMPUTER, A_BOT):
        sites.play(against(opponent))
    for number in range(2, 40):  # nor do they take up the first thirty
        sites.chesscom_coach_game(number, "ann", SCHOLAR, time.time())
    await school.follow(lichess="ann", chesscom="ann")
    assert await school.poll() == links


@pytest.mark.parametrize(
    ("opponent", "counts"),
    [(COMPUTER, False), (A_BOT, False), ({"user": {"id": "rival"}, "rating": 2400}, True)],
)
async def test_a_pasted_one_counts_in_no_progress_or_digest(any_school, opponent, counts):
    school, game = any_school, against(opponent, ago=60)
    await school.services.accounts.link(ANN.id, "lichess", "ann")
    await school.services.accounts.prove(ANN.id, "lichess", "ann")
    await school.configure(sharing=True)
    await school.services.community.participants.opt_in(1, ANN)
    await school.services.review.reviewer.store.note_asker(
        (await school.paste(game)).id, ANN.id, True
    )
    assert read_export(game).game.is_against_a_bot != counts
    assert len((await school.report()).games) == counts
    end = datetime.now(UTC)
    digest = await school.services.community.digests.of(1, end - timedelta(days=7), end)
    assert bool(digest.upset) == counts
