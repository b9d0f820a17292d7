"""The longest stall of the GUI thread while a departure of 10,000 orders is drawn, on SQLite.

A stall is the time between two turns of the event loop. Beside it is the most processor time
that the GUI thread itself used in one turn, which other programs on the machine can't inflate.
"""

import gc
import os
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from console.gui.console import Console
from console.gui.lottery.review import Review
from console.gui.shell.desk_view import DeskView
from core import lottery
from core.workspace import Home
from tests.support.lottery import Control, booking, passport
from tests.support.office import Office, Plan

ORDERS = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
AFTERMATH_SECONDS = 1.2  # Long enough for a repaint, a saved draft and a garbage collection.


def fill(office):
    """A tenth wait, and half name a backup that has room for only some of them."""
    control = Control(office)
    control.trip(waitlist=True)
    control.departure("FIRST")
    control.departure("BIG", ORDERS * 9 // 10)
    control.departure("BACKUP", ORDERS // 4)
    orders = [
        booking(f"N-{n}", "BIG", ids=[passport(n)], backups=["BACKUP"] * (n % 2))
        for n in range(ORDERS)
    ]
    control.write(lottery.book_all, orders)


def measure(what, act, finished):
    loop, timer = QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    turns, ended = [(time.perf_counter(), time.thread_time())], []

    def turn():
        turns.append((time.perf_counter(), time.thread_time()))
        if len(turns) == 2:
            act()
        elif not ended and finished():
            ended.append(turns[-1][0])
        elif ended and turns[-1][0] > ended[0] + AFTERMATH_SECONDS:
            loop.quit()

    timer.timeout.connect(turn)
    timer.start()
    loop.exec()
    timer.stop()
    stall, own = (
        max(after[clock] - before[clock] for before, after in pairwise(turns)) for clock in (0, 1)
    )
    if what:
        took = ended[0] - turns[0][0]
        print(f"{what:<24}{took:8.2f} s{stall * 1000:12.0f} ms{own * 1000:12.0f} ms", flush=True)


def draw(console, office):
    window = console.window
    console.use(office.open_again())
    console.arrive(console.station.workspace.desk.acting_as(office.line_control.person_id))
    measure("", window.activateWindow, lambda: isinstance(window.page, DeskView))
    screen = window.page.current_screen
    view, table = screen.view, screen.view.table

    def press(key, modifier=Qt.KeyboardModifier.NoModifier):
        table.setFocus()
        QTest.keyClick(table, key, modifier)

    def review():
        return window.findChild(Review)

    def previewed():
        return len(view.staging.forecast.results) == ORDERS

    control = Qt.KeyboardModifier.ControlModifier
    print(f"{f'{ORDERS:,} orders':<24}{'Took':>10}{'Longest stall':>15}{'Own work':>15}")
    measure("Open", lambda: screen.listed.selectRow(1), lambda: len(table.items) == ORDERS)
    measure("Select all", lambda: press(Qt.Key.Key_A, control), table.selectionModel().hasSelection)
    measure("Mark all, and preview", lambda: press(Qt.Key.Key_L), previewed)
    measure("Open the confirmation", view.bar.review_button.click, lambda: review().view.batch)
    measure("Apply, and refresh", review().confirm_button.click, lambda: not table.items[0].live)


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["DUTYDESK_LINE_API"] = "http://127.0.0.1:0"  # No notice can leave this machine.
    app = QApplication([])
    app.setStyle("Fusion")
    with tempfile.TemporaryDirectory() as folder:
        address = str(Path(folder, "office.db"))
        office = Office(Plan.build(address), address)
        with office.workspace:
            fill(office)
            gc.collect()
            console = Console(app, Home(Path(folder, "home")))
            console.window.resize(1366, 740)
            QTimer.singleShot(0, lambda: (draw(console, office), app.exit()))
            console.run()


if __name__ == "__main__":
    main()
