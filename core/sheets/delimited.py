"""CSV, TSV and pasted cells."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from core.i18n import _
from core.sheets.faults import invalid_file
from core.sheets.grid import MOST_BYTES, Sheet, too_many_rows

_SEPARATORS = "\t,;"
_SEPARATOR_LINE = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_SAMPLE_CHARACTERS, _SAMPLE_ROWS = 100_000, 100
_EXCELS_ROWS = 1_048_576

# Between tabs, spreadsheets quote a cell only if it holds a tab or a line break. So `"Hi" he said`
# arrives bare (group 1), and must be told from a cell that really is quoted.
_OPENS_WITH_A_QUOTE = re.compile(
    r'(?<![^\t\r\n])(?:"(?:[^"]|"")*+"(?![^\t\r\n])|("[^"\t\r\n]*+"[^\t\r\n]*+))'
)

csv.field_size_limit(MOST_BYTES)  # A long cell is for its own field to refuse, by row.


def parse(text: str) -> Sheet:
    if declared := _SEPARATOR_LINE.match(text):
        separator, text = declared[1], text[declared.end() :]  # Excel doesn't count that line.
    else:
        separator = max(_SEPARATORS, key=lambda each: _fit(text[:_SAMPLE_CHARACTERS], each))
    if separator == "\t" and '"' in text:
        text = _OPENS_WITH_A_QUOTE.sub(_quoted, text)
    return Sheet.of("", _rows(text, separator))


def _reader(text: str, separator: str, *, strict: bool) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _fit(sample: str, separator: str) -> tuple[float, bool, int]:
    """The best separator divides the most rows. On a tie, a tab is least likely to be prose."""
    rows = islice(_reader(sample, separator, strict=False), _SAMPLE_ROWS)
    widths = [len(row) for row in rows if row] or [1]
    divided = sum(width > 1 for width in widths) / len(widths)
    return divided, separator == "\t", sum(widths)


def _quoted(cell: re.Match[str]) -> str:
    return '"' + cell[1].replace('"', '""') + '"' if cell[1] else cell[0]


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    number = 0
    try:
        for number, row in enumerate(_reader(text, separator, strict=True), start=1):
            if number > _EXCELS_ROWS:
                raise too_many_rows()
            yield row if any(row) else []
    except csv.Error:
        message = _(
            "Row {row} has a quotation mark that isn't closed properly, so the rows after it "
            "can't be told apart. Remove it, or save the file again from the spreadsheet."
        )
        raise invalid_file(message.format(row=number + 1)) from None
