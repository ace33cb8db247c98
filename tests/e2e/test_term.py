"""A club's first day and its ordinary weeks, through the real process."""

from tests.e2e.driver import is_private, labels, mention, options, text_of
from tests.e2e.steps import prove
from tests.e2e.test_club import enter_sheet, table
from tests.samples import SCHOLAR, SCHOLAR_EVALS, pgn
from tests.standins.discord.world import Upload


def send_file(d, who, text, **given):
    return d.run(who, "club import", file=Upload("club.csv", text.encode()), **given)


def type_sheet(d, who, text):
    return d.fill(who, d.slash(who, "club results"), text)


async def record(d, who, preview):
    await d.click(who, preview, "Record")
    return await d.posted(preview, "Recorded:")


def pinged_by(d, message):
    return [key for key, sent in d.pings if sent is message]


async def test_the_bot_points_to_setup_once(d, ann, olga):
    start = await d.run(olga, "club setup")
    for _ in range(2):
        d.leave_server()
        d.invite_again()
        welcome = await d.posted(start, "/club setup")
    assert "for organisers" in text_of(await d.press(ann, welcome, "Set up the club"))
    assert "Next: **Time zone**" in text_of(await d.press(olga, welcome, "Set up the club"))
    assert len([m for m in d.after(start) if "Kibitz is here" in text_of(m)]) == 1


async def test_each_step_of_the_setup_is_a_button(d, olga):
    zones = (await d.autocomplete(olga, "club setup", "timezone", "new y")).data["choices"]
    assert [zone["value"] for zone in zones] == ["America/New_York"]
    card = await d.run(olga, "club setup")
    await d.fill(olga, d.click(olga, card, "Time zone"), "london")
    assert "✅ Time zone: Europe/London" in text_of(card) and "Next: **Date order**" in text_of(
        card
    )
    await d.press(olga, await d.press(olga, card, "Date order"), "Day first: 31/12")
    names = "1. Ann Lee 1650\nRay, Ben (1420P12)\nCleo Diaz"
    await record(d, olga, await d.fill(olga, d.click(olga, card, "Roster"), names))
    await d.press(olga, card, "Pinned board")
    assert "**1420?** Ben Ray" in text_of(d.messages[d.pinned[-1]])
    assert text_of(card).count("✅") == 4 and "I lack Pin Messages" in text_of(card)
    assert "Allow my role Pin Messages" in text_of(await d.press(olga, card, "Permissions"))
    await d.run(olga, "elo", guest="Ann Lee", result="win", date="08/09/2026")
    assert "8 Sep 2026" in text_of(await d.run(olga, "rating", guest="Ann Lee"))


async def test_a_date_order_is_asked_for_once(d, olga):
    refused = await send_file(d, olga, "Date,White,Black,Result\n08/09/2026,Cleo,Dev,1-0")
    assert "Month first: 12/31" in labels(refused)
    preview = await type_sheet(d, olga, "Club night 08/09/2026\nCleo - Dev 1-0")
    assert "Record" not in labels(preview)
    await d.press(olga, preview, "Day first: 31/12")
    assert "2026-09-08" in text_of(preview) and "Record" in labels(preview)
    assert "2026-09-08" in text_of(
        await send_file(d, olga, "Date,White,Black,Result\n08/09/2026,Cleo,Dev,1-0")
    )


