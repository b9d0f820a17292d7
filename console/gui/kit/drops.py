"""Takes a file or some text that is dropped on a widget, or pasted while it is on screen."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QObject, Qt
from PySide6.QtGui import QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QWidget

Source = Path | str


class Drops(QObject):
    """A box that can be typed in keeps its own paste and its own drops."""

    def __init__(self, widget: QWidget, take: Callable[[Source], object]) -> None:
        super().__init__(widget)
        self._take = take
        widget.setAcceptDrops(True)
        widget.installEventFilter(self)
        QShortcut(QKeySequence.StandardKey.Paste, widget, self.paste).setAutoRepeat(False)

    def paste(self) -> bool:
        if source := _source(QApplication.clipboard().mimeData()):
            self._take(source)
        return bool(source)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QDropEvent) and (source := _source(event.mimeData()))):
            return False
        event.setDropAction(Qt.DropAction.CopyAction)  # After a move, the original is deleted.
        event.accept()
        if event.type() is QEvent.Type.Drop:
            self._take(source)
        return True


def _source(data: QMimeData | None) -> Source | None:
    if data is None:
        return None
    files = [url.toLocalFile() for url in data.urls() if url.isLocalFile()]
    if files:
        return Path(files[0]) if len(files) == 1 else None
    return data.text() if data.text().strip() else None
