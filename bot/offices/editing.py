"""Organisers give, by hand, what a report needs to know of players and events."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from bot.club.ledger.change import Change
from bot.club.players.particulars import Particulars, is_blank, read_fact
from bot.club.values import Person, Player, name_key
from bot.errors import KibitzError, SiteError
from bot.sites.lichess import Lichess
from bot.storage.tables import players, tournaments
from bot.text import normalise, one_line
from bot.tournaments.event import Entrant, Event
from bot.tournaments.trf.head import ReportHead
from bot.tournaments.trf.identities import has_a_surname

_ON_LICHESS = {
    "name": "name",
    "federation": "federation",
    "title": "title",
    "born": "year",
    "fide_rating": "standard",
}


async def set_particulars(change: Change, person: Person, given: Mapping[str, str]) -> Player:
    """A fact that is given as none is taken away."""
    player, order = await change.enrol_known(person), change.settings.date_order
    facts = {k: "" if is_blank(text) else read_fact(k, text, order) for k, text in given.items()}
    wanted = Particulars(**{**player.particulars, **facts}).stored
    if facts.get("fide_id"):
        for other in await change.players(players.c.merged_into.is_(None), change.is_known):
            if other.id != player.id and other.particulars.get("fide_id") == facts["fide_id"]:
                raise KibitzError(
                    f"{other.name} has that FIDE id. If they are one person, use /club merge."
                )
    await change.update(players, {player.id: {"particulars": wanted}})
    [player] = await change.players(players.c.id == player.id)
    return player


async def from_fides_list(
    lichess: Lichess, fide_id: str, known: Mapping[str, Any]
) -> dict[str, str]:
    """As Lichess keeps a copy of it. A date of birth is not replaced by its year."""
    listed = await lichess.fide_player(str(read_fact("fide_id", fide_id)))
    if not isinstance(listed.get("name"), str):
        raise SiteError("Lichess sent something that I cannot read. Try again later.")
    found = {fact: str(listed[key]) for fact, key in _ON_LICHESS.items() if listed.get(key)}
    if str(known.get("born", "")).startswith(found.get("born", "-")):
        del found["born"]
    return found


async def set_details(change: Change, sections: Sequence[Event], given: Mapping[str, str]) -> None:
    heads = {event.id: ReportHead.of(event).with_details(given) for event in sections}
    await change.update(tournaments, {own: {"report": head.stored} for own, head in heads.items()})


def without_surnames(sections: Sequence[Event]) -> list[Entrant]:
    entrants = (entrant for event in sections for entrant in event.entrants)
    return [e for e in entrants if e.player_id and " " in e.name and not has_a_surname(e)]


def proposed_name(entrant: Entrant) -> str:
    """For an organiser to check. Words in lower case go with the last, as in van der Berg."""
    *given, surname = entrant.name.split()
    while len(given) > 1 and given[-1].islower():
        surname = f"{given.pop()} {surname}"
    return f"{surname}, {' '.join(given)}"


async def set_surnames(change: Change, sections: Sequence[Event], text: str) -> list[str]:
    """Each line has the words of one entrant's name, with a comma after the surname."""
    by_words: dict[tuple[str, ...], list[Entrant]] = {}
    for entrant in without_surnames(sections):
        by_words.setdefault(_words(entrant.name), []).append(entrant)
    wanted = {}
    for name in filter(None, map(one_line, normalise(text).split("\n"))):
        if not re.fullmatch(r"[^,]+,[^,]+", name):
            raise KibitzError(f"“{name}” needs one comma, after the surname. Nothing was changed.")
        if not by_words.get(_words(name)):
            raise KibitzError(
                f"“{name}” does not have the words of a name that needs checking. To spell a name "
                "otherwise, use /federation player. Nothing was changed."
            )
        entrant = by_words[_words(name)].pop(0)
        wanted[entrant.player_id or 0] = {"particulars": {**entrant.particulars, "name": name}}
    await change.update(players, wanted)
    return [each["particulars"]["name"] for each in wanted.values()]


def _words(name: str) -> tuple[str, ...]:
    return tuple(sorted(name_key(name).split()))
