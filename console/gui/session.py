"""One signed-in person's link to the workspace. Screens do all their work through it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from console.gui.drafts import Drafts
from console.gui.station import Station
from console.gui.work import Job
from core.access import Actor, Desk, ReadTx, Settings, WriteTx
from core.errors import DeskError
from core.i18n import _
from core.workspace.overview import Overview, overview
from core.workspace.scratch import Scratch

P = ParamSpec("P")
T = TypeVar("T")

TICK_MS = 30_000


@dataclass(frozen=True)
class Arrival:
    """What is read for a person before their first screen is built. Made off the GUI thread."""

    desk: Desk
    overview: Overview
    scratch: Scratch
    drafts: dict[str, Any]

    @classmethod
    def of(cls, station: Station, desk: Desk) -> Self:
        scratch = Scratch(station.home, desk)
        return cls(desk, desk.read(overview), scratch, scratch.load())


class Session(QObject):
    changed = Signal()  # The database may have changed.
    overview_changed = Signal()  # Roles, settings or counts did.
    ticked = Signal()  # Time has passed: "waited 5 min" is out of date.
    reported = Signal(DeskError)  # An error with no better place than the top of the window.
    visited = Signal(str, object)  # Go to a place in the sidebar, and to something there.

    def __init__(self, station: Station, arrival: Arrival) -> None:
        super().__init__()
        self.station = station
        self.desk = arrival.desk
        self.place = ""  # In the sidebar. Kept here, so that it outlives a change of looks.
        self.drafts = Drafts(station.work, arrival.scratch, arrival.drafts, self.report)
        self.set_overview(arrival.overview)
        station.changed.connect(self.changed)
        self._clock = QTimer(self, interval=TICK_MS)
        self._clock.timeout.connect(self.ticked)
        self._clock.start()

    @property
    def actor(self) -> Actor:
        """For choosing what to show. Every use case checks again for itself."""
        return self.overview.actor

    @property
    def settings(self) -> Settings:
        return self.overview.settings

    @property
    def now(self) -> datetime:
        """By the database's clock, in the workspace's zone."""
        return (datetime.now(UTC) + self._drift).astimezone(self.settings.zone)

    @property
    def obstacle(self) -> str:
        """Why claims, resolutions and order changes can't be made just now, or else empty."""
        return _("The workspace is paused.") if self.settings.paused else ""

    def set_overview(self, latest: Overview) -> None:
        self.overview = latest
        self._drift = latest.now - datetime.now(UTC)
        self.overview_changed.emit()

    def read(
        self, query: Callable[Concatenate[ReadTx, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> Job[T]:
        return self.run(lambda: self.desk.read(query, *args, **kwargs))

    def write(
        self, use_case: Callable[Concatenate[WriteTx, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> Job[T]:
        job = self.run(lambda: self.desk.write(use_case, *args, **kwargs), in_order=True)
        # A refusal often means that the screen is out of date.
        return job.then(self, None, lambda _error: self.changed.emit())

    def preview(
        self, use_case: Callable[Concatenate[WriteTx, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> Job[T]:
        return self.run(lambda: self.desk.preview(use_case, *args, **kwargs))

    def run(self, call: Callable[[], T], *, in_order: bool = False) -> Job[T]:
        """For other slow work: files, the keyring, LINE. `call` must not touch a widget."""
        return self.station.work.start(call, in_order=in_order)

    def report(self, error: DeskError) -> None:
        self.reported.emit(error)

    def close(self) -> None:
        self._clock.stop()
        self.station.changed.disconnect(self.changed)
        self.drafts.flush()
