"""How often a short club file in a legacy encoding is read right. It needs `pip install faker`."""

import random
from collections.abc import Iterator
from itertools import count, islice

from faker import Faker

from benchmarks.common import print_table
from bot.text import decode, normalise

LOCALES = {
    "cp1252": "de_DE fr_FR es_ES pt_PT sv_SE da_DK no_NO fi_FI it_IT is_IS nl_NL ga_IE en_GB",
    "cp1250": "cs_CZ hu_HU hr_HR pl_PL sk_SK sl_SI",
    "cp1251": "ru_RU uk_UA bg_BG",
    "cp1253": "el_GR",
    "cp1254": "tr_TR",
    "cp1257": "lt_LT lv_LV et_EE",
    "koi8-r": "ru_RU",
    "gbk": "zh_CN",
    "cp950": "zh_TW",
    "cp932": "ja_JP",
    "cp949": "ko_KR",
}
# Capitals with accents look most like the two-byte encodings, and many lists have such surnames.
WITH_CAPITALS = ("cp1252", "cp1250")
FILES_A_LOCALE, SEED = 30, 2


def club_file(names: Faker, chooser: random.Random, draw: str, capitals: bool) -> str:
    def name() -> str:
        if names.locales[0][:2] in ("zh", "ja", "ko"):  # the surname leads
            return str(names.name())
        first, last = names.first_name(), names.last_name()
        return f"{first} {last.upper() if capitals else last}"

    def result() -> str:
        return chooser.choice(["1-0", "0-1", draw])

    rows, kind = range(chooser.choice([1, 2, 4, 12])), chooser.choice(["pgn", "results", "roster"])
    if kind == "pgn":
        game = '[White "{0}"]\n[Black "{1}"]\n[Result "{2}"]\n\n1. e4 e5 2. Nf3 Nc6 {2}\n\n'
        return "".join(game.format(name(), name(), result()) for _ in rows)
    if kind == "results":
        return "White;Black;Result\n" + "".join(f"{name()};{name()};{result()}\n" for _ in rows)
    return "Name,Rating\n" + "".join(f"{name()},{chooser.randint(900, 2200)}\n" for _ in rows)


def files(encoding: str, locale: str, capitals: bool = False) -> Iterator[str]:
    """Those that the encoding can hold, and that are more than ASCII."""
    names, chooser = Faker(locale), random.Random(SEED)
    names.seed_instance(SEED)
    for _ in count():
        draw = chooser.choice(["½-½", "1/2-1/2"]) if encoding == "cp1252" else "1/2-1/2"
        text = club_file(names, chooser, draw, capitals)
        if not text.isascii() and text.encode(encoding, "replace").decode(encoding) == text:
            yield text


def main() -> None:
    rows = []
    kinds = [(each, False) for each in LOCALES] + [(each, True) for each in WITH_CAPITALS]
    for encoding, capitals in kinds:
        locales = LOCALES[encoding].split()
        texts = [
            t for each in locales for t in islice(files(encoding, each, capitals), FILES_A_LOCALE)
        ]
        right = sum(decode(text.encode(encoding)) == normalise(text) for text in texts)
        rows.append((encoding + ", SURNAMES" * capitals, len(locales), len(texts), right))
    print_table(("Encoding", "Languages", "Files", "Read right"), rows)


if __name__ == "__main__":
    main()
