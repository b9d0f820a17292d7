"""Runs use cases: one function, one transaction, one person."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Concatenate, ParamSpec, Self, TypeVar

from core.access.tx import ReadTx, WriteTx
from core.db import Database, Mode
from core.secrets import Keys

P = ParamSpec("P")
T = TypeVar("T")
UseCase = TypeVar("UseCase", bound=Callable[..., object])

_exclusive: set[Callable[..., object]] = set()


def exclusive(use_case: UseCase) -> UseCase:
    """Run this write with no other under way. For changes to what every write consults."""
    _exclusive.add(use_case)
    return use_case


@dataclass(frozen=True)
class Desk:
    database: Database
    keys: Keys
    person_id: int | None  # None is the program itself, which may do everything.

    def acting_as(self, person_id: int | None) -> Self:
        return replace(self, person_id=person_id)

    def read(
        self, query: Callable[Concatenate[ReadTx, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        with self.database.transaction(Mode.READ) as db:
            return query(ReadTx.start(db, self.keys, self.person_id), *args, **kwargs)

    def write(
        self, use_case: Callable[Concatenate[WriteTx, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        with self.database.transaction(_mode(use_case)) as db:
            return use_case(WriteTx.start(db, self.keys, self.person_id), *args, **kwargs)

    def preview(
        self, use_case: Callable[Concatenate[WriteTx, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """What `write` would give: the same code, rolled back."""
        with self.database.transaction(_mode(use_case), keep=False) as db:
            return use_case(WriteTx.start(db, self.keys, self.person_id), *args, **kwargs)


def _mode(use_case: Callable[..., object]) -> Mode:
    return Mode.EXCLUSIVE if use_case in _exclusive else Mode.WRITE
