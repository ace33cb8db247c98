"""Proving a linked account."""

from discord import ButtonStyle

from bot.accounts.proof import WHERE
from bot.sites.finder import SITE_NAMES
from cogs.common import routes
from cogs.common.claim_offers import with_offers
from cogs.common.people import member
from cogs.common.replies import GREEN, Reply, button, embed, link, plain
from cogs.common.responding import browse, browses, one_at_a_time
from cogs.common.routes import Interaction

_PROFILES = {
    "lichess": "https://lichess.org/account/profile",
    "chesscom": "https://www.chess.com/settings/profile",
}


@routes.PROVE.handler
@browses
async def _prove(interaction: Interaction, site: str) -> Reply:
    name, code = await interaction.client.services.following.proofs.code(interaction.user.id, site)
    shown = embed(
        f"Prove that you are {plain(name)} on {SITE_NAMES[site]}",
        f"Put this code in {WHERE[site]} of your profile, save it, and press Check.",
        f"```{code}```",
        "Then a club's digest can name you for your games, if you opt in, and a club can count "
        "your linked games without confirmation.",
    )
    check = button("Check", routes.CHECK_PROOF.id(site), ButtonStyle.primary)
    return Reply(shown, [[link("Edit my profile", _PROFILES[site]), check]])


@routes.CHECK_PROOF.handler
async def _check(interaction: Interaction, site: str) -> None:
    async def reply() -> Reply:
        name = await interaction.client.services.following.proofs.check(interaction.user.id, site)
        title = f"✓ You are {plain(name)} on {SITE_NAMES[site]}"
        shown = embed(title, "You can take the code out of your profile now.", colour=GREEN)
        return await with_offers(interaction, Reply(shown), [member(interaction.user)])

    with one_at_a_time(("proof", interaction.user.id)):
        await browse(interaction, reply())
