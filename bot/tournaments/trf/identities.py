"""Who each entrant is in a report: as an imported file had it, or else by their particulars."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from bot.club.dates import Order
from bot.club.players.likeness import spelling_key, turned
from bot.club.players.particulars import Particulars, is_blank, read_fact
from bot.errors import KibitzError
from bot.tournaments.event import Entrant, Event
from bot.tournaments.formats.grid import ReportedPlayer

# The keys of an entrant's `as_reported`: their two lines, the federation that the second begins
# with, other federations' lines, and their particulars at the import.
LINE, NATIONAL, CODE, OTHERS, THEN = "line", "national", "code", "others", "then"
_FIDE = {
    **{key: key for key in ("name", "sex", "title", "federation", "born")},
    "id": "fide_id",
}
_NATIONAL = {"id": "national_id", "rating": "national_rating"}


def facts_in(as_reported: Mapping[str, Any], order: Order | None) -> dict[str, Any]:
    """The particulars that a file gives. Without a FIDE id, its rating may be of any kind."""
    line, national = as_reported.get(LINE, {}), as_reported.get(NATIONAL, {})
    written = {fact: line.get(column, "") for column, fact in _FIDE.items()}
    written |= {fact: national.get(column, "") for column, fact in _NATIONAL.items()}
    if not is_blank(written["fide_id"]):
        written["fide_rating"] = line.get("rating", "")
    elif turned(written["name"]) == written["name"]:
        del written["name"]
    facts: dict[str, Any] = {}
    for fact, text in written.items():
        with suppress(KibitzError):  # it stays in the event's own report all the same
            facts |= {} if is_blank(text) else {fact: read_fact(fact, text, order)}
    return facts


def is_for_fide(event: Event) -> bool:
    """Then the rating column is for FIDE's ratings alone."""
    known = (Particulars(**entrant.particulars) for entrant in event.entrants)
    return any(own.fide_id or own.fide_rating for own in known)


def main_line(entrant: Entrant, has_fide_ratings: bool) -> ReportedPlayer:
    line = ReportedPlayer(**_columns(entrant, LINE, _FIDE))
    if LINE in entrant.as_reported:
        rating = entrant.as_reported[LINE].get("rating", "")
    else:
        rating = entrant.particulars.get("fide_rating") if has_fide_ratings else entrant.rating
    return line._replace(name=line.name or entrant.name, rating=str(rating or ""))


def national_line(entrant: Entrant) -> ReportedPlayer | None:
    written = entrant.as_reported.get(NATIONAL, {})
    columns = {**written, **_columns(entrant, NATIONAL, _NATIONAL)}
    if LINE in entrant.as_reported and not (written or columns["id"]):
        return None  # today's rating is not the one that they had there
    columns["rating"] = written.get("rating") or columns["rating"]
    return ReportedPlayer(**columns) if any(columns.values()) else None


def has_a_surname(entrant: Entrant) -> bool:
    """Whether somebody has said how their name goes in a report."""
    return bool(entrant.particulars.get("name")) or "," in main_line(entrant, False).name


def _columns(entrant: Entrant, which: str, facts: Mapping[str, str]) -> dict[str, str]:
    """What an organiser has corrected since the import comes before the file."""
    written, then = entrant.as_reported.get(which, {}), entrant.as_reported.get(THEN, {})
    found = {}
    for column, fact in facts.items():
        now = entrant.particulars.get(fact, "")
        is_as_imported = column in written and now == then.get(fact, "")
        own = f"{now}-00-00"[:10].replace("-", "/") if fact == "born" and now else str(now)
        found[column] = written[column] if is_as_imported else own
    return found


def for_members(entrant: Entrant) -> Entrant:
    """With nothing that only organisers may see."""
    own = Particulars(**entrant.particulars)
    is_the_club_name = spelling_key(own.name) == spelling_key(entrant.name)
    shown = replace(own.public, name=own.name * is_the_club_name)
    rating = {LINE: {"rating": entrant.as_reported.get(LINE, {}).get("rating", "")}}
    return replace(
        entrant, particulars=shown.stored, as_reported=rating if entrant.as_reported else {}
    )
