"""One person is one player, however they are written."""

import pytest

from bot.accounts.store import AccountStore
from bot.club.ledger.change import Change
from bot.club.players import claims, merging, roster
from bot.club.players.likeness import Likeness, Lookalikes
from bot.club.results import reporting
from bot.club.results.questions import WhichPlayer
from bot.club.standings import leaderboard
from bot.club.values import Guest, Member
from bot.errors import KibitzError
from bot.imports.match.answers import RatingsAre
from bot.privacy.stored import erase_guest, erase_member
from tests.club.office import ANN, BEN, HEADER, OLGA, ago, lines
from tests.samples import pgn
from tests.storage.test_storage import contents

ROSTER = "Name,Rating\nAnn Lee,1900\nBen Ray,1100\nElena Ivanova,1600\n"
ANN_LEE, BEN_RAY = Member(ANN.id, "Ann Lee"), Member(BEN.id, "Ben Ray")


@pytest.mark.parametrize(
    ("written", "known", "likeness"),
    [
        ("Lee Ann", "Ann Lee", Likeness.SAME),
        ("Zoe Muller", "Zoë Müller", Likeness.SAME),
        ("Anne Marie OBrien", "Anne-Marie O'Brien", Likeness.SAME),
        ("Elena I", "Elena Ivanova", Likeness.SHORT_FORM),
        ("Ivanova, E.", "Elena Ivanova", Likeness.SHORT_FORM),
        ("Alex", "Alexander Smith", Likeness.SHORT_FORM),
        ("Jo", "Jo Wu", Likeness.SHORT_FORM),
        ("Ann Lee", "Ann", Likeness.SHORT_FORM),
        ("Jonathon", "Jonathan", Likeness.SLIP),
        ("Елена Иваново", "Елена Иванова", Likeness.SLIP),
        ("Liz Taylor", "Elizabeth Taylor", Likeness.NICKNAME),
        ("Robert H", "Bob Harris", Likeness.NICKNAME),
        ("Will Johnson Jr", "Will Johnson", Likeness.POSSIBLE),
        ("Will J Jr", "Will Johnson Jr", Likeness.SHORT_FORM),
        ("Bill", "William Green", Likeness.POSSIBLE),
        ("Siobahn", "Siobhan Kelly", Likeness.POSSIBLE),
        ("Jones Snr", "Alan Jones", Likeness.POSSIBLE),
        ("Misha Petrov", "Mikhail Petrov", Likeness.POSSIBLE),
        ("Mary", "Mark", Likeness.POSSIBLE),
        ("Bne", "Ben", Likeness.POSSIBLE),
        ("annlee92", "Ann Lee", Likeness.POSSIBLE),
        ("Ken", "Ben", None),
        ("Ann Roy", "Ann Lee", None),
        ("Pepe Ruiz", "José Ruiz", Likeness.SURNAME),
        ("A L", "Ann Lee", None),
        ("Elena K", "Elena Ivanova", None),
        ("Player 12", "Player 13", None),
    ],
)
def test_how_alike_two_names_are(written, known, likeness):
    names = Lookalikes()
    names.add(known, "them")
    assert names.like(written).get("them") == likeness


async def test_surname_first_is_the_same_person(quick):
    await quick.enter("Lee, Ann - Smith, J 1-0\nAnn Lee - Ray, Jr. 1/2")
    await quick.elo(OLGA, Guest("LEE, ann"), 1)
    assert set(await quick.ratings()) == {"Ann Lee", "Smith, J", "Ray, Jr.", "Olga"}


async def test_short_forms_are_accepted_with_one_answer_and_remembered(club):
    await club.load(ROSTER)
    sheet = "Elena I - Ben R 1-0\nA Lee - Zed 1-0"
    asked = await club.sheet(sheet, ago(7))
    assert asked.summary.is_blocked and asked.summary.proposals == 3
    assert lines(asked, "New guests") == ["Zed"]
    with pytest.raises(KibitzError):
        await club.record(asked)
    first_week = await club.record(await club.answer(asked, accepts_proposals=True))
    again = await club.sheet("Ben R - Elena I 1-0")
    assert lines(again, "Games") == ["Ben Ray 1–0 Elena Ivanova"] and not again.summary.is_blocked
    assert "Elena I is Elena Ivanova" in lines(again, "Read as")
    await club.undo(first_week)
    assert (await club.sheet("Ben R - Elena I 1-0")).summary.proposals == 2


