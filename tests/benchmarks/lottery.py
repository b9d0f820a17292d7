"""Imports and draws at two sizes, and single writes before and after a trip has a history.

Each departure has 50 orders of two travellers: 40 seated and 10 waiting. Of the seated, half win.
The losers take the three other exits, and the waitlist is promoted into their seats.
"""

import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from core import lottery
from tests.support.databases import PostgresServer, find_postgres
from tests.support.lottery import SPRING, Control, booking, marks, passport
from tests.support.office import Office, Plan

SIZES = (1000, 10_000)
ORDERS_EACH, SEATED_EACH, REPEATS = 50, 40, 30


def timed(what, action, *arguments):
    wall, cpu = time.perf_counter(), time.process_time()
    result = action(*arguments)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"  {what:<36}{wall:7.2f} s ({cpu:.2f} s of this process's CPU)", flush=True)
    return result


def median(what, action):
    times = []
    for number in range(REPEATS):
        start = time.perf_counter()
        action(number)
        times.append(time.perf_counter() - start)
    print(f"  {what:<36}{statistics.median(times) * 1000:7.1f} ms", flush=True)


def season(control, size):
    bookings, won, lost = [], [], []
    for first in range(size, 2 * size, ORDERS_EACH):
        main = control.departure(f"M{first}", 2 * SEATED_EACH, on=SPRING).code
        backup = control.departure(f"B{first}", 24, on=SPRING).code
        for place, n in enumerate(range(first, first + ORDERS_EACH)):
            ids, backups = [passport(2 * n), passport(2 * n + 1)], [backup] if place % 8 else []
            bookings.append(booking(f"O-{n}", main, ids=ids, backups=backups))
            if place < SEATED_EACH:
                (won if place % 2 else lost).append(f"O-{n}")
    waiting = {each.number for each in bookings} - {*won, *lost}
    return bookings, marks(won=won, lost=lost) + [lottery.Mark(each, None) for each in waiting]


def single_writes(control, name):
    control.departure(name, REPEATS)
    median("One booking", lambda n: control.book(f"{name}{n}", name, ids=[f"{name}{n:05}"]))
    median("One payment", lambda n: control.pay(f"{name}{n}", 3000))
    median("The sidebar's counts", lambda n: control.read(lottery.count_work))


def measure(address):
    office = Office(Plan.build(address), address)
    with office.workspace:
        control = Control(office)
        control.trip(waitlist=True, quota=2, deposit_days=7)
        single_writes(control, "NEW")
        for size in SIZES:
            bookings, results = season(control, size)
            timed(f"Book {size:,} orders", control.write, lottery.book_all, bookings)
            timed("Book them again", control.write, lottery.book_all, bookings)
            preview = timed("Preview their draw", control.preview, lottery.resolve, results)
            assert timed("Apply it", control.write, lottery.resolve, results) == preview
            assert len(preview.promotions) == size // 5
            assert timed("Recount everything", control.problems) == []
        single_writes(control, "OLD")
        median("Find a name", lambda n: control.read(lottery.find_orders, "nobody"))
        timed("List the departures", control.read, lottery.list_departures)
        timed("List every order", control.read, lottery.list_orders)


def main():
    with ExitStack() as stack:
        print("SQLite")
        measure(str(Path(stack.enter_context(tempfile.TemporaryDirectory())) / "lottery.db"))
        if binaries := find_postgres():
            server = PostgresServer(binaries, durable=True)
            stack.callback(server.remove)
            print("PostgreSQL")
            measure(server.create_database())


if __name__ == "__main__":
    main()
