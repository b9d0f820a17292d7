"""What consoles know about `serve`: its heartbeat, its backlog, and the switch for its bot."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import func, select

from core.access import Permission, ReadTx, WriteTx
from core.db.inserts import insert_unless_there
from core.db.tables.webhook import line_events, line_service
from core.i18n import _, ngettext

HEARTBEAT = timedelta(seconds=30)
QUIET_AFTER = 3 * HEARTBEAT

_LOCK = select(line_service.c.own_bot).with_for_update()


@dataclass(frozen=True)
class ServiceStatus:
    heartbeat_at: datetime | None  # None if `serve` has never run.
    quiet_seconds: int | None  # Set only once it has gone quiet.
    has_secret: bool  # Without the channel secret, it can't take events.
    has_token: bool  # Without the access token, it can't answer or fetch files.
    own_bot: bool
    last_event_at: datetime | None
    unhandled: int
    failing: int  # Those of the unhandled that have failed, and are being retried.

    @property
    def warning(self) -> str | None:
        """What a console should show, if anything. A workspace that never ran `serve` gets none."""
        if self.quiet_seconds:
            message = _("The server has been quiet for {time}. LINE messages may not be coming in.")
            return message.format(time=_roughly(self.quiet_seconds))
        if self.heartbeat_at and not self.own_bot and not (self.has_secret and self.has_token):
            return _(
                "The server lacks the LINE token or channel secret, so it can't talk to visitors."
            )
        if self.failing:
            return _("Some LINE events couldn't be handled. They are kept, and are being retried.")
        return None


def service_status(tx: ReadTx) -> ServiceStatus:
    """For anyone: every console warns when visitors' messages are not coming in."""
    row = tx.db.execute(select(line_service)).first()
    heartbeat_at = row.heartbeat_at if row else None
    silence = tx.now - heartbeat_at if heartbeat_at else timedelta()
    backlog = select(func.count(), func.count().filter(line_events.c.failures > 0))
    unhandled, failing = tx.db.execute(backlog.where(line_events.c.due_at.is_not(None))).one()
    return ServiceStatus(
        heartbeat_at=heartbeat_at,
        quiet_seconds=silence // timedelta(seconds=1) if silence > QUIET_AFTER else None,
        has_secret=bool(row and row.has_secret),
        has_token=bool(row and row.has_token),
        own_bot=bool(row and row.own_bot),
        last_event_at=tx.db.scalar(select(func.max(line_events.c.received_at))),
        unhandled=unhandled,
        failing=failing,
    )


def set_own_bot(tx: WriteTx, own_bot: bool) -> None:
    """While the workspace has a bot of its own, this one says nothing to visitors."""
    tx.require(Permission.ADMINISTER)
    _change(tx, own_bot=own_bot)
    tx.audit("line.own_bot", "on" if own_bot else "off")


def beat(tx: WriteTx, *, has_secret: bool, has_token: bool) -> None:
    """Not audited: it would bury everything else."""
    tx.require(Permission.ADMINISTER)
    _change(tx, heartbeat_at=tx.now, has_secret=has_secret, has_token=has_token)


def take_turn(tx: WriteTx) -> bool:
    """Wait until no other process is handling an event. Gives the own-bot switch."""
    if not (row := tx.db.execute(_LOCK).first()):
        tx.db.execute(insert_unless_there(tx.db, line_service), {"id": 1})
        row = tx.db.execute(_LOCK).one()
    return bool(row.own_bot)


def _roughly(seconds: int) -> str:
    minutes, hours, days = seconds // 60, seconds // 3600, seconds // 86400
    if days >= 2:
        return ngettext("{count} day", "{count} days", days).format(count=days)
    if hours >= 2:
        return ngettext("{count} hour", "{count} hours", hours).format(count=hours)
    return ngettext("{count} minute", "{count} minutes", minutes).format(count=minutes)


def _change(tx: WriteTx, **values: object) -> None:
    take_turn(tx)
    tx.db.execute(line_service.update(), values)
