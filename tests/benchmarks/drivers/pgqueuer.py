"""One pgqueuer worker on asyncpg and uvloop, as its own command runs it, draining a queue."""

import asyncpg
import uvloop
from pgqueuer import AsyncpgDriver, Queries, QueueManager
from pgqueuer.types import QueueExecutionMode

from tests.benchmarks.drivers.pushing import pusher


def drain(address, **load):
    uvloop.run(_drain(address, **load))


async def _drain(address, *, origin, token, body, count, at_once, in_hand):
    queries = Queries(AsyncpgDriver(await asyncpg.connect(address)))
    await queries.install()
    await queries.enqueue(["push"] * count, [body.encode()] * count, [0] * count)
    manager, push = QueueManager(queries), pusher(origin, token, at_once)

    @manager.entrypoint("push")
    async def work(job):
        await push(job.payload)

    await manager.run(
        batch_size=at_once // 2, mode=QueueExecutionMode.drain, max_concurrent_tasks=in_hand
    )
