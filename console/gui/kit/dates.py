"""Choosing a day."""

from datetime import date

from PySide6.QtCore import QDate, QEvent, QLocale
from PySide6.QtWidgets import QDateEdit

from core.i18n import language


class DateBox(QDateEdit):
    def __init__(self, value: date) -> None:
        super().__init__()
        self.setCalendarPopup(True)
        self.setLocale(QLocale(language()))
        self.setDisplayFormat("yyyy/MM/dd  ddd")
        self.choose(value)

    @property
    def value(self) -> date:
        chosen = self.date()
        return date(chosen.year(), chosen.month(), chosen.day())

    def choose(self, value: date) -> None:
        self.setDate(QDate(value.year, value.month, value.day))

    def wheelEvent(self, event: QEvent) -> None:
        event.ignore()  # Scrolling a form must not change a date.
