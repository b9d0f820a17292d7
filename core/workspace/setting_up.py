"""Making this PC part of a workspace, as the window's first pages do it."""

from contextlib import suppress
from dataclasses import dataclass, field

from core import people
from core.access import Role, WriteTx
from core.db import Location
from core.db.location import bad_address
from core.errors import NotAllowed, Unavailable
from core.i18n import _
from core.secrets import Secret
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
    address: str | Location | None = field(repr=False)  # None keeps the data on this PC.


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
    return made, remember(home, made.workspace)


def join(home: Home, recovery_key: str, address: str | Location | None = None) -> Workspace:
    """Open the workspace at `address`, or else the one this PC remembers, and keep its key."""
    location = home.database() if address is None else shared(address)
    workspace = open_workspace(location, recovery_key=recovery_key)
    remember(home, workspace)
    return workspace


def reset_admin_password(workspace: Workspace, recovery_key: str, name: str, password: str) -> None:
    """The key must be typed: that this PC's keyring holds it proves nothing about the person."""
    workspace.require_recovery_key(recovery_key)
    if Role.ADMIN not in workspace.desk.read(people.find_person, name).roles:
        raise NotAllowed(_("{name} is not an admin.").format(name=name), field="name")
    workspace.desk.write(people.set_password, name, people.hash_password(password))


def shared(address: str | Location) -> Location:
    location = address if isinstance(address, Location) else Location.parse(address)
    if location.file:
        raise bad_address()
    return location


def remember(home: Home, workspace: Workspace, *, database: bool = True) -> bool:
    """Keep the workspace's key, and perhaps its address. Says whether the keyring took them."""
    with suppress(Unavailable):
        if database:
            home.use_database(workspace.desk.database.location)
        workspace.vault.set(Secret.KEY, workspace.desk.keys.recovery_key)
        return True
    return False
