"""The database's clock. Office PCs drift, so no stored time comes from one of them."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import DateTime, Dialect, Integer, TypeDecorator
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement


class Instant(TypeDecorator[datetime]):
    """A moment, stored in UTC and always read back with its zone."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value if value.tzinfo else value.replace(tzinfo=UTC))


class Now(FunctionElement[datetime]):
    type = Instant()
    inherit_cache = True


@compiles(Now, "postgresql")
def _postgres_now(*_: Any, **__: Any) -> str:
    return "clock_timestamp()"  # now() stands still while a transaction waits for its lock.


@compiles(Now, "sqlite")
def _sqlite_now(*_: Any, **__: Any) -> str:
    return "strftime('%Y-%m-%d %H:%M:%f000', 'now')"


class Seconds(FunctionElement[int]):
    """An instant as whole seconds since 1970, which is far quicker to fetch than a datetime."""

    type = Integer()
    inherit_cache = True


@compiles(Seconds, "postgresql")
def _postgres_seconds(element: Seconds, compiler: SQLCompiler, **options: Any) -> str:
    return f"floor(date_part('epoch', {compiler.process(element.clauses, **options)}))::bigint"


@compiles(Seconds, "sqlite")
def _sqlite_seconds(element: Seconds, compiler: SQLCompiler, **options: Any) -> str:
    return f"CAST(strftime('%s', {compiler.process(element.clauses, **options)}) AS INTEGER)"