async def test_a_short_form_that_fits_two_is_not_proposed(quick):
    await quick.load(ROSTER + "Ann Roy,1400")
    asked = await quick.sheet("Ann - Zed 1-0")
    assert lines(asked, "Check these names") == ["Ann: is that Ann Lee or Ann Roy?"]
    assert (await quick.answer(asked, accepts_proposals=True)).summary.is_blocked
    assert (await quick.sheet("Ann - Ann Roy 1-0")).summary.doubts[0].proposal.name == "Ann Lee"


async def test_a_name_that_begins_so_comes_before_a_nickname(quick):
    await quick.load("Name\nEmily Smith\nEmma Stone\nBen Ray")
    asked = await quick.sheet("Emma S - Ben Ray 1-0", ago(7))
    await quick.record(await quick.answer(asked, accepts_proposals=True))
    await quick.enter("Emma S - Ben Ray 0-1")
    assert await quick.results() == ["Emma Stone 1 Ben Ray counted", "Emma Stone 0 Ben Ray counted"]


async def test_a_remembered_short_form_is_asked_again_once_it_fits_a_newcomer(quick):
    await quick.load(ROSTER)
    await quick.record(
        await quick.answer(await quick.sheet("Ann - Zed 1-0"), accepts_proposals=True)
    )
    await quick.load("Name\nAnn Roy")
    [doubt] = (await quick.sheet("Ann - Ben Ray 1-0")).summary.doubts
    assert doubt.proposal.name == "Ann Lee" and len(doubt.candidates) == 2
    assert (await quick.elo(BEN, Guest("Ann"), 0)).candidates == doubt.candidates


async def test_two_opponents_are_not_both_proposed_for_one_player(quick):
    await quick.load(ROSTER)
    assert (await quick.sheet("Elena - E Ivanova 1-0")).summary.proposals == 0


async def test_near_misses_among_new_names(quick):
    sheet = "Elena I - Dev 1-0\nElena Ivanova - Finn 1-0"
    asked = await quick.sheet(sheet)
    assert lines(asked, "Check these names") == ["Elena I: is that Elena Ivanova? (proposed)"]
    apart = await quick.answer(await quick.sheet(sheet), rest_are_new=True)
    assert lines(apart, "New guests") == ["Elena I", "Dev", "Elena Ivanova", "Finn"]
    await quick.record(await quick.answer(asked, accepts_proposals=True))
    assert (await quick.ratings())["Elena Ivanova"] == 1539
    assert (await quick.player("Elena Ivanova")).spellings == ["Elena I"]


async def test_the_rows_of_a_roster_are_different_people(quick):
    await quick.load("Name\nMark Lee\nMary Lee")
    assert not (await quick.file("Name\nMark Lee\nMary Lee\nMarc Lee")).summary.is_blocked


async def test_a_guest_in_a_report_is_asked_about(quick):
    await quick.load(ROSTER)
    for reporter, spellings in ((ANN, []), (OLGA, ["Elena I"])):
        asked = await quick.elo(reporter, Guest("Elena I"), 0)
        assert isinstance(asked, WhichPlayer)
        await quick.reports.identify(1, reporter, asked.draft_id, asked.candidates[0].id)
        assert (await quick.player("Elena Ivanova")).spellings == spellings
    await quick.elo(BEN, Guest("elena i."), 0)
    asked = await quick.elo(BEN, Guest("Elena Ivanov"), 0)
    await quick.reports.identify(1, BEN, asked.draft_id, 0)
    opponents = [result.split(" 0 ")[1] for result in await quick.results()]
    assert opponents == ["Elena Ivanova counted"] * 3 + ["Elena Ivanov counted"]


