"""A person's unfinished work on this PC, such as drafts and staged marks, kept encrypted."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from core.access import Desk
from core.errors import NotAllowed
from core.files import explaining, write_atomically
from core.workspace.home import Home


class Scratch:
    """A file for each key, so that two windows on one PC don't overwrite each other's work."""

    def __init__(self, home: Home, desk: Desk) -> None:
        self._keys = desk.keys
        self._folder = home.folder / "scratch" / self._name("person", desk.person_id)

    def load(self) -> dict[str, Any]:
        kept = {}
        for file in self._folder.glob("[!.]*"):
            with suppress(OSError, ValueError, NotAllowed):  # One damaged draft loses no other.
                key, value = json.loads(self._keys.decrypt(file.read_bytes()))
                kept[key] = value
        return kept

    def keep(self, key: str, value: object) -> None:
        """`value` is anything that JSON can hold. An empty one forgets the key."""
        file = self._file(key)
        if value:
            write_atomically(file, self._keys.encrypt(json.dumps([key, value])))
        else:
            with explaining(file):
                file.unlink(missing_ok=True)

    def _file(self, key: str) -> Path:
        return self._folder / self._name("key", key)

    def _name(self, *parts: object) -> str:
        return self._keys.digest("scratch", *parts).hex()[:24]
