import logging
import subprocess
import sys

import pytest

from core import logs
from core.errors import NotFound

PRIVATE = "A123456789"


@pytest.fixture
def written(tmp_path):
    handler = logs.LogFiles(lambda: tmp_path / "logs")
    logging.getLogger().addHandler(handler)
    yield lambda: "".join(each.read_text("utf-8") for each in sorted(tmp_path.glob("logs/*")))
    logging.getLogger().removeHandler(handler)


def test_the_log_says_what_failed_and_where_but_quotes_nobody(written):
    def look_up():
        try:
            raise KeyError(PRIVATE)
        except KeyError as error:
            raise NotFound(PRIVATE) from error

    ours, theirs = logging.getLogger("core.example"), logging.getLogger("library")
    try:
        look_up()
    except NotFound as error:
        ours.error("Gave up on %s after %d tries: %s", PRIVATE, 3, error)
        theirs.exception(f"Bad value {PRIVATE}")
    assert PRIVATE not in written()
    for part in ("Gave up on … after 3 tries", "NotFound not_found", "KeyError", "in look_up"):
        assert part in written()


def test_old_files_go_and_the_newest_entries_stay(written, tmp_path, monkeypatch):
    monkeypatch.setattr(logs, "FILE_BYTES", 200)
    for number in range(100):
        logging.getLogger("core.example").warning("Entry %d", number)
    assert len(list(tmp_path.glob("logs/*"))) == logs.FILES_KEPT
    assert written().endswith("Entry 99\n")


def test_several_processes_log_at_once_and_lose_nothing(written, tmp_path):
    script = (
        "import logging, pathlib, sys; from core import logs; logs.FILE_BYTES = 30_000\n"
        "logs.start(lambda: pathlib.Path(sys.argv[1]))\n"
        "for n in range(400): logging.getLogger('core.example').warning('Entry %d', n)"
    )
    command = [sys.executable, "-c", script, tmp_path / "logs"]
    assert [each.wait() for each in [subprocess.Popen(command) for _ in range(3)]] == [0, 0, 0]
    numbers = sorted(int(line.rpartition("Entry ")[2]) for line in written().splitlines())
    assert numbers == sorted([*range(400)] * 3)
