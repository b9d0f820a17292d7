"""The webhook without its HTTP: `serve` puts a route in front of it, and the demo a phone."""

import logging
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event, Thread
from typing import TYPE_CHECKING, Self

from core.access import Desk
from core.errors import DeskError, Unavailable
from core.i18n import _
from core.inbox.attention import send_reminders
from core.line import events
from core.outbox.connecting import line_client
from core.secrets import Secret, Vault
from core.webhook import fetching, handling, service
from core.webhook.arrivals import Arrivals

if TYPE_CHECKING:
    from core.line.client import LineClient

Send = Callable[[handling.Reply, float], None]

REST_SECONDS = 0.02  # Between turns: new events get stored, and gather for the next one.
POLL_SECONDS = 1.0  # For retries, and for what another process stored before it died.
REPLY_TOKEN_SECONDS = 60.0
STOP_SECONDS = 5.0

log = logging.getLogger(__name__)


class Bot:
    """`receive` only stores. Handling runs on threads inside a `with` block, or by `catch_up`."""

    def __init__(
        self,
        desk: Desk,
        vault: Vault,
        *,
        origin: str | None = None,
        on_new_token: Callable[[], None] = lambda: None,
    ) -> None:
        self._on_new_token = on_new_token
        self._desk, self._vault, self._origin = desk.acting_as(None), vault, origin
        self._arrivals = Arrivals(self._desk)
        self._secret: str | None = None
        self._token: str | None = None
        self._client: LineClient | None = None
        self._read_secrets()
        self._next_beat = 0.0
        self._stored, self._stopping = Event(), Event()
        self._repliers = ThreadPoolExecutor(4, "line-reply")
        self._threads = [
            Thread(target=self._repeat, args=(job, wake), name=name, daemon=True)
            for name, job, wake in (
                ("line-events", self._handle_in_background, self._stored),
                ("line-files", self._fetch_in_background, self._stopping),
            )
        ]

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Whatever is cut short stays in the database, and is taken up at the next start."""
        self._stopping.set()
        self._stored.set()
        for thread in filter(Thread.is_alive, self._threads):
            thread.join(STOP_SECONDS)
        self._repliers.shutdown(cancel_futures=True)
        if self._client:
            self._client.close()

    def verified(self, body: bytes, signature: str | None) -> list[events.Event]:
        if not self._secret:
            message = _("This server has no LINE channel secret. Set DUTYDESK_LINE_SECRET.")
            raise Unavailable(message, code="line_not_set_up")
        return events.verified(self._secret, body, signature)

    def receive(self, body: bytes, signature: str | None) -> None:
        """Once this returns, the events are safe, and LINE can be answered."""
        if ours := [each for each in self.verified(body, signature) if handling.concerns_us(each)]:
            self._arrivals.store(ours)
            self._stored.set()

    def catch_up(self) -> None:
        """Do all that is due, answers and files included, on the caller's thread."""
        while self._handle_due(self._reply) and not self._stopping.is_set():
            pass
        self._fetch()

    def _repeat(self, job: Callable[[], None], wake: Event) -> None:
        failing = False
        while not self._stopping.is_set():
            try:
                job()
            except Exception as error:  # noqa: BLE001 - the thread must outlive any fault
                if not failing:
                    _report("Work on LINE's events has stopped, and will be retried", error)
                failing = True
            else:
                failing = False
            wake.wait(POLL_SECONDS)

    def _handle_in_background(self) -> None:
        self._stored.clear()
        while self._handle_due(self._reply_in_background) and not self._stopping.is_set():
            time.sleep(REST_SECONDS)

    def _handle_due(self, send: Send) -> bool:
        """False if nothing was due."""
        if row_ids := self._due():
            self._handle(row_ids, send)
        return bool(row_ids)

    def _handle(self, row_ids: list[int], send: Send) -> None:
        try:
            replies = self._desk.write(handling.handle, row_ids)
        except Exception as error:  # noqa: BLE001 - one bad event must not block the rest
            if len(row_ids) > 1:
                for row_id in row_ids:
                    self._handle([row_id], send)
            else:
                self._desk.write(handling.postpone, row_ids[0])
                _report(f"Event {row_ids[0]} failed, and will be retried", error)
        else:
            for reply in replies:
                send(reply, time.monotonic())

    def _due(self) -> list[int]:
        """The heartbeat comes from here, so that it stops if handling does."""
        if time.monotonic() >= self._next_beat:
            self._desk.write(handling.forget_old)
            send_reminders(self._desk)
            self._desk.write(
                service.beat, has_secret=bool(self._secret), has_token=bool(self._client)
            )
            self._next_beat = time.monotonic() + service.HEARTBEAT.total_seconds()
        return list(self._desk.read(handling.due))

    def _reply_in_background(self, reply: handling.Reply, made_at: float) -> None:
        self._repliers.submit(self._reply, reply, made_at)

    def _reply(self, reply: handling.Reply, made_at: float) -> None:
        if self._client and time.monotonic() - made_at < REPLY_TOKEN_SECONDS:
            verdict = self._client.reply(reply.token, reply.messages)
            if not verdict.accepted:
                log.warning("An answer was not accepted by LINE: %s", verdict.result)

    def _fetch_in_background(self) -> None:
        if time.monotonic() >= self._next_reading:  # The set-up page may have changed them.
            self._read_secrets()
        self._fetch()

    def _fetch(self) -> None:
        while self._client and not self._stopping.is_set():
            if not fetching.fetch_next(self._desk, self._client):
                return

    def _read_secrets(self) -> None:
        self._next_reading = time.monotonic() + service.HEARTBEAT.total_seconds()
        with suppress(Unavailable):  # No keyring: what is known stays as it is.
            self._secret = self._vault.get(Secret.LINE_SECRET)
        with suppress(Unavailable):
            if (token := self._vault.get(Secret.LINE_TOKEN)) != self._token:
                old, self._client = self._client, line_client(self._vault, self._origin)
                self._token = token
                self._on_new_token()
                if old:
                    old.close()


def _report(what: str, error: Exception) -> None:
    """Leaves out an unexpected error's own words: they may quote what a visitor wrote."""
    if isinstance(error, DeskError):
        log.error("%s: %s", what, error.summary)
    else:
        where = "".join(traceback.format_tb(error.__traceback__))
        log.error("%s: %s\n%s", what, type(error).__name__, where)
