"""Photos and files that visitors sent. They are kept in the database, so every PC has them."""

from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import select

from core.access import ReadTx
from core.db.tables.inbox import attachments, cards, entries
from core.errors import NotFound
from core.i18n import _
from core.inbox import policy


class FileState(StrEnum):
    WAITING = "waiting"  # To be fetched from LINE.
    FETCHED = "fetched"
    TOO_LARGE = "too_large"
    GONE = "gone"  # LINE no longer has it.


@dataclass(frozen=True)
class Attachment:
    name: str  # The visitor's choice, less anything that could name a folder.
    media_type: str | None  # This and the size are known once it is fetched.
    size: int | None
    state: FileState

    @property
    def fetched(self) -> bool:
        return self.state is FileState.FETCHED


def read_attachment(tx: ReadTx, entry_id: int) -> bytes:
    content: bytes | None = tx.db.scalar(
        select(attachments.c.content)
        .select_from(attachments.join(entries).join(cards))
        .where(attachments.c.entry_id == entry_id, policy.visible(tx))
    )
    if content is None:
        raise NotFound(_("That file is not here. It may have been unsent, or not fetched yet."))
    return content
