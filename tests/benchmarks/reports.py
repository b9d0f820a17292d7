"""Every report, over a period that takes in all the cards and all the departures."""

from core import lottery
from core.records import reports
from core.records.periods import Period
from tests.benchmarks.harness import timing
from tests.benchmarks.harness.crowd import SPAN
from tests.benchmarks.harness.figures import Figure
from tests.support.lottery import Control, booking

CARDS, RUNS, LIMIT = 100_000, 3, 1.0
DEPARTURES, ORDERS_EACH = 100, 100

REPORTS = {
    "Inquiries by day": reports.by_day,
    "Inquiries by hour": reports.by_hour,
    "Inquiries by category": reports.by_category,
    "Time to claim": reports.time_to_claim,
    "Time to resolve": reports.time_to_resolve,
    "Load per volunteer": reports.by_volunteer,
    "Win rate and fill, 100 departures of 100 orders": reports.by_departure,
}


def measure(bench):
    with bench.office(bench.scaled(CARDS)) as office:
        _add_draws(Control(office), bench.scaled(DEPARTURES))
        today = office.admin.read(lambda tx: tx.today)
        everything = Period(today - 2 * SPAN, today + 2 * SPAN)
        for work, report in REPORTS.items():
            seconds = timing.median(RUNS, office.coordinator.read, report, everything)
            yield Figure(work, seconds, "s", at_most=LIMIT)


def _add_draws(control, departures):
    control.trip()
    for code in map("D-{}".format, range(departures)):
        control.departure(code, ORDERS_EACH)
        numbers = [f"{code}-{number}" for number in range(ORDERS_EACH)]
        control.write(lottery.book_all, [booking(number, code) for number in numbers])
        control.draw(won=numbers[::2], lost=numbers[1::2])
