"""Builds the download for this system, in dist/: an installer on Windows, an archive on Linux."""

import os
import platform
import runpy
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parent


def make_installer() -> None:
    makensis = shutil.which("makensis") or Path(os.environ["PROGRAMFILES(X86)"], "NSIS/makensis")
    subprocess.run(
        [makensis, "-V2", "-INPUTCHARSET", "UTF8", HERE / "windows/installer.nsi"], check=True
    )


def make_archive() -> None:
    bundle = PROJECT / "dist/dutydesk"
    for name in ("dutydesk.desktop", "add-to-menu"):
        shutil.copy(HERE / "linux" / name, bundle)
    version = runpy.run_path(str(PROJECT / "core/__init__.py"))["__version__"]
    target = bundle.with_name(f"dutydesk-{version}-linux-{platform.machine()}.tar.xz")
    # With the two programs side by side, preset 8 stores their common modules once.
    with tarfile.open(target, "w:xz", preset=8) as archive:
        for part in sorted(bundle.iterdir(), key=Path.is_dir):
            archive.add(part, part.relative_to(bundle.parent), filter=_without_owner)


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


if __name__ == "__main__":
    wrap = {"win32": make_installer, "linux": make_archive}.get(sys.platform)
    if not wrap:
        sys.exit("There are bundles for Windows and Linux only. Here, install with pip.")
    freeze = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--clean", HERE / "dutydesk.spec"]
    subprocess.run(freeze, cwd=PROJECT, check=True)
    wrap()
