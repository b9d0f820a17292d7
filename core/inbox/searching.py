"""Which cards mention all of some words, in their id, category, messages or notes."""

from collections.abc import Iterator

from sqlalchemy import ColumnElement, func, select, true, union_all

from core.access import ReadTx
from core.db import search
from core.db.tables.inbox import cards, entries
from core.errors import BadInput
from core.i18n import _
from core.text import fold

LONGEST_SEARCH = 200
NEWEST = 2000  # Common words fill a page from this many cards, sooner than an index could.
COMMON = 25_000  # The index is no help with a word that is in more places than this.


def words_of(text: str) -> set[str]:
    if len(text) > LONGEST_SEARCH:
        message = _("Search for {limit} characters at most.")
        raise BadInput(message.format(limit=LONGEST_SEARCH), field="search")
    return set(fold(text).split())


def mentions(word: str) -> ColumnElement[bool]:
    said = select(entries.c.id).where(
        entries.c.card_id == cards.c.id, search.contains(entries, word)
    )
    return search.contains(cards, word) | said.limit(1).scalar_subquery().is_not(None)


def shortcuts(tx: ReadTx, words: set[str], *, newest_first: bool) -> Iterator[ColumnElement[bool]]:
    """Where to look, cheapest first. A full page from any is right, and the last misses nothing."""
    if not words:
        yield true()
        return
    if newest_first:
        yield cards.c.id > (tx.db.scalar(select(func.max(cards.c.id))) or 0) - NEWEST
    places = {word: search.count(tx.db, entries, word, most=COMMON) for word in words}
    rare = [word for word in words if places[word] < COMMON]
    if not rare:
        yield true()
        return
    word = min(rare, key=lambda it: places[it] + search.count(tx.db, cards, it, most=COMMON))
    in_cards = select(cards.c.id).where(search.indexed(tx.db, cards, word)).correlate(None)
    in_entries = select(entries.c.card_id).where(search.indexed(tx.db, entries, word))
    yield cards.c.id.in_(union_all(in_cards, in_entries))
