"""What the public pages say of people, and what they never say."""

import re

import pytest
from lxml import html

from bot.accounts.store import AccountStore
from bot.club.players import merging, roster
from bot.club.values import Guest, Member
from bot.errors import KibitzError
from bot.offices.editing import set_particulars
from bot.pages.consent import keep_off_page
from bot.pages.names import short_name
from bot.privacy.stored import erase_guest
from tests.busy_club import ANN, BEN, LINK, ROSTER, TIM, BusyClub
from tests.club.office import OLGA, ago
from tests.tournaments.test_offices import REPORT


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Ann Lee", "Ann L."),
        ("Ed van der Berg", "Ed B."),
        ("Gil Paz, Ana María", "Ana P."),
        ("Lee, A.", "A. L."),
        ("A. Lee", "A. L."),
        ("LEE Ann", "Ann L."),
        ("Mary-Jane O'Neil Jr.", "Mary-Jane O."),
        ("Dr Ann Lee (U12)", "Ann L."),
        ("ann.lee2015", "ann L."),
        ("AnnLee", "Ann L."),
        ("Ann", "Ann"),
        ("王小芳", "王…"),
        ("Šárka Černá", "Šárka Č."),
        ("♞♞♞", "Name withheld"),
    ],
)
def test_a_first_name_and_an_initial(name, shown):
    assert short_name(name) == shown


def page_of(text, title):
    [page] = [a for a in html.fromstring(text).iter("article") if a.findtext("h1") == title]
    return page


def rows(page):
    return [[cell.text_content().strip() for cell in row] for row in page.xpath(".//tbody/tr")]


async def test_nothing_private_is_on_any_page(busy):
    short, full = await busy.html(), await busy.html(in_full=True)
    for secret in (ANN.id, "annsaccount", "400777", "1980", "juniors", "Secret Street", "children"):
        assert str(secret) not in short + full
    assert not re.findall("Lee|Ray|Diaz|der Berg|Featherstonehaugh", short)
    assert all(name in full for name in ("Ann Lee", "Cleo Diaz", "Ed van der Berg"))
    # A child, a private tag, a child by a report's date of birth, and visitors.
    assert not re.findall("Young|Rao|Paz|Vane|Yeo", short + full)
    assert all(name in full for name in ("Tim Y.", "Dev R.", "Otto V. (1950)"))


async def test_dates_and_links_are_only_for_games_between_adult_members(busy):
    text = await busy.html()
    ann = page_of(text, "Ann L.")
    assert ann.xpath(".//a[starts-with(@href, 'http')]/@href") == [LINK]
    dated = {row[1] for row in rows(ann) if len(row) == 4 and row[3]}
    assert dated == {"Ben R.", "Otto V. (1950)", "Una V. (visitor)"}
    for name in ("Tim Y.", "Cleo D."):
        games = [row for row in rows(page_of(text, name)) if len(row) == 4]
        assert games and not any(row[3] for row in games)


async def test_every_link_leads_to_a_page_and_the_live_ones_are_the_same(busy):
    whole = html.fromstring(await busy.html())
    pages = {page.get("id"): page for page in whole.iter("article")}
    assert {link[1:] for link in whole.xpath("//a/@href") if link != LINK} <= pages.keys()
    kinds = {re.sub(r"-\d+", "", key): key for key in pages}
    assert len(kinds) == 12
    for key in kinds.values():
        live = html.fromstring((await busy.publisher.live(busy.server, "Club", key)).decode())
        assert live.find(".//article").text_content() == pages[key].text_content()


async def test_a_name_stays_off_whatever_an_organiser_does(empty):
    await empty.load(ROSTER)
    await empty.enter("Ann Lee - Ben Ray 1-0\nZoe Park - Tim Young 1-0")
    zoe, ann = await empty.player("Zoe Park"), await empty.player("Ann Lee")
    await empty.do(keep_off_page, OLGA, zoe, True)
    merged = await empty.do(merging.merge_guest, "Zoe Park", ANN)
    assert "Ann" not in await empty.html()
    await empty.do(keep_off_page, ANN, ann, True)
    await empty.undo(merged)
    for by, is_off in ((OLGA, False), (BEN, False), (BEN, True)):
        with pytest.raises(KibitzError, match="Only"):
            await empty.do(keep_off_page, by, ann, is_off)
    text = await empty.html(in_full=True)
    assert (
        not re.findall("Ann|Zoe", text) and rows(page_of(text, "Ben Ray"))[-1][1] == "Name withheld"
    )
    assert await empty.publisher.live(empty.server, "Club", f"player-{ann.id}") is None
    await empty.do(keep_off_page, ANN, ann, False)
    assert "Ann L." in await empty.html()


