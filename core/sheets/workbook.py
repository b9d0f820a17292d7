"""Excel's own files. Imported only when one is read."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from core.i18n import _
from core.sheets.faults import invalid_file
from core.sheets.grid import LAST_ROW, Sheet, require_size, too_many_rows

_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_UNREADABLE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OverflowError,
    RuntimeError,
    ValueError,
)
_MOST_CELLS = 10_000_000
_FILLED_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Z]{1,7})(\d{1,10})["'][^<>]*+(?<!/)>""")


def parse(content: bytes) -> list[Sheet]:
    try:
        if content.startswith(b"PK"):
            _measure(content)
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            return [
                Sheet.of(it.name, _rows(book.get_sheet_by_name(it.name, load_merged_cells=True)))
                for it in book.sheets_metadata
                if it.typ == SheetTypeEnum.WorkSheet and it.visible == SheetVisibleEnum.Visible
            ]
    except _UNREADABLE:
        message = _("The file is damaged, or isn't a workbook. Open it, and save it again as xlsx.")
        if _ENCRYPTED in content:  # Calamine says so only when it is given a path.
            message = _("The workbook has a password. Save a copy without one, and import that.")
        raise invalid_file(message) from None


def _measure(content: bytes) -> None:
    """Calamine unpacks everything, and allocates the whole rectangle around a sheet's cells."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            message = _("Only CSV, TSV and Excel files can be read. Save this one as xlsx.")
            raise invalid_file(message)
        require_size(sum(part.file_size for part in archive.infolist()))
        cells = 0
        for part in archive.infolist():
            with archive.open(part) as file:  # One that understates its size fails its checksum.
                cells += _area(file.read(part.file_size + 1), spare=_MOST_CELLS - cells)


def _area(xml: bytes, *, spare: int) -> int:
    height, columns = 0, {b"A"}
    for cell in _FILLED_CELL.finditer(xml):
        columns.add(cell[1])
        height = max(height, int(cell[2]))
        if height > LAST_ROW:
            raise too_many_rows()
    last = max(columns, key=lambda letters: (len(letters), letters))
    width = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(last[::-1]))
    if height * width > spare:
        message = _(
            "A sheet reaches as far as cell {cell}. Delete what lies outside the table, or copy "
            "the table to a new file."
        )
        raise invalid_file(message.format(cell=f"{last.decode()}{height}"))
    return int(height * width)


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    """Cells merged down a column, as a party's order number often is, count on each row."""
    merged_from = {start: end[0] for start, end in sheet.merged_cell_ranges}
    carried: dict[int, tuple[str, int]] = {}
    rows: Sequence[Sequence[object]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for index, values in enumerate(rows):
        cells = [value if type(value) is str else _text(value) for value in values]
        if merged_from and any(cells):
            for column, cell in enumerate(cells):
                if (index, column) in merged_from:
                    carried[column] = cell, merged_from[index, column]
                elif column in carried and index <= carried[column][1]:
                    cells[column] = carried[column][0]
        yield cells


def _text(value: object) -> str:
    match value:
        case float():
            return f"{value:.15G}"  # All the digits that Excel keeps, and no “.0”.
        case datetime():
            return f"{value + timedelta(milliseconds=1):%Y-%m-%d %H:%M:%S}"  # Not 59.9999 s.
        case CellError():
            return value.value
    return str(value)
