"""One asynchronous procrastinate worker, draining a queue."""

from procrastinate import App, PsycopgConnector

from tests.benchmarks.drivers.pushing import pusher


async def drain(address, *, origin, token, body, count, at_once, in_hand):
    app = App(connector=PsycopgConnector(conninfo=address))
    task = app.task(name="push")(pusher(origin, token, at_once))
    async with app.open_async():
        await app.schema_manager.apply_schema_async()
        await task.batch_defer_async(*[{"body": body}] * count)
        await app.run_worker_async(concurrency=in_hand, wait=False)
