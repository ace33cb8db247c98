import re

from tests.e2e.driver import is_private, labels, mention, options, text_of
from tests.e2e.steps import enter_sheet, table
from tests.standins.discord.world import Upload


async def test_organisers_are_checked_when_a_command_runs(d, ann, olga):
    assert "for organisers" in text_of(await d.run(ann, "club history"))
    role = d.add_role("Arbiter")
    await d.run(olga, "club settings", organiser_role=role)
    ann["roles"].append(role["id"])
    assert "History" in text_of(await d.run(ann, "club history"))
    assert "Manage Server" in text_of(await d.run(ann, "club settings", organiser_role=role))


async def test_a_sheet_is_previewed_committed_and_undone_as_one(d, ann, olga):
    sheet = "Club night 14 March 2026\n1. Cleo - Dev 1-0\n2. Smith, J ½-½ Müller\nEve bye"
    preview = await d.fill(olga, d.slash(olga, "club results"), sheet)
    for part in ("Cleo 1–0 Dev", "Smith, J ½–½ Müller", "New guests (4)", "a bye", "14 Mar 2026"):
        assert part in text_of(preview)
    assert is_private(preview) and "No games yet" in await table(d, ann)
    await d.click(olga, preview, "Record")
    recorded = await d.posted(preview, "Recorded: 2 games")
    assert "**1520?** Cleo" in await table(d, ann)
    assert "for organisers" in text_of(await d.press(ann, recorded, "Undo"))
    await d.press(olga, recorded, "Undo")
    assert "No games yet" in await table(d, ann)


async def test_a_bad_line_blocks_the_sheet_until_it_is_edited(d, olga):
    preview = await d.fill(olga, d.slash(olga, "club results"), "Cleo - Dev 1-0\nEve - Finn")
    assert "Line 2" in text_of(preview) and "Record" not in labels(preview)
    box = await d.click(olga, preview, "Edit")
    assert "Eve - Finn" in str(box.data)
    fixed = await d.answer(d.submit(olga, box, {"text": "Cleo - Dev 1-0\nEve - Finn 0-1"}))
    assert "2 games" in text_of(fixed) and "Record" in labels(fixed)


async def test_a_near_miss_is_asked_about(d, olga):
    await enter_sheet(d, olga, "Jonathan - Dev 1-0")
    preview = await d.fill(olga, d.slash(olga, "club results"), "Jonathon - Dev 1/2")
    assert "is that Jonathan?" in text_of(preview)
    await d.press(olga, preview, "Say who a name is", next(iter(options(preview).values())))
    assert "Jonathan ½–½ Dev" in text_of(preview) and "New guests" not in text_of(preview)


async def test_an_edit_replays_and_shows_in_the_history(d, olga):
    await enter_sheet(d, olga, "Cleo - Dev 1-0\nCleo - Eve 1-0")
    right = await table(d, olga)
    [choice] = (await d.autocomplete(olga, "club edit", "id", "dev")).data["choices"]
    edited = await d.run(olga, "club edit", id=choice["value"], result="0-1")
    assert all(name in text_of(edited).split("Ratings:")[1] for name in ("Cleo", "Dev", "Eve"))
    history = text_of(await d.run(olga, "club history", id=choice["value"]))
    assert "score 1–0 → 0–1" in history and mention(olga) in history
    await d.run(olga, "club undo", change=int(re.search(r"Change (\d+): edit", history)[1]))
    assert await table(d, olga) == right
    await d.run(olga, "club void", id=choice["value"])
    assert "Dev" not in await table(d, olga)


async def test_a_guest_is_renamed_rated_and_merged(d, ann, olga):
    await enter_sheet(d, olga, "Annie - Dev 1-0")
    await d.run(olga, "club rename", guest="annie", name="Anne")
    await d.run(olga, "club start-rating", player="Dev", rating=1900)
    await d.run(olga, "club merge", guest="Anne", into=mention(ann))
    assert "Anne · 1536" in text_of(await d.run(ann, "rating"))


