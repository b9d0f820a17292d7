"""The schema, one module per feature. A feature imports only the tables that it needs."""

import pkgutil
from importlib import import_module
from typing import Any

from sqlalchemy import CheckConstraint, ColumnElement, MetaData, TextClause

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "ck": "ck_%(table_name)s_%(constraint_name)s",
    }
)


def whole_schema() -> MetaData:
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return metadata


def legal(column: str, values: str) -> CheckConstraint:
    """Limit a column to the space-separated `values`."""
    quoted = ", ".join(f"'{value}'" for value in values.split())
    return CheckConstraint(f"{column} IN ({quoted})", name=column)


def only_where(condition: ColumnElement[bool] | TextClause) -> dict[str, Any]:
    """The `info` of a partial index, whose condition the migration gives to each engine.

    Saying `postgresql_where` here would import that whole dialect at every start.
    """
    return {"where": condition}
