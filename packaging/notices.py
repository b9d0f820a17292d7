"""Gathers the licences of what went into a bundle. The build stops if one can't be found."""

import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

_HERE = Path(__file__).parent
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_KEPT_HERE = ("pyside6_essentials", "shiboken6")  # Their wheels lack the LGPL's text.

Notice = tuple[str, list[Path]]


def write(target: Path, sources: list[str]) -> None:
    bundled = {Path(source) for source in sources}
    notices = [
        ("Duty Desk", [_HERE.parent / "LICENSE"]),
        *((file.stem, [file]) for file in sorted((_HERE / "licences").glob("*.txt"))),
        _python(),
        *_packages(bundled),
        *(_debian_packages(bundled) if sys.platform == "linux" else ()),
    ]
    with target.open("w", encoding="utf-8") as out:
        for title, files in notices:
            if not files:
                raise SystemExit(f"No licence found for {title}.")
            print("=" * 80, title, "=" * 80, sep="\n", file=out)
            for file in files:
                print(file.read_text("utf-8", errors="replace"), file=out)


def _python() -> Notice:
    folders = (sys.base_prefix, sysconfig.get_path("stdlib"))
    files = [file for folder in folders for file in sorted(Path(folder).glob("LICENSE*.txt"))]
    return f"Python {sys.version.split()[0]}", files


def _packages(bundled: set[Path]) -> Iterator[Notice]:
    for package in sorted(metadata.distributions(), key=lambda each: each.name.lower()):
        name = package.name.lower().replace("-", "_")
        files = [Path(file.locate()) for file in package.files or ()]
        is_in = name == "pyinstaller" or bundled.intersection(files)  # Its loader starts us.
        if is_in and name not in _KEPT_HERE:
            texts = [it for it in files if _LICENCE_FILE.match(it.name) and ".py" not in it.suffix]
            yield f"{package.name} {package.version}", texts


def _debian_packages(bundled: set[Path]) -> Iterator[Notice]:
    """For the system's libraries, and for those that psycopg's wheel brings without a licence."""
    libraries = [it for it in bundled if it.match("*-linux-gnu/lib*") or it.match("*.libs/lib*")]
    stems = {re.sub(r"(-[0-9a-f]{8})*\.so\b.*", "", library.name) for library in libraries}
    patterns = [f"*-linux-gnu/{stem}[.-]*so.[0-9]*" for stem in stems]
    owners = subprocess.check_output(["dpkg-query", "--search", *patterns], text=True)
    for name in sorted({line.partition(":")[0] for line in owners.splitlines()}):
        yield name, [Path("/usr/share/doc", name, "copyright")]
