"""Other people's events, played again through the store, a round at a time."""

import csv
import os
import re

import pytest

from bot.club.values import Guest
from bot.tournaments import berger, board_results, byes, entries, rules
from bot.tournaments.board_results import BoardResult
from bot.tournaments.formats.round_robin import RoundRobin
from bot.tournaments.points import Mark
from bot.tournaments.store import load
from tests.club.office import OLGA
from tests.samples import SHARED, needs_shared_data

FOLDER = SHARED / "tournaments"
pytestmark = needs_shared_data
# These were paired by other rules, so their boards are set by hand.
NOT_OUR_PAIRINGS = ("lichess-13p", "trf16-52p-unfinished", "fide-swiss", "fide-round-robin")
COLUMNS = {
    "buchholz": "BH",
    "buchholz_cut1": "BH/C1",
    "sonneborn_berger": "SB",
    "wins": "WIN",
    "won": "WON",
    "progressive": "PS",
}


def files(*folders):
    """Of the many generated Swiss events, every third, unless ALL_EVENTS is set."""
    steps = {} if os.environ.get("ALL_EVENTS") else {"swiss": 3}
    found = [
        file
        for folder in folders
        for file in sorted((FOLDER / folder).glob("*.trf"))[:: steps.get(folder)]
    ]
    return pytest.mark.parametrize("file", found, ids=lambda file: file.stem)


class Script:
    """A file's facts, read without the product's reader."""

    def __init__(self, file):
        self.text = file.read_text()
        rows = [line for line in self.text.splitlines() if line.startswith("001")]
        self.ratings = [int(row[48:52].strip() or 0) for row in rows]
        self.cells = {
            own: [
                (int(row[at : at + 4].strip() or 0), row[at + 5], row[at + 7])
                for at in range(91, len(row.rstrip()), 10)
            ]
            for own, row in enumerate(rows, 1)
        }
        self.rounds = max(n for own in self.cells.values() for n, c in enumerate(own, 1) if c[0])
        self.is_swiss = "Swiss" in self.text
        self.apart = re.findall(r"^260 \d+ \d+ +(\d+) +(\d+)", self.text, re.MULTILINE)

    def mark(self, own, number):
        opponent, _, mark = (
            self.cells[own][number - 1] if number <= len(self.cells[own]) else (0, "", "?")
        )
        return "Z" if mark in "- " and not opponent else mark

    def boards(self, number):
        found = {}
        for own, cells in self.cells.items():
            opponent, colour, mark = cells[number - 1] if number <= len(cells) else (0, "", "")
            if colour == "w" and opponent:
                found[own, opponent] = mark + self.mark(opponent, number)
            elif mark == "U":
                found[own, 0] = mark
        return found

    def without_rounds(self):
        def emptied(line):
            own = int(line[0][4:8])
            return f"{line[0][:14]}{name(own):33}{line[0][47:80]} 0.0 {own:4}"

        return re.sub("^001.*", emptied, self.text, flags=re.MULTILINE)


def name(own):
    return f"Player {own:03}"


def numbered(event, boards):
    return [
        (int(event.by_id[b.white].name[-3:]), int(event.by_id[b.black].name[-3:]) if b.black else 0)
        for b in boards
        if b.black or b.marks == Mark.PAIRING_BYE
    ]


async def set_up(hall, script):
    """Returns who is yet to enter, with their first round."""
    if not (
        script.is_swiss and all(script.ratings) and script.ratings == sorted(script.ratings)[::-1]
    ):
        await hall.import_report(script.without_rounds())
        return {}
    planned = int(re.search(r"^142 (\d+)", script.text, re.MULTILINE)[1])
    await hall.create([], rounds=planned, top_has_white="152 W" in script.text)
    kept_apart = {int(own) for pair in script.apart for own in pair}
    return {
        own: 1 if own in kept_apart else next((n for n, c in enumerate(cells, 1) if c[2] != "Z"), 1)
        for own, cells in script.cells.items()
    }


