"""This month's use of LINE, kept fresh with few requests."""

from collections.abc import Callable
from datetime import datetime
from time import monotonic
from typing import TYPE_CHECKING

from sqlalchemy import select

from core.access import Desk, ReadTx
from core.db.tables.outbox import outbox_attempts
from core.line.verdicts import Result
from core.outbox.connecting import ask_line
from core.secrets import Vault

if TYPE_CHECKING:
    from core.line.client import Quota

SHORTEST_GAP_SECONDS = 30.0
LONGEST_GAP_SECONDS = 15 * 60.0  # LINE also counts what is sent from its own web pages.


class QuotaMeter:
    """Asks LINE after any PC has sent something, and now and then. `origin` is the demo's."""

    def __init__(
        self,
        desk: Desk,
        vault: Vault,
        origin: str | None = None,
        clock: Callable[[], float] = monotonic,
    ) -> None:
        self._desk, self._vault, self._origin, self._clock = desk, vault, origin, clock
        self._shortest_gap = 0.0 if origin else SHORTEST_GAP_SECONDS
        self._quota: Quota | None = None
        self._last_sent: datetime | None = None
        self._changed = False
        self.forget()

    def note_change(self) -> None:
        """The database has changed, perhaps because something was sent."""
        self._changed = True

    def forget(self) -> None:
        self._asked_at = float("-inf")

    @property
    def due(self) -> bool:
        """Whether `read` has anything to do. This alone never waits."""
        return self._age >= (self._shortest_gap if self._changed else LONGEST_GAP_SECONDS)

    def read(self) -> "Quota | None":
        if self.due:
            self._changed, expired = False, self._age >= LONGEST_GAP_SECONDS
            last_sent = self._desk.read(_last_sent)
            if expired or last_sent != self._last_sent:
                # Set first, so that a LINE that fails isn't asked any more often.
                self._asked_at, self._last_sent, self._quota = self._clock(), last_sent, None
                self._quota = ask_line(self._vault, self._origin, lambda line: line.quota())
        return self._quota

    @property
    def _age(self) -> float:
        return self._clock() - self._asked_at


def _last_sent(tx: ReadTx) -> datetime | None:
    started = outbox_attempts.c.started_at
    accepted = select(started).where(outbox_attempts.c.result == Result.ACCEPTED)
    at: datetime | None = tx.db.scalar(accepted.order_by(started.desc()).limit(1))
    return at
