"""Where a workspace lives: a SQLite file on this PC, or a PostgreSQL database."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from core.errors import BadInput
from core.files import full_path
from core.i18n import _
from core.text import required_text

PASSWORD_FIELD = "database_password"

_SERVER = re.compile(r"(?P<host>[\w.-]+|\[[0-9a-fA-F:.]+\])(:(?P<port>[0-9]{1,5}))?")


@dataclass(frozen=True)
class Location:
    url: URL

    @classmethod
    def parse(cls, address: str | Path) -> Self:
        """Read a file's path or a `postgresql://` address."""
        text = str(address).strip()
        if "://" not in text:
            return cls(URL.create("sqlite", database=str(full_path(text))))
        try:
            url = make_url(text)
        except (ArgumentError, ValueError):
            url = None
        if url is None or url.drivername not in ("postgresql", "postgres") or not url.database:
            raise bad_address()
        if "@" in f"{url.host}{url.database}":  # The rest of a password, which would be shown.
            raise BadInput(_("In an address, write a password's @ as %40."), field="address")
        return cls(url.set(drivername="postgresql"))

    @classmethod
    def from_parts(cls, server: str, name: str, user: str, password: str) -> Self:
        """Nothing here needs escaping. `server` may end in a port, as in `office-pc:5433`."""
        url = cls(URL.create("postgresql", password=password or None)).on_server(server).url
        name = required_text(name, _("The database's name"), field="database_name")
        user = required_text(user, _("The database's user"), field="database_user")
        return cls(url.set(database=name, username=user))

    def on_server(self, server: str) -> Self:
        """The port stays as it is, unless `server` gives one."""
        found = _SERVER.fullmatch(unicodedata.normalize("NFKC", server).strip())
        if not found:
            message = _("A server looks like office-pc, 192.168.1.20 or db.example.org:5433.")
            raise BadInput(message, field="address")
        port = int(found["port"]) if found["port"] else None
        return type(self)(self.url.set(host=found["host"].strip("[]"), port=port))

    @property
    def file(self) -> Path | None:
        return Path(self.url.database or "") if self.url.drivername == "sqlite" else None

    @property
    def on_this_pc(self) -> bool:
        return self.url.host in (None, "localhost", "127.0.0.1", "::1")

    @property
    def password(self) -> str | None:
        return self.url.password or self.url.normalized_query.get("password", (None,))[0]

    def with_password(self, password: str) -> Self:
        return type(self)(self.url.set(password=password))

    @property
    def certificate(self) -> Path | None:
        """The file that vouches for a server whose certificate no public authority signed."""
        name = self.url.normalized_query.get("sslrootcert", ("system",))[0]
        return None if name == "system" else Path(name)

    def with_certificate(self, file: Path) -> Self:
        return type(self)(self.url.update_query_dict({"sslrootcert": str(file)}))

    def __str__(self) -> str:
        """The address without its password, fit for a screen or a settings file."""
        if self.file:
            return str(self.file)
        url = self.url.difference_update_query(["password"])._replace(password=None)
        return url.render_as_string()

    __repr__ = __str__


def bad_address() -> BadInput:
    """The address is not repeated: it may hold a password."""
    message = _("A database address looks like postgresql://user:password@host/name.")
    return BadInput(message, field="address")
