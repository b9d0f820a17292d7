"""The time to acknowledge a webhook, at 100 events a second, against a real `dutydesk serve`.

Each request is timed from when it was due, so a slow answer can't hide the ones behind it. Every
event is handled meanwhile, and answers and notifications go to the practice LINE.
"""

import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from core import webhook
from core.line.phone import Phone
from core.line.practice import PracticeLine
from tests.support.databases import PostgresServer, find_postgres
from tests.support.line import eventually
from tests.support.office import Office, Plan
from tests.support.webhook import Serve

RATE, SECONDS, PER_VISITOR = 100, 20, 10


def measure(name, address, folder):
    office = Office(Plan.build(address), address)
    with office.workspace, PracticeLine() as line, ExitStack() as stack:
        channel = {
            "DUTYDESK_LINE_API": line.origin,
            "DUTYDESK_LINE_TOKEN": line.token,
            "DUTYDESK_LINE_SECRET": line.secret,
        }
        server = Serve(office.env() | channel, folder / "serve.log")
        stack.callback(server.kill)
        line.webhook_endpoint = f"{server.url}/line/webhook"
        eventually(lambda: line.post_events([]) == 200)

        def post(number, due):
            """A visitor writes twice, confirms, and writes on."""
            turn, visitor = divmod(number, RATE * SECONDS // PER_VISITOR)
            phone = Phone(line, f"U{visitor:032}")
            phone.send(phone.text("1" if turn == 2 else "請問排雲山莊還有床位嗎？"))
            return (time.perf_counter() - due) * 1000

        start, posts = time.perf_counter(), []
        with ThreadPoolExecutor(32) as pool:
            for number in range(RATE * SECONDS):
                due = start + number / RATE
                time.sleep(max(0, due - time.perf_counter()))
                posts.append(pool.submit(post, number, due))
        sent, times = time.perf_counter(), [each.result() for each in posts]
        while office.admin.read(webhook.service_status).unhandled:
            time.sleep(0.1)
        behind = time.perf_counter() - sent
        assert office.sql("SELECT count(*) FROM cards") == [(RATE * SECONDS // PER_VISITOR,)]
    cuts = statistics.quantiles(times, n=100)
    print(
        f"{name}: p50 {cuts[49]:.1f} ms, p99 {cuts[98]:.1f} ms, worst {max(times):.0f} ms; "
        f"all {len(times)} handled {behind:.1f} s after the last"
    )


def main():
    with tempfile.TemporaryDirectory() as folder:
        measure("SQLite", f"{folder}/desk.db", Path(folder))
        if binaries := find_postgres():
            postgres = PostgresServer(binaries, durable=True)
            try:
                measure("PostgreSQL", postgres.create_database(), Path(folder))
            finally:
                postgres.remove()


if __name__ == "__main__":
    main()
