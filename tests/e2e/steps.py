"""What many tests need done on the way, by the commands and buttons that people use."""

import itertools

import chess

from tests.e2e.driver import is_private, labels, text_of
from tests.standins.discord.world import MEMBER_PERMISSIONS, Upload

BRISK = {"KIBITZ_FOLLOWING__POLL_SECONDS": "0.2", "KIBITZ_FOLLOWING__REQUEST_SECONDS": "0.01"}
_numbers = itertools.count()


def site_name(d, stem):
    """A Lichess name of its own, since links and proofs hold in every server."""
    name = f"{stem}{next(_numbers)}"
    d.sites.replies[f"/api/user/{name}"] = {"id": name}
    return name


async def prove(d, who, name):
    card = await d.press(who, await d.run(who, "link", lichess=name), "Prove my Lichess account")
    assert "I do not see kibitz-" in text_of(await d.press(who, card, "Check"))
    d.sites.replies[f"/api/user/{name}"]["profile"] = {"bio": text_of(card)}
    proven = await d.press(who, card, "Check")
    assert f"You are {name}" in text_of(proven)
    return proven


async def erase(d, who):
    asked = await d.press(who, await d.run(who, "privacy"), "Erase my data")
    assert "Erased. Messages" in text_of(await d.press(who, asked, "Yes, erase it"))


def demote(organiser):
    organiser["permissions"] = str(MEMBER_PERMISSIONS)


async def import_file(d, olga, text, *answers):
    preview = await d.run(olga, "club import", file=Upload("club.csv", text.encode()))
    for answer in answers:
        await d.press(olga, preview, answer)
    await d.click(olga, preview, "Record")
    return await d.posted(preview, "Recorded:")


async def enter_sheet(d, who, text, **given):
    preview = await d.fill(who, d.slash(who, "club results", **given), text)
    await d.click(who, preview, "Record")
    return await d.posted(preview, "Recorded:")


async def table(d, who, **given):
    return (await d.run(who, "leaderboard", **given))["embeds"][0]["description"]


async def publish(d, olga, title):
    preview = await d.run(olga, "tournament pair")
    assert is_private(preview)
    await d.press(olga, preview, "Publish")
    return next(m for m in d.after(preview) if title in text_of(m) and not is_private(m))


async def first_round(d, olga, *players, **rules):
    """Of four, a Swiss pairs the first with the third and the fourth with the second."""
    card = await d.run(olga, "tournament create", name="Cup", first_colour="white", **rules)
    for player in players:
        await d.press(player, card, "Join")
    return await publish(d, olga, "round 1")


async def shows(d, message, text):
    await d.until(lambda: text in text_of(message))


def public(d, containing):
    return [message for message in d.seen_by_all if containing in text_of(message)]


def pinged(d, message):
    return {d.members[user]["user"]["username"] for user, each in d.pings if each is message}


def type_move(d, who, message, move):
    return d.fill(who, d.click(who, message, "Type a move"), move)


async def play(d, who, message, move):
    """On the move pad. `move` is in SAN, with no mark for check."""
    piece = chess.Piece.from_symbol(
        "K" if move[0] == "O" else move[0] if move[0].isupper() else "P"
    )
    await d.press(who, message, chess.piece_name(piece.piece_type).title())
    return await d.press(who, message, move)


async def under_more(d, who, message, label):
    """More stays open after a button that posts a new message."""
    if label not in labels(message):
        message = await d.press(who, message, "More")
    return await d.press(who, message, label)


async def go_to(d, who, walk, ply):
    if "Go to a key moment" not in labels(walk):
        await under_more(d, who, walk, "Go to…")
    return await d.press(who, walk, "Go to a key moment", str(ply))
