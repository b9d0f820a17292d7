"""Choosing a span of days: by name, or by its first and last day."""

from datetime import date, timedelta

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from console.gui.kit.dates import DateBox
from console.gui.kit.inputs import Choice
from console.gui.kit.labels import Label
from console.gui.kit.layout import row
from console.gui.theme import px
from core.i18n import _
from core.records.periods import Period


def past_periods(today: date) -> dict[Period, str]:
    last_month = today.replace(day=1) - timedelta(days=1)
    return {
        Period(today - timedelta(days=29), today): _("Last 30 days"),
        Period(today - timedelta(days=6), today): _("Last 7 days"),
        Period(last_month.replace(day=1), last_month): _("Last month"),
        **years(today),
    }


def years(today: date) -> dict[Period, str]:
    return {
        Period(date(year, 1, 1), date(year, 12, 31)): name
        for year, name in ((today.year, _("This year")), (today.year - 1, _("Last year")))
    }


class PeriodBox(QWidget):
    changed = Signal()

    def __init__(self, named: dict[Period, str]) -> None:
        super().__init__()
        first = next(iter(named))
        self._named = named
        options: dict[Period | None, str] = dict([*named.items(), (None, _("Other dates"))])
        self.name = Choice(options, first)
        self.name.setMinimumWidth(px(150))
        self.since, self.until = DateBox(first.since), DateBox(first.until)
        self.name.setAccessibleName(_("Period"))
        self.since.setAccessibleName(_("First day"))
        self.until.setAccessibleName(_("Last day"))
        self.setLayout(row((self.name, 1), self.since, Label("–"), self.until, spacing=6))
        self.setFocusProxy(self.name)
        self.name.currentIndexChanged.connect(self._named_one)
        for box in (self.since, self.until):
            box.setKeyboardTracking(False)  # Half a typed year is not a date.
            box.dateChanged.connect(self._typed)

    @property
    def value(self) -> Period:
        return Period(self.since.value, self.until.value)

    def _named_one(self) -> None:
        if period := self.name.value:
            with QSignalBlocker(self.since), QSignalBlocker(self.until):
                self.since.choose(period.since)
                self.until.choose(period.until)
            self.changed.emit()

    def _typed(self) -> None:
        with QSignalBlocker(self.name):
            self.name.choose(self.value if self.value in self._named else None)
        self.changed.emit()
