"""Which cards mention all of some words, in their id, category, messages or notes."""

from sqlalchemy import ColumnElement, select

from core.access import ReadTx
from core.db import search
from core.db.tables.inbox import cards, entries
from core.errors import BadInput
from core.i18n import _
from core.text import fold

LONGEST_SEARCH = 200
# A word in more places than this is found sooner by going down the list than through the index.
COMMON = 3000


def mentioning(tx: ReadTx, words: str) -> list[ColumnElement[bool]]:
    if len(words) > LONGEST_SEARCH:
        message = _("Search for {limit} characters at most.")
        raise BadInput(message.format(limit=LONGEST_SEARCH), field="search")
    conditions: list[ColumnElement[bool]] = []
    rare = []
    for word in set(fold(words).split()):
        if (found := _cards_if_few(tx, word)) is None:
            said = select(entries.c.id).where(entries.c.card_id == cards.c.id)
            said = said.where(search.contains(entries, word)).limit(1)
            conditions.append(search.contains(cards, word) | said.scalar_subquery().is_not(None))
        else:
            rare.append(found)
    return [cards.c.id.in_(set.intersection(*rare)), *conditions] if rare else conditions


def _cards_if_few(tx: ReadTx, word: str) -> set[int] | None:
    found: set[int] = set()
    for table, card_id in ((cards, cards.c.id), (entries, entries.c.card_id)):
        query = select(card_id).where(search.indexed(tx.db, table, word)).limit(COMMON)
        ids = tx.db.scalars(query).all()
        if len(ids) == COMMON:
            return None
        found.update(ids)
    return found
