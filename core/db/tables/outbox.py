"""Messages on their way to LINE."""

from sqlalchemy import Column, Index, Integer, Table, Text

from core.db.clock import Instant
from core.db.tables import legal, metadata

outbox = Table(
    "outbox",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("topic", Text, nullable=False),
    Column("purpose", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("recipient", Text, nullable=False),
    Column("payload", Text, nullable=False),
    Column("retry_key", Text, nullable=False, unique=True),
    Column("status", Text, nullable=False),
    Column("attempts", Integer, nullable=False, server_default="0"),
    Column("provider_id", Text),
    Column("created_at", Instant, nullable=False),
    Column("due_at", Instant, nullable=False),
    Column("accepted_at", Instant),
    legal("status", "pending sending unknown accepted failed unconfirmed cancelled"),
    Index(None, "topic", "recipient", "id"),
    Index(None, "status", "due_at"),
)
