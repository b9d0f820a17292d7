"""SQLite: the default, for one PC."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from threading import Event

from sqlalchemy import QueuePool, create_engine
from sqlalchemy.exc import DBAPIError

from core.db.changes import SLOW_POLL_SECONDS
from core.db.database import LOCK_TIMEOUT_SECONDS, Database, Mode
from core.db.location import Location
from core.db.tables.workspace import schema_version
from core.errors import DeskError, Unavailable
from core.i18n import _

APPLICATION_ID = int.from_bytes(b"Duty")
POLL_SECONDS = 0.1

# Earlier libraries can corrupt a write-ahead log that several processes write.
_JOURNAL = "WAL" if sqlite3.sqlite_version_info >= (3, 51, 3) else "TRUNCATE"
_NETWORK_FILE_SYSTEMS = ("nfs", "cifs", "smb", "afp", "9p", "davfs", "webdav", "fuse.sshfs")


class SqliteDatabase(Database):
    BEGIN = {  # noqa: RUF012
        Mode.READ: "BEGIN",
        Mode.WRITE: "BEGIN IMMEDIATE",
        Mode.EXCLUSIVE: "BEGIN IMMEDIATE",
        Mode.CREATE: "BEGIN IMMEDIATE",
    }
    COMMIT_CHANGES = "COMMIT"

    def __init__(self, location: Location, file: Path) -> None:
        _refuse_network_share(file)
        self._file = file
        engine = create_engine(
            "sqlite://",
            creator=self._connect,
            poolclass=QueuePool,
            max_overflow=-1,
            hide_parameters=True,
        )
        super().__init__(location, engine)

    def look(self) -> tuple[set[str], str | None]:
        if not self._file.exists():
            return set(), None
        try:
            try:
                return self._look("mode=ro")
            except sqlite3.OperationalError as error:
                # A writer was killed, and only a writer can finish the rollback.
                if error.sqlite_errorcode != sqlite3.SQLITE_READONLY_ROLLBACK:
                    raise
                with closing(self._open("immutable=1")) as connection:
                    ours = connection.execute("PRAGMA application_id").fetchone()[0]
                return self._look("mode=rw") if ours == APPLICATION_ID else ({"?"}, None)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
                return {"?"}, None
            raise _explain(error, self._file) or error from None

    def _look(self, options: str) -> tuple[set[str], str | None]:
        with closing(self._open(options)) as connection:
            names = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
            if schema_version.name not in names:
                return names, None
            query = f"SELECT max(version_num) FROM {schema_version.name}"
            return names, connection.execute(query).fetchone()[0]

    def _open(self, options: str) -> sqlite3.Connection:
        return sqlite3.connect(
            f"{self._file.as_uri()}?{options}",
            uri=True,
            timeout=LOCK_TIMEOUT_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )

    def _connect(self) -> sqlite3.Connection:
        connection = self._open("mode=rwc")
        try:
            connection.executescript(
                f"PRAGMA journal_mode = {_JOURNAL}; PRAGMA synchronous = FULL;"
                "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
            )
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def _explain(self, error: DBAPIError) -> DeskError | None:
        return _explain(error.orig, self._file)

    def _watch(self, changed: Callable[[], None], stop: Event) -> None:
        with closing(self._open("mode=rw")) as connection:
            seen, announce_by = None, 0.0
            while not stop.wait(POLL_SECONDS):
                version = connection.execute("PRAGMA data_version").fetchall()
                if version != seen or time.monotonic() > announce_by:
                    seen, announce_by = version, time.monotonic() + SLOW_POLL_SECONDS
                    changed()


def _explain(error: BaseException | None, file: Path) -> DeskError | None:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_BUSY:
            message = _("The database is busy with other work. Nothing was saved; try again.")
        case sqlite3.SQLITE_FULL:
            message = _("The disk that holds {file} is full. Nothing was saved; free some space.")
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            message = _("The database file {file} is damaged. Restore it from a backup.")
        case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_IOERR:
            message = _("Can't read and write {file}. Check the folder and its permissions.")
        case _:
            return None
    return Unavailable(message.format(file=file))


def _refuse_network_share(file: Path) -> None:
    import psutil

    mounts = [m for m in psutil.disk_partitions(all=True) if file.is_relative_to(m.mountpoint)]
    mount = max(reversed(mounts), key=lambda m: len(m.mountpoint), default=None)
    mapped = mount and (
        mount.fstype.startswith(_NETWORK_FILE_SYSTEMS) or "remote" in mount.opts.split(",")
    )
    if mapped or file.drive.startswith("\\\\"):
        message = _(
            "{file} is on a network share, where two PCs could damage it. Keep the file on this "
            "PC. To share a workspace, use PostgreSQL."
        )
        raise Unavailable(message.format(file=file), code="unsupported_database")
