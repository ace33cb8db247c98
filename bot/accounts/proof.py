"""A member proves an account with a code in its profile, which needs no public address."""

from bot.accounts.store import AccountStore
from bot.errors import KibitzError
from bot.sites.finder import SITE_NAMES, GameFinder

WHERE = {"lichess": "the biography or the location", "chesscom": "the location"}


class Proofs:
    def __init__(self, accounts: AccountStore, finder: GameFinder) -> None:
        self._accounts, self._finder = accounts, finder

    async def code(self, member: int, site: str) -> tuple[str, str]:
        """The linked name, and the code that would prove it."""
        name = (await self._accounts.of(member)).get(site)
        if not name or not (code := await self._accounts.code(member, site, name)):
            raise KibitzError(f"Give your {SITE_NAMES[site]} name with /link first.")
        return name, code

    async def check(self, member: int, site: str) -> str:
        """Returns the name that is now proven."""
        name, code = await self.code(member, site)
        if f"{site}:{name}" in await self._accounts.proven(member):
            return name
        if code not in (await self._finder.site(site).profile_text(name)).lower():
            raise KibitzError(
                f"I do not see {code} in {WHERE[site]} of {name} on {SITE_NAMES[site]}. Save the "
                "profile and press Check again. A change can take a while to show."
            )
        await self._accounts.prove(member, site, name)
        return name
