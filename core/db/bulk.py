"""Writes many rows at once. Every row must have the same keys.

PostgreSQL gets them as one JSON array in one statement, where a statement per row would cost
several times as much, on the server and in the driver.
"""

import json
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from sqlalchemy import (
    JSON,
    Connection,
    FromClause,
    Insert,
    Row,
    Table,
    Text,
    bindparam,
    column,
    func,
    literal,
    select,
)

Rows = Sequence[Mapping[str, object]]

_MANY = 10  # Below this, building the statement costs more than it saves.


def insert_all(db: Connection, insert: Insert, rows: Rows) -> Sequence[Row[*tuple[Any, ...]]]:
    """Inserts in the order given. Gives what `insert` returns, in any order."""
    if not rows:
        return []
    if _worth_packing(db, rows):
        given = _packed(insert.table, rows)
        result = db.execute(insert.from_select(list(rows[0]), select(given)))
    else:
        result = db.execute(insert, rows)
    return result.all() if result.returns_rows else []


def update_all(db: Connection, table: Table, rows: Rows) -> None:
    """Each row has the `id` to change, and its new values."""
    if _worth_packing(db, rows):
        given = _packed(table, rows)
        values = {name: given.c[name] for name in rows[0] if name != "id"}
        db.execute(table.update().where(table.c.id == given.c.id).values(values))
    elif rows:
        keyed = [{"row_id" if k == "id" else k: value for k, value in row.items()} for row in rows]
        db.execute(table.update().where(table.c.id == bindparam("row_id")), keyed)


def _worth_packing(db: Connection, rows: Rows) -> bool:
    return len(rows) >= _MANY and db.dialect.name == "postgresql"


def _packed(table: FromClause, rows: Rows) -> FromClause:
    array = literal(json.dumps(rows, default=_as_text, ensure_ascii=False), Text).cast(JSON)
    columns = (column(name, table.c[name].type) for name in rows[0])
    return func.json_to_recordset(array).table_valued(*columns).render_derived(with_types=True)


def _as_text(value: bytes | date) -> str:
    return rf"\x{value.hex()}" if isinstance(value, bytes) else value.isoformat()
