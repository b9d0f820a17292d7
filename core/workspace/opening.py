"""Opening a workspace: look at the database, then prove that this PC has its key."""

import hmac
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Self

from sqlalchemy import select

from core.access import Desk
from core.db import Location, Mode, connect, schema
from core.db.tables.workspace import workspace
from core.errors import NotAllowed
from core.i18n import _
from core.secrets import KeyringVault, Keys, MemoryVault, Secret, Vault, WorkspaceKey
from core.secrets.keys import wrong_key

# Demo data is synthetic, so its key is no secret, and the demo needs no keyring.
DEMO_KEY = WorkspaceKey(b"Duty Desk demo key..")


@dataclass(frozen=True)
class Workspace:
    uid: str
    desk: Desk  # Acts as the program itself. Signing in gives one that acts as a person.
    vault: Vault
    demo: bool

    def close(self) -> None:
        self.desk.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def require_recovery_key(self, recovery_key: str) -> None:
        _matching_keys(WorkspaceKey.parse(recovery_key), self.uid, self.desk.keys.check_value)


def open_workspace(location: Location, *, recovery_key: str | None = None) -> Workspace:
    """The key comes from `recovery_key` or else from this PC's keyring."""
    database = connect(location)
    with ExitStack() as on_failure:
        on_failure.callback(database.close)
        schema.require_current(database)
        with database.transaction(Mode.READ) as db:
            uid, check, demo = db.execute(select(*workspace.c["uid", "key_check", "demo"])).one()
        vault = vault_for(uid, demo=demo)
        key = recovery_key if recovery_key is not None else vault.get(Secret.KEY)
        if key is None:
            message = _("This PC doesn't have the workspace's key. Enter the recovery key.")
            raise NotAllowed(message, code="wrong_key", field="recovery_key")
        keys = _matching_keys(WorkspaceKey.parse(key), uid, check)
        on_failure.pop_all()
    return Workspace(uid, Desk(database, keys, None), vault, demo)


def vault_for(uid: str, *, demo: bool) -> Vault:
    return MemoryVault({Secret.KEY: DEMO_KEY.recovery_key}) if demo else KeyringVault(uid)


def _matching_keys(key: WorkspaceKey, uid: str, check_value: bytes) -> Keys:
    keys = Keys(key, uid)
    if not hmac.compare_digest(keys.check_value, check_value):
        raise wrong_key()
    return keys