async def test_an_export_imports_into_another_server_and_only_once(d, ann, ben, olga):
    await d.run(olga, "club settings", k=24)
    await d.run(olga, "club pool", action="add", name="Blitz")
    await d.run(ann, "elo", opponent=ben, result="loss", pool="blitz")
    await enter_sheet(d, olga, "Cleo - Ann 1-0\nAnn - Ben 1/2\nAnn - Ben 1/2")
    before = await table(d, ann), await table(d, ann, pool="blitz")
    workbook = Upload("club.xlsx", d.file_of(await d.run(olga, "club export")))
    d.new_server()
    preview = await d.run(olga, "club import", file=workbook)
    await d.click(olga, preview, "Record")
    await d.posted(preview, "Recorded: 4 games")
    assert (await table(d, ann), await table(d, ann, pool="blitz")) == before
    assert "Ben · 1512" in text_of(await d.run(ben, "rating", pool="blitz"))
    again = await d.run(olga, "club import", file=workbook)
    assert "Nothing new" in text_of(again) and "Record" not in labels(again)


async def test_a_large_club_stays_within_discords_limits(d, ann, olga):
    rows = [f"2026-01-05,{'*' * 40}{n},{'_' * 40}{n},1-0" for n in range(60)]
    lines = ["Date,White,Black,Result", *rows, f"2026-01-05,{mention(ann)},Zed,1/2"]
    preview = await d.run(olga, "club import", file=Upload("a.csv", "\n".join(lines).encode()))
    assert b"Zed" in d.file_of(preview)
    await d.click(olga, preview, "Record")
    await d.posted(preview, "Recorded: 61 games")
    first = await d.run(ann, "leaderboard")
    assert "Page 1 of 9" in text_of(first) and "Your place: `61`" in text_of(first)
    second = await d.press(ann, first, "Next")
    assert is_private(second) and "`16`" in text_of(second)


async def test_a_pinned_leaderboard_and_roles_follow_the_ledger(d, ann, ben, olga):
    strong, too_high = d.add_role("Strong"), d.add_role("Chief", position=20)
    assert "drag my role" in text_of(await d.run(olga, "club role", role=too_high, from_rating=1))
    await d.run(olga, "club role", role=strong, from_rating=1510)
    await d.run(olga, "club pin")
    pinned = d.messages[d.pinned[-1]]
    game = await d.run(ann, "elo", opponent=ben, result="loss")
    await d.until(lambda: "**1520?** Ben" in text_of(pinned) and ben["roles"] == [strong["id"]])
    assert not ann["roles"]
    await d.press(ann, game, "Undo")
    await d.until(lambda: not ben["roles"])


async def test_a_season_is_previewed_closed_renamed_and_undone(d, ann, olga):
    await enter_sheet(d, olga, "Cleo - Dev 1-0\nCleo - Eve 1/2")
    preview = await d.run(olga, "club close-season", name="Sprung", minimum=2)
    assert "` 1` **1½/2** Cleo · 1519? (+19)" in text_of(preview) and is_private(preview)
    assert "No closed season" in text_of(await d.run(ann, "leaderboard", season="Sprung"))
    await d.click(olga, preview, "Close the season")
    closed = await d.posted(preview, "The season is closed")
    await d.run(olga, "club edit-season", season="Sprung", name="Spring")
    await enter_sheet(d, olga, "Finn - Cleo 1-0")
    assert "` –` **½/1** Eve" in await table(d, ann, season="Spring")
    assert "**0/1** Cleo · 1498? (−21)" in await table(d, ann, season="current")
    by_gain = await d.press(ann, await d.run(ann, "leaderboard", season="current"), "Gain")
    assert "Ranked by gain" in text_of(by_gain)
    await d.press(olga, closed, "Undo")
    assert "**1½/3** Cleo" in await table(d, ann, by="points")


async def test_erasing_a_member_leaves_opponents_ratings(d, ann, ben):
    await d.run(ann, "elo", opponent=ben, result="loss")
    shown = await d.run(ann, "privacy")
    assert "1 result in 1 server" in text_of(shown)
    await d.press(ann, await d.press(ann, shown, "Erase my data"), "Yes, erase it")
    standings = await table(d, ben)
    assert "**1520?** Ben" in standings and "Ann" not in standings
    assert "0 results in 0 servers" in text_of(await d.run(ann, "privacy"))
