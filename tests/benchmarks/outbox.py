"""The sender beside httpx alone, and the time from a commit to its request.

The practice LINE runs in a process of its own, so that the CPU time shown is the sender's.
"""

import json
import multiprocessing
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from queue import SimpleQueue
from uuid import uuid4

import httpx

from core import outbox
from core.db import Location
from core.line.messages import text_message
from core.line.practice import PracticeLine
from core.outbox.couriers import CONCURRENCY
from core.outbox.sender import Sender, send_due
from core.secrets import MemoryVault, Secret
from core.workspace import create_workspace
from tests.support.databases import PostgresServer, find_postgres

MESSAGES, DELAY, WAKES, IDLE_SECONDS = 2000, 0.05, 100, 3
RECIPIENT = "U" + "1" * 32


def letters(count):
    hello = [text_message("Hello")]
    return [outbox.Letter(uuid4().hex, "reply", "R-1", RECIPIENT, hello) for _ in range(count)]


def serve(pipe):
    with PracticeLine(delay=DELAY) as line:
        pipe.send((line.origin, line.token))
        pipe.recv()
        pipe.send(len(line.accepted))


@contextmanager
def timed_line(name):
    """Gives a slow LINE's origin and token, and times the block."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=serve, args=(theirs,))
    process.start()
    try:
        address = ours.recv()
        wall, cpu = time.perf_counter(), time.process_time()
        yield address
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    finally:
        ours.send("stop")
        accepted = ours.recv()
        process.join()
    assert accepted == MESSAGES
    print(f"{name:12} {MESSAGES / wall:4.0f} messages/s, {cpu / MESSAGES * 1000:.2f} ms CPU each")


def httpx_alone():
    body = json.dumps({"to": RECIPIENT, "messages": [text_message("Hello")]})
    tls, remaining = httpx.create_ssl_context(), iter(range(MESSAGES))

    def work(origin, token):
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        with httpx.Client(headers=headers, verify=tls, trust_env=False) as client:
            for _ in remaining:
                key = {"X-Line-Retry-Key": str(uuid4())}
                client.post(f"{origin}/v2/bot/message/push", content=body, headers=key)

    with timed_line("httpx alone") as address, ThreadPoolExecutor(CONCURRENCY) as pool:
        for _ in range(CONCURRENCY):
            pool.submit(work, *address)


def throughput(name, desk):
    desk.write(outbox.enqueue, letters(MESSAGES))
    with timed_line(name) as (origin, token):
        send_due(desk, MemoryVault({Secret.LINE_TOKEN: token}), origin=origin)
    assert desk.read(outbox.count_messages) == outbox.Backlog(0, 0)


def waking(name, desk):
    arrivals, waits = SimpleQueue(), []
    with PracticeLine() as line:
        line.listen(lambda received: arrivals.put(time.perf_counter()))
        with Sender(desk, MemoryVault({Secret.LINE_TOKEN: line.token}), origin=line.origin):
            for _ in range(WAKES):
                time.sleep(0.1)
                desk.write(outbox.enqueue, letters(1))
                committed = time.perf_counter()
                waits.append((arrivals.get(timeout=30) - committed) * 1000)
            time.sleep(0.5)
            cpu = time.process_time()
            time.sleep(IDLE_SECONDS)
            idle = (time.process_time() - cpu) / IDLE_SECONDS
    p50, p95 = statistics.median(waits), statistics.quantiles(waits, n=20)[-1]
    print(f"{name:12} commit to request: p50 {p50:.1f} ms, p95 {p95:.1f} ms; idle {idle:.2%} CPU")


def main():
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        addresses = {"SQLite": folder / "benchmark.db"}
        if binaries := find_postgres():
            server = PostgresServer(binaries, durable=True)
            stack.callback(server.remove)
            addresses["PostgreSQL"] = server.create_database()
        httpx_alone()
        for name, address in addresses.items():
            with create_workspace(Location.parse(address), admin="Ada").workspace as workspace:
                throughput(name, workspace.desk)
                waking(name, workspace.desk)


if __name__ == "__main__":
    main()
