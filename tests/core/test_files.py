"""Windows refuses to touch a file while a virus scanner, or another window, is reading it."""

import errno
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from core import files
from core.workspace import Home
from tests.support.refusals import refused


@pytest.fixture
def in_use(monkeypatch):
    """Makes the next calls of one of `Path`'s methods fail as they would on Windows."""

    def hold(method, *, times):
        really, refusals = getattr(Path, method), [errno.EACCES] * times

        def call(*arguments, **options):
            if refusals:
                raise PermissionError(refusals.pop(), "Access is denied")
            return really(*arguments, **options)

        monkeypatch.setattr(Path, method, call)
        return refusals.clear

    return hold


def test_a_file_that_is_in_use_for_a_moment_is_still_replaced_and_removed(tmp_path, in_use):
    file = tmp_path / "draft"
    in_use("replace", times=2)
    files.write_atomically(file, b"new")
    assert file.read_bytes() == b"new"
    in_use("unlink", times=2)
    files.remove(file)
    assert not file.exists()


def test_a_file_that_stays_in_use_is_left_as_it_was(tmp_path, in_use):
    file = tmp_path / "roster.xlsx"
    file.write_bytes(b"old")
    in_use("replace", times=1000)
    with refused("file_unavailable", "close that"):
        files.write_atomically(file, b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


def test_a_path_with_no_name_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with refused("file_unavailable"):
        files.write_atomically(Path(), b"new")


def test_preferences_that_cannot_be_read_just_now_are_not_lost(in_use):
    home = Home.find()
    home.remember(database="office.db")
    let_go = in_use("read_bytes", times=1000)
    with refused("file_unavailable"):
        home.remember(language="en")
    let_go()
    in_use("read_bytes", times=2)
    assert home.preferences() == {"database": "office.db"}


def test_preferences_saved_at_the_same_moment_are_all_kept(monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _file: time.sleep(0.02))
    wanted = {"database": "office.db", "language": "en", "text_percent": 115}
    with ThreadPoolExecutor(len(wanted)) as pool:
        list(pool.map(lambda name: Home.find().remember(**{name: wanted[name]}), wanted))
    assert Home.find().preferences() == wanted
