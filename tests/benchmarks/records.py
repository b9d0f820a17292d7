"""Reports, an export and erasure, with every card in the period."""

from datetime import timedelta

from core.records import erasure, exports, reports
from core.records.periods import Period
from core.records.subjects import ClosedBefore, Visitor
from tests.benchmarks.harness import timing
from tests.benchmarks.harness.crowd import SPAN
from tests.benchmarks.harness.figures import Figure, growth

CARDS, RUNS, REPORT_LIMIT = 10_000, 3, 1.0
SLOWEST_REPORT = "The slowest report"
REPORTS = [
    reports.by_day,
    reports.by_hour,
    reports.by_category,
    reports.time_to_claim,
    reports.time_to_resolve,
    reports.by_volunteer,
]


def times(bench, cards):
    with bench.office(cards) as office:
        admin, today = office.admin, office.admin.read(lambda tx: tx.today)
        everything = Period(today - SPAN, today)
        yield SLOWEST_REPORT, max(timing.median(RUNS, admin.read, it, everything) for it in REPORTS)
        number = admin.write(exports.request, everything).id
        office.coordinator.write(exports.approve, number)
        yield "Export to CSV", timing.once(exports.run, admin, number, bench.folder / "all.csv")
        [(owner,)] = office.sql("SELECT owner FROM cards WHERE id = 1")
        yield "Erase one visitor", timing.once(erasure.erase, admin, Visitor(owner))
        older_half = ClosedBefore(today - timedelta(SPAN.days // 2))
        yield "Erase the older half", timing.once(erasure.erase, admin, older_half)


def measure(bench):
    cards = bench.scaled(CARDS)
    usual, tenfold = dict(times(bench, cards)), dict(times(bench, 10 * cards))
    yield from growth(usual, tenfold)
    yield Figure(
        f"{SLOWEST_REPORT}, {10 * cards:,} cards", tenfold[SLOWEST_REPORT], "s", REPORT_LIMIT
    )
