"""PostgreSQL: the database that an office shares."""

import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Lock
from typing import Any, cast
from weakref import WeakSet

import psycopg
from psycopg import errors
from sqlalchemy import Connection, Dialect, create_engine, event, func, inspect, select
from sqlalchemy.exc import ArgumentError, DBAPIError

from core.db.changes import SLOW_POLL_SECONDS
from core.db.database import LOCK_TIMEOUT_SECONDS, Database, Mode, offline
from core.db.dialling import in_plain_words, tls_options
from core.db.location import Location, bad_address
from core.db.tables.workspace import schema_version
from core.errors import DeskError, Unavailable
from core.i18n import _

OLDEST_SERVER = 14
STOP_CHECK_SECONDS = 0.2

# A sleeping laptop must neither hold its locks nor wait for ever on a dead link.
_CONNECTION_DEFAULTS = {
    "application_name": "dutydesk",
    "client_encoding": "UTF8",
    "connect_timeout": "5",
    "keepalives_idle": "5",
    "keepalives_interval": "1",
    "keepalives_count": "3",
    "tcp_user_timeout": "8000",
    "options": f"-c lock_timeout={LOCK_TIMEOUT_SECONDS}s "
    "-c idle_in_transaction_session_timeout=60s -c timezone=UTC -c jit=off",
}

# Lock-then-check is only sound under READ COMMITTED, whatever the server's default is.
_BEGIN_WRITE = "BEGIN ISOLATION LEVEL READ COMMITTED"
_LOCK_WITHOUT_TABLES = "SELECT pg_advisory_xact_lock(hashtext('dutydesk'))"
_PATIENTLY = "SET LOCAL idle_in_transaction_session_timeout = '15min'"

_NOT_PERMITTED = (
    errors.InsufficientPrivilege,
    errors.InvalidSchemaName,
    errors.ReadOnlySqlTransaction,
)


class PostgresDatabase(Database):
    # The workspace's one row is locked through its table: table locks queue fairly, so a stream
    # of writes can't starve a pause, as shared row locks would.
    BEGIN = {  # noqa: RUF012
        Mode.READ: "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
        Mode.WRITE: f"{_BEGIN_WRITE}; LOCK workspace IN ROW SHARE MODE",
        Mode.EXCLUSIVE: f"{_BEGIN_WRITE}; LOCK workspace IN EXCLUSIVE MODE",
        Mode.CREATE: f"{_BEGIN_WRITE}; {_LOCK_WITHOUT_TABLES}; {_PATIENTLY}",
        Mode.MIGRATE: f"{_BEGIN_WRITE}; LOCK workspace IN ACCESS EXCLUSIVE MODE; {_PATIENTLY}",
        Mode.MOVE: f"{_BEGIN_WRITE}; LOCK workspace IN EXCLUSIVE MODE; {_PATIENTLY}",
    }
    COMMIT_CHANGES = "NOTIFY dutydesk; COMMIT"

    def __init__(self, location: Location) -> None:
        query = {**_CONNECTION_DEFAULTS, **location.url.query, **tls_options(location.url)}
        url = location.url.set(drivername="postgresql+psycopg", query=query)
        try:
            engine = create_engine(
                url,
                isolation_level="AUTOCOMMIT",
                max_overflow=-1,
                hide_parameters=True,
                use_native_hstore=False,
            )
        except ArgumentError:
            raise bad_address() from None
        super().__init__(location, engine)
        self._dialled: WeakSet[psycopg.Connection] = WeakSet()
        self._dialled_lock = Lock()
        event.listen(engine, "do_connect", _dial)
        event.listen(engine, "connect", self._keep_track, insert=True)

    def hang_up(self) -> None:
        """Shutting a socket down is the one thing that wakes a thread which waits on it."""
        with self._dialled_lock:
            super().hang_up()
            for driver in self._dialled:
                with suppress(psycopg.Error, OSError):  # It is closed already.
                    borrowed = socket.socket(fileno=driver.fileno())
                    try:
                        borrowed.shutdown(socket.SHUT_RDWR)
                    finally:
                        borrowed.detach()

    def _keep_track(self, driver: psycopg.Connection, _record: Any) -> None:
        with self._dialled_lock:
            if self.hung_up:
                driver.close()
                raise offline()
            self._dialled.add(driver)

    def compact(self) -> None:
        with self.translating_errors(), self.engine.connect() as connection:
            connection.exec_driver_sql("VACUUM (ANALYZE)")  # The statistics hold sample values.

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        with self.transaction(Mode.READ) as connection:
            connection.exec_driver_sql(_PATIENTLY)
            yield connection

    def look(self) -> tuple[set[str], str | None]:
        with self.transaction(Mode.READ) as connection:
            driver = cast(psycopg.Connection, connection.connection.driver_connection)
            if (
                driver.info.server_version < OLDEST_SERVER * 10_000
                or driver.info.parameter_status("server_encoding") != "UTF8"
            ):
                message = _("Duty Desk needs PostgreSQL {version} or later, and a UTF-8 database.")
                raise Unavailable(
                    message.format(version=OLDEST_SERVER), code="unsupported_database"
                )
            names = set(inspect(connection).get_table_names())
            if schema_version.name not in names:
                return names, None
            return names, connection.scalar(select(func.max(schema_version.c.version_num)))

    def _explain(self, error: DBAPIError) -> DeskError | None:
        cause = error.orig
        if self.hung_up and error.connection_invalidated:
            return offline()
        if isinstance(cause, errors.LockNotAvailable | errors.DeadlockDetected):
            message = _("The database is busy with other work. Nothing was saved; try again.")
        elif isinstance(cause, errors.DiskFull):
            message = _("The database server's disk is full. Nothing was saved.")
        elif isinstance(cause, _NOT_PERMITTED):
            message = _(
                "The database account may not do this at {address}: {detail}. It needs a schema "
                "of its own, in which it can create and change tables."
            )
        elif isinstance(cause, errors.OperationalError) or error.connection_invalidated:
            message = _("Can't reach the database at {address}: {detail}")
        else:
            return None
        field, detail = in_plain_words(str(cause))
        return Unavailable(message.format(address=self.location, detail=detail), field=field)

    def _watch(self, changed: Callable[[], None], stop: Event) -> None:
        if self.hung_up:
            stop.wait(STOP_CHECK_SECONDS)
            return
        with self.engine.connect() as connection:
            driver = cast(psycopg.Connection, connection.connection.driver_connection)
            try:
                self._listen(driver, changed, stop)
            finally:
                connection.invalidate()  # A listening connection must not return to the pool.

    @staticmethod
    def _listen(driver: psycopg.Connection, changed: Callable[[], None], stop: Event) -> None:
        while not stop.is_set():
            driver.execute("LISTEN dutydesk")  # Repeated, it probes a link that died silently.
            changed()
            probe_at = time.monotonic() + SLOW_POLL_SECONDS
            while not stop.is_set() and time.monotonic() < probe_at:
                if list(driver.notifies(timeout=STOP_CHECK_SECONDS, stop_after=1)):
                    changed()


def _dial(dialect: Dialect, _record: Any, arguments: Any, options: Any) -> Any:
    """An unknown option or a name such as `nas..local` is a failure to connect, like any other."""
    try:
        return dialect.connect(*arguments, **options)
    except UnicodeError as error:
        raise psycopg.OperationalError("failed to resolve host") from error
    except psycopg.ProgrammingError as error:
        raise psycopg.OperationalError(str(error)) from error
