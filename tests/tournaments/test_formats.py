"""What every format must answer, and what is stored of it."""

import pickle

import pytest

from bot.club.values import Guest
from bot.storage.drafts import DraftStore
from bot.storage.packed_json import packed, unpacked
from bot.tournaments import byes, entries, rules
from bot.tournaments.event import Format
from bot.tournaments.formats.registry import FORMATS
from bot.tournaments.points import Mark
from tests.tournaments.hall import FOUR

# As earlier releases stored them: before round 1, with check-in open, and before rounds 2 and 3.
CHECKSUMS = {
    "Swiss": [
        "023dedff1852054fd4a6c53b836a03691bb559d9a1f817bea10ded1c1a0ef6df",
        "053748d580368b2c0ce5d0b67d8b20c39bdf177a92c6f764027af15ff1832422",
        "c4f72a3e67d14106c40ca688f2d6829b36c6c85b0a8e0019b5aa3ce6dd128352",
        "d4e3caeb77438e7ed4a7d265a2540edbf650bee89fe67c40d427537c05b78674",
    ],
    "round robin": [
        "53955b71244d20cbef163723a79d9367f9feb818b84c1a70d1e2c83f315c6e3c",
        "3ccfbce905fc1f1cf4ee9f2336e5edb6baa5480c7cb4b21d453cc5c5a90b65d3",
        "fcef2343952ce7e1001f31631b8e6231b43c39fa498057dc7c6d60c312e470ef",
        "06e5027eb12e5c6eb210e04cb98e77a0e90d1eb298862e73461faa1b48590647",
    ],
    "double round robin": [
        "1a7b4e7b2d9352f4b7ed9ede7fa53d4a5ab2f17e5a2beb0ebd83b40dd4341ef6",
        "6364042b86937d182534cf80fbbaf017ddd9262bf87b2cb28a7555dabce6a5a1",
        "10b84f35dc80031dc0c36d683975c2ee9646ee419f16e01c9d37d4ce8feec5a9",
        "c1e9c0c63926cfcfe14c00a6efebac7983aeddbfe9ccbb700fc68c30e750747b",
    ],
}


@pytest.mark.parametrize("format_id", CHECKSUMS)
async def test_a_preview_keeps_the_checksum_that_earlier_releases_stored(both, format_id):
    async def checksum():
        draft_id = (await both.propose()).draft_id
        return unpacked(await DraftStore(both.database).get_packed(draft_id, both.by.id))["basis"]

    await both.create([*FOUR, Guest("Eve"), Guest("Finn")], format_id=format_id, bye_points=0.5)
    ann, ben, *others, finn = (await both.event()).entrants
    found = [await checksum()]
    if format_id == "Swiss":
        await both.act(rules.keep_apart, [ann, ben], True)
        await both.act(byes.book_bye, ben, 2, Mark.HALF_BYE)
    await both.act(entries.set_check_in, True)
    await both.act(entries.check_in, [ann, ben, *others], True)
    found.append(await checksum())
    await both.play_round("10", "+-")
    if format_id == "Swiss":
        await both.act(rules.keep_apart, [ann, finn], True)
    found.append(await checksum())
    await both.play_round("==")
    await both.act(entries.withdraw, [ann])
    found.append(await checksum())
    assert found == CHECKSUMS[format_id]


def test_the_stored_ids_still_open():
    assert FORMATS.keys() >= {
        *CHECKSUMS,
        "Lichess arena",
        "Lichess Swiss",
        "Keizer",
        "knockout",
        "ladder",
    }


@pytest.mark.parametrize("format", FORMATS.values(), ids=FORMATS)
def test_every_format_answers_every_question_and_none_has_a_default(format):
    for question in Format.__annotations__:
        assert hasattr(format, question) and not hasattr(Format, question), question
    assert {name for name in vars(Format) if name[0] != "_"} == Format.__abstractmethods__
    assert pickle.loads(pickle.dumps(format)) == format


async def test_changed_rules_are_stored_as_earlier_releases_stored_them(hall):
    unchanged = "name rounds pool is_rated half_byes clock round_days top_has_white channel_id"
    wishes = {"system": "Swiss", "bye_points": 0.5, "tiebreaks": "SB"}
    stored = {"rules of": 7, "wishes": dict.fromkeys(unchanged.split()) | wishes}
    draft = rules.RulesDraft(7, rules.Wishes(format_id="Swiss", bye_points=0.5, tiebreaks="SB"))
    drafts = DraftStore(hall.database)
    assert (
        await drafts.get(rules.RulesDraft, await drafts.put_packed(1, packed(stored)), 1) == draft
    )
    written = unpacked(await drafts.get_packed(await drafts.put(1, draft), 1))
    assert written["rules of"] == 7 and written["wishes"].items() >= stored["wishes"].items()
