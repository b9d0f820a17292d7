"""The open card: where it stands, what was said, and what can be done next."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtGui import QImage, QResizeEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from console.formats import joined
from console.gui.commands import Command, offer
from console.gui.inbox import files
from console.gui.inbox.composer import Composer
from console.gui.inbox.dialogs import EarlierCards, FollowUp, HandOver, Resolve, receivers
from console.gui.inbox.steps import Steps
from console.gui.inbox.timeline import Timeline
from console.gui.kit.buttons import Button, CommandButton, MenuButton
from console.gui.kit.files import ask_to_save
from console.gui.kit.labels import Banner, Empty
from console.gui.kit.layout import column, panel, row
from console.gui.kit.screen import Header
from console.gui.session import Session
from console.gui.theme import Tone, px
from console.gui.watch import Watch
from core import inbox
from core.access import Permission
from core.errors import DeskError, NotAllowed, NotFound
from core.i18n import _, ngettext
from core.text import ERASED

_ROOMY = 660  # Any narrower, and a row of buttons would crowd the title out.


class CardView(QStackedWidget):
    """Every action sends the version that is on screen, so an out-of-date click is refused."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.request_id: str | None = None
        self.card: inbox.OpenCard | None = None
        self._pictures: dict[int, QImage] = {}
        self._moving = self._write_when_open = False
        self._earlier: list[inbox.Card] = []
        self._earlier_watch: Watch[list[inbox.Card]] = Watch(
            session, self, self._offer_earlier, self._lost
        )
        self._watch: Watch[inbox.OpenCard] = Watch(session, self, self._show, self._lost)

        self._page = page = QWidget()
        runs: dict[Command, Callable[[], None]] = {
            Command.FOLLOW_UP: self._follow_up,
            Command.HAND_OVER: self._hand_over,
            Command.RELEASE: partial(self._move, inbox.release),
            Command.REOPEN: partial(self._move, inbox.reopen),
            Command.CLAIM: partial(self._move, inbox.claim),
            Command.RESOLVE: self._resolve,
        }
        self._actions = {command: command.bind(page, run) for command, run in runs.items()}
        primary = (Command.CLAIM, Command.RESOLVE)
        lesser = {key: action for key, action in self._actions.items() if key not in primary}
        self.more_button = MenuButton(_("More"), list(lesser.values()))
        self.buttons = {
            **{key: CommandButton(lesser[key], keys=False) for key in lesser},
            **{key: CommandButton(self._actions[key], "primary") for key in primary},
        }
        self.steps, self.banner = Steps(), Banner(closable=True)
        below = column(self.steps, self.banner)
        self._lesser = panel(row(*(self.buttons[key] for key in lesser), spacing=6))
        self._lesser.hide()
        buttons = self.more_button, self._lesser, *(self.buttons[key] for key in primary)
        self.header = Header("", "", *buttons, below=below)
        self.earlier_button = Button("", self._show_earlier, "link")
        self.earlier_button.hide()
        self.header.add_beside_about(self.earlier_button)
        self.timeline, self.composer = Timeline(), Composer(session)
        page.setLayout(column(self.header, (self.timeline, 1), self.composer, spacing=0))
        self._empty = Empty(_("Choose an inquiry from the list."))
        self.addWidget(self._empty)
        self.addWidget(page)
        self.composer.refused.connect(self.banner.show_error)
        self.timeline.file_wanted.connect(self._save_file)
        session.overview_changed.connect(self._offer_actions)
        session.standby_changed.connect(self._show_again)

    def open(self, request_id: str | None) -> None:
        if request_id == self.request_id:
            return
        self.request_id = request_id
        self.banner.clear()
        if request_id:
            self._watch.read(inbox.open_card, request_id)
            self._earlier_watch.read(inbox.same_visitor, request_id)
        else:
            self._watch.follow(None)
            self._earlier_watch.follow(None)
            self.card = None
            self.setCurrentWidget(self._empty)

    def write_when_open(self) -> None:
        """Put the cursor in the composer, once it holds the draft of the card asked for."""
        self._write_when_open = not (self.card and self.card.request_id == self.request_id)
        if not self._write_when_open:
            self.composer.write()

    def _show(self, card: inbox.OpenCard) -> None:
        self.card, session = card, self._session
        self.header.title.setText(f"{card.category}  {card.request_id}")
        visitor = _("From LINE") if card.on_line else card.owner
        self.header.about.setText(joined(card.team, not visitor.startswith(ERASED) and visitor))
        self.steps.show_card(card, session.now)
        self.composer.show_card(card)
        self._offer_actions()
        self.setCurrentWidget(self._page)
        self._show_timeline({})
        if unseen := [
            e for e in card.entries if files.is_picture(e) and e.id not in self._pictures
        ]:
            session.run(partial(files.thumbnails, session.desk, unseen)).then(
                self, self._show_timeline, None
            )
        self._mark_read()
        if self._write_when_open:
            self.write_when_open()

    def _show_again(self) -> None:
        if self.card:
            self._show(self.card)

    def _offer_earlier(self, cards: list[inbox.Card]) -> None:
        self._earlier = cards
        text = ngettext("{count} other inquiry", "{count} other inquiries", len(cards))
        self.earlier_button.setText(text.format(count=len(cards)))
        self.earlier_button.setVisible(bool(cards))

    def _show_earlier(self) -> None:
        EarlierCards(self, self._session, self._earlier).open()

    def _follow_up(self) -> None:
        if self.card:
            FollowUp(self, self._session, self.card).open()

    def _show_timeline(self, more: dict[int, QImage]) -> None:
        if card := self.card:
            known = self._pictures | more
            self._pictures = {e.id: known[e.id] for e in card.entries if e.id in known}
            session = self._session
            self.timeline.offline, self.timeline.unsaved = session.offline, session.waiting_on(card)
            self.timeline.show_entries(card.entries, self._pictures, session.now)

    def _mark_read(self) -> None:
        card = self.card
        if (
            card
            and card.unread
            and not self._session.offline
            and card.holder_id == self._session.actor.id
            and self.isActiveWindow()
        ):
            self._session.write(inbox.mark_read, card.request_id, seen_through=card.entries[-1].id)

    def resizeEvent(self, event: QResizeEvent) -> None:
        roomy = self.width() >= px(_ROOMY)
        self._lesser.setVisible(roomy)
        self.more_button.setHidden(roomy)
        super().resizeEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.ActivationChange and self.isVisible():
            self._mark_read()
        super().changeEvent(event)

    def _lost(self, error: DeskError) -> None:
        if isinstance(error, NotAllowed):  # What a person may no longer see leaves the screen.
            self.open(None)
        if isinstance(error, NotFound) and self._session.offline:
            # Not in the copy. What is on screen stays, so that a note can be finished.
            if self.card and self.card.request_id != self.request_id:
                self.open(None)
        else:
            self._session.report(error)

    def _offer_actions(self) -> None:
        card, actor = self.card, self._session.actor
        if not card:
            return
        held = card.state is inbox.State.CLAIMED
        mine, coordinates = held and card.holder_id == actor.id, actor.may(Permission.COORDINATE)
        shown = {
            Command.CLAIM: card.waiting,
            Command.HAND_OVER: mine or (coordinates and not card.outcome),
            Command.RELEASE: mine or (coordinates and held),
            Command.FOLLOW_UP: mine,
            Command.RESOLVE: mine,
            Command.REOPEN: coordinates and bool(card.outcome),
        }
        session = self._session
        resolving = session.is_resolving(card)
        unsaved = _("You have resolved this inquiry. That is not yet saved.") if resolving else ""
        for command, action in self._actions.items():
            obstacle = session.pause if command is Command.RESOLVE else session.obstacle
            offer(action, shown=shown[command], unless=unsaved or obstacle)

    def _move(self, use_case: Callable[..., inbox.Card]) -> None:
        if self.card and not self._moving:  # The second half of a double click does nothing.
            self._moving = True
            self.banner.clear()
            job = self._session.write(
                use_case, self.card.request_id, version=self.card.claim_version
            )
            job.then(self, self._moved, self._not_moved)

    def _moved(self, card: inbox.Card) -> None:
        self._moving = False
        if card.request_id == self.request_id and not card.waiting:
            self.composer.write()

    def _not_moved(self, error: DeskError) -> None:
        self._moving = False
        self.banner.show_error(error)

    def _hand_over(self) -> None:
        if card := self.card:
            self._session.read(receivers, card).then(
                self,
                lambda options: HandOver(self, self._session, card, options, self._passed).open(),
                self.banner.show_error,
            )

    def _passed(self, card: inbox.Card) -> None:
        if not self._session.actor.may_in_team(Permission.WORK_CARDS, card.team_id):
            self.open(None)

    def _resolve(self) -> None:
        if card := self.card:
            unsent = self.composer.has_unsent_reply(card)
            Resolve(self, self._session, card, unsent_reply=unsent).open()

    def _save_file(self, entry_id: int) -> None:
        def save(path: Path) -> None:
            saved = _("Saved as {path}.").format(path=path)
            self._session.run(partial(files.save, self._session.desk, entry_id, path)).then(
                self, lambda _none: self.banner.say(saved, Tone.GOOD), self.banner.show_error
            )

        for entry in self.card.entries if self.card else ():
            if entry.id == entry_id and entry.attachment:
                ask_to_save(self, _("Save the file"), entry.attachment.name, [], save)
