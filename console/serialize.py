"""The one way that results become JSON, for the command line and for HTTP."""

import json
from dataclasses import fields, is_dataclass
from datetime import date
from functools import cache

from core.errors import DeskError


def to_json(value: object) -> str:
    """A dataclass becomes an object with camelCase keys."""
    return json.dumps(value, default=_plain, ensure_ascii=False)


def error_body(error: DeskError) -> dict[str, object]:
    return {"error": {"code": error.code, "message": str(error)}}


def _plain(value: object) -> object:
    if is_dataclass(value):
        return {_camel(field.name): getattr(value, field.name) for field in fields(value)}
    if isinstance(value, date):
        return value.isoformat()
    raise TypeError(f"{type(value).__name__} has no JSON form")


@cache
def _camel(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.title() for word in rest)
