"""The parts of the manual that are made from the program itself.

`python -m tests.support.manual` rewrites the list of commands, and takes the screenshots again.
"""

import subprocess
import sys

from typer.main import get_command

import resources
from console.cli.main import app

PROJECT = resources.ROOT.parent
CLI_PAGE = PROJECT / "docs" / "cli.md"
HEADING = "## Commands\n"


def commands(command=None, words=()):
    """Every command that can be run, by its words."""
    command = command or get_command(app)
    if not hasattr(command, "list_commands"):
        return {words: command}
    return {
        path: leaf
        for name in command.list_commands(None)
        for path, leaf in commands(command.get_command(None, name), (*words, name)).items()
    }


def usage(parameter):
    name = parameter.opts[0] if parameter.opts[0].startswith("-") else parameter.name.upper()
    return name if parameter.required else f"[{name}]"


def cli_page():
    lines = ["", "| Command | Does |", "|---|---|"]
    for words, command in commands().items():
        given = [usage(each) for each in command.params if each.opts != ["--json"]]
        lines.append(f"| `{' '.join([*words, *given])}` | {' '.join(command.help.split())} |")
    before = CLI_PAGE.read_text("utf-8").partition(HEADING)[0]
    return before + HEADING + "\n".join(lines) + "\n"


if __name__ == "__main__":
    CLI_PAGE.write_text(cli_page(), "utf-8")
    pictures = [
        "tests/console/gui/test_every_screen.py",
        "-k",
        "manual",
        "--pictures",
        "docs/images",
    ]
    sys.exit(subprocess.call([sys.executable, "-m", "pytest", "-q", *pictures], cwd=PROJECT))
