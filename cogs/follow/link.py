"""/link: a member's names on the sites, and proving that one is theirs."""

import re

from discord import ButtonStyle, app_commands
from discord.ext import commands

from bot.accounts.proof import WHERE
from bot.app import anywhere
from bot.errors import KibitzError, NotFoundError, SiteError
from bot.games.links import USERNAME
from bot.sites.finder import SITE_NAMES
from bot.text import one_line
from cogs.common import routes
from cogs.common.claim_offers import with_offers
from cogs.common.people import member
from cogs.common.proofs import proof_buttons
from cogs.common.replies import GREEN, Component, Reply, button, embed, link, note, plain
from cogs.common.responding import browse, browses, one_at_a_time, respond
from cogs.common.routes import Interaction

_PROFILES = {"lichess": r"lichess\.org/@/", "chesscom": r"chess\.com/(?:\w\w/)?member/"}
_PROFILE_SETTINGS = {
    "lichess": "https://lichess.org/account/profile",
    "chesscom": "https://www.chess.com/settings/profile",
}


class Linking(commands.Cog):
    @app_commands.command()
    @anywhere
    async def link(
        self, interaction: Interaction, lichess: str | None = None, chesscom: str | None = None
    ) -> None:
        """Store your Lichess and Chess.com names, or see them

        Args:
            lichess: Your Lichess name, or - to forget it
            chesscom: Your Chess.com name, or - to forget it
        """
        names = {"lichess": lichess, "chesscom": chesscom}
        given = {site: _bare(name, site) for site, name in names.items() if name}
        await respond(interaction, _link(interaction, given), private=True)


def _bare(name: str, site: str) -> str:
    """On a phone, a profile's address is easier to paste than its name."""
    address = re.search(rf"{_PROFILES[site]}({USERNAME.pattern})(?![\w-])", name, re.IGNORECASE)
    return address[1] if address else name.strip().lstrip("@")


async def _link(interaction: Interaction, given: dict[str, str]) -> Reply:
    services, unchecked = interaction.client.services, ""
    for site, name in given.items():
        if name == "-":
            continue
        if not USERNAME.fullmatch(name):
            raise KibitzError(f"“{one_line(name)}” is not a {SITE_NAMES[site]} username.")
        try:
            await services.finder.site(site).profile_text(name)
        except NotFoundError:
            raise KibitzError(f"{SITE_NAMES[site]} has no player called {name}.") from None
        except SiteError:
            unchecked += f"\n{SITE_NAMES[site]} did not answer, so check the spelling yourself."
    for site, name in given.items():
        await services.accounts.link(interaction.user.id, site, None if name == "-" else name)
    if given:
        await services.following.followers.links_changed(interaction.user.id)
        await services.following.histories.links_changed(interaction.user.id)
    linked = await services.accounts.of(interaction.user.id)
    proven = await services.accounts.proven(interaction.user.id)
    lines, row = [], list[Component]()
    for site, title in SITE_NAMES.items():
        is_proven = f"{site}:{linked.get(site)}" in proven
        lines.append(f"{title}: {linked.get(site, 'not linked')}{' (proven)' if is_proven else ''}")
    if linked:
        lines.append("/review game:last takes your latest finished game.")
        lines.append("/openings shows what you play.")
        row += proof_buttons(linked, proven)
    if linked and services.settings.following.members:
        lines.append("/follow reviews your new games quietly, for /progress and /train.")
        row.insert(0, button("Follow my games", routes.FOLLOW.id(), ButtonStyle.primary))
    reply = note("\n".join(lines) + unchecked, row)
    return await with_offers(interaction, reply, [member(interaction.user)])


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
    return Reply(shown, [[link("Edit my profile", _PROFILE_SETTINGS[site]), check]])


@routes.CHECK_PROOF.handler
async def _check(interaction: Interaction, site: str) -> None:
    async def reply() -> Reply:
        name = await interaction.client.services.following.proofs.check(interaction.user.id, site)
        title = f"✓ You are {plain(name)} on {SITE_NAMES[site]}"
        shown = embed(title, "You can take the code out of your profile now.", colour=GREEN)
        return await with_offers(interaction, Reply(shown), [member(interaction.user)])

    with one_at_a_time(("proof", interaction.user.id)):
        await browse(interaction, reply())
