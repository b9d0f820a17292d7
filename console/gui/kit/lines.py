"""A few lines of text in columns, as tall as they need to be. For a long list, use a table."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from console.gui.kit.labels import Label


class Lines(QWidget):
    """The last column wraps. The first is a heading or a time, so it is `muted`."""

    def __init__(self, empty: str = "", *, muted: bool = True) -> None:
        super().__init__()
        self._empty, self._muted = empty, muted
        self._lines: Sequence[Sequence[str]] | None = None
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(16)
        self._grid.setVerticalSpacing(4)

    @property
    def text(self) -> str:
        return "\n".join(" ".join(line) for line in self._lines or ())

    def show_lines(self, lines: Sequence[Sequence[str]]) -> None:
        if lines == self._lines:
            return
        self._lines = lines
        for old in self.findChildren(Label):
            old.hide()
            old.deleteLater()
        for row, line in enumerate(lines or [[self._empty]]):
            for place, text in enumerate(line):
                last = place == len(line) - 1
                label = Label(text, "muted" if self._muted and not place else "", wrap=last)
                label.setAlignment(Qt.AlignmentFlag.AlignTop)
                label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
                if last:
                    label.setMinimumWidth(1)  # Or one long word would widen the page.
                self._grid.addWidget(label, row, place)
                self._grid.setColumnStretch(place, int(last))