async def offered(club, member):
    async with club.read() as reader:
        guest = await claims.guest_to_offer(reader, member)
    return guest and guest.name


async def test_who_is_offered_which_entry(club):
    await club.load("Name,Discord,Lichess\nAnn Lee,,\nAnn Roy,,\nÉlise Ray,lili_7,\nDev Rao,,owl")
    await (accounts := AccountStore(club.database)).link(4, "lichess", "Owl")
    assert await offered(club, Member(4, "Hoot")) is None
    await accounts.prove(4, "lichess", "owl")
    people = [Member(1, "lee, ann"), Member(2, "Ann"), Member(3, "xX", username="lili_7")]
    people += [Member(4, "Hoot"), Member(5, "élise"), Member(6, "Zed")]
    guests = ["Ann Lee", None, "Élise Ray", "Dev Rao", "Élise Ray", None]
    assert [await offered(club, member) for member in people] == guests
    await club.do(claims.claim_nobody, people[0])
    assert await offered(club, people[0]) is None


async def test_a_member_with_a_club_name_is_offered_no_other(quick):
    await quick.load(ROSTER)
    await quick.do(roster.rename, ANN_LEE, "Ann Lee-Smith")
    async with quick.read() as reader:
        assert await claims.guest_to_offer(reader, ANN_LEE) is None


async def test_claims_are_approved_together_and_the_club_name_stays(club):
    await club.load(ROSTER)
    ann, ben = Member(ANN.id, "annie99"), BEN_RAY
    await club.elo(ben, ann, 0)
    await club.do(claims.claim, ann, (await club.player("Ann Lee")).id)
    async with club.read() as reader:
        waiting = await claims.claims_to_settle(reader)
    assert [(p.guest.name, p.is_claimed) for p in waiting] == [
        ("Ann Lee", True),
        ("Ben Ray", False),
    ]
    approval = await club.do(claims.approve, [(p.member.id, p.guest.id) for p in waiting])
    assert await club.ratings() == {"Ann Lee": 1900, "Elena Ivanova": 1600, "Ben Ray": 1100}
    await club.elo(Member(ANN.id, "new nick"), ben, 0, ago(9))
    assert lines(await club.sheet("annie99 - Ben Ray 1/2", ago(20)), "Games") == [
        "Ann Lee ½–½ Ben Ray"
    ]
    await club.undo(approval)
    async with club.read() as reader:
        assert await claims.claims_to_settle(reader) == waiting


async def test_one_entry_goes_to_one_member(quick):
    await quick.load(ROSTER)
    guest = (await quick.player("Ann Lee")).id
    for member in (ANN, BEN):
        await quick.do(claims.claim, member, guest)
    with pytest.raises(KibitzError, match="cannot both be Ann Lee"):
        await quick.do(claims.approve, [(ANN.id, guest), (BEN.id, guest)])
    await quick.do(claims.approve, [(ANN.id, guest)])
    with pytest.raises(KibitzError, match="settled already"):
        await quick.do(claims.approve, [(BEN.id, guest)])


async def test_a_roster_finds_members_by_id_username_or_site_name(club):
    await club.enter("Ann Lee - Zed 1-0")
    club.members = {"discord:benny": BEN, "lichess:owl": Member(5, "Hoot"), "discord:mum": OLGA}
    rows = [f"Ann Lee,<@{ANN.id}>,", "Ben Ray,benny,", "Dev Rao,,Owl", "Tom Wu,mum,", "Sue Wu,mum,"]
    await club.load("Name,Discord,Lichess\n" + "\n".join(rows))
    async with club.read() as reader:
        found = {
            row.name: (row.user_id, row.record.games) for row in await leaderboard(reader, "main")
        }
    members = {"Ann Lee": (ANN.id, 1), "Ben Ray": (BEN.id, 0), "Dev Rao": (5, 0)}
    assert found == members | {"Tom Wu": (None, 0), "Sue Wu": (None, 0), "Zed": (None, 1)}


