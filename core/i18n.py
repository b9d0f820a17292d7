"""The language of the moment. Source strings are English; catalogues give the rest."""

import gettext
import locale
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache

import resources

LANGUAGES = {"zh_TW": "繁體中文", "en": "English"}

_chosen: str | None = None
_spoken: ContextVar[str | None] = ContextVar("spoken", default=None)


def set_language(code: str | None) -> None:
    """Choose the language of this process; None follows the environment."""
    global _chosen
    _chosen = code


def language() -> str:
    return _spoken.get() or _chosen or _from_environment()


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Use another language in this thread: LINE messages follow the workspace, not the PC."""
    token = _spoken.set(code)
    try:
        yield
    finally:
        _spoken.reset(token)


def _(message: str) -> str:
    return _catalogue(language()).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue(language()).ngettext(singular, plural, count)


def pgettext(context: str, message: str) -> str:
    return _catalogue(language()).pgettext(context, message)


def N_(message: str) -> str:  # noqa: N802 - gettext's customary name
    """Mark a constant for the catalogue; `_` translates it where it is shown."""
    return message


def _from_environment() -> str:
    name = os.environ.get("DUTYDESK_LANG") or _system_locale()
    return "zh_TW" if name.lower().startswith(("zh", "chinese")) else "en"


@cache
def _system_locale() -> str:
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if name := os.environ.get(variable):
            return name
    with suppress(ValueError):
        return locale.getlocale()[0] or ""
    return ""


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    if code == "en":
        return gettext.NullTranslations()
    return gettext.translation("dutydesk", resources.ROOT / "locale", [code])
