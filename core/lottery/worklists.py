"""What waits for line control, and the counts beside each list."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta

from sqlalchemy import ColumnElement, false, func, or_, select

from core.access import ReadTx
from core.db.tables.lottery import departures, notices, orders, trips
from core.lottery import policy
from core.lottery.calls import to_call
from core.lottery.departures import UNDECIDED
from core.lottery.orders import Order, orders_where
from core.lottery.states import LIVE, BookingState, LotteryState

_AWAITING = (orders.c.booking_state == BookingState.PENDING) & (
    orders.c.lottery_state == LotteryState.LOST
)
_REFUND_DUE = orders.c.refund_due > 0


@dataclass(frozen=True)
class WorkCounts:
    draws: int  # Departures with undecided orders.
    awaiting: int
    refunds: int
    overdue: int
    calls: int


def list_awaiting(tx: ReadTx) -> list[Order]:
    return orders_where(tx, _AWAITING)


def list_refunds(tx: ReadTx) -> list[Order]:
    return orders_where(tx, _REFUND_DUE)


def list_overdue(tx: ReadTx) -> list[Order]:
    """Seated on a departure still to come, with the deposit unpaid after its last day."""
    return orders_where(tx, _overdue(tx))


def count_work(tx: ReadTx) -> WorkCounts:
    policy.require_staff(tx)
    listed = select(func.count()).select_from(orders.join(departures)).where(policy.listed(tx))
    counts = (
        listed.with_only_columns(func.count(orders.c.departure_id.distinct())).where(UNDECIDED),
        listed.where(_AWAITING),
        listed.where(_REFUND_DUE),
        listed.where(_overdue(tx)),
        listed.join(notices).where(to_call(tx)),
    )
    return WorkCounts(*tx.db.execute(select(*(each.scalar_subquery() for each in counts))).one())


def _overdue(tx: ReadTx) -> ColumnElement[bool]:
    """The engines disagree on date arithmetic, so each time limit's cut-off is worked out here."""
    limits = select(trips.c.deposit_days).where(trips.c.deposit_days.is_not(None)).distinct()
    midnight = datetime.combine(tx.today, time(), tx.settings.zone)
    coming = departures.alias()
    upcoming = select(coming.c.id).join(trips).where(coming.c.date >= tx.today).correlate(None)
    late = (
        orders.c.departure_id.in_(upcoming.where(trips.c.deposit_days == days))
        & (orders.c.seated_at < midnight - timedelta(days))
        for days in tx.db.scalars(limits)
    )
    kept = orders.c.paid - orders.c.refund_due - orders.c.refunded
    owing = kept < orders.c.party_size.cast(kept.type) * orders.c.deposit
    return (
        or_(false(), *late)
        & owing
        & orders.c.booking_state.in_(LIVE)
        & (orders.c.lottery_state.is_distinct_from(LotteryState.LOST))
    )
