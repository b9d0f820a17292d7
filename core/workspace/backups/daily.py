"""A backup a day, into the folder chosen on this PC, for as long as its window is open."""

import logging
import platform
import time
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread

from core.access import Desk, Permission, ReadTx
from core.errors import BadInput, DeskError, Unavailable
from core.files import explaining, replacing
from core.i18n import _
from core.workspace.backups import SUFFIX
from core.workspace.backups.standing import record_failure
from core.workspace.home import Home
from core.workspace.opening import Workspace

KEPT = 14
FIRST_LOOK_SECONDS = 10.0  # The window has better things to do as it starts.
LOOK_SECONDS = 1800.0
STOP_SECONDS = 2.0
ABANDONED_SECONDS = 86_400

log = logging.getLogger(__name__)


def choose_folder(desk: Desk, home: Home, folder: Path | None) -> None:
    """None turns this PC's daily backup off. A folder that can't be written is refused now."""
    desk.read(ReadTx.require, Permission.ADMINISTER)
    if folder:
        if not folder.is_absolute():
            raise BadInput(_("Choose a folder for the backups."), field="folder")
        trial = folder / ".dutydesk-trial"
        with replacing(trial) as partial:
            partial.touch()
        with explaining(trial):
            trial.unlink()
    home.remember(backup_folder=folder and str(folder))


class DailyBackup:
    def __init__(self, home: Home, workspace: Workspace) -> None:
        self._home, self._workspace = home, workspace
        self._awake, self._stopping = Event(), False
        self._thread = Thread(target=self._run, name="backup", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def look_now(self) -> None:
        self._awake.set()

    def stop(self) -> None:
        self._stopping = True
        self._awake.set()
        self._thread.join(STOP_SECONDS)

    def make_if_due(self) -> None:
        folder, desk = self._home.backup_folder(), self._workspace.desk
        if not folder or self._workspace.demo:
            return
        try:
            self._make(folder)
        except DeskError as error:
            log.warning("The daily backup failed")
            desk.write(record_failure, f"{platform.node()}: {error}")

    def _run(self) -> None:
        self._awake.wait(FIRST_LOOK_SECONDS)
        while True:
            self._awake.clear()
            if self._stopping:
                return
            try:
                self.make_if_due()
            except CancelledError:
                return
            except Exception:  # There must be another try, whatever broke this one.
                log.exception("The daily backup could not run")
            self._awake.wait(LOOK_SECONDS)

    def _make(self, folder: Path) -> None:
        from core.workspace.backups.making import back_up

        desk, prefix = self._workspace.desk, f"dutydesk-daily-{self._workspace.uid[:8]}-"
        file = folder / f"{prefix}{desk.read(lambda tx: tx.today)}{SUFFIX}"
        with explaining(folder):
            # Making it again would put the backups of an unplugged drive on this PC's own disk.
            if not folder.is_dir():
                message = _("The folder {folder} is not there. Is its drive connected?")
                raise Unavailable(message.format(folder=folder), code="file_unavailable")
            if self._is_ours(file):
                return
        back_up(desk, file, self._unless_stopping)
        with suppress(OSError):  # What can't be deleted today may be tomorrow.
            self._rotate(file, f"{prefix}????-??-??{SUFFIX}")

    def _rotate(self, newest: Path, pattern: str) -> None:
        others = set(filter(self._is_ours, newest.parent.glob(pattern))) - {newest}
        for old in sorted(others)[: 1 - KEPT]:
            old.unlink()
        for partial in filter(self._is_ours, newest.parent.glob(".*.partial")):
            if time.time() - partial.stat().st_mtime > ABANDONED_SECONDS:
                partial.unlink()

    def _is_ours(self, file: Path) -> bool:
        from core.workspace.backups.archive import header

        try:
            return header(file).workspace == self._workspace.uid
        except DeskError:
            return False

    def _unless_stopping(self) -> None:
        if self._stopping:
            raise CancelledError
