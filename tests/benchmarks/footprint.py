"""What an open window costs: memory over a long history, processor time when idle, and leaks."""

import os

import psutil

from console.gui import watch
from core import inbox
from tests.benchmarks.harness import timing, windows
from tests.benchmarks.harness.figures import Figure
from tests.benchmarks.harness.processes import run_apart

CARDS, REFRESHES, CHANGE_EVERY, IDLE_SECONDS = 1_000_000, 10_000, 20, 8
ALLOCATOR_SLACK_MB = 1


def megabytes():
    return psutil.Process().memory_info().rss / 1e6


def look_around(view, cards):
    for place in ("waiting", "mine", "open", "resolved"):
        view.visit(place)
        windows.settle(view)
        windows.scroll(view.current_screen.cards, pages=10)
    yield Figure(f"Memory after scrolling each list, {cards:,} cards", megabytes(), "MB", 200)
    windows.wait(1)
    yield Figure("Share of a core when idle", timing.idle_share(IDLE_SECONDS, windows.wait), "%", 1)


def refresh(view, count):
    """Every refresh runs each visible query. Now and then the list and the open card change."""
    session, cards = view.session, view.current_screen.cards
    for number in range(count):
        if number % CHANGE_EVERY:
            session.changed.emit()
        else:
            cards.selectRow(number // CHANGE_EVERY % 10)
            card = cards.items[20]
            move = inbox.claim if card.waiting else inbox.release
            session.write(move, card.request_id, version=card.claim_version)
            windows.until(lambda: cards.items[20].claim_version > card.claim_version)  # noqa: B023
        windows.settle(view)


def leak(view, count):
    view.visit("open")
    windows.settle(view)
    refresh(view, count // 10)
    before = megabytes()
    refresh(view, count)
    grown = megabytes() - before
    yield Figure(f"Memory gained over {count:,} refreshes", grown, "MB", ALLOCATOR_SLACK_MB)


def without_rests(seat, count):
    watch.REST_MS = 0  # With them, this would take seven minutes.
    return windows.at_window(seat, leak, count)


def measure(bench):
    os.environ["DUTYDESK_LINE_TOKEN"] = "unused"  # So that the sender is on duty.
    cards = bench.scaled(CARDS)
    with bench.archive(cards) as office:
        seat = windows.Seat.of(office, "coordinator")
        yield from run_apart(windows.at_window, seat, look_around, cards)
    if not bench.server:
        del os.environ["DUTYDESK_LINE_TOKEN"]
        with bench.office(1000) as office:
            seat = windows.Seat.of(office, "coordinator")
            yield from run_apart(without_rests, seat, bench.scaled(REFRESHES))
