"""The inbox's forms: a new inquiry, handing over, and resolving."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from console.gui.kit.forms import Dialog
from console.gui.kit.inputs import Choice, Editor, OneOf
from console.gui.session import Session
from console.gui.theme import Tone
from console.gui.work import Job
from core import inbox
from core.access.teams import Team
from core.errors import BadInput
from core.i18n import _
from core.text import operation_id


class NewInquiry(Dialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        teams: list[Team],
        done: Callable[[inbox.Card], object],
    ) -> None:
        super().__init__(parent, _("New inquiry"))
        self._session, self._request_id = session, inbox.new_request_id()
        form = self.form
        form.add_text(_("For someone who phoned or walked in."), "muted")
        self.owner = form.add(
            "owner", _("Visitor"), QLineEdit(), _("A name or phone number, to find them again.")
        )
        self.category = form.add("category", _("Category"), QLineEdit())
        self.team = form.add("team", _("Team"), Choice({team.name: team.name for team in teams}))
        self.text = form.add("text", _("What they asked"), Editor())
        self.confirm_with(_("Create"), self._register, done)

    def _register(self) -> Job[inbox.Card]:
        if not self.team.count():
            raise BadInput(_("You are in no team yet. An admin can set that up in Settings."))
        fields = self.owner.text(), self.category.text(), self.team.value, self.text.text()
        return self._session.write(inbox.register, inbox.Inquiry(self._request_id, *fields))


class HandOver(Dialog):
    def __init__(
        self, parent: QWidget, session: Session, card: inbox.Card, colleagues: dict[int, str]
    ) -> None:
        super().__init__(parent, _("Hand over {request_id}").format(request_id=card.request_id))
        if not colleagues:
            self.form.add_text(_("Nobody else can work on this team's inquiries."))
            return
        self.to = self.form.add("to", _("Hand it to"), Choice(colleagues))
        self.note = self.form.add("note", _("What they should know (optional)"), Editor(lines=3))
        self.confirm_with(
            _("Hand over"),
            lambda: session.write(
                inbox.hand_over,
                card.request_id,
                version=card.claim_version,
                to=self.to.value,
                note=self.note.text(),
            ),
        )


class Resolve(Dialog):
    def __init__(
        self, parent: QWidget, session: Session, card: inbox.OpenCard, *, unsent_reply: bool
    ) -> None:
        title = _("Resolve {request_id}").format(request_id=card.request_id)
        super().__init__(parent, title, width=380)
        outcomes = {outcome: outcome.label for outcome in inbox.Outcome}
        self.outcome = self.form.add("outcome", _("How did it end?"), OneOf(outcomes))
        if unsent_reply:
            self.form.banner.say(_("You have typed a reply that has not been sent."), Tone.WAIT)
        operation = operation_id()
        self.confirm_with(
            _("Resolve"),
            lambda: session.write(
                inbox.resolve,
                card.request_id,
                version=card.claim_version,
                outcome=self.outcome.value,
                operation_id=operation,
                seen_through=card.entries[-1].id,
            ),
        )
