"""Which column holds which field."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from core.errors import BadInput
from core.i18n import _
from core.sheets.faults import shown
from core.sheets.grid import column_letters
from core.text import fold

# Field → the headers that a person picked for it, in order; none, if it has no column.
# An empty header leaves a gap, as for a traveller who has a name column but none for an ID.
Choice = Mapping[str, Sequence[str]]

# Field → place → column index. A field that can't repeat has only place 0.
Columns = dict[str, dict[int, int]]

_LONGEST_HEADER = 200
_QUESTION = re.compile(r"^(?:q?\d+[.、:)]\s*)?(?:請(?:填寫|輸入|選擇|問))?(?:[您你]的)?")
_REMARK = re.compile(r"[(\[【].*?[)\]】]|\n.*", re.DOTALL)
_SPELLINGS = str.maketrans("份連", "分聯")
_NUMERAL = re.compile(
    "(?<!統)(?:[一二三四五六七八九]?十[一二三四五六七八九]?|[一二三四五六七八九])"
)


@dataclass(frozen=True)
class Field:
    """Headers are matched as `header_key` spells them: lower case, letters and digits only."""

    name: str
    label: str  # In English; translate it where it is shown.
    synonyms: str  # Regular expressions, separated by spaces.
    required: bool = False
    repeats: bool = False  # It may have several columns. The number in a header gives its place.
    joins: bool = False  # Its repeated columns need no numbers: every one of them is read.
    later: str = ""  # A header that has this but no number has place 1, not 0.
    pairs_with: str = ""  # A repeating field whose places are this one's too.
    resembles: str = ""  # A header that has this, yet is no synonym, is asked about.

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile("|".join(self.synonyms.split()))

    def place(self, key: str) -> int | None:
        if not self._pattern.fullmatch(key):
            return None
        if not self.repeats:
            return 0
        if number := re.search(r"\d+", key):
            return int(number[0])
        return 1 if self.later and re.search(self.later, key) else 0


@dataclass(frozen=True)
class Form:
    """The fields that one kind of import reads."""

    name: str
    fields: Sequence[Field]
    unrelated: str = ""  # A header that has this is none of them, however like one it is.

    def check(self, choice: Choice) -> None:
        fields = {field.name: field for field in self.fields}
        for name, headers in choice.items():
            if name not in fields:
                message = _("“{name}” is not a field of this import. Its fields are: {fields}.")
                raise BadInput(message.format(name=name, fields=", ".join(fields)), field="column")
            if len(headers) > 1 and not fields[name].repeats:
                message = _("Only one column can be chosen for “{name}”.")
                raise BadInput(message.format(name=name), field="column")


class Header:
    """One row, read as the header of a form. `doubts` says why it won't do, if it won't."""

    def __init__(self, cells: Sequence[str], form: Form, choice: Choice) -> None:
        self.labels = labels(cells)
        self.choice = choice
        self.columns: Columns = {field.name: {} for field in form.fields}
        self.doubts: list[str] = []
        self._take_chosen(choice)
        taken = {index for places in self.columns.values() for index in places.values()}
        self.recognised = len(taken)  # Rival columns count too.
        unchosen = [field for field in form.fields if field.name not in choice]
        for index, cell in enumerate(cells):
            if index not in taken and 0 < len(cell) <= _LONGEST_HEADER:
                self._recognise(index, cell, unchosen, form.unrelated)
        for field in form.fields:
            self._check(field, choice)

    def _take_chosen(self, choice: Choice) -> None:
        indexes = {fold(label): index for index, label in enumerate(self.labels)} if choice else {}
        for name, headers in choice.items():
            for place, header in enumerate(headers):
                if fold(header) in indexes:
                    self.columns[name][place] = indexes[fold(header)]
                elif header:
                    self.doubts.append(_("No column is called “{header}”.").format(header=header))

    def _recognise(self, index: int, cell: str, fields: Sequence[Field], unrelated: str) -> None:
        whole, bare = header_key(cell), header_key(_REMARK.sub("", fold(cell)))
        for key in (whole, bare):
            for field in fields:
                if (place := field.place(key)) is not None:
                    self._assign(field, place, index)
                    return
            if unrelated and re.search(unrelated, whole):
                return
        for field in fields:
            if field.resembles and re.search(field.resembles, bare):
                message = _("“{header}” may or may not be a column for: {field}.")
                self.doubts.append(message.format(header=shown(cell), field=_described(field)))

    def _assign(self, field: Field, place: int, index: int) -> None:
        self.recognised += 1
        place = len(self.columns[field.name]) if field.joins else place
        if (first := self.columns[field.name].setdefault(place, index)) != index:
            message = _("Both “{first}” and “{second}” could be the column for: {field}.")
            one, other = shown(self.labels[first]), shown(self.labels[index])
            self.doubts.append(message.format(first=one, second=other, field=_described(field)))

    def _check(self, field: Field, choice: Choice) -> None:
        found = self.columns[field.name]
        if field.required and not found:
            message = _("No column was recognised for: {field}.")
            self.doubts.append(message.format(field=_described(field)))
        half_chosen = field.pairs_with and (field.name in choice) != (field.pairs_with in choice)
        if found and half_chosen and {*found, *self.columns[field.pairs_with]} != {0}:
            message = _("Choose the columns for both {one} and {other}, in the same order.")
            self.doubts.append(message.format(one=field.pairs_with, other=field.name))


def labels(cells: Sequence[str]) -> list[str]:
    """A name for each column. One with no header, or a repeated one, gains its letter: 姓名 [D]."""
    seen = Counter(map(fold, cells))
    return [
        cell if cell and seen[fold(cell)] == 1 else f"{cell} [{column_letters(index)}]".lstrip()
        for index, cell in enumerate(cells)
    ]


def header_key(header: str) -> str:
    """“3. 請填寫隊員二身份證字號 *” is 隊員2身分證字號, and “Order No.” is orderno."""
    words = re.sub(r"[\W_]", "", _QUESTION.sub("", fold(header))).translate(_SPELLINGS)
    return _NUMERAL.sub(_in_digits, words)


def _in_digits(numeral: re.Match[str]) -> str:
    tens, ten, units = numeral[0].rpartition("十")
    value = "〇一二三四五六七八九".find  # Nothing is found at 0.
    return str((value(tens) or 1) * 10 * bool(ten) + value(units))


def _described(field: Field) -> str:
    return f"{_(field.label)} ({field.name})"
