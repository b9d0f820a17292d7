"""Files are replaced whole or not at all."""

import errno
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar
from uuid import uuid4

from core.errors import BadInput, Unavailable
from core.i18n import _

T = TypeVar("T")

_PAUSES = (0.01, 0.03, 0.1, 0.3)  # Seconds.


def patiently(step: Callable[[], T]) -> T:
    """Windows denies a file for a moment while a virus scanner, or another window, has it open."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            return step()
        time.sleep(pause)
    return step()


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = _("Can't write {path}: {reason}. If another program has it open, close that.")
        if error.errno == errno.ENOSPC:
            message = _("Can't write {path}: its disk is full. Free some space.")
        raise Unavailable(
            message.format(path=path, reason=error.strerror or error), code="file_unavailable"
        ) from error


@contextmanager
def reading(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as stream:
            yield stream
    except OSError as error:
        message = _("Can't read {path}: {reason}.").format(path=path, reason=error.strerror)
        raise BadInput(message, code="invalid_file", field="file") from error


def full_path(typed: str) -> Path:
    """Only a `~` that stands alone is the home folder: `~copy.db` is a file's name."""
    path = Path(typed)
    return (path.expanduser() if path.parts[:1] == ("~",) else path).resolve()


def read_small(path: Path) -> bytes:
    """The first megabyte: all of a certificate or an invitation, and enough to refuse a film."""
    with reading(path) as stream:
        return stream.read(1 << 20)


def make_private_folder(folder: Path) -> None:
    with explaining(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a path to write. Only if the block ends well does that file become `path`."""
    make_private_folder(path.parent)
    partial = path.parent / f".{uuid4().hex}.partial"
    try:
        with explaining(path):
            yield partial
            with partial.open("rb+") as file:
                os.fsync(file.fileno())
            patiently(lambda: partial.replace(path))
        _sync_folder(path.parent)
    finally:
        with suppress(OSError):
            partial.unlink()


def _sync_folder(folder: Path) -> None:
    """Until then, a power cut could undo the renaming. Windows has no way to ask."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def remove(path: Path) -> None:
    with explaining(path):
        patiently(lambda: path.unlink(missing_ok=True))


def write_atomically(path: Path, content: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(content)
