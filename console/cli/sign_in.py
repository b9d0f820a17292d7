"""Signing the command line in and out."""

import os
import sys
from contextlib import suppress
from typing import Annotated

import typer

from console.cli.output import Output, said
from console.cli.session import opened, require_password, signed_in
from core import people
from core.errors import NotFound
from core.i18n import _
from core.secrets import Secret

commands = typer.Typer()


@commands.command()
def login(name: Annotated[str | None, typer.Option(help="Who you are.")] = None) -> Output:
    """Keep a token in the keyring: a new one for --name, or the one in DUTYDESK_TOKEN."""
    with opened() as workspace:
        token = os.environ.get(Secret.TOKEN)
        if token and not name:
            name = signed_in(workspace).read(lambda tx: tx.actor.name)
        else:
            name = name or _ask_name()
            desk = people.sign_in(workspace.desk, name, require_password(_("Password")))
            token = desk.write(people.create_token, name)
        workspace.vault.set(Secret.TOKEN, token)
    return said({"name": name}, _("Signed in as {name}.").format(name=name))


@commands.command()
def logout() -> Output:
    """Revoke the token in the keyring, and forget it."""
    with opened() as workspace:
        if token := workspace.vault.kept(Secret.TOKEN):
            with suppress(NotFound):  # An admin has revoked it already.
                workspace.desk.write(people.revoke_token, token)
            workspace.vault.set(Secret.TOKEN, None)
    return said({"signedIn": False}, _("Signed out."))


def _ask_name() -> str:
    if not sys.stdin.isatty():
        raise typer.BadParameter(_("Say who you are with --name."))
    return str(typer.prompt(_("Name"), err=True))
