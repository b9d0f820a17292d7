"""Files as an office would save them."""

import csv
import io
from datetime import date

from xlsxwriter import Workbook


def delimited(rows, separator=",", encoding="utf-8", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **options).writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(*sheets, finish=lambda book: None):
    """Each sheet is a list of rows. `finish` may merge, hide or add before the file is closed."""
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True, "strings_to_formulas": False}) as book:
        as_date = book.add_format({"num_format": "yyyy/m/d h:mm"})
        for rows in sheets:
            sheet = book.add_worksheet()
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    sheet.write(row, column, cell, as_date if isinstance(cell, date) else None)
        finish(book)
    return content.getvalue()


def saved(folder, content, name="sheet.csv"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


SAVED_AS = {
    "csv": delimited,
    "csv-utf8": lambda rows: delimited(rows, encoding="utf-8-sig"),
    "csv-big5": lambda rows: delimited(rows, encoding="cp950"),
    "csv-quoted": lambda rows: delimited(rows, quoting=csv.QUOTE_ALL),
    "csv-mac": lambda rows: delimited(rows, lineterminator="\r", quoting=csv.QUOTE_ALL),
    "semicolons": lambda rows: delimited(rows, ";"),
    "sep-line": lambda rows: b"sep=|\r\n" + delimited(rows, "|"),
    "tsv": lambda rows: delimited(rows, "\t"),
    "unicode-text": lambda rows: delimited(rows, "\t", "utf-16"),
    "xlsx": workbook,
    "xlsx-second-sheet": lambda rows: workbook([["說明"], ["請見下一頁"]], rows),
}
