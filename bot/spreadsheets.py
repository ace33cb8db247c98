"""Writing cells so that users' text stays text in any spreadsheet."""

import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_FORBIDDEN = r"\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"
_UNSAFE_IN_XML = re.compile(rf"[{_FORBIDDEN}]|_(?=x[0-9A-Fa-f]{{4}}[_{_FORBIDDEN}])")
Cells = Iterable[Sequence[Any]]  # row by row


def guarded(text: str) -> str:
    """With an apostrophe in front, a spreadsheet cannot take it for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def xml_safe(text: str) -> str:
    """With what XML forbids written as a workbook writes it, such as _xFFFF_."""
    return _UNSAFE_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def write_workbook(tables: dict[str, Cells], widths: Sequence[int] = (20,) * 10) -> bytes:
    import openpyxl  # slow to import, and seldom needed
    from openpyxl.cell import WriteOnlyCell

    workbook = openpyxl.Workbook(write_only=True)
    for title, table in tables.items():
        sheet = workbook.create_sheet(title)
        sheet.freeze_panes = "A2"
        for column, width in zip("ABCDEFGHIJ", widths, strict=False):
            sheet.column_dimensions[column].width = width
        for row in table:
            cells = [(xml_safe(v) or None) if isinstance(v, str) else v for v in row]
            for index, value in enumerate(cells):
                if isinstance(value, str) and value[0] in "=#":
                    cells[index] = text = WriteOnlyCell(sheet, value)
                    text.data_type = "s"
            sheet.append(cells)
    workbook.save(file := io.BytesIO())
    return file.getvalue()
