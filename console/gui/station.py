"""This PC at an open workspace. Its sender runs whoever is signed in, and when nobody is."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from console.gui.preferences import Preferences
from console.gui.work import Work
from core.outbox.sender import Sender
from core.secrets import Secret
from core.workspace import Home, Workspace

if TYPE_CHECKING:
    from core.line.practice import PracticeLine

PRACTICE_MONTHLY_LIMIT = 200  # As on LINE's free plan.


class Station(QObject):
    changed = Signal()  # The database may have changed.
    sender_changed = Signal()

    def __init__(
        self, workspace: Workspace, home: Home, work: Work, preferences: Preferences
    ) -> None:
        super().__init__()
        self.workspace, self.home, self.work, self.preferences = workspace, home, work, preferences
        self.practice_line = _practice_line(workspace) if workspace.demo else None
        self.line_origin = self.practice_line.origin if self.practice_line else None
        self.outbox_sender = Sender(
            workspace.desk,
            workspace.vault,
            origin=self.line_origin,
            on_state=lambda _state: work.post(self.sender_changed.emit),
        )
        self.outbox_sender.start()
        workspace.desk.database.changes.subscribe(self._database_changed)

    def close(self) -> None:
        """Queued behind any write that is still under way, and ahead of the next workspace."""
        self.workspace.desk.database.changes.unsubscribe(self._database_changed)
        self.work.start(self._shut_down, in_order=True)

    def _database_changed(self) -> None:
        self.work.post(self.changed.emit)

    def _shut_down(self) -> None:
        self.outbox_sender.stop()
        if self.practice_line:
            self.practice_line.close()
        self.workspace.close()


def _practice_line(workspace: Workspace) -> "PracticeLine":
    from core.line.practice import PracticeLine

    line = PracticeLine(monthly_limit=PRACTICE_MONTHLY_LIMIT)
    workspace.vault.set(Secret.LINE_TOKEN, line.token)
    workspace.vault.set(Secret.LINE_SECRET, line.secret)
    return line
