"""What is said on a card. None of it changes the card's version."""

from core import outbox
from core.access import Permission, WriteTx
from core.db.tables.inbox import cards
from core.errors import BadInput
from core.i18n import _
from core.inbox import policy
from core.inbox.cards import Card, lock
from core.inbox.holding import visitor_wrote_after
from core.inbox.notifications import topic
from core.inbox.timeline import TEXT_LIMIT, Entry, Kind, done_before, record
from core.line.messages import text_message
from core.text import required_text, storable


def reply(tx: WriteTx, request_id: str, text: str, *, operation_id: str) -> Entry:
    """Save a reply and queue it. Saved is not sent: the entry says what is known."""
    card = lock(tx, request_id)
    policy.require_team(tx, card.team_id)
    if entry := done_before(tx, card, Kind.REPLY, operation_id):
        return entry
    tx.require_running()
    policy.require_holder(tx, card)
    if not card.on_line:
        raise BadInput(_("This visitor is not on LINE, so a reply can't reach them. Add a note."))
    text = checked_text(Kind.REPLY, text)
    letter = outbox.Letter(
        topic(card.id), "reply", card.request_id, card.owner, [text_message(text)]
    )
    [message_id] = outbox.enqueue(tx, [letter])
    _set_unread(tx, card, False)
    return _say(tx, card, Kind.REPLY, text, operation_id, outbox_id=message_id)


def add_note(tx: WriteTx, request_id: str, text: str, *, operation_id: str) -> Entry:
    """Anyone on the team may add a note. The table itself refuses to link one to the outbox."""
    card = lock(tx, request_id)
    policy.require_team(tx, card.team_id)
    if entry := done_before(tx, card, Kind.NOTE, operation_id):
        return entry
    text = checked_text(Kind.NOTE, text)
    return _say(tx, card, Kind.NOTE, text, operation_id)


def checked_text(kind: Kind, text: str) -> str:
    label = _("The reply") if kind is Kind.REPLY else _("The note")
    text = required_text(text, label, field="text", limit=TEXT_LIMIT)
    if kind is Kind.REPLY:
        text_message(text)  # LINE's own limit is lower.
    return text


def add_visitor_message(tx: WriteTx, request_id: str, text: str) -> None:
    visitor_says(tx, lock(tx, request_id), text)


def visitor_says(tx: WriteTx, card: Card, text: str, **columns: object) -> None:
    """The caller has locked the card."""
    policy.require_team(tx, card.team_id, Permission.REGISTER)
    record(tx, card, Kind.VISITOR, storable(text), **columns)
    _set_unread(tx, card, True)


def mark_read(tx: WriteTx, request_id: str, *, seen_through: int) -> None:
    """The holder has had the timeline, up to that entry, in front of them."""
    card = lock(tx, request_id)
    policy.require_team(tx, card.team_id)
    mine = card.holder_id == tx.actor.id
    if mine and card.unread and not visitor_wrote_after(tx, card, seen_through):
        _set_unread(tx, card, False)
        tx.audit("card.read", card.request_id, seen_through)


def _say(
    tx: WriteTx, card: Card, kind: Kind, text: str, operation_id: str, **columns: object
) -> Entry:
    record(tx, card, kind, text, operation_id=operation_id, **columns)
    entry = done_before(tx, card, kind, operation_id)
    assert entry
    return entry


def _set_unread(tx: WriteTx, card: Card, unread: bool) -> None:
    if card.unread != unread:
        tx.db.execute(cards.update().where(cards.c.id == card.id).values(unread=unread))
