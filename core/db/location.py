"""Where a workspace lives: a SQLite file on this PC, or a PostgreSQL database."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from core.errors import BadInput
from core.i18n import _


@dataclass(frozen=True)
class Location:
    url: URL

    @classmethod
    def parse(cls, address: str | Path) -> Self:
        """Read a file's path or a `postgresql://` address."""
        text = str(address).strip()
        if "://" not in text:
            return cls(URL.create("sqlite", database=str(Path(text).expanduser().resolve())))
        try:
            url = make_url(text)
        except (ArgumentError, ValueError):
            url = None
        if url is None or url.drivername not in ("postgresql", "postgres") or not url.database:
            # The address is not repeated: it may hold a password.
            message = _("A database address looks like postgresql://user:password@host/name.")
            raise BadInput(message, field="address")
        return cls(url.set(drivername="postgresql"))

    @property
    def file(self) -> Path | None:
        return Path(self.url.database or "") if self.url.drivername == "sqlite" else None

    @property
    def password(self) -> str | None:
        return self.url.password or self.url.normalized_query.get("password", (None,))[0]

    def with_password(self, password: str) -> Self:
        return type(self)(self.url.set(password=password))

    def __str__(self) -> str:
        """The address without its password, fit for a screen or a settings file."""
        if self.file:
            return str(self.file)
        url = self.url.difference_update_query(["password"])._replace(password=None)
        return url.render_as_string()

    __repr__ = __str__
