"""The time to read a spreadsheet, to refuse one past the limits, and to import one on SQLite."""

import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from core import layouts
from core.errors import BadInput
from core.lottery import sheets
from core.sheets import read_file
from core.sheets.grid import MOST_ROWS
from tests.support.lottery import Control, passport
from tests.support.office import Office, Plan
from tests.support.sheets import delimited, saved, workbook


@contextmanager
def timed(what):
    start = time.perf_counter()
    yield
    print(f"{what:<48}{time.perf_counter() - start:7.2f} s", flush=True)


def responses(count, departure):
    return [
        ["時間戳記", "梯次", "聯絡電話", "領隊姓名", "領隊證件號碼", "隊員1姓名"],
        *(
            [f"2031/1/4 9:{n % 60}", departure, 900_000_000 + n, f"示範{n}", passport(n), "示範乙"]
            for n in range(count)
        ),
    ]


def measure_reading(folder):
    rows = [["訂單編號", "抽籤結果"], *([f"A-{n}", "中籤"] for n in range(MOST_ROWS))]
    for name, content in [
        ("Big5 CSV", delimited(rows, encoding="cp950")),
        ("xlsx", workbook(rows)),
    ]:
        path = saved(folder, content)
        with timed(f"Read {MOST_ROWS:,} rows, {name}"):
            read_file(path)
    for name, content in [
        ("a CSV over 50 MB", delimited(rows) * 20),
        ("a CSV of 400,000 rows", delimited(rows) * 2),
        ("one far cell", workbook([], finish=lambda it: it.worksheets()[0].write("XFD9000", "x"))),
    ]:
        path = saved(folder, content)
        with timed(f"Refuse {name}"), suppress(BadInput):
            read_file(path)
            raise AssertionError("It was read")


def measure_importing(control, folder, count):
    def table(path, form):
        return layouts.open_table(control.desk, read_file(path), form)

    departure = control.departure(f"D{count}", count * 2).code
    path = saved(folder, delimited(responses(count, departure)))
    for what in ("Import", "Import again"):
        with timed(f"{what} {count:,} form responses"):
            done = control.write(
                sheets.import_orders, sheets.read_orders(table(path, sheets.ORDERS))
            )
    marks = ([it.order_number, ("won", "lost")[it.row % 2]] for it in done.orders)
    path = saved(folder, delimited([["order_number", "result"], *marks]))
    with timed(f"Apply {count:,} results"):
        control.write(sheets.import_results, sheets.read_results(table(path, sheets.RESULTS)))


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        measure_reading(folder)
        for count in (1000, 10_000):
            address = str(folder / f"{count}.db")
            office = Office(Plan.build(address), address)
            with office.workspace:
                control = Control(office)
                control.trip()
                measure_importing(control, folder, count)


if __name__ == "__main__":
    main()
