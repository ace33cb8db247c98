"""The offer to prove a linked account, wherever one is shown."""

from collections.abc import Collection, Mapping

from bot.sites.finder import SITE_NAMES
from cogs.common import routes
from cogs.common.replies import Row, button


def proof_buttons(linked: Mapping[str, str], proven: Collection[str]) -> Row:
    return [
        button(f"Prove my {title} account", routes.PROVE.id(site))
        for site, title in SITE_NAMES.items()
        if site in linked and f"{site}:{linked[site]}" not in proven
    ]
