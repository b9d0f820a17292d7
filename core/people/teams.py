"""Adding and changing teams."""

from sqlalchemy import select

from core.access import Permission, WriteTx, exclusive
from core.access.teams import Team, find_team
from core.db.tables.workspace import teams
from core.errors import Conflict
from core.i18n import _
from core.line.messages import recipient_id
from core.text import fold, required_text, whole_number

_A_WEEK = 7 * 24 * 60


@exclusive
def add_team(tx: WriteTx, name: str, *, notify: str | None = None) -> Team:
    tx.require(Permission.ADMINISTER)
    tx.db.execute(teams.insert(), _checked(tx, name, notify, None))
    tx.audit("team.add", name, notify)
    return find_team(tx, name)


@exclusive
def update_team(tx: WriteTx, current_name: str, *, name: str, notify: str | None) -> Team:
    tx.require(Permission.ADMINISTER)
    team = find_team(tx, current_name)
    tx.db.execute(teams.update().where(teams.c.id == team.id), _checked(tx, name, notify, team.id))
    tx.audit("team.update", team.name, name, notify)
    return find_team(tx, name)


@exclusive
def set_reminder(tx: WriteTx, name: str, minutes: int | None) -> Team:
    """After how long an unclaimed card reminds the team's group, once. None never does."""
    tx.require(Permission.ADMINISTER)
    team = find_team(tx, name)
    if minutes is not None:
        whole_number(minutes, _("The minutes"), field="remind_after", least=1, most=_A_WEEK)
    tx.db.execute(teams.update().where(teams.c.id == team.id).values(remind_after=minutes))
    tx.audit("team.update", team.name, minutes)
    return find_team(tx, name)


def _checked(tx: WriteTx, name: str, notify: str | None, team_id: int | None) -> dict[str, object]:
    name = required_text(name, _("The name"), field="name")
    if tx.db.scalar(
        select(teams.c.id).where(teams.c.name_key == fold(name), teams.c.id != team_id)
    ):
        message = _("There is already a team called “{name}”.")
        raise Conflict(message.format(name=name), code="already_exists", field="name")
    return {"name": name, "name_key": fold(name), "notify": recipient_id(notify, field="notify")}
