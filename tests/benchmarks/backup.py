"""Times backup, restore and move on a large workspace, each in a process of its own.

python -m tests.benchmarks.backup [CARDS] [ATTACHMENTS]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from tests.benchmarks.crowd import add_crowd
from tests.support.databases import Databases, PostgresServer, find_postgres
from tests.support.office import DUTYDESK, Office, Plan

ATTACHMENT_BYTES = 20_000_000


def build(address, cards, attachments):
    office = Office(Plan.build(address), address)
    add_crowd(office, cards)
    for entry in range(1, attachments + 1):
        office.sql(
            "INSERT INTO attachments (entry_id, name, state, due_at, content) "
            "SELECT id, 'video', 'fetched', at, :content FROM entries WHERE id = :entry",
            content=os.urandom(ATTACHMENT_BYTES),
            entry=entry,
        )
    return office


def measure(label, environment, *arguments, meanwhile=None):
    command = [*DUTYDESK, *map(str, arguments)]
    start, memory, slowest = time.perf_counter(), 0, 0.0
    process = psutil.Popen(command, env=os.environ | environment, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        memory, cpu = max(memory, process.memory_info().rss), sum(process.cpu_times()[:2])
        if meanwhile:
            before = time.perf_counter()
            meanwhile()
            slowest = max(slowest, time.perf_counter() - before)
        time.sleep(0.02)
    assert process.returncode == 0
    waited = f", slowest write meanwhile {slowest:.2f} s" if meanwhile else ""
    took = f"{time.perf_counter() - start:.1f} s ({cpu:.1f} s of CPU)"
    print(f"{label}: {took}, {memory / 1e6:.0f} MB of memory{waited}")


def run(folder, server, cards, attachments):
    engines = {"SQLite": Databases(folder, None), "PostgreSQL": Databases(folder, server)}
    file, shared = folder / "office.ddbackup", engines["PostgreSQL"].create()
    office = build(engines["SQLite"].create(), cards, attachments)
    env = office.env() | {"DUTYDESK_HOME": str(folder / "home")}
    print(f"The database is {Path(office.address).stat().st_size / 1e6:.0f} MB")

    def write():
        office.register(f"R-{time.time_ns()}")

    with office.workspace:
        measure("Back up SQLite", env, "backup", file, meanwhile=write)
    print(f"The backup is {file.stat().st_size / 1e6:.0f} MB")
    for name, databases in engines.items():
        measure(f"Restore to {name}", env | {"DUTYDESK_DB": databases.create()}, "restore", file)
    measure("Move to PostgreSQL", env, "db", "move", shared)
    measure("Back up PostgreSQL", env | {"DUTYDESK_DB": shared}, "backup", file)


def main(cards=20_000, attachments=10):
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
    server = PostgresServer(find_postgres(), durable=True)
    try:
        with tempfile.TemporaryDirectory() as folder:
            run(Path(folder), server, cards, attachments)
    finally:
        server.remove()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
