"""While the workspace is being opened, and when it can't be."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit

from console.gui.entry.page import Page
from console.gui.kit.labels import Empty
from console.gui.theme import Tone
from console.gui.work import Job
from core.errors import DeskError
from core.i18n import _
from core.workspace import Workspace
from core.workspace.setting_up import join

if TYPE_CHECKING:
    from console.gui.console import Console


class Opening(Empty):
    def __init__(self) -> None:
        super().__init__(_("Opening…"))


class Trouble(Page):
    def __init__(self, console: "Console", error: DeskError) -> None:
        super().__init__(console, _("The workspace can't be opened"), width=520)
        self.form.show_error(error)
        self.add_link(_("Use another workspace"), console.welcome)
        self.confirm_with(_("Try again"), console.open)
        self.offer_looks()


class Unlock(Page):
    def __init__(self, console: "Console", error: DeskError) -> None:
        about = _("This PC needs the recovery key that was shown when the workspace was created.")
        super().__init__(console, _("Enter the recovery key"), about, width=520)
        self.key = self.form.add("recovery_key", _("Recovery key"), QLineEdit())
        if error.code == "keyring_unavailable":
            self.form.banner.say(str(error), Tone.WAIT)
            self.add_link(_("Try the keyring again"), console.open)
        self.add_link(_("Use another workspace"), console.welcome)
        self.confirm_with(_("Unlock"), lambda: self.form.submit(self._start, console.use))
        self.offer_looks()

    def _start(self) -> Job[Workspace]:
        unlock = partial(join, self.console.home, self.key.text())
        return self.console.work.start(unlock, in_order=True)
