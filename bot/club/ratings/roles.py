"""Roles that members earn by their rating in the main pool."""

from bot.club.ledger.change import Change
from bot.club.ledger.reader import LedgerReader
from bot.club.settings import MAIN_POOL
from bot.club.standings import leaderboard
from bot.errors import KibitzError
from bot.scoring.rounding import whole


async def set_band(change: Change, role_id: int, floor: int | None) -> None:
    """With no floor, the role is no longer assigned."""
    bands = {role: low for role, low in change.settings.role_bands.items() if role != role_id}
    if floor is not None:
        if role_id == change.settings.organiser_role:
            raise KibitzError("The organiser role cannot be earned by rating.")
        bands[role_id] = floor
    await change.configure(role_bands=bands)


async def earned_roles(reader: LedgerReader) -> dict[int, int | None]:
    """For each rated member, the highest band that their rating reaches as it is shown."""
    bands = reader.settings.role_bands

    def earned(rating: float) -> int | None:
        reached = (role_id for role_id, floor in bands.items() if floor <= whole(rating))
        return max(reached, key=bands.__getitem__, default=None)

    return {r.user_id: earned(r.rating) for r in await leaderboard(reader, MAIN_POOL) if r.user_id}
