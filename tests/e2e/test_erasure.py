import asyncio

from tests.e2e.driver import MANAGE_SERVER, check_conduct, mention, running_bot, text_of
from tests.e2e.steps import erase
from tests.samples import SCHOLAR
from tests.standins.discord.world import Upload


async def test_erasure_reaches_the_log_previews_and_a_game_being_fetched(tmp_path):
    async with running_bot(tmp_path) as d:
        olga, zoe = await d.join("Olga", MANAGE_SERVER), await d.join("Zoltana")
        await d.run(zoe, "elo", opponent=olga, result="loss")

        def sheet(text):
            return d.fill(olga, d.slash(olga, "club results"), text)

        rows = "Ben,Cleo,1-0\n" * 6000 + f"{mention(zoe)},Ben,0-1"
        long_file = Upload("a.csv", f"White,Black,Result\n{rows}".encode())
        naming = [await sheet("zoltana - Ben 1-0"), await sheet("Ben - Cleo 1-0\nZoltana bye")]
        naming.append(await d.run(olga, "club import", file=long_file))
        unconcerned = await sheet("Ben - Dev 1-0")
        d.sites.delay = 3
        fetching = await d.slash(zoe, "review", game=d.sites.lichess_game(SCHOLAR, white="Zoltana"))

        await erase(d, zoe)
        assert "was erased" in text_of(await d.answer(asyncio.sleep(0, fetching)))
        files = b"".join(file.read_bytes() for file in tmp_path.glob("kibitz.db*"))
        assert b"zoltana" not in files.lower() and b"Olga" in files
        for preview in naming:
            refusal = await d.click(olga, preview, "Record")
            await d.until(lambda r=refusal: "has been erased" in str([r.message, r.followups]))
        await d.click(olga, unconcerned, "Record")
        await d.posted(unconcerned, "Recorded: 1 game")
        await d.quiet(3)
        assert d.query(f"SELECT * FROM players WHERE user_id = {zoe['user']['id']}") == []
        assert d.query("SELECT * FROM reviews") == d.query("SELECT * FROM jobs") == []
        check_conduct(d)
