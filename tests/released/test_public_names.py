import pytest

from scripts.check_public_names import breakages

RELEASED = "LIMIT = 1\ndef rate(score, k=20): ...\ndef _helper(): ...\n"


@pytest.mark.parametrize(
    ("now", "broken"),
    [
        ("LIMIT = 2\ndef rate(score, k=20, pool=None): ...", []),
        ("LIMIT = 1\nfrom bot.moved import rate", []),
        ("LIMIT = 1", ["bot.elo.rate: Public object was removed"]),
        ("LIMIT = 1\ndef rate(score): ...", ["bot.elo.rate: Parameter was removed"]),
    ],
)
def test_the_check_tells_a_break_from_a_change(tmp_path, now, broken):
    for version, source in (("old", RELEASED), ("new", now)):
        (package := tmp_path / version / "bot").mkdir(parents=True)
        (package / "__init__.py").touch()
        (package / "elo.py").write_text(source)
    (package / "moved.py").write_text(RELEASED)
    assert breakages(tmp_path / "old", tmp_path / "new") == broken
