"""The first page of each list with the sidebar's counts, and opening a card, as history grows."""

from contextlib import ExitStack
from functools import partial

from core import inbox
from core.inbox.choices import choices
from core.workspace.overview import overview
from tests.benchmarks.harness import timing
from tests.benchmarks.harness.figures import Figure

SIZES, BACKLOG, RUNS = (1000, 100_000, 1_000_000), 10_000, 15
LIMIT, GROWTH = 0.020, 2


def first_page(desk, wanted):
    """The three reads that the window makes."""
    desk.read(overview)
    desk.read(choices)
    return desk.read(inbox.list_cards, wanted)


def open_card(desk, request_id):
    desk.read(inbox.open_card, request_id)
    desk.read(inbox.same_visitor, request_id)


def jobs(office, size):
    def pages(**narrowed):
        return [
            partial(first_page, desk, inbox.CardFilter(view, **narrowed))
            for desk in (office.volunteer, office.coordinator)
            for view in inbox.View
        ]

    [(request_id,)] = office.sql("SELECT request_id FROM cards WHERE id = :id", id=size // 2)
    return {
        "Slowest list": pages() + pages(team_id=1, category="交通"),
        "Slowest list of a category with no cards": pages(category="雪季"),
        "Open a card": [partial(open_card, office.coordinator, request_id)],
    }


def measure(bench):
    sizes = [bench.scaled(size) for size in SIZES]
    with ExitStack() as stack:
        at_each_size = [jobs(stack.enter_context(bench.archive(size)), size) for size in sizes]
        for work in at_each_size[0]:
            times = [
                timing.medians_in_turn(RUNS, [partial(timing.seconds, call) for call in calls])
                for calls in zip(*(each[work] for each in at_each_size), strict=True)
            ]
            small, large, huge = map(max, zip(*times, strict=True))
            yield Figure(f"{work}, {sizes[0]:,} cards", small, "s")
            yield Figure(f"{work}, {sizes[1]:,} cards", large, "s", at_most=LIMIT)
            yield Figure(f"{work}, {sizes[2]:,} cards", huge, "s")
            yield Figure(f"{work}, {sizes[1]:,} against {sizes[0]:,}", large / small, "×", GROWTH)
            yield Figure(f"{work}, {sizes[2]:,} against {sizes[1]:,}", huge / large, "×", GROWTH)
    backlog = bench.scaled(BACKLOG)
    with bench.archive(backlog, still_open=backlog) as office:
        slowest = max(timing.median(RUNS, call) for call in jobs(office, backlog)["Slowest list"])
        yield Figure(f"Slowest list, {backlog:,} cards that are all open", slowest, "s", LIMIT)
