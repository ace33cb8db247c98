"""What one member sends costs nobody else."""

import asyncio

import psutil

from tests import heavy
from tests.e2e.driver import MANAGE_SERVER, options, running_bot, text_of
from tests.samples import LEGAL, SCHOLAR, pgn, unseen_game
from tests.standins.discord.world import Upload


def readers(d):
    return [each for child in psutil.Process(d.pid).children() for each in child.children()]


async def test_heavy_games_are_each_answered(d, ann):
    unasked = await d.say(ann, "", heavy.JSON)
    for file in (heavy.RETURNS, heavy.MARKS):
        assert "Ann" in text_of(await d.finished(await d.run(ann, "review", file=file)))
    refusal = text_of(await d.run(ann, "review", file=heavy.TAGS))
    assert "move" in refusal and "seconds" not in refusal
    assert not [m for m in d.after(unasked) if "message_reference" in m]


async def test_heavy_workbooks_are_each_answered(d, olga):
    said = [text_of(await d.run(olga, "club import", file=file)) for file in heavy.WORKBOOKS]
    assert "empty rows" in said[0] and "Fix these first (5,000)" in said[1]
    assert "Preview: 20 games" in said[2]


async def test_a_slow_site_holds_up_only_those_who_need_it(tmp_path):
    async with running_bot(tmp_path, KIBITZ_LICHESS__TIMEOUT_SECONDS="600") as d:
        d.sites.delay = 600
        for number in range(4):
            who = await d.join(f"Member {number}")
            await d.say(who, pgn(LEGAL, Site=f"https://lichess.org/slow{number:04}"))
        await d.until(lambda: d.sites.requests)
        said = await d.say(await d.join("Ben"), unseen_game(70, 6))
        assert "Seed 70" in text_of(await d.finished(await d.posted(said)))


async def test_a_stuck_reader_stops_neither_others_nor_the_shutdown(tmp_path):
    rows = "".join(f"2026-01-05,A{n % 50},B{n % 47},1-0\n" for n in range(100_000))
    file = Upload("a.csv", f"Date,White,Black,Result\n{rows}".encode())
    async with running_bot(tmp_path) as d:
        olga, ann = await d.join("Olga", MANAGE_SERVER), await d.join("Ann")
        for _ in range(4):
            await d.slash(olga, "club import", file=file)
        [stuck] = await d.until(lambda: readers(d))
        stuck.suspend()
        long_paste = Upload("a.pgn", pgn(f"{{{'word ' * 3000}}} {SCHOLAR}").encode())
        await d.finished(await d.run(ann, "review", file=long_paste))
        assert "Recorded" in text_of(await d.run(ann, "elo", opponent=olga, result="loss"))
        stuck.resume()
        family = psutil.Process(d.pid).children(recursive=True)
        await d.stop()
        assert "Stopped" in d.logged
        _, left = await asyncio.to_thread(psutil.wait_procs, family, 5)
        assert all(each.status() == psutil.STATUS_ZOMBIE for each in left)


async def test_a_long_import_is_identified_recorded_exported_and_undone(d, ann, olga):
    await d.run(olga, "elo", guest="Annabel Lee", result="loss")
    rows = "".join(f"2026-01-05,Anabel Lee,B{n % 47},1-0\n" for n in range(12_000))
    file = Upload("a.csv", f"Date,White,Black,Result\n{rows}".encode())
    preview = await d.run(olga, "club import", file=file)
    assert "…and 11,9" in text_of(preview) and d.file_of(preview).count(b"1\xe2\x80\x930") == 12_000
    await d.press(olga, preview, "Say who a name is", next(iter(options(preview).values())))
    await d.click(olga, preview, "Record")
    recorded = await d.posted(preview, "Recorded: 12,000 games")
    assert "+12001 =0" in text_of(await d.run(ann, "rating", guest="Annabel Lee"))
    exported = await d.run(olga, "club export", format="csv")
    assert d.file_of(exported).count(b"Annabel Lee") == 12_001
    # One more than the games, for the spelling that was remembered.
    assert "12,001 entries" in text_of(await d.press(olga, recorded, "Undo"))
    assert "+1 =0" in text_of(await d.run(ann, "rating", guest="Annabel Lee"))


async def test_no_suggestion_of_club_is_for_a_member(d, ann, olga):
    await d.run(olga, "elo", guest="Gus", result="loss")
    await d.run(olga, "club tag", tag="juniors", players="Gus")
    await d.click(olga, await d.run(olga, "club close-season", name="Spring"), "Close the season")
    [club] = [command for command in d.commands["global"] if command["name"] == "club"]
    suggesting = [
        (f"club {command['name']}", option["name"])
        for command in club["options"]
        for option in command.get("options", ())
        if option.get("autocomplete")
    ]
    for path, option in suggesting:
        assert not (await d.autocomplete(ann, path, option, "")).data["choices"]
        assert (await d.autocomplete(olga, path, option, "")).data["choices"]
    assert len(suggesting) > 10
