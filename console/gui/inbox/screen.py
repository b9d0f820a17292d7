"""The list of cards for one view of the inbox, with the open card beside it."""

from dataclasses import replace
from typing import Any

from console.gui.commands import Command
from console.gui.inbox import wording
from console.gui.inbox.card_view import CardView
from console.gui.inbox.dialogs import NewInquiry
from console.gui.kit.buttons import CommandButton
from console.gui.kit.inputs import SearchBox
from console.gui.kit.layout import column, panel, row
from console.gui.kit.screen import Screen
from console.gui.kit.tiles import Tiles
from console.gui.session import Session
from console.gui.theme import px
from console.gui.watch import Watch
from core import inbox
from core.i18n import _
from core.inbox.choices import own_teams
from core.inbox.listing import PAGE


class InboxScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._filter = inbox.CardFilter()
        self._open_first = False
        self._watch: Watch[list[inbox.Card]] = Watch(session, self, self._show)

        self.search = SearchBox(_("Search ids, messages and notes"))
        self.cards: Tiles[inbox.Card] = Tiles(
            _("Inquiries"),
            lambda card: wording.tile(card, session.actor.id, session.now),
            lambda card: card.request_id,
        )
        self.card_view = CardView(session)
        self.new_button = CommandButton(Command.NEW_INQUIRY.bind(self, self._new_inquiry))
        listing = column(
            panel(column(self.search, margins=12), "header"),
            (self.cards, 1),
            panel(row(self.new_button, margins=12), "footer"),
            spacing=0,
            margins=(0, 0, 1, 0),
        )
        left = panel(listing, "column")
        left.setFixedWidth(min(px(372), 420))
        self.setLayout(row(left, (self.card_view, 1), spacing=0))
        self.setFocusProxy(self.cards)

        self.search.searched.connect(lambda words: self._narrow(search=words, limit=PAGE))
        self.search.left_downwards.connect(self.cards.take_focus)
        self.cards.picked.connect(self._open_picked)
        self.cards.opened.connect(self.card_view.composer.write)
        self.cards.reached_end.connect(self._list_more)
        session.ticked.connect(self.cards.viewport().update)

    def enter(self, place: str, target: object = None) -> None:
        self._open_first = target is None
        if target:
            self.search.clear()
            self.card_view.open(str(target))
        self._narrow(view=inbox.View(place), search=self.search.text(), limit=PAGE)

    def _narrow(self, **changes: Any) -> None:
        self._filter = replace(self._filter, **changes)
        self._watch.read(inbox.list_cards, self._filter)

    def _list_more(self) -> None:
        if len(self.cards.items) == self._filter.limit:
            self._narrow(limit=self._filter.limit * 2)

    def _show(self, cards: list[inbox.Card]) -> None:
        self.cards.show_items(cards, empty=self._when_empty())
        # The open card stays open when it leaves the list, as it does on being claimed.
        self.cards.select(self.card_view.request_id, quietly=True)
        if self._open_first and not self.cards.current:
            first = cards[0].request_id if cards else None
            self.card_view.open(first)
            self.cards.select(first)
        self._open_first = False

    def _open_picked(self) -> None:
        if card := self.cards.current:
            self.card_view.open(card.request_id)

    def _when_empty(self) -> str:
        if self._filter.search.strip():
            return _("Nothing here matches. Try fewer words, or another list in the sidebar.")
        return {
            inbox.View.MINE: _("You hold no inquiries. Claim one from “Waiting”."),
            inbox.View.RESOLVED: _("Nothing has been resolved yet."),
        }.get(self._filter.view, _("Nobody is waiting. New inquiries appear here by themselves."))

    def _new_inquiry(self) -> None:
        def created(card: inbox.Card) -> None:
            self.session.visited.emit(inbox.View.WAITING, card.request_id)

        self.session.read(own_teams).then(
            self,
            lambda teams: NewInquiry(self, self.session, teams, created).open(),
            self.session.report,
        )
