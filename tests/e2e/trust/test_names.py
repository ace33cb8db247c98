"""A name is not proof."""

import pytest

from tests.e2e.driver import labels, options, text_of
from tests.e2e.steps import (
    first_round,
    go_to,
    import_file,
    pinged,
    prove,
    shows,
    site_name,
    table,
    under_more,
)
from tests.samples import LEGAL, OPERA, SCHOLAR, pgn
from tests.standins.sites import lichess_export
from tests.training.school import export


async def games_of(d, who):
    return text_of(await d.press(who, await d.run(who, "progress"), "Games"))


async def test_what_a_stranger_pastes_neither_adds_to_a_record_nor_replaces_it(d, ann, mal):
    await prove(d, ann, name := site_name(d, "ann"))
    walk = await d.press(ann, await d.review(ann, pgn(SCHOLAR, White="Rival")), "Key moments")
    await under_more(d, ann, walk, "I was Black")
    await d.press(ann, await d.run(ann, "train"), "Show the answer")
    hers = f"WHERE user_id = {ann['user']['id']}"
    before = await games_of(d, ann), d.query(f"SELECT * FROM cards {hers}")
    assert "against Rival" in before[0] and len(before[1]) == 1

    d.new_server()
    for moves in (SCHOLAR, LEGAL):
        forged = pgn(moves, White="Insult", Black=name, Site="https://lichess.org/NoSuch01")
        review = await d.review(mal, forged)
    await d.press(mal, review, "Deeper")
    await shows(d, review, "standard")
    await d.review(mal, link := d.sites.play(export(LEGAL, "Stranger", name)))
    await d.run(ann, "link", lichess="-")
    await d.run(ann, "link", lichess=name)
    assert (await games_of(d, ann), d.query(f"SELECT * FROM cards {hers}")) == before
    await d.review(ann, link)
    assert "against Stranger" in await games_of(d, ann)


@pytest.mark.parametrize("way_out", ["unlink", "another name", "report a win", "withdraw", "erase"])
async def test_an_online_board_goes_by_the_names_of_its_challenge(d, olga, ann, ben, way_out):
    hers, his = site_name(d, "ann"), site_name(d, "ben")
    for member, name in ((ann, hers), (ben, his)):
        await d.run(member, "link", lichess=name)
    first = await first_round(d, olga, ann, ben, format="double round robin", clock="10+5")
    mine = await d.press(ben, first, "My game")
    await d.press(ben, mine, "Play on Lichess")
    game_id = list(d.sites.challenges)[-1]
    game = lichess_export(game_id, SCHOLAR, hers, his)
    d.sites.play(game | {"status": "started", "winner": None})

    match way_out:
        case "unlink":
            await d.run(ben, "link", lichess="-")
        case "another name":
            await d.run(ben, "link", lichess=site_name(d, "other"))
            assert game_id in str(await d.press(ben, mine, "Play on Lichess"))
        case "report a win":
            await d.run(ben, "elo", opponent=ann, result="win")
        case "erase":
            asked = await d.press(ben, await d.run(ben, "privacy"), "Erase my data")
            assert "is under way" in text_of(await d.press(ben, asked, "Yes, erase it"))
        case "withdraw":
            await d.run(ben, "tournament withdraw")
    d.sites.play(game)
    assert "not waiting for a game" in text_of(await d.press(ben, mine, "Play on Lichess"))
    await shows(d, first, "Ann **1–0** Ben")
    assert list(d.sites.challenges)[-1] == game_id


async def arena(d, olga, winner):
    beaten = site_name(d, "zoe")
    await import_file(d, olga, f"Name,Lichess\nZoe Park,{beaten}")
    games = [export(white=winner, black=beaten) for _ in range(3)]
    link = d.sites.lichess_event("tournament", {winner: 6, beaten: 0}, games)
    preview = await d.run(olga, "tournament import", link=link)
    await d.press(olga, preview, "Record")
    return text_of(await d.posted(preview, "final results")), preview


async def test_a_link_takes_no_medal_from_the_roster(d, olga, mal):
    await import_file(d, olga, f"Name,Rating,Lichess\nAnna,2100,{(name := site_name(d, 'anna'))}")
    await d.run(mal, "link", lichess=name)
    assert "🥇 1. **Anna**" in (await arena(d, olga, name))[0]
    assert "Mal" not in await table(d, mal)


async def test_a_link_takes_no_medal_from_whoever_proved_it(d, olga, ann, mal):
    await prove(d, ann, name := site_name(d, "ann"))
    await d.run(mal, "link", lichess=name)
    assert "🥇 1. **Ann**" in (await arena(d, olga, name))[0]
    assert "Ann · +3 =0 −0" in await table(d, ann)
    assert "Nothing is waiting" in text_of(await d.run(olga, "club claims"))


