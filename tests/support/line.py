"""The practice LINE, as the LINE of every command and sender in a test."""

import time

import pytest

from core.line.practice import PracticeLine


@pytest.fixture
def practice_line(isolated, monkeypatch):
    with PracticeLine() as line:
        monkeypatch.setenv("DUTYDESK_LINE_API", line.origin)
        monkeypatch.setenv("DUTYDESK_LINE_TOKEN", line.token)
        monkeypatch.setenv("DUTYDESK_LINE_SECRET", line.secret)
        yield line


def eventually(condition, seconds=30):
    """Wait for another thread or process to make `condition()` true, and give its value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened"
        time.sleep(0.01)
    return value
