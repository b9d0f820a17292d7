"""Visitors' photos and files: small pictures for the timeline, and saving the real thing."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QBuffer, QByteArray, QSize, Qt
from PySide6.QtGui import QImage, QImageReader

from core import inbox
from core.access import Desk
from core.files import write_atomically

_THUMBNAIL = QSize(280, 280)
_SHOWN = {"image/jpeg": b"jpeg", "image/png": b"png", "image/gif": b"gif"}


def is_picture(entry: inbox.Entry) -> bool:
    return bool(entry.attachment and entry.attachment.media_type in _SHOWN)


def thumbnails(desk: Desk, entries: Iterable[inbox.Entry]) -> dict[int, QImage]:
    """Off the GUI thread. A stranger's bytes meet only the decoder for the type they claim."""
    made = {}
    for entry in entries:
        assert entry.attachment
        buffer = QBuffer()
        buffer.setData(QByteArray(desk.read(inbox.read_attachment, entry.id)))
        reader = QImageReader(buffer, _SHOWN[entry.attachment.media_type or ""])
        reader.setAutoDetectImageFormat(False)
        reader.setAutoTransform(True)
        size = reader.size()
        reader.setScaledSize(
            size.scaled(size.boundedTo(_THUMBNAIL), Qt.AspectRatioMode.KeepAspectRatio)
        )
        made[entry.id] = reader.read()
    return made


def save(desk: Desk, entry_id: int, path: Path) -> None:
    write_atomically(path, desk.read(inbox.read_attachment, entry_id))
