"""Looks before it writes: only an empty database is built on, and only our own is opened."""

from pathlib import Path

from sqlalchemy import Connection, inspect

from core.db.database import Database
from core.errors import Conflict, DeskError, NotFound, Unavailable
from core.i18n import _

REVISION = "0001"


def require_current(database: Database) -> None:
    tables, revision = database.look()
    if not tables:
        message = _("There is no workspace at {address} yet. Create one first.")
        raise NotFound(message.format(address=database.location), code="no_workspace")
    if revision != REVISION:
        raise _unsupported(database, revision)


def require_empty(database: Database) -> None:
    tables, revision = database.look()
    if revision == REVISION:
        raise _already_there()
    if tables:
        raise _unsupported(database, revision)


def create(connection: Connection) -> None:
    """Run the migrations inside the caller's transaction."""
    from alembic import command
    from alembic.config import Config

    if inspect(connection).get_table_names():  # Another PC got there first.
        raise _already_there()
    config = Config(attributes={"connection": connection})
    folder = Path(__file__).with_name("migrations")
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    command.upgrade(config, REVISION)


def newer_release() -> DeskError:
    return Unavailable(
        _("This workspace belongs to a newer Duty Desk. Update this PC; nothing was changed."),
        code="unsupported_database",
    )


def _already_there() -> DeskError:
    return Conflict(_("This database already holds a workspace."), code="already_exists")


def _unsupported(database: Database, revision: str | None) -> DeskError:
    if revision:
        return newer_release()
    message = _("{address} is not a Duty Desk workspace. It was left as it is.")
    return Unavailable(message.format(address=database.location), code="unsupported_database")
