"""Times every report, an export and an erasure on both engines, among many cards.

python -m tests.benchmarks.reports [CARDS]
"""

import sys
import tempfile
import time
from datetime import timedelta
from pathlib import Path

from core import lottery
from core.records import erasure, exports, reports
from core.records.periods import Period
from core.records.subjects import ClosedBefore, Visitor
from tests.benchmarks.crowd import SPAN, add_crowd
from tests.support.databases import Databases, PostgresServer, find_postgres
from tests.support.lottery import Control, booking
from tests.support.office import Office, Plan

RUNS = 5
DEPARTURES, ORDERS_EACH = 100, 100
REPORTS = [
    reports.by_day,
    reports.by_hour,
    reports.by_category,
    reports.time_to_claim,
    reports.time_to_resolve,
    reports.by_volunteer,
    reports.by_departure,
]


def seconds(call, *args):
    start = time.perf_counter()
    call(*args)
    return time.perf_counter() - start


def add_orders(control):
    control.trip()
    for code in map("D-{}".format, range(DEPARTURES)):
        control.departure(code, ORDERS_EACH)
        numbers = [f"{code}-{number}" for number in range(ORDERS_EACH)]
        control.write(lottery.book_all, [booking(number, code) for number in numbers])
        control.draw(won=numbers[::2], lost=numbers[1::2])


def measure(office, count, folder):
    add_crowd(office, count)
    add_orders(Control(office))
    admin, today = office.admin, office.admin.read(lambda tx: tx.today)
    everything = Period(today - SPAN, today + SPAN * 2)
    for report in REPORTS:
        times = sorted(seconds(admin.read, report, everything) for _run in range(RUNS))
        print(f"  {report.__name__:16} median {times[RUNS // 2]:.2f} s, slowest {times[-1]:.2f} s")
    number = admin.write(exports.request, everything).id
    office.coordinator.write(exports.approve, number)
    print(f"  export to CSV    {seconds(exports.run, admin, number, folder / 'all.csv'):.2f} s")
    [(owner,)] = office.sql("SELECT owner FROM cards WHERE id = 1")
    print(f"  erase a visitor  {seconds(erasure.erase, admin, Visitor(owner)):.2f} s")
    older_half = ClosedBefore(today - timedelta(SPAN.days // 2))
    print(f"  erase older half {seconds(erasure.erase, admin, older_half):.2f} s")


def main(count=100_000):
    server = PostgresServer(find_postgres(), durable=True)
    try:
        for name, engine in (("SQLite", None), ("PostgreSQL", server)):
            with tempfile.TemporaryDirectory() as folder:
                print(f"{name}, {count:,} cards, all of them in the period", flush=True)
                plan = Plan.build(Databases(Path(folder), engine).create())
                office = Office(plan, plan.address)
                with office.workspace:
                    measure(office, count, Path(folder))
    finally:
        server.remove()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
