"""A whole workspace as batches of rows, which either engine can give and take."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from hashlib import sha256
from typing import Any, NamedTuple, cast

import msgpack
from sqlalchemy import (
    Connection,
    DateTime,
    LargeBinary,
    MetaData,
    String,
    Table,
    event,
    func,
    inspect,
    literal,
    select,
    text,
)

from core.db import schema
from core.db.clock import Instant
from core.db.tables import whole_schema

BATCH_BYTES = 4 << 20
BATCH_ROWS = 2000

_DATE = 1  # MessagePack has moments of its own, but no days.


class Batch(NamedTuple):
    table: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]


def tables(db: Connection) -> list[Table]:
    """Each after those that it refers to. The code describes only today's revision."""
    if schema.revision_of(db) == schema.REVISION:
        return whole_schema().sorted_tables
    older = MetaData()
    event.listen(older, "column_reflect", _keep_time_zone)
    # Ours have their keys named so. A search index, which is rebuilt from them, has not.
    keys = inspect(db).get_multi_pk_constraint().items()
    older.reflect(db, only=[name for (_schema, name), key in keys if key["name"] == f"pk_{name}"])
    return older.sorted_tables


def read(db: Connection) -> Iterator[Batch]:
    for table in tables(db):
        # In the order of making, so that a row comes after any row of its table that it refers to.
        query = select(table).order_by(*table.primary_key)
        with db.execute(query.execution_options(yield_per=_batch_size(db, table))) as result:
            for rows in result.partitions():
                yield Batch(str(table.name), list(map(str, table.c.keys())), list(map(tuple, rows)))


def load(db: Connection, batches: Iterable[Batch]) -> None:
    """Fill empty tables."""
    ours = {table.name: table for table in tables(db)}
    for name, columns, rows in batches:
        db.execute(ours[name].insert(), [dict(zip(columns, row, strict=True)) for row in rows])
    if db.dialect.name == "postgresql":
        for table in ours.values():
            _catch_up(db, table)


def differing_tables(one: Connection, other: Connection) -> list[str]:
    return sorted({name for name, _sum in _sums(one).items() ^ _sums(other).items()})


def pack(value: object) -> bytes:
    return cast(bytes, msgpack.packb(value, datetime=True, default=_pack_date))


def unpack(pieces: Iterable[bytes]) -> Iterator[Batch]:
    unpacker = msgpack.Unpacker(timestamp=3, ext_hook=_unpack_date, max_buffer_size=0)
    for piece in pieces:
        unpacker.feed(piece)
        yield from map(Batch._make, unpacker)


def _sums(db: Connection) -> dict[str, int]:
    """Of every row's hash. A sum ignores order, and the engines sort text differently."""
    sums: dict[str, int] = {}
    for name, _columns, rows in read(db):
        hashes = (int.from_bytes(sha256(pack(row)).digest()) for row in rows)
        sums[name] = sum(hashes, sums.get(name, 0))
    return sums


def _batch_size(db: Connection, table: Table) -> int:
    """By the table's widest row, since one row may be a whole attachment."""
    long = [column for column in table.c if isinstance(column.type, LargeBinary | String)]
    width = sum((func.coalesce(func.length(column), 0) for column in long), literal(1))
    widest: int = db.scalar(select(func.max(width)).select_from(table)) or 1
    return max(1, min(BATCH_ROWS, BATCH_BYTES // widest))


def _catch_up(db: Connection, table: Table) -> None:
    """PostgreSQL's sequences and statistics know nothing of rows that came with their ids."""
    name = db.dialect.identifier_preparer.format_table(table)
    if (key := table.autoincrement_column) is not None:
        db.execute(select(func.setval(func.pg_get_serial_sequence(name, key.name), func.max(key))))
    db.execute(text(f"ANALYZE {name}"))


def _keep_time_zone(_inspector: object, _table: Table, column: dict[str, Any]) -> None:
    if isinstance(column["type"], DateTime):
        column["type"] = Instant()


def _pack_date(value: date) -> object:
    return msgpack.ExtType(_DATE, value.isoformat().encode())


def _unpack_date(_code: int, data: bytes) -> date:
    return date.fromisoformat(data.decode())
