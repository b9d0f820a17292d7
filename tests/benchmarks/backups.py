"""Backup, restore and move, each as a process of its own, while someone goes on working."""

import os
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

from tests.benchmarks.harness import timing
from tests.benchmarks.harness.figures import Figure, Growth
from tests.support.office import DUTYDESK

CARDS, ATTACHMENT_BYTES = 2000, 10_000_000


@dataclass
class Cost:
    seconds: float = 0.0
    megabytes: float = 0.0
    longest_wait: float = 0.0


def run(environment, *arguments, meanwhile=lambda: None):
    cost, command = Cost(), [*DUTYDESK, *arguments]
    with timing.stopwatch() as lap:
        process = psutil.Popen(command, env=os.environ | environment, stdout=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                cost.megabytes = max(cost.megabytes, process.memory_info().rss / 1e6)
            cost.longest_wait = max(cost.longest_wait, timing.seconds(meanwhile))
            time.sleep(0.05)
    assert process.returncode == 0
    cost.seconds = lap.seconds
    return cost


def costs(bench, cards, attachments):
    file = bench.folder / f"{cards}.ddbackup"
    with bench.office(cards) as office, bench.database() as empty, bench.database() as elsewhere:
        for entry in range(1, attachments + 1):
            office.sql(
                "INSERT INTO attachments (entry_id, name, state, due_at, content) "
                "SELECT id, 'video', 'fetched', at, :content FROM entries WHERE id = :entry",
                content=os.urandom(bench.scaled(ATTACHMENT_BYTES)),
                entry=entry,
            )
        env = office.env()
        return {
            "Back up": run(
                env, "backup", file, meanwhile=lambda: office.register(os.urandom(8).hex())
            ),
            "Restore": run(env | {"DUTYDESK_DB": empty}, "restore", file),
            "Move to another database": run(env, "db", "move", elsewhere),
        }


def measure(bench):
    cards = bench.scaled(CARDS)
    usual, tenfold = costs(bench, cards, 1), costs(bench, 10 * cards, 10)
    for work in usual:
        yield Growth(work, usual[work].seconds, tenfold[work].seconds)
    yield Figure("Most memory used by any", max(it.megabytes for it in tenfold.values()), "MB")
    yield Figure("Slowest write during the larger backup", tenfold["Back up"].longest_wait, "s")
