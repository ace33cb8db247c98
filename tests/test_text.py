from datetime import date

import pytest

from bot.errors import KibitzError
from bot.imports.read.files import read_file
from bot.text import decode, decode_file
from tests.samples import SCHOLAR, pgn


@pytest.mark.parametrize(
    ("encoding", "white", "black"),
    [
        ("Windows-1250", "Kovář, Jiří", "Černý, Petr"),
        ("Windows-1250", "Szűcs, Gergő", "Erdős, Viktor"),
        ("Windows-1250", "Kovačević, Ivan", "Jurić, Željko"),
        ("Windows-1250", "Wojtaszek, Radosław", "Soćko, Małgorzata"),
        ("Windows-1251", "Иванов, Пётр", "Смирнова, Анна"),
        ("Windows-1252", "Sørensen, Bjørn", "Müller, Jörg"),
        ("Windows-1252", "Lefèvre, François", "Rémy, Hélène"),
        ("Windows-1253", "Παπαδόπουλος, Νίκος", "Γεωργίου, Μαρία"),
        ("Windows-1254", "Yılmaz, Barış", "Doğan, Çağrı"),
        ("Windows-1252", "MÜLLER, Jörg", "PÖLITZ, Irene"),
        ("GB18030", "陈大文", "刘芳"),
    ],
)
def test_legacy_names_are_read_and_the_encoding_is_named(encoding, white, black):
    text = pgn(SCHOLAR, White=white, Black=black)
    decoded = decode_file(text.encode(encoding))
    assert decoded.text == text
    assert decoded.caveat == f"The file is not Unicode, and was read as {encoding}."


@pytest.mark.parametrize(
    ("encoding", "white", "black"),
    [("cp932", "山田 さくら", "鈴木 太郎"), ("cp949", "김민준", "이서연")],
)
def test_japanese_and_korean_names_are_read(encoding, white, black):
    text = pgn(SCHOLAR, White=white, Black=black)
    assert decode(text.encode(encoding)) == text


def test_big5_can_be_given():
    assert decode("陳大文".encode("big5"), "big5") == "陳大文"


@pytest.mark.parametrize("row", ["Ann,Ben,½", "Ann,Ben,½-½", "Ann,Ben,½–½", "Müller,Köhler,½-½"])
def test_a_half_stays_a_half(row):
    text = f"White,Black,Result\n{row}\n"
    assert decode(text.encode("cp1252")) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("text", ["Ann,Ben,1-0\n", "BMW Club\n", "Žofia Müller,Ben,½-½\n"])
def test_unicode_needs_no_remark(encoding, text):
    decoded = decode_file(text.encode(encoding))
    assert (decoded.text, decoded.remarks("try again")) == (text, ())


def test_an_accent_far_into_a_file_counts():
    text = "Ann,Ben,1-0\n" * 50_000 + "Zoë"
    assert decode(text.encode()) == text


def test_a_stray_byte_spoils_only_itself():
    decoded = decode_file('[White "Zoë Müller"] {caf'.encode("utf-8-sig") + b"\xe9}")
    assert decoded.text == '[White "Zoë Müller"] {caf\ufffd}'
    assert decoded.caveat == "Some characters could not be read as UTF-8."


@pytest.mark.parametrize("encoding", ["mac-roman", "CP850", " Windows-1252 ", "latin2"])
def test_a_given_encoding_wins(encoding):
    assert decode("Jörg Müller".encode(encoding.strip()), encoding) == "Jörg Müller"


@pytest.mark.parametrize("encoding", ["klingon", "zlib", "unicode_escape", "punycode", "a\0"])
def test_only_character_sets_can_be_given(encoding):
    with pytest.raises(KibitzError, match="no encoding called"):
        decode(b"Ann", encoding)


def test_a_picture_is_not_text():
    with pytest.raises(KibitzError, match="not a text file"):
        decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")


def test_an_import_names_the_encoding_in_its_preview_and_in_a_refusal():
    today = date(2026, 3, 14)
    batch = read_file("Name,Rating\nJiří Kovář,1700\n".encode("cp1250"), "main", today)
    assert batch.roster[0][0].text == "Jiří Kovář" and "Windows-1250" in batch.notes[0]
    with pytest.raises(KibitzError, match=r"no header row.*Windows-1250"):
        read_file("Jiří Kovář\n".encode("cp1250"), "main", today)