async def test_a_pgn_finds_players_by_their_site_names(quick):
    await quick.load("Name,Lichess\nDev Rao,pawnstorm9")
    quick.members = {"lichess:knightowl7": ANN}
    game = pgn("e4 e5", White="KnightOwl7", Black="pawnstorm9", Site="https://lichess.org/game0000")
    await quick.load(game)
    assert await quick.results() == ["Ann 1 Dev Rao counted"]
    assert (await quick.player("Ann")).user_id == ANN.id


async def test_one_file_does_not_split_a_member(quick):
    quick.members = {"discord:lena": BEN}
    rows = f"Name,Discord\nAnn Lee,<@{ANN.id}>\nElena Ivanova,lena\n\nWhite,Black,Result\n"
    asked = await quick.file(rows + 'Ann Lee,"Ivanova, Elena",1-0\nElena I,Zed,1-0')
    await quick.record(await quick.answer(asked, accepts_proposals=True))
    assert set(await quick.ratings()) == {"Ann Lee", "Elena Ivanova", "Zed"}


async def test_a_roster_with_games_joins_the_guest_who_played_them(quick):
    await quick.enter("Ann Lee - Zed 1-0", ago(5))
    await quick.load(f"Name,Discord\nAnn Lee,<@{ANN.id}>\n\nWhite,Black,Result\nAnn Lee,Zed,0-1")
    assert await quick.ratings() == {"Zed": 1502, "Ann Lee": 1498}


@pytest.mark.parametrize(("is_the_guest", "players"), [(True, 2), (False, 3)])
@pytest.mark.parametrize(
    "text",
    [
        f"Name,Discord\nJonathan,<@{ANN.id}>",
        pgn("e4 e5", White="jonathon", Black="Zed", Site="https://lichess.org/game0000"),
    ],
    ids=["roster", "pgn"],
)
async def test_whether_a_member_is_a_like_guest_is_a_question(quick, text, is_the_guest, players):
    await quick.enter("Jonathon - Zed 1/2", ago(30))
    quick.members = {"lichess:jonathon": ANN}
    [doubt] = (asked := await quick.file(text)).summary.doubts
    answer = {doubt.key: doubt.candidates[0].id if is_the_guest else 0}
    await quick.record(await quick.answer(asked, names=answer))
    assert len(await quick.ratings()) == players


async def test_siblings_cannot_share_an_account(quick):
    both = await quick.file(f"Name,Discord\nTom Lee,<@{ANN.id}>\nSue Lee,<@{ANN.id}>")
    assert "one Discord account" in lines(both, "Fix these first")[0]


async def test_a_game_under_both_names_counts_once_when_they_are_joined(club):
    await club.load(ROSTER)
    nick, other = Member(ANN.id, "xX"), Member(BEN.id, "rook")
    await club.elo(other, nick, 0, ago(1))
    await club.enter("Ann Lee - Ben Ray 1-0\nAnn Lee - Ben Ray 1-0", ago(2))
    pairs = [
        (nick.id, (await club.player("Ann Lee")).id),
        (BEN.id, (await club.player("Ben Ray")).id),
    ]
    for member, (_, guest) in zip((nick, other), pairs, strict=True):
        await club.do(claims.claim, member, guest)
    approval = await club.do(claims.approve, pairs)
    assert await club.results() == ["Ben Ray 0 Ann Lee void"] + ["Ann Lee 1 Ben Ray counted"] * 2
    await club.do(merging.count_doubles, approval)
    assert (await club.results())[0] == "Ben Ray 0 Ann Lee counted"


async def test_a_roster_that_joins_them_shows_the_double_first(quick):
    await quick.enter("Ann Lee - Zed 0-1")
    await quick.elo(Member(ANN.id, "xX"), Guest("Zed"), 0)
    previewed = await quick.file(f"Name,Discord\nAnn Lee,<@{ANN.id}>")
    assert lines(previewed, "Recorded under both names") == ["#2 is voided: it repeats #1."]
    assert "Zed 1539 → 1520" in lines(previewed, "Ratings")
    await quick.record(previewed)
    assert await quick.ratings() == {"Zed": 1520, "Ann Lee": 1480}


