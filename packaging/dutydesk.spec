"""One folder with two programs: `dutydesk` for a terminal, `dutydesk-window` for a shortcut."""

import sys
from pathlib import Path

HERE = Path(SPECPATH)
PROJECT = HERE.parent
sys.path[:0] = [str(PROJECT), str(HERE)]

import contents
import notices
from core import __version__

PROGRAMS = {"dutydesk": "__main__", "dutydesk-window": "windowed"}


def windows_details():
    import branding

    icon = branding.write_icon(PROJECT / "resources/icon.svg", Path(workpath, "dutydesk.ico"))
    return {"icon": str(icon), "version": branding.version_resource(__version__)}


found = Analysis(
    [str(PROJECT / "console" / f"{script}.py") for script in PROGRAMS.values()],
    pathex=[str(PROJECT)],
    hiddenimports=contents.imported_by_name(PROJECT),
    datas=contents.read_as_files(PROJECT),
    excludes=contents.UNUSED_MODULES,
    runtime_hooks=[str(HERE / "linux/library_path.py")] if sys.platform == "linux" else [],
)
files = contents.without_unused(found.binaries + found.datas)
modules = PYZ(found.pure)
hooks = [script for script in found.scripts if script[0] not in PROGRAMS.values()]
details = windows_details() if sys.platform == "win32" else {}

programs = [
    EXE(
        modules,
        hooks + [entry for entry in found.scripts if entry[0] == script],
        name=name,
        console=script != "windowed",
        exclude_binaries=True,
        contents_directory="dutydesk-files",  # The installer deletes a folder of this name.
        upx=False,
        **details,
    )
    for name, script in PROGRAMS.items()
]
bundle = COLLECT(*programs, files, name="dutydesk", upx=False)
notices.write(Path(bundle.name, "LICENSES.txt"), [source for _, source, _ in files + found.pure])
