"""What applies to the whole office."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QLineEdit

from console.gui.kit.buttons import Button
from console.gui.kit.forms import Form
from console.gui.kit.inputs import Choice, Editor
from console.gui.kit.layout import STRETCH, row
from console.gui.session import Session
from console.gui.theme import Tone
from console.gui.work import Job
from core.i18n import LANGUAGES, _
from core.workspace import settings


class WorkspaceSettings(Form):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, now = session, session.settings
        self.name = self.add("name", _("Organisation"), QLineEdit(now.name))
        self.time_zone = self.add("time_zone", _("Time zone"), QLineEdit(now.time_zone))
        self.language = self.add(
            "language", _("Language of LINE messages"), Choice(LANGUAGES, now.language)
        )
        self.lottery = self.add_tick(
            "lottery", _("We run trips with a lottery"), now.lottery_enabled
        )
        self.instructions = self.add(
            "payment_instructions",
            _("Payment instructions"),
            Editor(now.payment_instructions),
            _("Added to a traveller's notice when money is due: the bank, account and deadline."),
        )
        self.save_button = Button(
            _("Save"), lambda: self.submit(self._start, self._saved), "primary"
        )
        self.body.addLayout(row(self.save_button, STRETCH))
        self._stored = now
        session.overview_changed.connect(self._follow)

    def _values(self) -> dict[str, Any]:
        return {
            "name": self.name.text().strip(),
            "time_zone": self.time_zone.text().strip(),
            "language": self.language.value,
            "lottery_enabled": self.lottery.isChecked(),
            "payment_instructions": self.instructions.text().strip(),
        }

    def _follow(self) -> None:
        """Or saving one field, hours later, would undo what a colleague did to another."""
        before, self._stored = self._stored, self._session.settings
        show: dict[str, Callable[[Any], object]] = {
            "name": self.name.setText,
            "time_zone": self.time_zone.setText,
            "language": self.language.choose,
            "lottery_enabled": self.lottery.setChecked,
            "payment_instructions": self.instructions.setPlainText,
        }
        for field, value in self._values().items():
            if value == getattr(before, field) != getattr(self._stored, field):
                show[field](getattr(self._stored, field))

    def _start(self) -> Job[None]:
        return self._session.write(settings.update_settings, **self._values())

    def _saved(self, _nothing: None) -> None:
        self.banner.say(_("Saved."), Tone.GOOD)