async def test_members_are_offered_their_entries_and_approved_together(d, olga):
    await record(
        d, olga, await send_file(d, olga, "Name,Rating\nAnn Lee,1900\nBen Ray,1100\nCleo Diaz,")
    )
    ann, ben, cleo = [await d.join(name) for name in ("Ann Lee", "Ben Ray", "queenbee")]
    game = await d.run(ben, "elo", opponent=ann, result="loss")
    assert "somebody else" in text_of(await d.press(ben, game, "I am Ann Lee"))
    first, second = (
        await d.press(ann, game, "I am Ann Lee"),
        await d.run(cleo, "claim", name="diaz, cleo"),
    )
    assert (pinged_by(d, first), pinged_by(d, second)) == ([olga["user"]["id"]], [])
    assert "for organisers" in text_of(await d.press(ann, first, "See the claims"))
    waiting = await d.press(olga, first, "See the claims")
    await d.click(olga, waiting, "Approve all 2")
    approved = await d.posted(waiting, "Claims approved")
    assert "is Ben Ray" not in text_of(approved) and "has made no claim" in text_of(waiting)
    await d.click(olga, waiting, "Approve these", *options(waiting).values())
    await d.posted(approved, "Claims approved")
    board = await table(d, ann)
    assert "**1900?** Ann Lee · +1" in board and board.count("\n") == 2
    assert "Cleo Diaz · 1500" in text_of(await d.run(cleo, "rating"))
    assert f"**Cleo Diaz** {mention(cleo)}" in text_of(await d.run(olga, "club roster"))


async def test_a_claim_shows_a_game_that_was_there_twice(d, ann, olga):
    await enter_sheet(d, olga, "Dev - Jürgen Müller 1-0\nEve - Finn 1-0")
    await d.run(ann, "elo", guest="Dev", result="loss", date="yesterday")
    await d.press(ann, await d.run(ann, "claim", name="Jurgen Muller"), "I am Jürgen Müller")
    waiting = await d.run(olga, "club claims")
    await d.click(olga, waiting, "Approve all 1")
    approved = await d.posted(waiting, "Recorded under both names")
    assert "Dev · +1 =0 −0" in await table(d, ann)
    await d.press(olga, approved, "Those were different games")
    assert "Dev · +2 =0 −0" in await table(d, ann)
    shorter = await type_sheet(d, olga, "Dev - Jürgen Müller 1-0")
    await record(d, olga, await d.press(olga, shorter, "Void the 1 no longer listed"))
    assert "Eve" not in await table(d, ann)


async def test_an_offer_is_declined_and_a_claim_rejected(d, ann, ben, olga):
    await record(d, olga, await send_file(d, olga, "Name\nAnn Lee\nBen Ray"))
    await d.press(ann, await d.run(ann, "rating"), "Not me")
    await d.press(ben, await d.run(ben, "rating"), "I am Ben Ray")
    waiting = await d.run(olga, "club claims")
    await d.press(olga, waiting, "Reject these", options(waiting)["Ben is Ben Ray"])
    assert not labels(await d.run(ann, "rating")) + labels(await d.run(ben, "rating"))


async def test_a_roster_and_a_pgn_find_members(d, olga):
    by_name, by_site, _ = [await d.join(name) for name in ("rook_lift", "Hoot", "rook_lift2")]
    d.sites.lichess_game(SCHOLAR, "TermOwl", "stranger")  # so that the account exists
    await prove(d, by_site, "termowl")
    roster = "Name,Rating,Discord,Lichess\nAnn Lee,1900,@Rook_Lift,\nBen Ray,1100,,termowl"
    await record(d, olga, await send_file(d, olga, roster))
    assert "Ann Lee · 1900" in text_of(await d.run(by_name, "rating"))
    assert "Ben Ray · 1100" in text_of(await d.run(by_site, "rating"))
    game = pgn("e4 e5", White="TermOwl", Black="stranger", Site="https://lichess.org/game0000")
    assert "Ben Ray 1–0 stranger" in text_of(await send_file(d, olga, game))
    d.sites.lichess_game(SCHOLAR, "OffRoster", "stranger")
    await prove(d, await d.join("Cleo"), "offroster")
    other = pgn("e4 e5", White="OffRoster", Black="stranger", Site="https://lichess.org/game0001")
    assert "Cleo 1–0 stranger" in text_of(await send_file(d, olga, other))


