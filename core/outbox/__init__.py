"""The durable queue of LINE messages. `core.outbox.sender` empties it."""

from core.outbox.queue import Letter, Status, enqueue, withdraw

__all__ = ["Letter", "Status", "enqueue", "withdraw"]