async def test_two_rows_of_one_sheet_stay_two_games_after_a_merge(quick):
    await quick.enter("Cleo - Zed 1-0\nQueenie - Zed 1-0")
    await quick.do(merging.merge_guest, "Queenie", Guest("Cleo"))
    assert await quick.results() == ["Cleo 1 Zed counted"] * 2


async def test_a_members_own_start_outlasts_a_merge(quick):
    await quick.load("Name,Rating\nQueenie,1200", pool="main")
    await quick.do(roster.set_start_rating, ANN, 1900, None, None)
    await quick.do(merging.merge_guest, "Queenie", ANN)
    assert await quick.ratings() == {"Queenie": 1900}


async def test_a_roster_gives_a_member_their_club_name(quick):
    await quick.elo(ANN, Guest("Zed"), 0)
    asked = await quick.answer(await quick.file("Name\nAnn Lee"), accepts_proposals=True)
    await quick.record(asked)
    await quick.elo(ANN, Guest("Zed"), 0, ago(5))
    assert set(await quick.ratings()) == {"Ann Lee", "Zed"}


async def test_anyone_is_renamed_and_the_old_name_still_finds_them(club):
    await club.elo(ANN, Guest("Dave"), 0, ago(5))
    await club.do(roster.rename, ANN, "Anna Lee")
    await club.do(roster.rename, Guest("Dave"), "Will Ray")
    await club.elo(ANN, Guest("dave"), 0)
    assert await club.results() == ["Anna Lee 0 Will Ray counted"] * 2
    with pytest.raises(KibitzError, match="taken"):
        await club.do(roster.rename, ANN, "Ray, Will")


async def test_an_established_player_is_not_provisional(club):
    await club.load("Name,Rating,Games\nAnn,1500,150\nBen,1500,29\nCleo,,\nDev,unrated,")
    await club.enter("Ann - Ben 1-0\nBen - Cleo 1/2")
    assert await club.ratings() == {"Ann": 1510, "Dev": 1500, "Cleo": 1499, "Ben": 1481}
    async with club.read() as reader:
        provisional = {row.name for row in await leaderboard(reader, "main") if row.provisional}
    assert provisional == {"Cleo", "Dev"}


async def test_a_rating_for_one_pool_changes_only_that_pool(club):
    await club.do(Change.add_pool, "online")
    await club.load("Name,Rating\nAnn,1800")
    previewed = await club.file("Name,Rating\nAnn,1000", pool="online")
    assert lines(previewed, "Starting ratings") == ["Ann 1800 → 1000 in online"]
    await club.record(previewed)
    assert (await club.ratings(), await club.ratings("online")) == ({"Ann": 1800}, {"Ann": 1000})
    await club.do(roster.set_start_rating, Guest("Ann"), None, pool="online", games=None)
    assert await club.ratings("online") == {}


@pytest.mark.parametrize(
    ("answer", "ann", "later"),
    [
        (RatingsAre.AFTER, 1720, 1729),
        (RatingsAre.BEFORE, 1728, 1737),
        (RatingsAre.IGNORED, 1520, 1539),
    ],
)
async def test_current_ratings_beside_their_games_are_a_question(quick, answer, ann, later):
    both = f"Name,Current rating\nAnn,1720\nBen,1480\n\n{HEADER}{ago(0)},Ann,Ben,1-0"
    asked = await quick.file(both)
    assert asked.summary.must_place_ratings and asked.summary.is_blocked
    answered = await quick.answer(asked, ratings=answer)
    assert f"Ann new → {ann}" in lines(answered, "Ratings")
    await quick.record(answered)
    assert (await quick.ratings())["Ann"] == ann
    assert (await quick.file(both)).summary.is_empty or answer is not RatingsAre.AFTER
    await quick.enter("Ann - Cleo 1-0")
    assert (await quick.ratings())["Ann"] == later


