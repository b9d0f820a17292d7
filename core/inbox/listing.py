"""Lists and counts of cards, within what the person may see."""

from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import ColumnElement, false, func, select, true

from core.access import ReadTx
from core.db.tables.inbox import cards, entries
from core.db.tables.outbox import outbox
from core.i18n import _
from core.inbox import policy
from core.inbox.cards import CARDS, Card, Stage, State, to_card
from core.outbox import Status
from core.text import fold, whole_number

PAGE = 50


class View(StrEnum):
    WAITING = "waiting"
    MINE = "mine"
    OPEN = "open"
    RESOLVED = "resolved"
    ALL = "all"


@dataclass(frozen=True)
class CardFilter:
    view: View = View.ALL
    state: State | None = None
    search: str = ""
    limit: int = PAGE


@dataclass(frozen=True)
class Counts:
    waiting: int
    mine: int
    open: int


def list_cards(tx: ReadTx, wanted: CardFilter) -> list[Card]:
    """Open cards come longest wait first; any other list, newest first."""
    order = {View.RESOLVED: cards.c.updated_at.desc(), View.ALL: cards.c.id.desc()}
    query = CARDS.where(
        policy.visible(tx),
        _in_view(tx, wanted.view),
        _in_state(wanted.state),
        *map(_mentions, fold(wanted.search).split()),
    )
    limit = whole_number(wanted.limit, _("The limit"), field="limit")
    rows = tx.db.execute(query.order_by(order.get(wanted.view, cards.c.id)).limit(limit))
    return [to_card(row) for row in rows]


def count_cards(tx: ReadTx) -> Counts:
    counts = select(
        func.count().filter(cards.c.holder_id.is_(None)),
        func.count().filter(cards.c.holder_id == tx.actor.id),
        func.count(),
    ).where(policy.visible(tx), _in_view(tx, View.OPEN))
    return Counts(*tx.db.execute(counts).one())


def _in_view(tx: ReadTx, view: View) -> ColumnElement[bool]:
    match view:
        case View.WAITING | View.RESOLVED:
            return cards.c.stage == view
        case View.MINE:
            return (cards.c.stage == Stage.CLAIMED) & (cards.c.holder_id == tx.actor.id)
        case View.OPEN:
            return cards.c.stage.in_((Stage.WAITING, Stage.CLAIMED))
        case View.ALL:
            return true()


def _in_state(state: State | None) -> ColumnElement[bool]:
    accepted = func.coalesce(outbox.c.status == Status.ACCEPTED, false())
    match state:
        case None:
            return true()
        case State.CREATED:
            return (cards.c.stage == Stage.WAITING) & ~accepted
        case State.NOTIFIED:
            return (cards.c.stage == Stage.WAITING) & accepted
        case State.CLAIMED:
            return cards.c.stage == Stage.CLAIMED
        case State.RESOLVED:
            return cards.c.stage == Stage.RESOLVED


def _mentions(word: str) -> ColumnElement[bool]:
    said = select(entries.c.id).where(
        entries.c.card_id == cards.c.id, entries.c.search_text.contains(word, autoescape=True)
    )
    return cards.c.request_id.icontains(word, autoescape=True) | said.exists()
