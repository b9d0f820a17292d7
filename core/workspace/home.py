"""This PC's own folder: its preferences, and by default the database. It holds no secret."""

import json
import logging
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from core.db import Location
from core.errors import Unavailable
from core.files import write_atomically
from core.secrets import KeyringVault, Secret

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Home:
    folder: Path

    @classmethod
    def find(cls) -> Self:
        if folder := os.environ.get("DUTYDESK_HOME"):
            return cls(Path(folder).expanduser().resolve())
        from platformdirs import user_data_path

        return cls(user_data_path("DutyDesk", appauthor=False))

    @property
    def default_database(self) -> Location:
        return Location.parse(self.folder / "dutydesk.db")

    def database(self) -> Location:
        """The database to open, with its password if the keyring has one."""
        address = os.environ.get("DUTYDESK_DB") or self.preferences().get("database")
        location = Location.parse(address) if address else self.default_database
        if not location.file and not location.password:
            with suppress(Unavailable):  # The server may not ask for one.
                if password := KeyringVault(str(location)).get(Secret.DATABASE_PASSWORD):
                    return location.with_password(password)
        return location

    def use_database(self, location: Location) -> None:
        self.remember(database=str(location))
        if location.password:
            KeyringVault(str(location)).set(Secret.DATABASE_PASSWORD, location.password)

    def preferences(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self._preferences_file.read_bytes()))
        except FileNotFoundError:
            return {}
        except (OSError, TypeError, ValueError):
            log.warning("Can't read %s; using the defaults", self._preferences_file)
            return {}

    def remember(self, **preferences: object) -> None:
        text = json.dumps(self.preferences() | preferences, ensure_ascii=False, indent=2)
        write_atomically(self._preferences_file, text.encode())

    @property
    def _preferences_file(self) -> Path:
        return self.folder / "preferences.json"
