"""What a visitor does on LINE, as it lands on their cards."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import bindparam, select

from core.access import Permission, WriteTx
from core.db import search
from core.db.tables.inbox import attachments, cards, entries
from core.i18n import _, speaking
from core.inbox.attachments import FileState
from core.inbox.cards import Card, Stage, State, find, lock
from core.inbox.conversation import visitor_says
from core.inbox.registering import Inquiry, create_cards, new_request_id
from core.inbox.timeline import Kind, entry_row, record


@dataclass(frozen=True)
class Incoming:
    message_id: str  # LINE's.
    at: datetime
    text: str
    file_name: str | None = None  # Set if LINE holds a photo or file to fetch.


_OPEN = (
    select(cards.c.request_id)
    .where(cards.c.owner == bindparam("owner"), cards.c.stage != Stage.RESOLVED)
    .order_by(cards.c.id.desc())
)


def lock_open_card(tx: WriteTx, owner: str) -> Card | None:
    """The visitor's newest open card. Once locked, it can't be resolved behind their back."""
    tx.require(Permission.REGISTER)
    for request_id in tx.db.scalars(_OPEN, {"owner": owner}).all():
        if (card := lock(tx, request_id)).state is not State.RESOLVED:
            return card
    return None


def register_conversation(
    tx: WriteTx, messages: Sequence[Incoming], *, owner: str, category: str, team: str
) -> Card:
    """A new card, with an entry for each message."""
    request_id = new_request_id()
    # Fingerprinted by the id, not by a text that the visitor may yet unsend.
    inquiry = Inquiry(request_id, owner, category, team, text=request_id).checked()
    card_id = create_cards(tx, [inquiry])[request_id]
    for message in messages:
        row = entry_row(tx, card_id, Kind.VISITOR, message.text) | _columns(message)
        tx.db.execute(entries.insert(), row)
        _expect_file(tx, card_id, message)
    return find(tx, request_id)


def add_message(tx: WriteTx, card: Card, message: Incoming) -> None:
    visitor_says(tx, card, message.text, **_columns(message))
    _expect_file(tx, card.id, message)


def unsend(tx: WriteTx, owner: str, message_id: str) -> None:
    """Remove one message's text and file, on an open card or a closed one."""
    tx.require(Permission.REGISTER)
    sent = select(entries.c.id, cards.c.request_id).join(cards)
    sent = sent.where(entries.c.line_message_id == message_id, cards.c.owner == owner)
    with speaking(tx.settings.language):
        blank = {"text": _("[The visitor unsent this message]"), "search_text": "", "unsent": True}
    for entry_id, request_id in tx.db.execute(sent).all():
        tx.db.execute(attachments.delete().where(attachments.c.entry_id == entry_id))
        tx.db.execute(entries.update().where(entries.c.id == entry_id), blank)
        search.scrub(tx.db, entries)
        tx.audit("card.unsent", request_id, entry_id)


def note_block(tx: WriteTx, card: Card, *, blocked: bool, at: datetime) -> None:
    """News that is older than what the card already says is dropped: LINE keeps no order."""
    newer = select(entries.c.id).where(
        entries.c.card_id == card.id,
        entries.c.kind.in_((Kind.BLOCKED, Kind.UNBLOCKED)),
        entries.c.at > at,
    )
    if not tx.db.execute(newer).first():
        record(tx, card, Kind.BLOCKED if blocked else Kind.UNBLOCKED, at=at)


def _columns(message: Incoming) -> dict[str, object]:
    return {"at": message.at, "line_message_id": message.message_id}


def _expect_file(tx: WriteTx, card_id: int, message: Incoming) -> None:
    if message.file_name is None:
        return
    newest = select(entries.c.id).where(entries.c.card_id == card_id).order_by(entries.c.id.desc())
    tx.db.execute(
        attachments.insert().values(
            entry_id=newest.limit(1).scalar_subquery(),
            name=message.file_name,
            state=FileState.WAITING,
            due_at=tx.now,
        )
    )