async def test_a_history_after_its_roster_is_noticed(club):
    await club.load("Name,Rating\nAnn,1520\nBen,1480")
    assert not (await club.sheet("Ann - Ben 1-0")).summary.may_place_ratings
    warned = await club.file(f"{HEADER}{ago(90)},Ann,Ben,1-0")
    assert warned.summary.may_place_ratings and not warned.summary.is_blocked
    await club.record(await club.answer(warned, ratings=RatingsAre.AFTER))
    assert await club.ratings() == {"Ann": 1520, "Ben": 1480}
    async with club.read() as reader:
        assert (await reporting.rated_result(reader, 1)).first.change == 0


async def test_last_years_games_are_noticed_in_the_middle_of_a_term(quick):
    await quick.load("Name,Rating\nAnn,1500\nBen,1500\nCleo,1500")
    await quick.enter("Ann - Ben 1-0", ago(60))
    assert not (await quick.sheet("Cleo - Ben 1-0", ago(50))).summary.may_place_ratings
    for days in (400, 300):
        warned = await quick.file(f"{HEADER}{ago(days)},Ben,Ann,1-0")
        await quick.record(await quick.answer(warned, ratings=RatingsAre.AFTER))
        assert await quick.ratings() == {"Ann": 1520, "Cleo": 1500, "Ben": 1480}


async def test_a_current_roster_counts_its_games_once(quick):
    await quick.enter("Ann - Ben 1-0\n" * 16)
    current = "Name,Rating,Games\nAnn,1700,16\nBen,1500,16"
    await quick.record(await quick.answer(await quick.file(current), ratings=RatingsAre.AFTER))
    assert (await quick.file(current)).summary.is_empty
    async with quick.read() as reader:
        found = [(line.rating, line.games) for line in await roster.roster_of(reader)]
    assert found == [(1700, 16), (1500, 16)]


async def test_a_tag_outlives_the_undoing_of_an_earlier_one(club):
    imported = await club.load("Name,Tags\nAnn,Juniors\nBen,")
    await club.do(roster.set_tag, [Guest("Ann")], "Girls", has=True)
    async with club.read() as reader:
        assert [line.player.name for line in await roster.roster_of(reader, "juniors")] == ["Ann"]
    await club.undo(imported)
    assert (await club.player("Ann")).tags == ["girls"] and await club.ratings() == {}


@pytest.mark.parametrize(("with_games", "ben"), [(True, 1520), (False, 1506)])
async def test_an_erased_guest_is_nowhere(club, with_games, ben):
    await club.load("Name,Rating,Tags,Lichess\nZoltan Quist,1600,sprog,zoltq")
    link = {"source": "game 1", "url": "https://lichess.org/zoltgame"}
    await club.elo(BEN, Guest("Zoltan Quist"), 0, ago(9), **link)
    await club.enter("Zolly - Cleo 1/2\nBen - Dev 1-0")
    await club.do(merging.merge_guest, "Zolly", Guest("Zoltan Quist"))
    await club.do(roster.rename, Guest("Zoltan Quist"), "Zoltan Q")
    guest = await club.player("Zoltan Q")
    await club.do(claims.claim, Member(77, "Hoot"), guest.id)
    await club.undo(await club.do(claims.approve, [(77, guest.id)]))
    await erase_guest(club.ledger, 1, OLGA.id, guest.id, with_games)
    stored = str(await contents(club.database)).lower()
    assert not any(part in stored for part in ("zol", "quist", "sprog"))
    ratings = await club.ratings()
    assert ratings["Ben"] == ben and not any("Former" in name for name in ratings)
    assert len(await club.results()) == (1 if with_games else 3)


async def test_a_member_who_erases_their_data_takes_spellings_and_claims_along(club):
    await club.load("Name,Rating,Tags\nZoltan Quist,1600,sprog")
    member, guest = Member(77, "Zolly"), await club.player("Zoltan Quist")
    await club.do(claims.claim, member, guest.id)
    await club.do(claims.approve, [(77, guest.id)])
    await erase_member(club.database, 77)
    stored = str(await contents(club.database)).lower()
    assert not any(part in stored for part in ("zol", "quist", "sprog"))
