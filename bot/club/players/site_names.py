"""Whose a Lichess or Chess.com name is in a club: by a proof, else the roster, else a mere link."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.accounts.store import linkers_of, on_a_roster
from bot.club.ledger.reader import LedgerReader
from bot.club.players.likeness import spelling_key
from bot.club.values import Member, MembersAmong, Person, Player


@dataclass(frozen=True)
class SiteName:
    prover: int | None = None  # who may be in another server
    listed: Sequence[Player] = ()  # several, if a family shares it
    claimants: Sequence[int] = ()  # none, beside a proof or the roster

    def fits(self, person: Person) -> bool:
        if isinstance(person, Member):
            return person.id in (self.prover, *self.claimants, *(p.user_id for p in self.listed))
        written = (text for player in self.listed for text in (player.name, *player.spellings))
        return spelling_key(person.name) in map(spelling_key, written)

    async def bearers(self, members_among: MembersAmong) -> Sequence[Person]:
        """In this server. While there are claimants, it is only their word."""
        proven = await members_among([self.prover]) if self.prover else []
        listed = [player.person for player in self.listed]
        return proven or listed or await members_among(list(self.claimants))

    async def is_anothers(self, person: Person, members_among: MembersAmong) -> bool:
        """A guest here may be a member elsewhere, who has proved it there."""
        if self.fits(person) or self.claimants:
            return False
        return bool(
            (self.prover and isinstance(person, Member)) or await self.bearers(members_among)
        )


async def site_name(reader: LedgerReader, account: str | None) -> SiteName:
    """The account is such as "lichess:ann"."""
    if not account:
        return SiteName()
    prover, claimants = await linkers_of(reader.connection, account)
    listed = await reader.players(on_a_roster(account))
    return SiteName(prover, listed, () if listed else claimants)
