"""A club moves to a new server by its workbook, with its events, ladders and teams."""

import io
import re

import openpyxl
import pytest

from bot.club.players import roster
from bot.club.values import Guest
from bot.errors import KibitzError
from bot.offices.editing import set_particulars
from bot.pages.consent import keep_off_page
from bot.privacy.stored import erase_guest, erase_member_in
from bot.teams import organising
from bot.tournaments import rules
from bot.tournaments.printouts import as_trf
from bot.tournaments.store import events_called
from tests.busy_club import BEN, BusyClub
from tests.club.office import OLGA, lines
from tests.teams.captain import ROSTER, Clubhouse


async def as_seen(club):
    """Everything that its pages show, without the ids in their addresses."""
    pages = re.sub(r'((?:href|id)="[^"]*?)-\d+"', r'\1"', await club.html(in_full=True))
    return sorted(pages.split("<article"))


def edited(data, edit):
    book = openpyxl.load_workbook(io.BytesIO(data))
    edit(book)
    book.save(file := io.BytesIO())
    return file.getvalue()


async def test_a_club_moves_whole_and_carries_on(database):
    old, new = await BusyClub(database).fill(), BusyClub(database)
    await old.do(keep_off_page, BEN, await old.player("Ben Ray"), True)
    await old.do(keep_off_page, OLGA, await old.player("Pia Wu"), True)
    await erase_guest(old.ledger, old.server, OLGA.id, (await old.player("Quin Yeo")).id, False)
    workbook = await old.imports.export(old.by, "xlsx")
    assert (await old.file(workbook)).summary.is_empty
    moved = await new.load(edited(workbook, lambda book: None))  # as a spreadsheet saves it again
    assert await as_seen(new) == await as_seen(old)
    assert (await new.player("Ann Lee")).particulars == (await old.player("Ann Lee")).particulars
    assert (await new.file(workbook)).summary.is_empty

    undone = await new.undo(moved)
    assert not await new.ratings() and not (await new.teams()).teams
    with pytest.raises(KibitzError, match="no tournament"):
        await new.event()
    assert (await new.player("Ben Ray")).is_off_page
    await new.undo(undone)

    for club in (old, new):
        ladder = await club.ladder()
        await club.rule(ladder.challenges[-1].board.id, "10")
        swiss = await club.event("Winter Swiss")
        open_games = ([swiss.by_id[s].name for s in b.sides] for b in swiss.round(2).unsettled)
        await club.enter("\n".join(f"{white} - {black} 0-1" for white, black in open_games))
        await club.publish(await club.propose("Winter Swiss"))
        await club.play("Reds", "Blues", "v", "0-1")
        async with club.read() as reader:
            assert [each.section for each in await events_called(reader, "Spring")] == ["A", "B"]
    assert await as_seen(new) == await as_seen(old) and await new.order() == "CADB"
    reports = [as_trf(await club.table("Test Open")) for club in (old, new)]
    assert reports[0] == reports[1] and b"8600001" in reports[1]


async def test_a_changed_event_is_refused_and_a_deleted_one_is_left_out(quick):
    old, new = Clubhouse(quick.database), Clubhouse(quick.database)
    await old.create()
    await old.play_round("10", "01")
    workbook = await old.imports.export(old.by, "xlsx")

    def spoil(book):
        book["Events"]["C2"] = book["Events"]["C2"].value[:-40] + "A" * 40

    with pytest.raises(KibitzError, match="“Spring” in the sheet Events have been changed"):
        await new.file(edited(workbook, spoil))
    with pytest.raises(KibitzError, match="with all of its sheets"):
        await new.load(edited(workbook, lambda book: book.remove(book["Event players"])))
    assert not await new.results()
    without = await new.file(edited(workbook, lambda book: book["Events"].delete_rows(2, 99)))
    assert len(lines(without, "Games")) == 2 and not lines(without, "Events and teams")


async def test_a_csv_keeps_visitors_apart_and_has_national_ids(quick):
    old, new = Clubhouse(quick.database), Clubhouse(quick.database)
    for club in (old, new):
        await club.load(ROSTER)
    await old.do(set_particulars, Guest("Ann Lee"), {"national_id": "123456a"})
    await old.card("Riverside A v Dale\nAnn Lee 1-0 Ben Ray 2200\nCleo Diaz 1-0 Una Vos")
    text = (await old.imports.export(old.by, "csv")).decode("utf-8-sig")
    assert text.splitlines()[1].endswith(",,2200,123456A,")
    await new.load(text)
    assert await new.ratings() == await old.ratings() and await new.results() == await old.results()


async def test_its_own_workbook_doubles_nothing_that_was_renamed_or_erased_since(quick):
    club = Clubhouse(quick.database)
    await club.load(ROSTER)
    await club.create([Guest("Ann Lee"), Guest("Cleo Diaz")], "Spring", rounds=1)
    await club.play_round("10")
    await club.card()
    await club.elo(BEN, Guest("Ann Lee"), 0, by=OLGA)
    await club.do(set_particulars, Guest("Ann Lee"), {"born": "1990"})
    workbook = await club.imports.export(club.by, "xlsx")
    await club.do(set_particulars, Guest("Ann Lee"), {"born": "2015"})
    await club.do(roster.rename, Guest("Cleo Diaz"), "Cleo Kumar")
    await club.act(rules.edit, rules.Wishes(name="Summer"))
    teams = await club.teams()
    await club.do(organising.edit_team, teams, teams.teams[0], organising.TeamWishes("Firsts"))
    assert (await club.file(workbook)).summary.is_empty
    await erase_member_in(club.ledger, club.server, BEN.id)
    again = await club.file(workbook)
    assert len(again.summary.clashes) == 1 and not lines(again, "Games")
