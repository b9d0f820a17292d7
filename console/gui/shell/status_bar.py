"""The bottom line: the database, the outbox, and whether this PC can send to LINE."""

from PySide6.QtWidgets import QFrame

from console.gui.commands import Command
from console.gui.formats import joined
from console.gui.kit.labels import Label, OneLine
from console.gui.kit.layout import restyle, row
from console.gui.session import Session
from core.i18n import _
from core.outbox.sender import Activity


class StatusBar(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "status")
        self._session = session
        self.connection, self.outbox = Label(role="small"), Label(role="small")
        self.line = OneLine(role="small")
        help_hint = Label(f"{Command.HELP.keys} {Command.HELP.label}", "small")
        self.setLayout(
            row(
                self.connection, self.outbox, (self.line, 1), help_hint, spacing=20, margins=(14, 5)
            )
        )
        session.overview_changed.connect(self._show_backlog)
        session.station.sender_changed.connect(self._show_sender)
        self._show_sender()

    def show_connected(self, connected: bool) -> None:
        self.connection.setText(_("● Connected") if connected else _("✕ Not connected"))
        restyle(self.connection, role="fine" if connected else "error")

    def _show_backlog(self) -> None:
        backlog = self._session.overview.messages
        text = _("Outbox: {waiting:,} waiting, {stuck:,} needing a person")
        self.outbox.setText(text.format(waiting=backlog.waiting, stuck=backlog.need_a_person))

    def _show_sender(self) -> None:
        station = self._session.station
        state = station.outbox_sender.state
        practising = station.practice_line and state.activity is Activity.RUNNING
        label = _("Messages go only to the practice LINE") if practising else state.label
        stopped = state.activity is Activity.STOPPED
        self.line.setText(joined(label, stopped and state.cause))
        restyle(self.line, role="error" if stopped else "small")
