import re

import pytest

from core.sheets.dates import DATE, minute_mark, read_day
from core.text import fold
from tests.support.refusals import refused


def days(text):
    return [read_day(found["date"]) for found in re.finditer(DATE, fold(text))]


@pytest.mark.parametrize(
    "text",
    [
        "2031-03-15",
        "2031/3/15",
        "2031.03.15",
        "２０３１／３／１５",
        "2031 年 3 月 15 日",
        "民國120年3月15日（六）",
        "120/03/15",
        "120.3.15",
        "1200315",
        "20310315",
        "47922",
        "3/15/2031",
        "15/03/2031",
        "2031-03-15 00:00:00",
        "2031/3/15 上午 12:00:00",
        "2031/3/15(六)~2031/3/17(一)",
        "2031/3/15-17",
        "雪山 120/3/15 - 3/17 三天兩夜",
    ],
)
def test_each_usual_spelling_is_one_and_the_same_day(text):
    assert days(text) == [(2031, 3, 15)]


@pytest.mark.parametrize("text", ["3/15", "3月15日", "3/15(六)-3/17(一)", "3/15-17", "3/15-3/17"])
def test_the_year_may_be_left_out(text):
    assert days(text) == [(None, 3, 15)]


@pytest.mark.parametrize("text", ["03/04/2031", "31/03/15", "3/15/31"])
def test_a_date_that_reads_two_ways_is_refused_by_name(text):
    with refused("invalid_input", f"“{text}” could be more than one date"):
        days(text)


def test_a_day_that_does_not_exist_is_refused():
    with refused("invalid_input", "no such date"):
        days("120/2/29")


def test_a_timestamp_leaves_the_same_mark_in_any_spelling():
    spellings = [
        "2031/1/4 下午 1:40:02",
        "2031-01-04 13:40",
        "1/4/2031 13:40:02",
        "120/1/4 13:40",
        "2031/01/04 1:40:02 PM GMT+8",
    ]
    assert len(set(map(minute_mark, spellings))) == 1
    assert minute_mark("2031/1/4 13:41") != minute_mark(spellings[0])
