"""What each player is called in public. Every name on a page comes from here."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from datetime import date
from typing import NamedTuple

from bot.club.players.likeness import spelling_key, turned
from bot.club.players.particulars import Particulars
from bot.club.values import Player, name_key

WITHHELD, STRANGER, FORMER = "Name withheld", "Lichess player", "Former player"
_GENERATION = re.compile(r",? (?:jr|sr|jnr|snr|ii|iii|iv)\.?$", re.IGNORECASE)
_TITLE = re.compile(r"^(?:[WA]?[GIFCN]M|(?:Dr|Mr|Mrs|Ms|Miss|Prof)\.?) ")
_LETTERS = r"[^\W\d_]+(?:['’-][^\W\d_]+)*"


class PublicName(NamedTuple):
    text: str
    has_a_page: bool = False
    # Whether the dates and links of their games may be shown. A link gives their site name away.
    is_open: bool = False


def public_names(
    people: Sequence[Player],
    site_names: Collection[str],
    reported: Collection[int],
    public_tags: Collection[str],
    today: date,
    in_full: bool,
) -> dict[int, PublicName]:
    """`site_names` has the keys of names that are accounts'. `reported` have been in a TRF file."""
    names, seen = {}, Counter[str]()
    for player in (each for each in people if not each.merged_into):
        own = Particulars(**player.particulars)
        is_guarded = own.may_be_a_child(today) or any(t not in public_tags for t in player.tags)
        if player.is_former:
            names[player.id] = PublicName(FORMER)
        elif player.is_off_page or _gives_an_account_away(player, site_names):
            names[player.id] = PublicName(WITHHELD)
        elif player.is_visitor:  # of whom the club knows neither their age nor their wishes
            names[player.id] = PublicName(_visitors_name(player.name))
        else:
            is_short = is_guarded or not in_full
            text = (
                _players_name(player, is_guarded, player.id in reported)
                if is_short
                else player.name
            )
            seen[text] += 1
            text += f" ({seen[text]})" * (seen[text] > 1)
            names[player.id] = PublicName(text, True, bool(player.user_id) and not is_guarded)
    return names


def _players_name(player: Player, is_guarded: bool, is_reported: bool) -> str:
    """Initials alone, where the word that would be shown may hold their surname."""
    noted = Particulars(**player.particulars).name
    is_run_together = is_guarded and _is_run_together(player.name)
    is_theirs = _words(noted) == _words(player.name) or (is_run_together and noted)
    written = noted if is_theirs else player.name
    short = short_name(written)
    # A report may put the surname first without a comma.
    is_unordered = is_reported and not (player.user_id or player.on_roster or "," in written)
    is_unclear = is_unordered if " " in short else is_run_together
    return _initials(short) if is_unclear and short != WITHHELD else short


def _initials(short: str) -> str:
    return " ".join((f"{short[0]}.", *short.split()[1:]))


def _words(name: str) -> list[str]:
    return sorted(spelling_key(name).split())


def _is_run_together(name: str) -> bool:
    """One word that is not written as a first name is, such as annlee2015."""
    is_a_first_name = re.fullmatch(_LETTERS, name) and name == name.title()
    return " " not in name and not is_a_first_name


def _visitors_name(written: str) -> str:
    """On a league's card, a lone word or the one in “Hartley J.” may well be the surname."""
    short = short_name(written)
    has_initials = re.fullmatch(rf"{_LETTERS}(?: [^\W\d_]{{1,2}}\.?)+", written)
    if " " not in short or (has_initials and not written[-1].islower()):
        return _initials(short)
    return short


def _gives_an_account_away(player: Player, site_names: Collection[str]) -> bool:
    words = (
        {player.name, *re.findall(r"[\w-]+", player.name)} if "(" in player.name else {player.name}
    )
    own = {
        name_key(handle.partition(":")[2]) for handle in player.handles if handle[:7] != "discord"
    }
    is_a_handle = any(name_key(word) in site_names or name_key(word) in own for word in words)
    # Nobody has vouched for such a guest's name, which has usually come with an online game.
    is_a_handle |= not (player.user_id or player.is_listed) and _is_run_together(player.name)
    return is_a_handle or bool(re.search(r"\d{15}|://|@", player.name))


def short_name(name: str) -> str:
    """A first name and an initial, such as Ed B. for Ed van der Berg."""
    bare = _TITLE.sub("", _GENERATION.sub("", re.sub(r"\(.*?\)|\[.*?\]", " ", name).strip()))
    surname, _, given = bare.partition(",") if turned(bare) != bare else ("", "", bare)
    words, last = re.findall(_LETTERS, given), re.findall(_LETTERS, surname)
    if len(words) == 1 and not last:  # AnnLee, or a name in Chinese or Korean
        is_wide = unicodedata.east_asian_width(words[0][0]) == "W"
        words = [words[0][0] + "…"] if is_wide else re.split(r"(?<=[a-z]{2})(?=[A-Z])", words[0])
    if not last and len(words) > 1:
        is_surname_first = words[0].isupper() and len(words[0]) > 2 and not words[-1].isupper()
        words, last = (words[-1:], words[:1]) if is_surname_first else (words[:1], words[-1:])
    if not words:
        return WITHHELD
    first = words[0] + "." * (len(words[0]) == 1)
    return f"{first} {last[-1][0].upper()}." if last else first
