"""A card's conversation as bubbles. It is one text document, so it can be selected and copied."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from PySide6.QtCore import QRectF, Qt, QUrl, Signal
from PySide6.QtGui import (
    QImage,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
)
from PySide6.QtWidgets import QTextBrowser

from console.formats import joined, moment
from console.gui import theme
from console.gui.inbox import wording
from core.i18n import _
from core.inbox import Attachment, Entry, FileState, Kind, Outcome
from core.offline.journal import Writing

_PADDING_X, _PADDING_Y, _GAP = 12, 8, 12
_WIDEST = 0.78  # Of the timeline's width.
_LINE_BREAK = "\N{LINE SEPARATOR}"  # Unlike "\n", it stays in one block, and so in one bubble.
_BUBBLES = {Kind.VISITOR: "plain_back", Kind.REPLY: "good_back", Kind.NOTE: "wait_back"}


class Timeline(QTextBrowser):
    file_wanted = Signal(int)  # An entry's id.

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setTabChangesFocus(True)
        self.setProperty("role", "timeline")
        self.setAccessibleName(_("Conversation"))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(20)
        self.anchorClicked.connect(lambda url: self.file_wanted.emit(int(url.path())))
        self._shown: tuple[Sequence[Entry], Mapping[int, QImage], datetime] | None = None
        self._bubbles: dict[int, Kind] = {}
        self.unsaved: Sequence[Writing] = ()
        self.offline = False

    def show_entries(
        self, entries: Sequence[Entry], pictures: Mapping[int, QImage], now: datetime
    ) -> None:
        same_card = bool(self._shown and self._shown[0][0].id == entries[0].id)
        self._shown = entries, pictures, now
        self._write(keep_place=same_card)

    def resizeEvent(self, event: QResizeEvent) -> None:
        at_end = self._at_end()
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._write(keep_place=not at_end)
        elif at_end:
            self._scroll_to(None)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(0, -self.verticalScrollBar().value())
            for number, kind in self._bubbles.items():
                dashes = QPen(theme.colour("wait"), 1, Qt.PenStyle.DashLine)
                painter.setPen(dashes if kind is Kind.NOTE else QPen(Qt.PenStyle.NoPen))
                painter.setBrush(theme.colour(_BUBBLES[kind]))
                painter.drawRoundedRect(self._around(number), 10, 10)
        super().paintEvent(event)

    def _write(self, *, keep_place: bool) -> None:
        if not self._shown:
            return
        entries, pictures, now = self._shown
        place = self.verticalScrollBar().value() if keep_place and not self._at_end() else None
        # Clearing can take the scroll bar away, and that resize must not write it all as well.
        shown, self._shown = self._shown, None
        self.clear()
        self._shown = shown
        self._bubbles = {}
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        for entry in entries:
            time = moment(entry.at, now)
            if entry.kind in _BUBBLES:
                self._write_message(cursor, entry, pictures.get(entry.id), time)
            else:
                _caption(cursor, joined(time, wording.event(entry)), Qt.AlignmentFlag.AlignHCenter)
        for writing in self.unsaved:
            self._write_unsaved(cursor, writing, moment(writing.at, now))
        cursor.endEditBlock()
        self._scroll_to(place)

    def _write_message(
        self, cursor: QTextCursor, entry: Entry, picture: QImage | None, time: str
    ) -> None:
        if entry.kind is Kind.REPLY and entry.sending:
            ink = "bad" if entry.sending in wording.TROUBLE else "muted"
            caption = joined(entry.author, time, entry.sending.label)
            _caption(cursor, caption, Qt.AlignmentFlag.AlignRight, ink)
        elif entry.kind is Kind.NOTE:
            _caption(cursor, joined(_("Note, hidden from the visitor"), entry.author, time))
        else:
            _caption(cursor, joined(_("Visitor"), time))

        self._write_bubble(cursor, entry.kind, entry.text, "muted" if entry.unsent else "text")
        if entry.attachment:
            self._write_file(cursor, entry.id, entry.attachment, picture)

    def _write_unsaved(self, cursor: QTextCursor, writing: Writing, time: str) -> None:
        if writing.kind is Kind.RESOLVED:
            what, side = Outcome(writing.text).label, Qt.AlignmentFlag.AlignHCenter
            what = _("Resolution: {outcome}").format(outcome=what)
        elif writing.kind is Kind.REPLY:
            what, side = _("Reply to the visitor"), Qt.AlignmentFlag.AlignRight
        else:
            what, side = _("Note, hidden from the visitor"), Qt.AlignmentFlag.AlignLeft
        _caption(cursor, joined(what, time, _("Not yet saved")), side, "wait")
        if writing.kind in _BUBBLES:
            self._write_bubble(cursor, writing.kind, writing.text.strip(), "text")

    def _write_bubble(self, cursor: QTextCursor, kind: Kind, text: str, ink: str) -> None:
        lines = text.splitlines()
        cursor.insertBlock(self._bubble_format(kind, lines), _ink("text"))
        self._bubbles[cursor.blockNumber()] = kind
        cursor.insertText(_LINE_BREAK.join(lines), _ink(ink))

    def _bubble_format(self, kind: Kind, lines: list[str]) -> QTextBlockFormat:
        room = self.viewport().width() - 2 * self.document().documentMargin() - 2 * _PADDING_X
        width = room * _WIDEST
        if kind is Kind.REPLY:  # Pushed to the right, yet read from the left.
            width = min(width, max(map(self.fontMetrics().horizontalAdvance, lines), default=0) + 3)
        spare = room - width
        block = QTextBlockFormat()
        block.setLeftMargin(_PADDING_X + (spare if kind is Kind.REPLY else 0))
        block.setRightMargin(_PADDING_X + (spare if kind is Kind.VISITOR else 0))
        block.setTopMargin(_PADDING_Y + 3)
        block.setBottomMargin(_PADDING_Y + _GAP)
        return block

    def _write_file(
        self, cursor: QTextCursor, entry_id: int, file: Attachment, picture: QImage | None
    ) -> None:
        cursor.insertText(_LINE_BREAK)
        address = f"entry:{entry_id}"
        if picture:
            self.document().addResource(
                QTextDocument.ResourceType.ImageResource, QUrl(address), picture
            )
            image = QTextImageFormat()
            image.setName(address)
            cursor.insertImage(image)
            cursor.insertText(_LINE_BREAK)
        if file.fetched and not self.offline:
            link = _ink("accent")
            link.setAnchor(True)
            link.setAnchorHref(address)
            link.setFontUnderline(True)
            cursor.insertText(_("Save {name}…").format(name=file.name), link)
        else:
            why = {
                FileState.FETCHED: _("Files are not kept in the offline copy"),
                FileState.WAITING: _("Not fetched from LINE yet"),
                FileState.TOO_LARGE: _("Too large to keep. See it in LINE's own chat screen."),
                FileState.GONE: _("LINE no longer has this file"),
            }
            cursor.insertText(why[file.state], _ink("muted"))

    def _around(self, block_number: int) -> QRectF:
        layout = self.document().findBlockByNumber(block_number).layout()
        area = QRectF()
        for line in range(layout.lineCount()):
            area = area.united(layout.lineAt(line).naturalTextRect())
        area.translate(layout.position())
        return area.adjusted(-_PADDING_X, -_PADDING_Y, _PADDING_X, _PADDING_Y)

    def _at_end(self) -> bool:
        return self.verticalScrollBar().value() == self.verticalScrollBar().maximum()

    def _scroll_to(self, place: int | None) -> None:
        self.document().size()  # Finishes the layout, which gives the bar its range.
        bar = self.verticalScrollBar()
        bar.setValue(bar.maximum() if place is None else place)


def _caption(
    cursor: QTextCursor,
    text: str,
    side: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft,
    ink: str = "muted",
) -> None:
    block = QTextBlockFormat()
    block.setAlignment(side)
    block.setBottomMargin(_GAP if side is Qt.AlignmentFlag.AlignHCenter else 0)
    if cursor.atStart():
        cursor.setBlockFormat(block)
    else:
        cursor.insertBlock(block)
    cursor.insertText(text, _ink(ink, small=True))


def _ink(colour: str, *, small: bool = False) -> QTextCharFormat:
    ink = QTextCharFormat()
    ink.setFont(theme.font(small=small))
    ink.setForeground(theme.colour(colour))
    return ink
