"""A person's unfinished work on this PC, such as drafts and staged marks, kept encrypted."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from core.access import Desk
from core.errors import NotAllowed
from core.files import remove, write_atomically
from core.inbox.cards import owners
from core.secrets import Keys
from core.workspace.home import Home


class Scratch:
    """A file for each key, so that two windows on one PC don't overwrite each other's work."""

    def __init__(self, home: Home, desk: Desk) -> None:
        self._keys = desk.keys
        self._folder = home.folder / "scratch" / self._name("person", desk.person_id)

    def load(self) -> dict[str, Any]:
        return {key: value for _file, key, value in _read(self._keys, self._folder.glob("[!.]*"))}

    def keep(self, key: str, value: object) -> None:
        """`value` is anything that JSON can hold. An empty one forgets the key."""
        file = self._file(key)
        if value:
            write_atomically(file, self._keys.encrypt(json.dumps([key, value])))
        else:
            remove(file)

    def _file(self, key: str) -> Path:
        return self._folder / self._name("key", key)

    def _name(self, *parts: object) -> str:
        return self._keys.digest("scratch", *parts).hex()[:24]


def forget_erased(home: Home, desk: Desk) -> None:
    """Anyone's drafts on this PC that name a `request_id` and an `owner` who has been erased."""
    drafts = {
        file: (value["request_id"], value["owner"])
        for file, _key, value in _read(desk.keys, home.folder.glob("scratch/*/[!.]*"))
        if isinstance(value, dict) and {"request_id", "owner"} <= value.keys()
    }
    now = (
        desk.read(owners, {request_id for request_id, _owner in drafts.values()}) if drafts else {}
    )
    for file, (request_id, owner) in drafts.items():
        if now.get(request_id, owner) != owner:
            remove(file)


def _read(keys: Keys, files: Iterable[Path]) -> Iterator[tuple[Path, str, Any]]:
    for file in files:
        with suppress(OSError, ValueError, NotAllowed):  # One damaged draft loses no other.
            key, value = json.loads(keys.decrypt(file.read_bytes()))
            yield file, key, value
