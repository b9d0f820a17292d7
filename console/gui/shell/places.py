"""Where the sidebar can take a person. A screen's module is imported on its first visit."""

from collections.abc import Callable
from dataclasses import dataclass

from console.gui.kit.screen import Screen
from core.access import Permission
from core.i18n import _
from core.inbox import View
from core.workspace.overview import Overview


@dataclass(frozen=True)
class Place:
    key: str
    label: str
    screen: Callable[[], type[Screen]]
    count: int = 0
    urgent: bool = False  # The count is of things that are stuck until a person acts.


def places(seen: Overview) -> dict[str, list[Place]]:
    """By section, and only those that this person may use."""
    sections = {_("Inbox"): _inbox(seen), _("Office"): _office(seen)}
    return {title: listed for title, listed in sections.items() if listed}


def _inbox(seen: Overview) -> list[Place]:
    if not seen.cards:
        return []
    return [
        Place(View.WAITING, _("Waiting"), _inbox_screen, seen.cards.waiting),
        Place(View.MINE, _("My inquiries"), _inbox_screen, seen.cards.mine),
        Place(View.OPEN, _("All open"), _inbox_screen, seen.cards.open),
        Place(View.RESOLVED, _("Resolved"), _inbox_screen),
    ]


def _office(seen: Overview) -> list[Place]:
    offered = []
    if seen.actor.may(Permission.COORDINATE):
        stuck = seen.messages.need_a_person
        offered.append(Place("outbox", _("Outbox"), _outbox_screen, stuck, urgent=True))
    return [*offered, Place("settings", _("Settings"), _settings_screen)]


def _inbox_screen() -> type[Screen]:
    from console.gui.inbox.screen import InboxScreen

    return InboxScreen


def _outbox_screen() -> type[Screen]:
    from console.gui.outbox.screen import OutboxScreen

    return OutboxScreen


def _settings_screen() -> type[Screen]:
    from console.gui.settings.screen import SettingsScreen

    return SettingsScreen
