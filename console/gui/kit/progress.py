"""A thin bar that shows work under way."""

from PySide6.QtWidgets import QProgressBar

from core.i18n import _


class Progress(QProgressBar):
    """Hidden, it keeps its place, so that the rows below don't jump."""

    def __init__(self) -> None:
        super().__init__(maximum=0, textVisible=False)
        self.setAccessibleName(_("Loading…"))
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)
        self.hide()
