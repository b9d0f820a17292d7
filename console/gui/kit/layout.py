"""Rows and columns, written as nested calls."""

from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

L = TypeVar("L", bound=QBoxLayout)

STRETCH = None

# A widget or layout; one with its share of the spare room; a gap in pixels; or STRETCH.
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | int | None
Margins = int | tuple[int, int] | tuple[int, int, int, int]


def row(*items: Item, spacing: int = 8, margins: Margins = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, margins)


def column(*items: Item, spacing: int = 8, margins: Margins = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margins)


def panel(layout: QLayout, role: str = "") -> QFrame:
    """`role` picks a look from the style sheet: header, footer, column, card."""
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def list_pane(*items: Item, width: int) -> QFrame:
    """A screen's list, with a line between it and what is open."""
    pane = panel(column(*items, spacing=0, margins=(0, 0, 1, 0)), "column")
    pane.setFixedWidth(width)
    return pane


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def restyle(widget: QWidget, **properties: object) -> None:
    """Qt applies the style sheet's property rules only when it is told to look again."""
    if all(widget.property(name) == value for name, value in properties.items()):
        return
    for name, value in properties.items():
        widget.setProperty(name, value)
    for each in (widget, *widget.findChildren(QWidget)):
        each.style().unpolish(each)
        each.style().polish(each)


def _filled(layout: L, items: tuple[Item, ...], spacing: int, margins: Margins) -> L:
    sides = (margins,) if isinstance(margins, int) else margins
    layout.setContentsMargins(*(sides * 4)[:4])
    layout.setSpacing(spacing)
    for item in items:
        thing, share = item if isinstance(item, tuple) else (item, 0)
        if thing is None:
            layout.addStretch(1)
        elif isinstance(thing, int):
            layout.addSpacing(thing)
        elif isinstance(thing, QLayout):
            layout.addLayout(thing, share)
        else:
            layout.addWidget(thing, share)
    return layout
