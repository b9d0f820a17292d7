"""Slows the guessing of codes.

A miss has to be committed, so a use case that counts one returns instead of raising.
"""

import math
from datetime import timedelta

from sqlalchemy import select

from core.access import WriteTx
from core.db.inserts import insert_unless_there
from core.db.tables.codes import guesses
from core.errors import NotAllowed
from core.i18n import _

TRIES = 5
WINDOW = timedelta(minutes=15)


def require_tries_left(tx: WriteTx, guesser: str) -> None:
    """Locks the guesser's count, so that guessing in parallel gains nothing."""
    key = _key(tx, guesser)
    over = (guesses.c.since <= tx.now - WINDOW) | (guesses.c.misses == 0)
    tx.db.execute(guesses.delete().where(guesses.c.guesser == key, over))
    fresh = {"guesser": key, "misses": 0, "since": tx.now}
    tx.db.execute(insert_unless_there(tx.db, guesses), fresh)
    count = tx.db.execute(select(guesses).where(guesses.c.guesser == key).with_for_update()).first()
    if count and count.misses >= TRIES:
        minutes = math.ceil((count.since + WINDOW - tx.now) / timedelta(minutes=1))
        message = _("Too many wrong codes. Try again in {minutes} min.")
        raise NotAllowed(message.format(minutes=minutes), code="too_many_attempts", field="code")


def count_miss(tx: WriteTx, guesser: str) -> None:
    counted = guesses.update().values(misses=guesses.c.misses + 1)
    tx.db.execute(counted.where(guesses.c.guesser == _key(tx, guesser)))


def _key(tx: WriteTx, guesser: str) -> bytes:
    return tx.keys.digest("guesser", guesser)