async def test_twelve_boards_of_short_names_take_one_press_and_then_none(d, olga):
    given = ["Ada", "Bea", "Cyd", "Dot", "Eli", "Fay", "Gil", "Hal", "Ivo", "Jem", "Kit", "Lou"]
    full = [f"{name} {surname}" for surname in ("Stone", "Marsh") for name in given]
    await record(d, olga, await send_file(d, olga, "\n".join(["Name", *full])))
    sheet = "\n".join(f"{name} S - {name} M 1-0" for name in given)
    preview = await type_sheet(d, olga, f"1 September 2026\n{sheet}")
    assert "Record" not in labels(preview)
    await d.press(olga, preview, "Accept 24 proposals")
    assert "Ada Stone 1500 → 1520" in text_of(preview)
    assert "Lou Stone 1–0 Lou Marsh" in text_of(await record(d, olga, preview))
    later = await type_sheet(d, olga, sheet.replace("1-0", "0-1"))
    assert "Record" in labels(later) and "New guests" not in text_of(later)


async def test_a_mistyped_guest_is_asked_about(d, ann, olga):
    await enter_sheet(d, olga, "Jonathan - Dev 1-0", date="2026-09-01")
    asked = await d.run(ann, "elo", guest="Jonathon", result="loss")
    assert is_private(asked) and labels(asked) == ["Jonathan", "A new guest"]
    await d.click(ann, asked, "Jonathan")
    assert not is_private(await d.posted(asked, "Ann 0–1 Jonathan"))


async def test_when_both_report_there_is_one_game(d, ann, ben):
    first = await d.run(ann, "elo", opponent=ben, result="win")
    second = await d.run(ben, "elo", opponent=ann, result="loss")
    await d.until(lambda: "Recorded." in text_of(first))
    assert "confirms it" in text_of(second) and "**1520?** Ann · +1 =0 −0" in await table(d, ann)
    assert "Only the member" in text_of(await d.press(ann, second, "It was another game"))
    await d.click(ben, second, "It was another game")
    await d.posted(second, "Ben 0–1 Ann")
    await d.press(ben, second, "Confirm")
    asked = await d.run(ben, "elo", opponent=ann, result="loss")
    assert "Nothing was changed" in text_of(await d.press(ben, asked, "Same game"))
    assert "Ann · +2 =0 −0" in await table(d, ann)


async def test_disputes_call_the_organisers_who_settle_several_at_once(d, ann, ben, olga):
    role, cleo = d.add_role("Arbiter", mentionable=True), await d.join("Cleo")
    await d.run(olga, "club settings", organiser_role=role)
    game = await d.run(ann, "elo", opponent=ben, result="win")
    await d.click(ben, game, "Dispute")
    assert pinged_by(d, await d.posted(game, "Ben disputes")) == [role["id"]]
    await d.run(ann, "elo", opponent=cleo, result="win")
    notice = await d.run(cleo, "elo", opponent=ann, result="draw")
    assert pinged_by(d, notice) == [role["id"]] and "the other player says ½–½" in text_of(notice)
    waiting = await d.press(olga, notice, "Settle")
    values = [value for label, value in options(waiting).items() if "1–0" in label]
    await d.click(olga, waiting, "Confirm these", *values)
    await d.posted(waiting, "Settled")
    assert "Nothing is waiting" in text_of(waiting) and "Ann · +2 =0 −0" in await table(d, ann)


async def test_a_corrected_file_and_current_ratings_are_questions(d, olga):
    games = "Date,White,Black,Result\n2026-09-15,Cleo,Dev,1-0\n2026-09-15,Eve,Finn,1-0"
    await record(d, olga, await send_file(d, olga, games))
    preview = await send_file(d, olga, games.replace("1-0", "0-1"))
    assert "contradicts the ledger" in text_of(preview) and "Record" not in labels(preview)
    _, keep = (value for value in options(preview).values() if value.startswith("keep:"))
    await d.press(olga, preview, "Answer game by game, or for all below", keep)
    await d.press(olga, preview, "Same game: correct the ledger")
    assert "Dev 1480 → **1520**" in text_of(await record(d, olga, preview))
    preview = await send_file(d, olga, "Name,Rating\nEve,1800")
    await record(d, olga, await d.press(olga, preview, "Current ratings: they include the games"))
    assert "**1800?** Eve · +1" in await table(d, olga)


