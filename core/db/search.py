"""Finding any piece of text, down to one Chinese character, through an index.

Neither engine's word or trigram index can do that as it comes. So a `search_text` column holds its
text with a gap around every character. SQLite's trigrams of that are single characters and pairs;
PostgreSQL indexes the same through a function. Both keep the index up to date by themselves.
"""

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    Table,
    TableClause,
    column,
    func,
    select,
    table,
)

from core.text import fold

GAP = "\x1f"  # No text that is stored can hold it.


def searchable(text: str) -> str:
    """The value for a `search_text` column."""
    return GAP.join(("", *fold(text), ""))


def contains(rows: Table, word: str) -> ColumnElement[bool]:
    """Exact, but reads every row that it is tried on."""
    return rows.c.search_text.contains(searchable(word).strip(GAP), autoescape=True)


def indexed(db: Connection, rows: Table, word: str) -> ColumnElement[bool]:
    """The same rows as `contains`, found through the index."""
    return _likely(db, rows, word) & contains(rows, word)


def count(db: Connection, rows: Table, word: str, *, most: int) -> int:
    """Roughly how many rows contain the word, giving up at `most`."""
    if db.dialect.name == "sqlite":
        found = _matches(rows, word)
    else:
        found = select(rows.c.id).where(_likely(db, rows, word))
    return db.execute(select(func.count()).select_from(found.limit(most).subquery())).scalar_one()


def scrub(db: Connection, rows: Table) -> None:
    """After blanking text for good: SQLite's index would keep its pieces until the next merge."""
    if db.dialect.name == "sqlite":
        index = _index(rows)
        db.execute(index.insert().values({index.name: "optimize"}))


def _likely(db: Connection, rows: Table, word: str) -> ColumnElement[bool]:
    """Rows that have each of the word's pairs, though perhaps not in its order."""
    if db.dialect.name == "sqlite":
        return rows.c.id.in_(_matches(rows, word))
    return func.search_grams(rows.c.search_text).bool_op("@>")(func.search_grams(searchable(word)))


def _matches(rows: Table, word: str) -> Select[int]:
    pattern, index = searchable(word), _index(rows)
    pairs = {pattern[at : at + 3] for at in range(1, len(pattern) - 2, 2)}
    terms = " AND ".join('"{}"'.format(gram.replace('"', '""')) for gram in pairs or {pattern})
    return select(index.c.rowid).where(index.c[index.name].match(terms))


def _index(rows: Table) -> TableClause:
    name = f"{rows.name}_search"
    return table(name, column("rowid"), column(name))
