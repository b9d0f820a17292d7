"""`dutydesk` for a desktop shortcut, where nobody would see what it prints."""

import ctypes
import io
import shutil
import subprocess
import sys

from console.cli.main import main as run_program
from core.i18n import _

_WINDOWS_ERROR_ICON = 0x10


def main() -> None:
    sys.stdout = sys.stderr = printed = io.StringIO()  # On Windows they start as None.
    try:
        run_program()
    except SystemExit as stop:
        if stop.code and printed.getvalue():
            _alert(_("Duty Desk"), printed.getvalue().strip())
        raise


def _alert(title: str, text: str) -> None:
    """Without Qt, which may be the very thing that failed."""
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, text, title, _WINDOWS_ERROR_ICON)
    else:
        print(text, file=sys.__stderr__)
        for command in (
            ["zenity", "--error", "--no-markup", "--title", title, "--text", text],
            ["kdialog", "--title", title, "--error", text],
            ["xmessage", "-center", text],
        ):
            if shutil.which(command[0]):
                subprocess.run(command, check=False)
                break


if __name__ == "__main__":
    main()