@pytest.mark.parametrize("is_called_so", [False, True])
async def test_an_unproven_link_gets_its_games_only_from_an_organiser(d, olga, is_called_so):
    name = site_name(d, "star")
    member = await d.join(name if is_called_so else "Mal")
    await d.run(member, "link", lichess=name)
    await d.run(member, "elo", opponent=olga, result="loss")
    podium, preview = await arena(d, olga, name)
    assert f"🥇 1. **{name}**" in podium and "1480" in text_of(await d.run(member, "rating"))
    claims = await d.press(olga, preview, "See the claims")
    assert f"{name} on Lichess" in text_of(claims)
    await d.press(olga, claims, "Approve all 1")
    link = next(p for p in reversed(d.sites.replies) if p.startswith("/api/tournament/"))
    again = await d.run(olga, "tournament import", link=f"lichess.org{link[4:24]}")
    assert "3 games" in text_of(again)


async def test_a_link_made_before_the_roster_is_only_a_claim(d, olga, mal):
    await d.run(mal, "link", lichess=(name := site_name(d, "topboard")))
    await import_file(d, olga, f"Name,Rating,Lichess\nAnn Lee,2200,{name}")
    assert "2200" not in text_of(await d.run(mal, "rating"))
    claims = await d.run(olga, "club claims")
    assert "claims **Ann Lee**, by a link that is not proven" in text_of(claims)
    await d.press(olga, claims, "Reject these", *options(claims).values())
    assert "Nothing is waiting" in text_of(await d.run(olga, "club claims"))
    assert "2200" not in text_of(await d.run(mal, "rating"))


async def test_a_proof_gets_its_roster_entry_whoever_else_has_linked_it(d, olga, ann, mal):
    await prove(d, ann, name := site_name(d, "topboard"))
    await d.run(mal, "link", lichess=name)
    await import_file(d, olga, f"Name,Rating,Lichess\nAnn Lee,2200,{name}")
    assert "Ann Lee · 2200" in text_of(await d.run(ann, "rating"))


async def test_a_link_rates_no_game_of_somebody_elses(d, olga, ann, ben, mal):
    hers, his, nobodys = (site_name(d, stem) for stem in ("ann", "ben", "free"))
    await prove(d, ann, hers)
    await prove(d, ben, his)
    await d.run(mal, "link", lichess=hers)
    won = d.sites.play(export(white=hers, black=his))
    assert "is not Mal" in text_of(await d.run(mal, "elo", game=won, opponent=ben))
    assert "Ann 1–0 Ben" in text_of(await d.run(ben, "elo", game=won))

    await d.run(mal, "link", lichess=nobodys)
    lost = await d.run(ben, "elo", game=d.sites.play(export(white=nobodys, black=his)))
    assert "It counts once an organiser" in text_of(lost) and pinged(d, lost) == {"Mal"}
    assert "Only an organiser" in text_of(await d.press(mal, lost, "Confirm"))
    assert "Mal" not in await table(d, mal)
    assert "Confirm" not in labels(await d.press(olga, lost, "Confirm"))
    assert "Mal" in await table(d, mal)


async def test_a_name_that_turns_text_round_is_shown_plainly(d, olga, ben):
    odd = await d.join("Ann\u202eevil")
    await d.run(olga, "club together", coaches="on", share="on")
    await d.press(odd, await d.run(odd, "together"), "Opt in")
    await d.run(odd, "coach", allow=ben)
    await d.run(ben, "coach", allow=odd)
    walk = await d.press(odd, await d.review(odd, pgn(LEGAL)), "Key moments")
    await go_to(d, odd, walk, 10)
    await under_more(d, odd, walk, "Share")
    shown = [await d.posted(walk, "Shared by"), await d.run(ben, "coach")]
    assert all("Annevil" in text_of(each) for each in shown)
    assert "\u202e" not in str([(each["embeds"], each["components"]) for each in shown])


@pytest.mark.parametrize("sent", ["link", "its PGN", "another's game", "no game"])
async def test_a_game_is_credited_only_if_its_site_says_who_played(d, olga, ann, sent):
    await prove(d, ann, name := site_name(d, "ann"))
    await d.press(ann, await d.run(ann, "together"), "Opt in")
    await d.run(olga, "club together", share="on")
    game = export(OPERA, "Morphy" if sent == "another's game" else name, "Duke", ago=7200)
    game["players"]["white"]["rating"], game["players"]["black"]["rating"] = 1500, 2500
    link = d.sites.play(game)
    site = "https://lichess.org/NoSuch01" if sent == "no game" else link
    typed = pgn(OPERA, White=name, Black="Duke", WhiteElo="1500", BlackElo="2500", Site=site)
    await d.review(ann, link if sent == "link" else typed)
    assert "against Duke" in await games_of(d, ann)
    is_hers = sent in ("link", "its PGN")
    week = await d.press(olga, await d.run(olga, "club together"), "Preview the digest")
    assert ("Ann" in text_of(week)) == is_hers
    games = await d.press(ann, await d.run(ann, "progress"), "Games")
    await d.press(ann, await d.press(ann, games, "1"), "Best moment")
    assert ("a move that you found" in text_of(await under_more(d, ann, games, "Share"))) == is_hers
