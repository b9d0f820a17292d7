"""Moving a workspace to another database, so that two copies are never live.

The copy is made and verified in a transaction that commits only after the source has committed
its retirement. A crash before that leaves the source at work and the target empty. A crash
between the two commits leaves neither at work, until this PC, which holds the ticket, ends the job.
"""

from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from uuid import uuid4

from sqlalchemy import Connection, select

from core.access import Desk, Permission, ReadTx, WriteTx
from core.db import Database, Location, Mode, connect, rows, schema
from core.db.tables.workspace import workspace
from core.errors import Conflict, NotFound, Unavailable
from core.i18n import _
from core.workspace.home import Home


@dataclass(frozen=True)
class Moved:
    address: str
    password_kept: bool  # If not, this PC has no keyring, and will need to be told it again.


def try_target(target: Location) -> None:
    """Raises, in plain words, whatever would stop a workspace from being put there."""
    with closing(connect(target)) as database:
        _require_room(database)
        with database.transaction(Mode.CREATE, keep=False) as db:
            db.exec_driver_sql("CREATE TABLE dutydesk_trial (id integer)")


def move(home: Home, desk: Desk, target: Location) -> Moved:
    desk.read(_require_admin)
    ticket = str(uuid4())

    def authorise(db: Connection) -> None:
        tx = WriteTx.start(db, desk.keys, desk.person_id)
        _require_admin(tx)
        tx.audit("workspace.move", str(target))

    try_target(target)
    kept = _keep_password(home, target)
    home.remember(move_ticket=ticket)
    _copy_and_retire(desk.database, target, ticket, authorise)
    home.remember(database=str(target), move_ticket=None)
    return Moved(str(target), kept)


def finish_move(home: Home, source: Location, given: Location | None = None) -> Moved | None:
    """End a move that this PC began and didn't see through. None if there is no such move."""
    if not (ticket := home.preferences().get("move_ticket")):
        return None
    with closing(connect(source)) as database:
        schema.require_ours(database)
        with database.transaction(Mode.READ) as db:
            ours = select(*workspace.c["uid", "moved_to"]).where(workspace.c.move_ticket == ticket)
            retired = db.execute(ours).first()
        if not retired or (given and str(given) != retired.moved_to):
            return None
        target = home.with_password(given or Location.parse(retired.moved_to))
        if _workspace_at(target) != retired.uid:
            _copy_and_retire(database, target, ticket, lambda _db: None)
    kept = _keep_password(home, target)
    home.remember(database=str(target), move_ticket=None)
    return Moved(str(target), kept)


def _copy_and_retire(
    source: Database, target: Location, ticket: str, authorise: Callable[[Connection], None]
) -> None:
    with closing(connect(target)) as database, database.transaction(Mode.CREATE) as there:  # noqa: SIM117
        with source.transaction(Mode.MOVE) as here:
            authorise(here)
            here.execute(workspace.update().values(moved_to=None, move_ticket=None))
            # Each engine explains only its own errors, and the source's turn comes first.
            with database.translating_errors():
                schema.create(there, schema.revision_of(here))
                rows.load(there, rows.read(here))
                differing = rows.differing_tables(here, there)
            if differing:
                message = _("The copy differed from the workspace, so nothing was moved.")
                raise Unavailable(message, problems=differing)
            here.execute(workspace.update().values(moved_to=str(target), move_ticket=ticket))


def _require_admin(tx: ReadTx) -> None:
    tx.require(Permission.ADMINISTER)
    if tx.settings.demo:
        raise Conflict(_("The demo stays on this PC. Create a workspace to share one."))


def _require_room(database: Database) -> None:
    if database.look()[0]:
        message = _("{address} is not empty, and was left as it is. Use a new, empty database.")
        raise Conflict(message.format(address=database.location), code="already_exists")


def _workspace_at(location: Location) -> str | None:
    with closing(connect(location)) as database, suppress(NotFound):
        schema.require_ours(database)
        with database.transaction(Mode.READ) as db:
            return str(db.scalar(select(workspace.c.uid)))
    return None


def _keep_password(home: Home, target: Location) -> bool:
    with suppress(Unavailable):
        home.keep_password(target)
        return True
    return False
