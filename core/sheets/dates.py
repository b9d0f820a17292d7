"""Dates as a Taiwanese office writes them."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from core.errors import BadInput
from core.i18n import _
from core.text import fold

_ROC_EPOCH = 1911
_EXCEL_EPOCH = date(1899, 12, 30)
_A_LEAP_YEAR = 2000

_THREE_PARTS = r"\d{1,4} ?[-/.年] ?\d{1,2} ?[-/.月] ?\d{1,4}"
_TWO_PARTS = r"\d{1,2} ?[/月] ?\d{1,2}"
_RUN_TOGETHER = r"20\d{6}|1\d{6}"
_WEEKDAY = r"[日號]?(?: ?\([^()]{1,9}\))?"

# In folded text. What follows the `date` group belongs to it: a weekday, a time, a last day.
DATE = (
    rf"(?<![\da-z/.-])(?P<date>(?:{_TWO_PARTS}(?=[-~])|{_THREE_PARTS}|{_TWO_PARTS}"
    rf"|{_RUN_TOGETHER}|^[45]\d{{4}}$))(?!\d){_WEEKDAY}"
    r"(?:[ t](?:[上下]午 ?)?\d{1,2}:[\d:.]+(?: ?[ap]m)?)?"
    rf"(?: ?[-~–—至到] ?(?:{_THREE_PARTS}|{_TWO_PARTS}|\d{{1,2}}){_WEEKDAY})?"
)


class Day(NamedTuple):
    year: int | None  # A form's options often leave it out.
    month: int
    day: int

    def matches(self, other: date) -> bool:
        return self[1:] == (other.month, other.day) and self.year in (None, other.year)


def read_day(text: str) -> Day:
    """The day that the `date` group of `DATE` spells."""
    parts = re.findall(r"\d+", text)
    if len(parts) == 1 and len(text) == len("46432"):
        counted = _EXCEL_EPOCH + timedelta(days=int(text))  # A date that lost its format.
        return Day(counted.year, counted.month, counted.day)
    if len(parts) == 1:
        parts = [text[:-4], text[-4:-2], text[-2:]]
    day = Day(None, int(parts[0]), int(parts[1])) if len(parts) == 2 else _with_year(text, parts)
    try:
        date(day.year or _A_LEAP_YEAR, day.month, day.day)
    except ValueError:
        raise BadInput(_("There is no such date as “{text}”.").format(text=text)) from None
    return day


def read_date(text: str) -> date:
    """One date with its year, and nothing else."""
    found = re.fullmatch(rf"({_THREE_PARTS}|{_RUN_TOGETHER}){_WEEKDAY}", fold(text))
    if not found or not (day := read_day(found[1])).year:
        raise BadInput(_("Write the date as 2027/02/14 or 116/02/14."))
    return date(day.year, day.month, day.day)


def _with_year(text: str, parts: list[str]) -> Day:
    first, second, third = map(int, parts)
    if len(parts[0]) > 2:
        return Day(first + _ROC_EPOCH if first < 1000 else first, second, third)
    month, day = sorted((first, second))
    if len(parts[2]) == 4 and (day > 12 or month == day):
        return Day(third, month, day)
    message = _("“{text}” could be more than one date. Write it as 2027/02/14 or 116/02/14.")
    raise BadInput(message.format(text=text))


def minute_mark(timestamp: str) -> str:
    """What is left of a form's timestamp in any spelling: Excel drops the seconds, and a locale
    changes the era, the order of day and month, and the 12-hour clock. Empty if it has no time.
    """
    numbers = [int(digits) for digits in re.findall(r"\d{1,4}", fold(timestamp))]
    if len(numbers) < 5:
        return ""
    low, high, _year = sorted(numbers[:3])
    return f"{low}-{high} {numbers[3] % 12}:{numbers[4]}"
