"""Columns that a person had to point out are remembered, for every PC of the workspace."""

import json
from collections.abc import Sequence

from sqlalchemy import select

from core.access import Desk, ReadTx, WriteTx
from core.db.inserts import put
from core.db.tables.sheets import sheet_layouts
from core.secrets import Keys
from core.sheets import Book, Choice, Form, Table, find_table
from core.text import fold


def open_table(desk: Desk, book: Book, form: Form, choice: Choice | None = None) -> Table:
    """Call this outside any transaction. `choice` overrides what is remembered, field by field."""
    known = desk.read(_layouts)

    def recall(labels: Sequence[str]) -> Choice:
        columns = json.loads(known.get(_digest(desk.keys, form, labels), "{}"))
        return {
            field: ["" if index is None else labels[index] for index in indexes]
            for field, indexes in columns.items()
        }

    return find_table(book, form, choice, recall)


def remember(tx: WriteTx, table: Table) -> None:
    """Part of an import's own transaction, so only a choice that worked is kept."""
    columns = {
        field: [table.header.columns[field].get(place) for place in range(len(headers))]
        for field, headers in table.header.choice.items()
    }
    if columns:
        digest = _digest(tx.keys, table.form, table.header.labels)
        put(tx.db, sheet_layouts, {"digest": digest, "columns": json.dumps(columns)})


def _layouts(tx: ReadTx) -> dict[bytes, str]:
    return {row.digest: row.columns for row in tx.db.execute(select(sheet_layouts))}


def _digest(keys: Keys, form: Form, labels: Sequence[str]) -> bytes:
    return keys.digest("layout", form.name, [fold(label) for label in labels])
