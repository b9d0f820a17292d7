"""Line control's screens, driven through the real window."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit


def open_departure(person, code):
    screen = person.visit("departures")
    person.click_row(screen.listed, lambda item: getattr(item, "code", None) == code)
    person.until(lambda: screen.view.shown and screen.view.shown.departure.code == code)
    return screen.view


def pick(person, table, number, modifier=Qt.KeyboardModifier.NoModifier):
    person.click_row(table, lambda order: order.order_number == number, modifier)


def open_order(person, number):
    screen = person.visit("departures")
    person.type(screen.search, number)
    person.click_row(screen.listed, lambda item: getattr(item, "order_number", None) == number)
    person.until(lambda: screen.order_view.order)
    return screen.order_view


def column(table, place):
    """What that column says, by what the first one says."""
    return {table.words(item, 0): table.words(item, place) for item in table.items}


def effects(person, view):
    person.until(lambda: not view.staging.busy)
    return column(view.table, 6)


def choose(person, box, value):
    """With the arrow keys, as `activated` is for what a person does."""
    person.until(box.isVisible)
    box.setFocus()
    person.press("Home")
    for _step in range(box.count()):
        if box.value != value:
            person.press("Down")
    assert box.value == value


def name_file(person, path):
    dialog = person.dialog(QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
    person.settle()


def drop(person, widget, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(widget, QDragEnterEvent(QPointF(9, 9), *how))
    QApplication.sendEvent(widget, QDropEvent(QPointF(9, 9), *how))
    person.settle()


def paste(person, rows):
    QApplication.clipboard().setText("\n".join("\t".join(row) for row in rows))
    person.press("Ctrl+V")
