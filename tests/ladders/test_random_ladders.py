"""Whatever is done on a ladder, its order is what a plain list would show."""

import random
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.club.ledger import history
from bot.errors import KibitzError
from bot.ladders import challenging, members
from tests.club.office import OLGA
from tests.ladders.climbers import PEOPLE, Climbers


@settings(max_examples=4)
@given(seed=st.integers(0, 10**6), has_challenges=st.booleans())
async def test_the_replay_agrees_with_moving_names_as_things_happen(
    one_database, seed, has_challenges
):
    club, chooser, order = Climbers(one_database), random.Random(seed), list("ABCDE")
    await club.start("ABCDE", has_challenges, **({"rematch_days": 0} if has_challenges else {}))

    def beats(winner, loser):
        if {winner, loser} <= {*order} and order.index(winner) > order.index(loser):
            order.remove(winner)
            order.insert(order.index(loser), winner)

    for _ in range(40):
        (one, other), before = chooser.sample(sorted(PEOPLE), 2), list(order)
        busy = {
            (c.challenger.name[0], c.defender.name[0]): c
            for c in (await club.ladder()).busy.values()
        }
        act = chooser.choice(["challenge", "play"] * 4 + ["join", "leave", "place", "decline"])
        if act in ("play", "decline") and busy:
            one, other = chooser.choice(sorted(busy))
        with suppress(KibitzError):
            if act == "challenge" and {one, other} <= {*order}:
                await club.challenge(sorted((one, other), key=order.index, reverse=True))
            elif act == "play":
                winner, loser = chooser.choice([(one, other), (one, other), (other, one)])
                async with club.change() as change:
                    ids = [(await change.enrol(PEOPLE[each])).id for each in (winner, loser)]
                    row = {
                        "first_id": ids[0],
                        "second_id": ids[1],
                        "score": 1,
                        "first_is_white": False,
                    }
                    today = change.settings.today.toordinal()
                    await change.add_results(
                        [row | {"day": today, "pool": "main", "state": "counted", "source": None}]
                    )
                if (winner, loser) in busy or not has_challenges:
                    beats(winner, loser)
            elif act == "decline" and busy:
                await club.answer_as(other, challenging.decline, busy[one, other].board.id)
                beats(one, other)
            elif act == "join" and one not in order:
                await club.as_member(PEOPLE[one], members.join, [PEOPLE[one]])
                order.append(one)
            elif act == "leave" and one in order:
                await club.as_member(PEOPLE[one], members.leave, await club.own(one))
                for challenger in (pair[0] for pair in busy if pair[1] == one):
                    beats(challenger, one)
                order.remove(one)
            elif act == "place":
                await club.as_member(
                    OLGA, members.place, [PEOPLE[one]], place := chooser.randint(1, 5)
                )
                order[:] = [each for each in order if each != one]
                order.insert(place - 1, one)
        assert await club.order() == "".join(order)
        if order != before and chooser.random() < 0.3:
            async with club.read() as reader:
                await club.undo(await history.latest_change(reader))
            order[:] = before
            assert await club.order() == "".join(order)
