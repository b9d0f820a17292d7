"""What Windows shows of a program: its icon, and the name and version in its properties."""

import re
import struct
from pathlib import Path

from PyInstaller.utils.win32 import versioninfo as info
from PySide6.QtCore import QBuffer, QSize
from PySide6.QtGui import QImageReader

_ICON_SIZES = (16, 24, 32, 48, 64, 256)
_US_ENGLISH, _UNICODE = 0x0409, 0x04B0


def write_icon(svg: Path, icon: Path) -> Path:
    """Qt's own ICO writer takes only one size."""
    pictures = {size: _png(svg, size) for size in _ICON_SIZES}
    index = struct.pack("<3H", 0, 1, len(pictures))
    offset = len(index) + 16 * len(pictures)
    for size, png in pictures.items():
        index += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(png), offset)
        offset += len(png)
    icon.write_bytes(index + b"".join(pictures.values()))
    return icon


def version_resource(version: str) -> info.VSVersionInfo:
    numbers = (*map(int, re.findall(r"\d+", version)[:3]), 0)
    words = {
        "FileDescription": "Duty Desk",
        "ProductName": "Duty Desk",
        "FileVersion": version,
        "ProductVersion": version,
    }
    strings = [info.StringStruct(name, text) for name, text in words.items()]
    return info.VSVersionInfo(
        info.FixedFileInfo(numbers, numbers),
        [
            info.StringFileInfo([info.StringTable(f"{_US_ENGLISH:04X}{_UNICODE:04X}", strings)]),
            info.VarFileInfo([info.VarStruct("Translation", [_US_ENGLISH, _UNICODE])]),
        ],
    )


def _png(svg: Path, size: int) -> bytes:
    reader, buffer = QImageReader(str(svg)), QBuffer()
    reader.setScaledSize(QSize(size, size))
    if not reader.read().save(buffer, "PNG"):
        raise SystemExit(f"Can't draw {svg}: {reader.errorString()}")
    return bytes(buffer.data().data())
