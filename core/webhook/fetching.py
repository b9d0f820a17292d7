"""Fetches visitors' photos and files from LINE. Two processes may both try; the first is kept."""

from typing import TYPE_CHECKING, Any

from sqlalchemy import Row, select

from core.access import Desk, ReadTx, WriteTx
from core.db.tables.inbox import attachments, entries
from core.errors import BadInput, NotFound, Unavailable
from core.inbox import FileState
from core.text import NAME_LIMIT, storable
from core.webhook.handling import back_off

if TYPE_CHECKING:
    from core.line.client import LineClient

_WAITING = attachments.c.state == FileState.WAITING


def fetch_next(desk: Desk, client: "LineClient") -> bool:
    """False if nothing is due."""
    file = desk.read(_next)
    if not file:
        return False
    try:
        content = client.content(file.line_message_id)
    except Unavailable:
        desk.write(_postpone, file.entry_id, file.failures)
    except (BadInput, NotFound) as refusal:
        state = FileState.TOO_LARGE if refusal.code == "too_large" else FileState.GONE
        desk.write(_update, file.entry_id, state=state)
    else:
        desk.write(
            _update,
            file.entry_id,
            state=FileState.FETCHED,
            content=content.data,
            size=len(content.data),
            media_type=storable(content.media_type)[:NAME_LIMIT],
        )
    return True


def _next(tx: ReadTx) -> Row[*tuple[Any, ...]] | None:
    files = select(*attachments.c["entry_id", "failures"], entries.c.line_message_id).join(entries)
    due = files.where(_WAITING, attachments.c.due_at <= tx.now).order_by(attachments.c.due_at)
    return tx.db.execute(due.limit(1)).first()


def _postpone(tx: WriteTx, entry_id: int, failures: int) -> None:
    _update(tx, entry_id, failures=failures + 1, due_at=tx.now + back_off(failures))


def _update(tx: WriteTx, entry_id: int, /, **values: object) -> None:
    """An unsend in the meantime has deleted the row, and so the file is not kept."""
    tx.db.execute(attachments.update().where(attachments.c.entry_id == entry_id, _WAITING), values)
