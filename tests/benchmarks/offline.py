"""How soon the real window notices a dead database and a live one, and what the copy costs.

The time-outs are the product's own. The database is a real PostgreSQL behind a loopback proxy.
"""

import os
import statistics
import tempfile
import time
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from console.gui.console import Console
from console.gui.entry.sign_in import SignIn
from console.gui.shell.desk_view import DeskView
from core import inbox
from core.offline import copy
from core.offline.journal import Writing
from core.text import operation_id
from core.workspace import Home
from tests.support.databases import PostgresServer, find_postgres
from tests.support.office import PASSWORD, Office, Plan
from tests.support.offline import Pc, said
from tests.support.proxy import Proxy

CARDS, NOTES_EACH, ROUNDS = 100, 10, 3


def until(condition):
    """Gives the seconds it took, and the longest that the GUI thread was busy meanwhile."""
    loop, timer, ticks = QEventLoop(), QTimer(interval=10), [time.perf_counter()]

    def tick():
        ticks.append(time.perf_counter())
        if condition() or ticks[-1] - ticks[0] > 60:
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    assert ticks[-1] - ticks[0] < 60
    return ticks[-1] - ticks[0], max(later - sooner for sooner, later in pairwise(ticks))


def fill(tx, request_id):
    inbox.claim(tx, request_id, version=1)
    for number in range(NOTES_EACH):
        inbox.add_note(tx, request_id, f"第 {number} 則備註。" * 10, operation_id=operation_id())


def timed(call):
    began = time.perf_counter()
    call()
    return (time.perf_counter() - began) * 1000


def cost(office, folder):
    pc = Pc(office.open_again(), folder)
    pc.admit(office.volunteer)
    taken = office.volunteer.read(copy.take)
    tend = statistics.median(timed(pc.keeper.tend) for _ in range(20))
    load = statistics.median(timed(lambda: copy.load(taken).close()) for _ in range(3))
    print(
        f"copy of {CARDS} cards: {len(taken) // 1024} KB, round {tend:.0f} ms, load {load:.0f} ms"
    )
    pc.close()


def sit_down(app, home):
    console = Console(app, home)
    console.window.show()
    console.open()
    seconds, _stall = until(lambda: isinstance(console.window.page, SignIn))
    console.window.page.name.setText("Vera")
    console.window.page.password.setText(PASSWORD)
    console.window.page.confirm_button.click()
    until(lambda: isinstance(console.window.page, DeskView))
    console.window.page.visit("mine")
    until(lambda: any(home.folder.glob("offline/*/*/copy")))
    return console, seconds


def outage(name, console, office, cut, mend):
    """Every worker is given something to be stuck in: a note, and the screen's reads."""
    session, view = console.session, console.window.page
    card = office.volunteer.read(inbox.open_card, "R-0")
    figures = []
    for _ in range(ROUNDS):
        note = operation_id()
        cut()
        session.save(Writing.on(card, inbox.Kind.NOTE, note, note))
        session.changed.emit()
        noticed, stall = until(lambda: view.offline_banner.text.startswith("Offline"))
        usable, later_stall = until(lambda: session.unsaved and not console.work.unfinished)
        mend()
        back, last_stall = until(lambda: not view.offline_banner.text)
        assert said(office, inbox.Kind.NOTE, "R-0").count(note) == 1
        figures.append((noticed, noticed + usable, back, max(stall, later_stall, last_stall)))
    worst = map(max, zip(*figures, strict=True))
    line = "banner {:.1f} s, copy in use {:.1f} s, caught up {:.1f} s, longest stall {:.2f} s"
    print(f"{name}, worst of {ROUNDS}: {line.format(*worst)}")


def main():
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = PostgresServer(find_postgres(), durable=True)
        stack.callback(server.remove)
        proxy = stack.enter_context(Proxy(server))
        plan = Plan.build(server.create_database())
        office = Office(plan, plan.address)
        stack.enter_context(office.workspace)
        for number in range(CARDS):
            office.volunteer.write(fill, office.register(f"R-{number}").request_id)
        cost(office, folder / "cost")

        os.environ.update(
            QT_QPA_PLATFORM="offscreen",
            PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring",
            DUTYDESK_LANG="en",
            DUTYDESK_LINE_API="http://127.0.0.1:0",
            DUTYDESK_DB=proxy.in_front_of(office.address),
            DUTYDESK_KEY=office.recovery_key,
        )
        app, home = QApplication([]), Home(folder / "pc")
        console, _seconds = sit_down(app, home)

        def freeze(frozen=True):
            proxy.frozen = frozen

        outage("stopped", console, office, server.stop, server.start)
        outage("frozen", console, office, freeze, lambda: freeze(False))
        freeze()
        console.session.write(inbox.claim_next)
        print(f"closing in a frozen write: {timed(console.close) / 1000:.1f} s")
        console, seconds = sit_down(app, home)
        print(f"starting while frozen, to the sign-in page: {seconds:.1f} s")
        console.close()


if __name__ == "__main__":
    main()
