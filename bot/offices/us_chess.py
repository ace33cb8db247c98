"""An event and its sections as US Chess's rating report, format 2C: three dBase III files."""

import io
import re
import tempfile
import unicodedata
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from pathlib import Path

from bot.club.players.likeness import without_accents
from bot.errors import KibitzError
from bot.offices.fide import lacking, unknown_surnames
from bot.tournaments.event import Entrant, Event, PlayersRound, RankedBy
from bot.tournaments.points import Mark
from bot.tournaments.trf.head import ReportHead, plain_clock
from bot.tournaments.trf.identities import main_line, national_line

_Row = dict[str, tuple[int, str | int | date]]  # each field's width and value
_EVENT_ID = "KIBITZ"  # it only ties the three files together
_PLAYED = {Mark.WIN: "W", Mark.DRAW: "D", Mark.LOSS: "L"}
_FORFEITS = {Mark.FORFEIT_WIN: "X0", Mark.FORFEIT_LOSS: "F0"}
_DETAILS = {
    "affiliate": "affiliate id",
    "director_id": "chief director's id",
    "city": "city",
    "state": "state",
    "zip": "ZIP code",
    "clock": "time control",
}
_MOST_ROUNDS = 99  # a field's name has two digits for it


def us_chess_report(sections: Sequence[Event]) -> bytes:
    """A zip file."""
    _require_reportable(sections)
    rounds = max(map(_rounds, sections))
    files = {
        "THEXPORT.DBF": [_header(sections)],
        "TSEXPORT.DBF": [_section(number, each) for number, each in enumerate(sections, 1)],
        "TDEXPORT.DBF": [
            _player(number, each, entrant, rounds)
            for number, each in enumerate(sections, 1)
            for entrant in each.entrants
        ],
    }
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, rows in files.items():
            archive.writestr(name, _as_dbase(rows))
    return packed.getvalue()


def us_chess_lacks(sections: Sequence[Event]) -> Iterator[str]:
    heads = [ReportHead.of(each) for each in sections]
    if missing := [w for key, w in _DETAILS.items() if not all(h.detail(key) for h in heads)]:
        yield f"The event's {', '.join(missing)}. Use /federation event."
    if any(head.detail("clock") and not _rating_system(head) for head in heads):
        yield "Its rating system, which I cannot tell from that time control."
    if not all(each.is_over for each in sections):
        yield "Its later rounds, as it is not over."
    entrants = [entrant for each in sections for entrant in each.entrants]
    yield from lacking("The eight-digit US Chess id", [e for e in entrants if not _member_id(e)])
    yield from unknown_surnames(entrants)
    unwritable = [e for e in entrants if "?" in _ascii(main_line(e, False).name)]
    yield from lacking("The name in Latin letters", unwritable)
    games = (board for each in sections for its in each.rounds for board in its.games)
    if any(board.marks in ("00", "0=", "=0") for board in games):
        yield "A ruling on games with under a point in all, which US Chess will query."


def _require_reportable(sections: Sequence[Event]) -> None:
    for event in sections:
        if not event.format.is_run_here or event.format.ranked_by is not RankedBy.POINTS:
            raise KibitzError(f"US Chess's report cannot describe a {event.format.name}.")
        if not event.rounds or any(each.unsettled for each in event.rounds):
            raise KibitzError(f"{event.name} needs a round, and a result on every board, first.")
        if _rounds(event) > _MOST_ROUNDS:
            raise KibitzError(f"US Chess's report holds up to {_MOST_ROUNDS} games a player.")


def _rounds(event: Event) -> int:
    """Each game of a pairing counts as one."""
    return len(event.rounds) * event.games


def _header(sections: Sequence[Event]) -> _Row:
    detail = ReportHead.of(sections[0]).detail
    days = [each.day for event in sections for each in event.rounds]
    return {
        "H_FORMAT": (5, "2C"),
        "H_PROGRAM": (10, "KIBITZ"),
        "H_EVENT_ID": (12, _EVENT_ID),
        "H_NAME": (35, sections[0].whole_name),
        "H_TOT_SECT": (2, len(sections)),
        "H_BEG_DATE": (8, min(days)),
        "H_END_DATE": (8, max(days)),
        "H_AFF_ID": (8, detail("affiliate")),
        "H_CITY": (21, detail("city")),
        "H_STATE": (2, detail("state")),
        "H_ZIPCODE": (10, detail("zip")),
        "H_COUNTRY": (21, "USA"),
        "H_SENDCROS": (1, "N"),
        "H_CTD_ID": (8, detail("director_id")),
        "H_ATD_ID": (8, ""),
        "H_OTHER_TD": (255, ""),
    }


