"""The teams that inquiries go to."""

from datetime import timedelta

from PySide6.QtWidgets import QLineEdit, QWidget

from console.formats import duration
from console.gui.kit.cells import Cell, pill
from console.gui.kit.forms import Dialog
from console.gui.kit.inputs import Choice
from console.gui.kit.listing import Listing
from console.gui.kit.table import Column, Table
from console.gui.line.link_code import LinkByCode
from console.gui.session import Session
from console.gui.theme import Tone
from console.gui.work import Job
from core import people
from core.access.teams import Team, list_teams
from core.i18n import _
from core.people import links


class Teams(Listing[Team]):
    def __init__(self, session: Session) -> None:
        columns: list[Column[Team]] = [
            Column(_("Name"), lambda team: team.name, 260),
            Column(_("LINE group"), _group),
            Column(_("Reminder"), lambda team: _reminder(team.remind_after), 200),
        ]
        table = Table(_("Teams"), columns, lambda team: team.id, empty=_("Add a team to begin."))
        super().__init__(
            session, _("A team's LINE group is told when an inquiry is waiting."), table
        )
        self.edit_button = self.add_row_button(
            _("Edit…"), lambda team: TeamForm(self, session, team).open()
        )
        self.link_button = self.add_row_button(
            _("Link a group…"),
            lambda team: LinkByCode(self, session, links.Target.TEAM, team.name).open(),
        )
        self.unlink_button = self.add_row_button(
            _("Unlink"),
            lambda team: self.attend(
                session.write(
                    people.update_team,
                    team.name,
                    name=team.name,
                    notify=None,
                    remind_after=team.remind_after,
                )
            ),
            lambda team: bool(team.notify),
        )
        self.new_button = self.add_button(
            _("Add a team…"), lambda: TeamForm(self, session, None).open()
        )
        self.watch.read(list_teams)


def _group(team: Team) -> Cell:
    return pill(_("Linked"), Tone.GOOD) if team.notify else pill(_("None: nobody is told on LINE"))


def _reminder(minutes: int | None) -> str:
    if not minutes:
        return _("Never")
    return _("After {time}").format(time=duration(timedelta(minutes=minutes)))


class TeamForm(Dialog):
    def __init__(self, parent: QWidget, session: Session, team: Team | None) -> None:
        super().__init__(parent, _("Edit a team") if team else _("Add a team"))
        self._session, self._team = session, team
        self.name = self.form.add("name", _("Name"), QLineEdit(team.name if team else ""))
        self.notify = self.form.add(
            "notify",
            _("LINE group id (optional)"),
            QLineEdit((team and team.notify) or ""),
            _("No need to type it: “Link a group” fills it in."),
        )
        now = team.remind_after if team else None
        waits = {minutes: _reminder(minutes) for minutes in (None, 10, 15, 30, 60, 120, 240, now)}
        self.remind_after = self.form.add(
            "remind_after",
            _("Remind the group of an unclaimed inquiry"),
            Choice(waits, now),
            _("Once. It uses one of the month's LINE messages for each member."),
        )
        self.confirm_with(_("Save"), self._start)

    def _start(self) -> Job[Team]:
        name, notify, wait = self.name.text(), self.notify.text(), self.remind_after.value
        if self._team:
            return self._session.write(
                people.update_team, self._team.name, name=name, notify=notify, remind_after=wait
            )
        return self._session.write(people.add_team, name, notify=notify, remind_after=wait)