async def prepare(hall, script, number, entering):
    """Late entries, withdrawals and byes, as the organiser would hear of them."""
    async with hall.change("tournament") as change:
        event = await load(change, (await hall.event()).id)
        for own in [own for own, first in entering.items() if first == number]:
            event = await entries.enter(change, event, [Guest(name(own))], script.ratings[own - 1])
        for pair in script.apart if entering and number == 1 else ():
            group = [event.entrant_called(name(int(own))) for own in pair]
            await rules.keep_apart(change, event, group, True)
            event = await load(change, event.id)
        for entrant in [e for e in event.entrants if e.is_playing and script.is_swiss]:
            own = int(entrant.name[-3:])
            rest = {script.mark(own, later) for later in range(number, script.rounds + 1)}
            if rest == {"Z"} and any(turn.board for turn in event.turns[entrant.id]):
                await entries.withdraw(change, event, [entrant])
            elif (mark := script.mark(own, number)) in "ZHF":
                await byes.book_bye(change, event, entrant, number, Mark(mark))


async def play_out(hall, script, number, is_by_hand):
    wanted, proposal = script.boards(number), await hall.propose()
    if is_by_hand:
        lines = [f"{name(w)} - {name(b)}" if b else f"{name(w)} bye" for w, b in wanted]
        proposal = await hall.director.revise(hall.by, proposal.draft_id, "\n".join(lines))
    await hall.publish(proposal)
    async with hall.change("tournament") as change:
        event = await load(change, proposal.event.id)
        published = numbered(event, event.round(number).boards)
        assert sorted(published) == sorted(wanted), f"round {number}"
        for board, pair in zip(event.round(number).games, published, strict=False):
            await board_results.set_result(
                change, OLGA, event, board, BoardResult(wanted[pair]), None
            )
    return " ".join(f"{white}-{black}" for white, black in published)


async def standings(hall, is_swiss):
    """By pairing number, under the files' own headings."""
    found = {}

    async def ranked_by(order):
        await hall.act(rules.edit, rules.Wishes(tiebreaks=order), (await hall.event()).as_of)
        table = await hall.table()
        return [(found.setdefault(table.event.numbers[r.entrant.id], {}), r) for r in table.places]

    for cells, row in await ranked_by(None):
        cells |= {"rank": row.place, "points": row.points, "performance": row.performance}
    for cells, row in await ranked_by("DE"):
        cells["rank_direct"] = row.place
    columns = {key: code for key, code in COLUMNS.items() if is_swiss or "BH" not in code}
    for cells, row in await ranked_by(",".join(columns.values())):
        cells |= dict(zip(columns, (value.total for value in row.values), strict=True))
    return found


def check_cells(file, found):
    for kind in (".standings.csv", ".answers.csv"):
        if file.with_suffix(kind).exists():
            rows = list(csv.DictReader(file.with_suffix(kind).read_text().splitlines()))
            wanted = {
                (int(row["no"]), key): float(value)
                for row in rows
                for key, value in row.items()
                if value and key != "no" and "before_2026" not in key
            }
            assert {(own, key): found[own][key] for own, key in wanted} == wanted


@files("swiss", "real", "published")
async def test_every_round_and_every_standings_cell_match(hall, file):
    script = Script(file)
    entering, lines = await set_up(hall, script), []
    for number in range(1, script.rounds + 1):
        await prepare(hall, script, number, entering)
        lines.append(await play_out(hall, script, number, file.stem in NOT_OUR_PAIRINGS))
    if file.with_suffix(".boards.txt").exists():
        assert lines == file.with_suffix(".boards.txt").read_text().splitlines()
    assert (await hall.event()).is_over == ("unfinished" not in file.stem)
    check_cells(file, await standings(hall, script.is_swiss))


@files("real", "published", "unpairable")
async def test_an_import_gives_the_same_standings_and_exports_back_the_same(hall, file):
    await hall.import_report(file.read_bytes())
    exported, elsewhere = await hall.export(), hall.another_club()
    await elsewhere.import_report(exported)
    assert await elsewhere.export() == exported
    check_cells(file, await standings(hall, Script(file).is_swiss))
    if not (await hall.event()).is_over:
        assert (await hall.propose()).has_games == (file.parent.name != "unpairable")
        assert (await hall.propose(allows_rematches=True)).has_games


@pytest.mark.parametrize("file", sorted(FOLDER.glob("berger/*.txt")), ids=lambda file: file.stem)
async def test_round_robins_follow_the_handbook(hall, file):
    count, lines = int(file.name.split(".")[0]), []
    await hall.create([Guest(name(own)) for own in range(1, count + 1)], format_id=RoundRobin.id)
    for number in range(1, berger.round_count(count, 1) + 1):
        await hall.publish()
        event = await hall.event()
        lines.append(" ".join(f"{w}-{b}" for w, b in numbered(event, event.round(number).boards)))
    assert lines == file.read_text().splitlines()
