"""The one kind of INSERT that each engine spells in its own dialect."""

from importlib import import_module
from typing import cast

from sqlalchemy import Connection, Insert, Table


def insert_unless_there(connection: Connection, table: Table) -> Insert:
    """Skips a row that would break a unique key, even one still being written elsewhere."""
    dialect = import_module(f"sqlalchemy.dialects.{connection.dialect.name}")
    return cast(Insert, dialect.insert(table).on_conflict_do_nothing())
