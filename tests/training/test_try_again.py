import chess
import pytest

from bot.errors import KibitzError
from bot.scoring.labels import Scheme
from bot.training.try_again import Whose
from tests.club.office import ANN
from tests.samples import SCHOLAR
from tests.training.school import export

QUEEN_LAST = "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#"
BISHOP_LAST = "e4 e5 Qh5 Nc6 Bc4 Nf6 Qxf7#"


async def test_the_first_releases_next_button_goes_through_own_games_latest_first(school):
    store, try_again = school.services.review.reviewer.store, school.services.training.try_again
    scores = export(SCHOLAR)["analysis"]
    later = await school.paste(export(QUEEN_LAST, analysis=scores))
    earlier = await school.paste(export(BISHOP_LAST, ago=9 * 86_400, analysis=scores))
    for stored in (later, earlier):
        await store.claim(stored.id, ANN.id, chess.BLACK)

    async def after(review_id):
        return await try_again.after(ANN.id, review_id, Scheme.LICHESS, 6, Whose.MINE)

    first, second = await after("pruned"), await after(later.id)
    assert [(each.review_id, each.ply) for each in (first, second)] == [
        (later.id, 6),
        (earlier.id, 6),
    ]
    assert second.has_next
    with pytest.raises(KibitzError, match="no more mistakes"):
        await after(earlier.id)
