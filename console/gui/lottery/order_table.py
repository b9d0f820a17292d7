"""A departure's orders, with their marks and what applying them would do."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent

from console.gui.kit.table import Column, Table
from console.gui.lottery import wording
from console.gui.lottery.staging import Staging
from console.gui.theme import px
from core.i18n import _, pgettext
from core.lottery import Order

_BACKUPS, _PAID, _EFFECT = 3, 4, 6  # Columns.
_ROOMY = 780  # Narrower than this, two columns give way to what applying would do.


class OrderTable(Table[Order]):
    def __init__(self, staging: Staging) -> None:
        columns: list[Column[Order]] = [
            Column(_("Order"), lambda order: order.order_number, wording.NUMBER_WIDTH),
            Column(_("Contact"), lambda order: order.contact.name, 108),
            Column(pgettext("column", "People"), lambda order: str(order.party_size), 52, True),
            Column(_("Backups"), wording.backups, 104),
            Column(_("Paid"), lambda order: f"{order.paid:,}", 78, right=True),
            Column(_("State"), staging.state, 108),
            Column(_("After applying"), staging.effect),
        ]
        super().__init__(_("Orders"), columns, lambda order: order.order_number, many=True)
        # Under Zhuyin, W and L would otherwise be taken for ㄊ and ㄠ.
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled, False)
        staging.changed.connect(self.viewport().update)

    def show_effects(self, shown: bool) -> None:
        self.setColumnHidden(_EFFECT, not shown)

    def step_down(self) -> None:
        below = self.currentIndex().row() + 1
        if below < len(self.items):
            self.select(self.items[below].order_number)

    def resizeEvent(self, event: QResizeEvent) -> None:
        was_in_sight = 0 <= self.visualRect(self.currentIndex()).top() < event.oldSize().height()
        super().resizeEvent(event)
        for place in (_BACKUPS, _PAID):
            self.setColumnHidden(place, self.width() < px(_ROOMY))
        if was_in_sight:  # The yellow bar must not cover the row that is being marked.
            self.scrollTo(self.currentIndex())
