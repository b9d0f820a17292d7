"""The command to run when nothing else works."""

from collections.abc import Iterator

import typer

from console.cli.output import Output
from core import __version__
from core.i18n import _
from core.workspace import Home
from core.workspace.health import Finding, State, examine

commands = typer.Typer()


@commands.command()
def doctor() -> Output:
    """Check this PC's database, keyring, LINE, clock and backup. Nobody need be signed in."""
    home = Home.find()
    findings = examine(home)
    ok = all(finding.state is not State.BAD for finding in findings)
    value = {"ok": ok, "version": __version__, "logs": str(home.logs), "checks": findings}
    return Output(value, _report(findings, home), exit_code=0 if ok else 3)


def _report(findings: list[Finding], home: Home) -> Iterator[str]:
    yield f"Duty Desk {__version__}"
    for finding in findings:
        yield f"{finding.topic.label} [{finding.state.label}]\n  {finding.message}"
    yield _("The log is in {folder}. It holds no personal data.").format(folder=home.logs)
