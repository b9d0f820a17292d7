"""Making this PC part of a workspace, as the window's first pages do it."""

from contextlib import suppress
from dataclasses import dataclass, field

from core import people
from core.access import Role, WriteTx
from core.db import Location
from core.errors import BadInput, NotAllowed, Unavailable
from core.i18n import _
from core.secrets import Secret, WorkspaceKey
from core.workspace.creating import Created, create_workspace
from core.workspace.home import Home
from core.workspace.opening import Workspace, open_workspace
from core.workspace.settings import set_lottery_enabled


@dataclass(frozen=True)
class Office:
    name: str
    admin: str
    password: str = field(repr=False)
    lottery: bool
    address: str | None = field(repr=False)  # None keeps the data on this PC.


def set_up(home: Home, office: Office) -> tuple[Created, bool]:
    """Also says whether the keyring took the secrets. If not, each start asks for the key."""

    def furnish(tx: WriteTx) -> None:
        people.add_team(tx, _("Duty team"))
        if office.lottery:
            set_lottery_enabled(tx, True)

    location = home.default_database if office.address is None else shared(office.address)
    made = create_workspace(
        location, admin=office.admin, password=office.password, name=office.name, furnish=furnish
    )
    return made, _remember(home, made.workspace, made.recovery_key)


def join(home: Home, recovery_key: str, address: str | None = None) -> Workspace:
    """Open the workspace at `address`, or else the one this PC remembers, and keep its key."""
    location = home.database() if address is None else shared(address)
    workspace = open_workspace(location, recovery_key=recovery_key)
    _remember(home, workspace, WorkspaceKey.parse(recovery_key).recovery_key)
    return workspace


def reset_admin_password(workspace: Workspace, recovery_key: str, name: str, password: str) -> None:
    """The key must be typed: that this PC's keyring holds it proves nothing about the person."""
    workspace.require_recovery_key(recovery_key)
    if Role.ADMIN not in workspace.desk.read(people.find_person, name).roles:
        raise NotAllowed(_("{name} is not an admin.").format(name=name), field="name")
    workspace.desk.write(people.set_password, name, people.hash_password(password))


def shared(address: str) -> Location:
    location = Location.parse(address)
    if location.file:
        message = _("A database address looks like postgresql://user:password@host/name.")
        raise BadInput(message, field="address")
    return location


def _remember(home: Home, workspace: Workspace, recovery_key: str) -> bool:
    with suppress(Unavailable):
        home.use_database(workspace.desk.database.location)
        workspace.vault.set(Secret.KEY, recovery_key)
        return True
    return False
