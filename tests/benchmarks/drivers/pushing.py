"""The job that both queues run."""

import asyncio
from uuid import uuid4

import httpx


def pusher(origin, token, at_once):
    """A client for each request in flight: one client's shared pool would slow a queue down."""
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    tls, idle = httpx.create_ssl_context(), asyncio.Queue()
    for _ in range(at_once):
        idle.put_nowait(httpx.AsyncClient(headers=headers, verify=tls, trust_env=False))

    async def push(body):
        client, key = await idle.get(), {"X-Line-Retry-Key": str(uuid4())}
        try:
            answer = await client.post(f"{origin}/v2/bot/message/push", content=body, headers=key)
        finally:
            idle.put_nowait(client)
        answer.raise_for_status()

    return push
