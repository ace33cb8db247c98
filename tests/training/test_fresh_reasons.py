"""What an earlier release stored is explained again, and keeps its history."""

from dataclasses import replace

import pytest

from bot.errors import KibitzError
from bot.privacy.erasure import erase
from bot.review.store import StoredReview
from bot.scoring.labels import Label, Scheme
from bot.storage.tables import cards, mistakes, played, reviews
from bot.training import fresh_reasons
from bot.training.deck import Wanted
from bot.training.exercises import Exercise
from bot.training.key_moments import KeyMoment
from bot.training.solving import Attempt
from bot.training.weaknesses import Weakness
from tests.club.office import ANN, BEN
from tests.training.school import export, fork, moment

OLD = "3…Nf6?? allows Qxf7#, going after the pawn on f7."


async def as_an_earlier_release_left_it(school):
    """Ann's game, with its mistake filed under threats and a card that she has solved."""
    await school.services.accounts.link(ANN.id, "lichess", "ann")
    stored = await school.paste(export(white="Benny"))
    await school.services.review.reviewer.store.note_asker(stored.id, ANN.id, False)
    await school.study()
    deck = school.services.training.deck
    await deck.save(replace(await deck.next(ANN.id, Wanted()), attempt=Attempt(is_over=True)))
    [old], [card] = await school.column(mistakes.c.moment), await school.column(cards.c.exercise)
    old = {key: value for key, value in old.items() if key != "evidence"}
    old |= {"why": OLD, "kind": "target"}
    await school.write(mistakes.update(), moment=old, kind="target")
    card |= {"moment": old}
    await school.write(cards.update(), exercise=card, kind="target", awaits_reasons=True)
    await school.write(played.update(), awaits_reasons=True)
    analysis = stored.analysis.to_json()
    probed = [[*position[:3], "+0 0000 h5f7"] for position in analysis.pop("positions")]
    del analysis["is_checked"]
    await school.write(reviews.update(), analysis=analysis | {"positions": probed})
    return stored


async def history(school):
    columns = (*cards.c["id", "due_at", "stability", "is_solved", "memory"], mistakes.c.id)
    return [await school.column(column) for column in columns]


@pytest.mark.parametrize("gone", [(), (reviews,), (reviews, mistakes, played)])
async def test_records_and_cards_are_explained_again_and_keep_their_history(any_school, gone):
    school = any_school
    await as_an_earlier_release_left_it(school)
    report = await school.report()
    assert (report.costs, report.unsorted) == ([], 1)
    for table in gone:
        await school.write(table.delete())
    before = await history(school)
    await school.study()
    assert await history(school) == before
    [card] = map(Exercise.from_json, await school.column(cards.c.exercise))
    assert card.moment.why.startswith("3…Nf6?? ignores the threat of 4.Qxf7#.")
    assert await school.column(cards.c.kind) == ["mate"] and card.moment.names[0].startswith(
        "Benny"
    )
    report = await school.report()
    assert [cost.weakness.title for cost in report.costs] == ["Allowing mates"][
        : played not in gone
    ]
    assert not report.unsorted


async def test_a_review_of_an_earlier_release_gets_its_reasons_when_it_is_opened(school):
    stored = await as_an_earlier_release_left_it(school)
    reviewer = school.services.review.reviewer
    reviewer.forget_built()
    old = await reviewer.stored(stored.id)
    assert not old.analysis.is_checked and not any(p.checks for p in old.analysis.positions)
    review = await reviewer.load(stored.id, Scheme.LICHESS)
    assert "4.Qxf7#" in review.turning_point.why
    assert review.scores[:-1] == [position.score for position in old.analysis.positions]
    assert (await reviewer.stored(stored.id)).analysis == review.analysis


async def test_a_review_whose_lines_never_came_gets_them_and_its_card(school):
    await school.services.accounts.link(ANN.id, "lichess", "ann")
    stored = await school.paste(export(), is_filled_in=False)
    await school.services.review.reviewer.store.note_asker(stored.id, ANN.id, False)
    await school.study()
    assert await school.column(cards.c.kind) == await school.column(mistakes.c.kind) == ["mate"]


async def test_explaining_again_brings_back_no_erased_name(any_school, monkeypatch):
    school, services = any_school, any_school.services
    await as_an_earlier_release_left_it(school)
    await services.accounts.link(BEN.id, "lichess", "benny")
    await services.accounts.prove(BEN.id, "lichess", "benny")
    store = services.review.reviewer.store

    async def overtaken(review: StoredReview, add_checks=store.add_checks):
        await erase(services, BEN.id)
        return await add_checks(review)

    monkeypatch.setattr(store, "add_checks", overtaken)
    await school.study()
    assert await school.column(mistakes.c.kind) == ["mate"]
    for column in (
        played.c.figures,
        played.c.best_move,
        mistakes.c.moment,
        cards.c.exercise,
        reviews.c.game,
    ):
        assert "Benny" not in str(await school.column(column))


async def test_an_easy_move_is_no_longer_a_best_move(school):
    await school.record(ANN, merit=200)
    easy = moment("4k3/pp6/8/8/4b3/8/PP4N1/4K3 b - - 0 30", "Bxg2", mark=Label.GREAT)
    best_move = {"merit": 200, "moment": easy.to_json()}
    await school.write(played.update(), awaits_reasons=True, best_move=best_move)
    await school.study()
    assert await school.column(played.c.best_move) == [{}]


async def test_a_position_that_cannot_be_explained_blocks_no_other(school, monkeypatch, caplog):
    for number in (0, 1):
        await school.card(fork(number))
    await school.write(cards.update(), awaits_reasons=True, played_id=None)
    explained_as = KeyMoment.explained_as

    def failing_once(self, fresh):
        monkeypatch.setattr(fresh_reasons.KeyMoment, "explained_as", explained_as)
        raise ValueError("a bug")

    monkeypatch.setattr(fresh_reasons.KeyMoment, "explained_as", failing_once)
    await school.study()
    told = [Exercise.from_json(each).moment.why for each in await school.column(cards.c.exercise)]
    assert sorted("is bad" in why for why in told) == [False, True] and "a bug" in caplog.text
    assert await school.column(cards.c.awaits_reasons) == [False, False]


def test_an_old_button_for_a_kind_that_is_gone_says_so():
    with pytest.raises(KibitzError, match="no longer sorted that way"):
        Weakness.keyed("openFile")
