"""One-time codes, of which only digests are kept, and the count of wrong guesses at them."""

from sqlalchemy import Boolean, Column, ForeignKey, Integer, LargeBinary, Table, Text, false

from core.db.clock import Instant
from core.db.tables import legal, metadata
from core.db.tables.workspace import people

link_codes = Table(
    "link_codes",
    metadata,
    Column("target", Text, primary_key=True),
    Column("target_id", Integer, primary_key=True, autoincrement=False),
    Column("digest", LargeBinary, nullable=False, unique=True),
    Column("issuer_id", ForeignKey(people.c.id)),
    Column("expires_at", Instant, nullable=False),
    legal("target", "person team order"),
)

device_requests = Table(
    "device_requests",
    metadata,
    Column("device_digest", LargeBinary, primary_key=True),
    Column("user_digest", LargeBinary, nullable=False, unique=True),
    Column("client", Text, nullable=False),
    Column("address", Text, nullable=False, index=True),
    Column("expires_at", Instant, nullable=False),
    Column("polled_at", Instant),
    Column("decided_by", ForeignKey(people.c.id)),
    Column("approved", Boolean, nullable=False, server_default=false()),
)

guesses = Table(
    "guesses",
    metadata,
    Column("guesser", LargeBinary, primary_key=True),
    Column("misses", Integer, nullable=False),
    Column("since", Instant, nullable=False),
)
