"""Choices whose order matters."""

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import QWidget

from console.gui.kit.inputs import Choice
from console.gui.kit.layout import column


class Ranked(QWidget):
    """Numbered lists, always ending in an empty one. Without `several`, there is just one."""

    def __init__(
        self, name: str, options: Mapping[str, str], chosen: Sequence[str], *, several: bool = True
    ) -> None:
        super().__init__()
        self._name, self._options, self._several = name, {"": "—", **options}, several
        self.boxes: list[Choice[str]] = []
        self._list = column(spacing=4)
        self.setLayout(self._list)
        for value in chosen or [""]:
            self._add(value)
        self._grow()
        self.setFocusProxy(self.boxes[0])

    @property
    def values(self) -> list[str]:
        """An empty one stands for a gap before a later choice."""
        values = [box.value for box in self.boxes]
        while values and not values[-1]:
            values.pop()
        return values

    def _grow(self) -> None:
        if self._several and self.boxes[-1].value:
            self._add("")
            self.setTabOrder(self.boxes[-2], self.boxes[-1])

    def _add(self, value: str) -> None:
        rank = f"{len(self.boxes) + 1}.  " if self._several else ""
        box = Choice({key: rank + label for key, label in self._options.items()}, value)
        box.setAccessibleName(f"{self._name} {rank}".strip())
        box.currentIndexChanged.connect(self._grow)
        self.boxes.append(box)
        self._list.addWidget(box)