async def test_an_organiser_rates_a_link_between_two_members(d, ann, ben, olga):
    link = d.sites.lichess_game(SCHOLAR, "AnnTerm", "BenTerm", analysis=SCHOLAR_EVALS)
    await d.run(ann, "link", lichess="annterm")
    await d.run(ben, "link", lichess="benterm")
    assert "cannot tell" in text_of(await d.run(await d.join("Cleo"), "elo", game=link))
    rated = await d.run(olga, "elo", game=link)
    assert "Ann 1–0 Ben" in text_of(rated) and "not proven" in text_of(rated)
    assert "Recorded." in text_of(await d.press(olga, rated, "Confirm"))
    await prove(d, ann, "annterm")
    await prove(d, ben, "benterm")
    other = d.sites.lichess_game(SCHOLAR, "BenTerm", "AnnTerm")
    assert "Recorded." in text_of(await d.run(olga, "elo", game=other))
    again = await send_file(d, olga, pgn("e4 e5", White="AnnTerm", Black="BenTerm", Site=link))
    assert "Nothing new" in text_of(again)


async def test_a_link_is_dated_in_the_clubs_time_zone(d, ann, ben, olga):
    await d.run(olga, "club settings", timezone="Honolulu")
    link = d.sites.lichess_game(SCHOLAR, "AnnZone", "BenZone")  # on 14 March, at 09:20 UTC
    await d.run(ann, "elo", game=link, opponent=ben, colour="black")
    exported = d.file_of(await d.run(olga, "club export", format="csv"))
    assert b"2026-03-13" in exported


async def test_proving_a_site_name_offers_the_entry_that_has_it(d, olga):
    await record(d, olga, await send_file(d, olga, "Name,Rating,Lichess\nAnn Lee,1900,LateOwl"))
    d.sites.lichess_game(SCHOLAR, "LateOwl", "stranger")
    hoot = await d.join("Hoot")
    assert "Ann Lee" not in str(await d.run(hoot, "link", lichess="lateowl"))
    offer = await prove(d, hoot, "lateowl")
    await d.click(hoot, offer, "I am Ann Lee")
    assert "says they are" in text_of(await d.posted(offer, "Claim sent"))


async def test_a_crosstables_ratings_are_offered_for_new_players_only(d, ann, olga):
    await record(d, olga, await send_file(d, olga, "Name,Rating\nCleo,1200"))
    preview = await send_file(d, olga, "No,Name,Rtg,Rd 1\n1,Visitor,2100,D2\n2,Cleo,1700,D1")
    assert "Visitor new → 1486" in text_of(preview)
    await d.press(olga, preview, "Use the table's ratings for 1 new player")
    await record(d, olga, preview)
    board = await table(d, ann)
    assert "**2080?** Visitor" in board and "**1220?** Cleo" in board


async def test_tags_spellings_and_a_members_club_name(d, ann, olga):
    await enter_sheet(d, olga, "Cleo - Dev 1-0\nEve - Finn 1-0")
    await d.run(olga, "club rename", guest=mention(ann), name="Ann Lee")
    await d.run(olga, "club tag", tag="Juniors", players=f"cleo, Finn {mention(ann)}", public=True)
    await d.run(olga, "club spelling", player="Cleo", spelling="The Queen")
    juniors = [line.split("** ")[1] for line in (await table(d, ann, tag="juniors")).split("\n")]
    assert [line.split(" ·")[0] for line in juniors] == ["Cleo", "Ann Lee", "Finn"]
    assert "juniors · also The Queen" in text_of(await d.run(olga, "club roster", tag="juniors"))
    assert "Cleo 1–0 Eve" in text_of(await type_sheet(d, olga, "the queen - Eve 1-0"))
    assert "Also noted: juniors" in text_of(await d.run(ann, "privacy"))


