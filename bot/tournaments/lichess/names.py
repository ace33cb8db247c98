"""Which Lichess account a challenge is made for."""

from collections.abc import Sequence

import sqlalchemy as sa

from bot.club.ledger.reader import LedgerReader
from bot.club.players.site_names import site_name
from bot.errors import KibitzError
from bot.games.links import USERNAME
from bot.storage.tables import ACCOUNT


async def lichess_name(
    reader: LedgerReader, player: str, user_id: int | None, handles: Sequence[str]
) -> str:
    """A proven one, else the roster's, else a link that neither gives to somebody else."""
    own = sa.select(ACCOUNT).filter_by(user_id=user_id, site="lichess")
    linked: str | None = await reader.connection.scalar(own)
    bearer = await site_name(reader, linked)
    listed = next((h for h in reversed(handles) if h.startswith("lichess:")), None)
    account = listed or (linked if user_id in bearer.claimants else None)
    account = linked if linked and bearer.prover == user_id else account
    if USERNAME.fullmatch(name := (account or "").removeprefix("lichess:")):
        return name
    if linked:
        raise KibitzError(
            f"The Lichess name that {player} has linked is somebody else's, by a proof "
            "or the roster. They can prove it with /link. Or play, and report the result here."
        )
    who = "An organiser can give it"
    if user_id:
        who = "They can give it with /link, or an organiser"
    raise KibitzError(
        f"I have no Lichess name for {player}. {who} in the roster. Or play, and "
        "report the result here."
    )