async def test_a_name_that_is_an_account_is_withheld(empty):
    rook = Member(10**17 + 601, "RookLifter")
    await AccountStore(empty.database).link(rook.id, "lichess", "rooklifter")
    await empty.elo(rook, TIM, 0)
    pgn = '[Site "https://lichess.org/abcdefgh"]\n[White "pawnstar"]\n[Black "knightowl"]\n'
    await empty.load(pgn + '[Result "1-0"]\n\n1. e4 1-0')
    text = await empty.html(in_full=True)
    assert not re.findall("(?i)rook|pawnstar|knightowl|lichess", text) and "Tim Young" in text
    gone = await empty.player("pawnstar")
    await erase_guest(empty.ledger, empty.server, OLGA.id, gone.id, with_games=False)
    assert "knightowl" not in await empty.html()


async def test_a_surname_that_comes_first_is_not_taken_for_a_first_name(empty):
    await empty.load(ROSTER)
    await empty.enter("Ann Lee - Novak Kim 1-0")
    await empty.do(set_particulars, Guest("Novak Kim"), {"name": "Novak, Kim"})
    await empty.card(
        "Riverside A v Dale\nAnn Lee 1-0 Hartley J.\nBen Ray 1-0 Vane O\nCleo Diaz 1-0 Kowalski"
    )
    text = await empty.html()
    assert (
        "Kim N." in text and "H. J." in text and not re.findall("Novak|Hartley|Vane|Kowalski", text)
    )


async def test_a_name_that_is_run_together_gives_no_account_and_no_childs_surname_away(empty):
    year = ago(0).year - 10
    await empty.load(f"Name,Rating,Born\ntimyoung15,900,{year}\nAMYLEE,900,{year}\nAnn,900,{year}")
    await empty.do(set_particulars, Guest("timyoung15"), {"name": "Young, Tim"})
    await empty.enter("timyoung15 - AMYLEE 1-0\nAnn - knightowl 1-0")
    shown = {row[1] for row in rows(page_of(await empty.html(in_full=True), "Ratings"))}
    assert shown == {"Tim Y.", "A.", "Ann", "Name withheld"}


async def test_an_account_stays_withheld_without_a_link_and_after_a_move(empty):
    game = '[Site "{}"]\n[White "{}"]\n[Black "{}"]\n[Result "1-0"]\n\n1. e4 1-0'
    await empty.load(game.format("Chess.com", "Rookie", "Bishoprick"))
    await empty.load(game.format("https://lichess.org/abcdefgh", "Pawnstar", "Knightowl"))
    gone = await empty.player("Pawnstar")
    await erase_guest(empty.ledger, empty.server, OLGA.id, gone.id, with_games=False)
    moved = BusyClub(empty.database)
    await moved.load(await empty.imports.export(empty.by, "xlsx"))
    for club in (empty, moved):
        shown = [row[1] for row in rows(page_of(await club.html(), "Ratings"))]
        assert shown == ["Name withheld"] * 3


async def test_a_reports_name_without_a_comma_is_initials_until_its_surname_is_noted(empty):
    await empty.import_report(REPORT)
    await empty.create([Guest("Zoe Park"), Guest("Cleo Diaz")], rounds=1)
    assert "Zoe P." in (text := await empty.html())
    assert "W. F." in text and "Ed B." in text and not re.findall("Wang|Ruiz", text)
    await empty.do(set_particulars, Guest("Wang Fang"), {"name": "Wang, Fang"})
    assert "Fang W." in await empty.html()


async def test_a_visitor_stays_off_when_they_come_back_with_another_rating(empty):
    await empty.load(ROSTER)
    await empty.card("Riverside A v Dale\nAnn Lee 1-0 Otto Vane 1900")
    await empty.do(keep_off_page, OLGA, await empty.player("Otto Vane"), True)
    await empty.card("Riverside A v Fell\nBen Ray 1-0 Otto Vane 1950")
    assert "Name withheld (1950)" in (text := await empty.html()) and "Otto" not in text


async def test_a_guest_who_is_parted_again_is_still_kept_off(empty):
    await empty.enter("Zoe Park - Cleo Diaz 1-0")
    await empty.do(keep_off_page, OLGA, await empty.player("Zoe Park"), True)
    merge = await empty.do(merging.merge_guest, "Zoe Park", ANN)
    async with empty.change() as change:
        await keep_off_page(change, ANN, await change.enrol(ANN), False)
    await empty.undo(merge)
    assert "Zoe" not in (text := await empty.html()) and "Cleo D." in text


async def test_undoing_a_merge_shows_no_name_that_was_kept_off(empty):
    await empty.enter("Zoe Park - Cleo Diaz 1-0")
    merge = await empty.do(merging.merge_guest, "Zoe Park", ANN)
    async with empty.change() as change:
        await keep_off_page(change, ANN, await change.enrol(ANN), True)
    await empty.undo(merge)
    assert "Zoe" not in (text := await empty.html()) and "Cleo D." in text


async def test_a_public_tag_does_not_shorten_a_name(empty):
    await empty.load(ROSTER)
    await empty.do(roster.publish_tag, "juniors", True)
    await empty.do(roster.set_tag, [Guest("Cleo Diaz")], "fees owed", True)
    names = {row[1] for row in rows(page_of(await empty.html(in_full=True), "Ratings"))}
    assert {"Dev Rao", "Cleo D."} <= names
