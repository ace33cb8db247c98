"""A preview's questions, by its buttons and menus."""

from tests.e2e.driver import MANAGE_SERVER, is_private, labels, options, text_of
from tests.e2e.steps import first_round, import_file, table
from tests.standins.discord.world import Upload


async def preview_of(d, olga, text, name="club.csv"):
    return await d.run(olga, "club import", file=Upload(name, text.encode()))


async def test_the_rows_left_out_stay_within_reach_of_their_organiser(d, ann, olga):
    rows = [
        f"2026-01-05,White {n},Black {n},{'1-0' if n % 3 else '**@everyone**'}" for n in range(150)
    ]
    text = "\n".join(["Date,White,Black,Result", *rows])
    preview = await preview_of(d, olga, text)
    assert labels(preview) == ["Go on without 50 rows", "Discard"]
    await d.press(olga, preview, "Go on without 50 rows")
    await d.click(olga, preview, "Record")
    recorded = await d.posted(preview, "Recorded: 100 games, 50 rows left out")
    assert d.file_of(preview).count(b"is not a result") == 50
    assert "@everyone" not in text_of(preview) and "White 0 " not in text_of(recorded)
    await d.restart()
    again = await d.press(olga, recorded, "Rows left out")
    assert is_private(again) and d.file_of(again) == d.file_of(preview)
    for other in (ann, await d.join("Otto", MANAGE_SERVER)):
        refusal = await d.press(other, recorded, "Rows left out")
        assert is_private(refusal) and not (refusal["attachments"] or refusal["embeds"])
    mended = await import_file(d, olga, text.replace("**@everyone**", "0-1"))
    assert "Recorded: 50 games" in text_of(mended) and "Rows left out" not in labels(mended)


async def test_a_rosters_second_rating(d, olga):
    await import_file(d, olga, "Name,Elo,DWZ\nAnna Kern,1802,1850\nBernd Roth,,1875", "Use Elo")
    shown = await table(d, olga)
    assert "1802" in shown and "1875" in shown


async def test_more_rating_columns_than_buttons(d, olga):
    preview = await preview_of(
        d, olga, "Name,Elo,DWZ,ECF,USCF,CFC,ICU\nAnn,901,902,903,904,905,906"
    )
    await d.press(olga, preview, "Answer one by one", options(preview)["Use ICU"])
    assert "Ann 906" in text_of(preview) and "Record" in labels(preview)


async def test_pools_one_by_one_and_all_at_once(d, olga):
    rows = "A,Ann,Ben,1-0\nB:2,Cleo,Dev,1-0\nBlitz,Eve,Finn,1-0"
    preview = await preview_of(d, olga, f"Pool,White,Black,Result\n{rows}")
    await d.press(olga, preview, "Answer one by one", options(preview)["blitz: A new rating pool"])
    await d.press(olga, preview, "All: A group, rated in main")
    await d.click(olga, preview, "Record")
    await d.posted(preview, "Recorded: 3 games")
    assert "Cleo" in await table(d, olga) and "Eve" in await table(d, olga, pool="blitz")


async def test_a_blitz_game_leaves_the_board_open(d, ann, ben, olga):
    await first_round(d, olga, ann, ben, await d.join("Cleo"), await d.join("Dev"))
    preview = await d.fill(olga, d.slash(olga, "club results"), "Blitz night\nCleo - Ann 1-0")
    assert "Line 2 settles" in text_of(preview)
    await d.press(olga, preview, "Not the tournament game")
    await d.click(olga, preview, "Record")
    await d.posted(preview, "Recorded: 1 game")
    later = await d.fill(olga, d.slash(olga, "club results"), "Ann - Cleo ½-½\nDev - Ben 1-0")
    await d.press(olga, later, "Another game: add it")
    assert "Line 1 settles" in text_of(later) and "All: Not the tournament game" in labels(later)


async def test_a_file_is_known_by_its_content(d, olga):
    assert "That is JSON" in text_of(await preview_of(d, olga, '{"games": []}'))
    assert "That is a PDF" in text_of(await preview_of(d, olga, "%PDF-1.4\n1 0 obj"))
    page = "<table><tr><th>White<th>Black<th>Result<tr><td>Ann Lee<td>Ben Ray<td>1-0</table>"
    assert "Ann Lee 1–0 Ben Ray" in text_of(await preview_of(d, olga, page, "results.xls"))