def _section(number: int, event: Event) -> _Row:
    head, days = ReportHead.of(event), [each.day for each in event.rounds]
    clock = plain_clock(head.detail("clock"))
    written = "G/{};{}{}".format(*clock).replace("+0", "d0") if clock else head.detail("clock")
    return {
        "S_EVENT_ID": (12, _EVENT_ID),
        "S_SEC_NUM": (2, number),
        "S_SEC_NAME": (30, event.section or event.name),
        "S_R_SYSTEM": (1, _rating_system(head)),
        "S_TIMECTL": (40, written),
        "S_CTD_ID": (8, head.detail("director_id")),
        "S_ATD_ID": (8, ""),
        "S_TRN_TYPE": (1, "S"),  # for a round robin too, since its cells go by round
        "S_TOT_RNDS": (2, _rounds(event)),
        "S_LST_PAIR": (4, len(event.entrants)),
        "S_BEG_DATE": (8, min(days)),
        "S_END_DATE": (8, max(days)),
        "S_SCH_LVL": (1, "N"),
        "S_GR_PRIX": (1, "N"),
        "S_GP_PTS": (3, 0),
        "S_FIDE": (1, "N"),
    }


def _rating_system(head: ReportHead) -> str:
    """Regular, dual, quick or blitz, by the minutes plus the seconds for each move."""
    if not (clock := plain_clock(head.detail("clock"))):
        return "R" if re.search(r"SD ?/", head.detail("clock"), re.IGNORECASE) else ""
    total = clock[0] + clock[2]
    return "R" if total > 65 else "D" if total >= 30 else "Q" if total > 10 else "B" * (total >= 5)


def _player(section: int, event: Event, entrant: Entrant, rounds: int) -> _Row:
    national = national_line(entrant)
    cells = [_cell(event, turn) for turn in event.scorecards[entrant.id]]
    cells += ["U0"] * (rounds - len(cells))
    return {
        "D_EVENT_ID": (12, _EVENT_ID),
        "D_SEC_NUM": (2, section),
        "D_PAIR_NUM": (4, event.numbers[entrant.id]),
        "D_MEM_ID": (8, _member_id(entrant)),
        "D_NAME": (30, main_line(entrant, False).name.upper()),
        "D_STATE": (2, ""),
        "D_RATING": (4, (national and national.rating) or 0),
        **{f"D_RND{number:02}": (7, cell) for number, cell in enumerate(cells, 1)},
    }


def _member_id(entrant: Entrant) -> str:
    national = national_line(entrant)
    return national.id if national and re.fullmatch("[0-9]{8}", national.id) else ""


def _cell(event: Event, turn: PlayersRound) -> str:
    if turn.opponent and turn.is_played:
        return f"{_PLAYED[turn.mark]}{event.numbers[turn.opponent]}{'W' if turn.is_white else 'B'}"
    byes = {event.scoring.win: "B0", event.scoring.draw: "H0", 0: "U0"}
    return _FORFEITS.get(turn.mark) or byes[event.scoring.total(turn.mark)]


def _ascii(text: str) -> str:
    def bare(letter: str) -> str:
        return (
            without_accents(letter.lower()).upper() if letter.isupper() else without_accents(letter)
        )

    letters = map(bare, unicodedata.normalize("NFC", text).replace("ß", "ss").replace("’", "'"))
    return "".join(letters).encode("ascii", "replace").decode()


def _as_dbase(rows: Sequence[Mapping[str, tuple[int, str | int | date]]]) -> bytes:
    import dbf  # slow to import, and seldom needed

    fields = [
        f"{name} D" if isinstance(value, date) else f"{name} C({width})"
        for name, (width, value) in rows[0].items()
    ]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "table.dbf")
        table = dbf.Table(str(file), fields, dbf_type="db3", codepage="ascii")
        with table:
            for row in rows:
                cells = row.values()
                table.append(
                    tuple(v if isinstance(v, date) else _ascii(str(v))[:w] for w, v in cells)
                )
        return file.read_bytes()
