import asyncio
from types import SimpleNamespace

from bot.runtime.tasks import Spacing
from cogs.common.responding import _in_turn


async def test_a_member_draws_two_cards_at_once_and_holds_up_nobody():
    started = []

    async def draw(member):
        started.append(member)
        await asyncio.Future()

    def press(member):
        interaction = SimpleNamespace(user=SimpleNamespace(id=member), extras={})
        return asyncio.ensure_future(_in_turn(interaction, draw(member)))

    presses = [press(member) for member in (1, 1, 1, 2)]
    await asyncio.sleep(0)
    assert started == [1, 1, 2]
    presses[0].cancel()
    await asyncio.wait([presses[2]], timeout=0.05)
    assert started == [1, 1, 2, 1]
    for each in presses:
        each.cancel()


async def test_spacing_lets_the_first_pass_at_once_and_keeps_the_next_waiting():
    spacing = Spacing(20)
    first, second = (asyncio.ensure_future(spacing.wait()) for _ in range(2))
    await first
    await asyncio.wait([second], timeout=0.05)
    assert not second.done()
    second.cancel()
