"""An edit of a tournament, an entry, a round or a board, in words."""

from collections.abc import Mapping
from typing import Any

from bot.club.ledger.reader import LedgerReader
from bot.storage.tables import boards, entrants, ladder_steps, metadata, rounds, tournaments
from bot.tournaments.boards.states import EntryState, EventState

_MARKS = {
    "+-": "White wins by forfeit",
    "-+": "Black wins by forfeit",
    "--": "both forfeit",
    "U": "pairing bye",
    "F": "full-point bye",
    "H": "half-point bye",
    None: "open",
}
_ENTRY_EDITS = {
    "byes": "byes changed",
    "checked_in": "check-in",
    "player_id": "follows a merge",
    "rating": "seeded",
    "seed": "seeded",
}


async def described_part(reader: LedgerReader, edit: Any, names: Mapping[int, str]) -> str:
    async def row(table_name: str, row_id: int) -> Any:
        table = metadata.tables[table_name]
        return (await reader.connection.execute(table.select().filter_by(id=row_id))).one()

    own, after = await row(edit.subject, edit.row_id), edit.after
    if edit.subject == tournaments.name:
        if edit.before.get("state") == EventState.UNDONE:
            return f"{own.name}: set up"
        said = after.get("state") or f"changed {', '.join(after).replace('_', ' ')}"
        return f"{own.name}: {said}"
    event = (await row(tournaments.name, own.tournament_id)).name
    if edit.subject == entrants.name:
        said = after.get("state") or _ENTRY_EDITS[next(iter(after))]
        who = names.get(own.player_id, own.name)
        return f"{event}, {who}: {'entered' if said == EntryState.PLAYING else said}"
    if edit.subject == ladder_steps.name:
        player_id = own.entrant_id and (await row(entrants.name, own.entrant_id)).player_id
        said = own.kind + " undone" * (not after["is_listed"])
        return f"{event}, {names[player_id]}: {said}" if player_id else f"{event}: {said}"
    if edit.subject == rounds.name:
        said = "published" if after["is_published"] else "taken back"
        return f"{event}, round {own.number}: {said}"
    assert edit.subject == boards.name
    number = (await row(rounds.name, own.round_id)).number
    said = _MARKS.get(after["marks"], "score kept") if "marks" in after else "changed by hand"
    if own.black_id:
        return f"{await reader.boards.label_of(own.id)}: {said}"
    return f"{event}, round {number}, bye: {said}"
