"""Keeps the translation catalogue in step with the source.

`python -m tests.support.catalogue` adds new strings to the .po file and compiles the .mo file.
"""

from datetime import UTC, datetime

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

import resources
from core.files import replacing

PROJECT = resources.ROOT.parent
PO = resources.ROOT / "locale/zh_TW/LC_MESSAGES/dutydesk.po"
MO = PO.with_suffix(".mo")


def extract():
    fixed = datetime(2027, 1, 1, tzinfo=UTC)  # So that a rebuild changes only what changed.
    catalog = Catalog(
        "zh_TW",
        project="Duty Desk",
        version="",
        header_comment="# Traditional Chinese, as it is written in Taiwan.",
        msgid_bugs_address=" ",
        last_translator="The Duty Desk authors",
        language_team="zh_TW",
        creation_date=fixed,
        revision_date=fixed,
        fuzzy=False,
    )
    for path in sorted([*PROJECT.glob("core/**/*.py"), *PROJECT.glob("console/**/*.py")]):
        place = path.relative_to(PROJECT).as_posix()
        for line, message, _comments, context in extract_from_file("python", path):
            catalog.add(message, locations=[(place, line)], context=context)
    return catalog


def load():
    with PO.open("rb") as file:
        return read_po(file)


def save(catalog):
    with replacing(PO) as path, path.open("wb") as file:
        write_po(file, catalog, width=100, include_lineno=False, ignore_obsolete=True)
    with replacing(MO) as path, path.open("wb") as file:
        write_mo(file, catalog)


if __name__ == "__main__":
    translated = load()
    translated.update(extract(), no_fuzzy_matching=True)
    save(translated)