async def test_a_guest_is_erased_from_the_file_itself(d, ann, olga):
    await enter_sheet(d, olga, "Zebedee Quist - Dev 1-0", date="2026-09-01")
    preview = await type_sheet(d, olga, "Quist, Zebedee - Eve 1-0")
    await d.run(ann, "elo", guest="Zebedee Quist", result="loss")
    await d.run(ann, "elo", guest="Zebedee Quist", result="loss")  # leaves a question open
    asked = await d.run(olga, "club erase", guest="zebedee quist")
    assert "Dev 1480 → **1500**" in text_of(await d.press(olga, asked, "Erase with their games"))
    refusal = await d.click(olga, preview, "Record")
    await d.until(lambda: "has been erased" in str([refusal.message, refusal.followups]))
    assert b"zebedee" not in b"".join(f.read_bytes() for f in d.cwd.glob("kibitz.db*")).lower()
    assert not d.query(f"SELECT id FROM drafts WHERE user_id = {ann['user']['id']}")
    assert "Zebedee" not in text_of(await d.run(olga, "club history"))


async def test_an_erased_guests_games_can_stay(d, ann, olga):
    await enter_sheet(d, olga, "Yolanda Quist - Dev 1-0")
    asked = await d.run(olga, "club erase", guest="Yolanda Quist")
    await d.press(olga, asked, "Erase, and keep opponents' ratings")
    assert await table(d, ann) == "` 1` **1480?** Dev · +0 =0 −1"


async def test_a_long_roster_has_pages(d, olga):
    names = [f"Player {number}" for number in range(10, 26)]
    await record(d, olga, await send_file(d, olga, "\n".join(["Name", *names])))
    roster = await d.run(olga, "club roster")
    assert "Player 25" not in text_of(roster)
    await d.press(olga, roster, "Next")
    assert "Player 25" in text_of(roster) and "Player 24" not in text_of(roster)


async def test_only_the_chosen_claim_is_approved(d, ann, ben, olga):
    await record(d, olga, await send_file(d, olga, "Name,Rating\nAnn Lee,1900\nBen Ray,1100"))
    await d.run(ann, "claim", name="Ann Lee")
    await d.run(ben, "claim", name="Ben Ray")
    waiting = await d.run(olga, "club claims")
    await d.click(olga, waiting, "Approve these", options(waiting)["Ann is Ann Lee"])
    await d.posted(waiting, "Claims approved")
    assert "Ann Lee · 1900" in text_of(await d.run(ann, "rating"))
    assert list(options(waiting)) == ["Ben is Ben Ray"]


async def test_an_organiser_takes_the_other_version_and_rejects_a_result(d, ann, ben, olga):
    await d.run(ann, "elo", opponent=ben, result="win", date="yesterday")
    asked = await d.run(ben, "elo", opponent=ann, result="draw")
    await d.click(ben, asked, "Same game: dispute it")
    await d.posted(asked, "Ben disputes")
    await d.run(ann, "elo", guest="Dev", result="win")
    waiting = await d.run(olga, "club pending")
    [drawn] = [value for label, value in options(waiting).items() if "½–½" in label]
    await d.click(olga, waiting, "Take the other version", drawn)
    await d.posted(waiting, "Settled")
    await d.click(olga, waiting, "Reject these", *options(waiting).values())
    await d.posted(waiting, "Rejected")
    assert "Nothing is waiting" in text_of(waiting) and "Ann · +0 =1 −0" in await table(d, ann)


async def test_a_name_that_only_looks_like_a_players_can_be_somebody_else(d, olga):
    await enter_sheet(d, olga, "Jonathan - Dev 1-0", date="2026-09-01")
    preview = await type_sheet(d, olga, "Jonathon - Dev 1-0")
    await d.press(olga, preview, "It is somebody else")
    assert "Jonathon 1–0 Dev" in text_of(await record(d, olga, preview))
