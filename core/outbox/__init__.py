"""The durable queue of LINE messages. `core.outbox.sender` empties it."""

from core.outbox.listing import (
    Attempt,
    Backlog,
    Outgoing,
    count_messages,
    find_message,
    list_attempts,
    list_messages,
)
from core.outbox.queue import (
    NEEDS_A_PERSON,
    WAITING,
    Letter,
    Settlement,
    Status,
    enqueue,
    withdraw,
)
from core.outbox.settling import retry_now, settle

__all__ = [
    "NEEDS_A_PERSON",
    "WAITING",
    "Attempt",
    "Backlog",
    "Letter",
    "Outgoing",
    "Settlement",
    "Status",
    "count_messages",
    "enqueue",
    "find_message",
    "list_attempts",
    "list_messages",
    "retry_now",
    "settle",
    "withdraw",
]
