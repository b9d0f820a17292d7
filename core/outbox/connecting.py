"""This PC's way to LINE."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from core.errors import Unavailable
from core.i18n import _
from core.secrets import MemoryVault, Secret, Vault

if TYPE_CHECKING:
    from core.line.client import LineClient

T = TypeVar("T")


def line_client(vault: Vault, origin: str | None = None) -> "LineClient | None":
    """None if this PC has no token. It may wait for the keyring; close the client after use.

    A demo's vault goes only to the `origin` that is given, so it never reaches the real LINE.
    """
    token = vault.get(Secret.LINE_TOKEN)
    if not token or (isinstance(vault, MemoryVault) and not origin):
        return None
    from core.line.client import LineClient

    return LineClient(token, origin)


def ask_line(vault: Vault, origin: str | None, question: Callable[["LineClient"], T]) -> T:
    if not (client := line_client(vault, origin)):
        raise Unavailable(_("This PC has no LINE token yet."), code="line_not_set_up")
    with client:
        return question(client)
