"""The real program, on a real X server."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress

import pytest

from tests.support.line import eventually
from tests.support.office import DUTYDESK

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="X11 is tested on Linux")


@pytest.fixture
def env(tmp_path):
    desktop = ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY")
    kept = {name: value for name, value in os.environ.items() if name not in desktop}
    return kept | {"HOME": str(tmp_path), "DUTYDESK_LANG": "zh_TW", "PYTHONWARNINGS": "error"}


@pytest.fixture
def on_screen(env):
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("Xvfb and xdotool are not installed")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        yield env | {"DISPLAY": f":{server.stdout.readline().decode().strip()}"}
        server.terminate()


def xdotool(env, *arguments):
    return subprocess.run(["xdotool", *arguments], env=env, capture_output=True, check=False).stdout


def test_the_demo_opens_takes_a_claim_and_exits_0_without_a_warning(on_screen, tmp_path):
    demo = on_screen | {"DUTYDESK_DB": "must/not/be/opened.db"}
    database = tmp_path / "home" / "demo" / "zh_TW.db"

    def press_until(keys, done):
        def pressed():
            for window in xdotool(
                demo, "search", "--onlyvisible", "--pid", str(program.pid)
            ).split():
                xdotool(demo, "windowfocus", "--sync", window, "key", keys)
            return done()

        eventually(pressed)

    def claimed():
        if not database.exists():
            return False
        with closing(sqlite3.connect(database)) as db, suppress(sqlite3.OperationalError):
            holder = "SELECT holder_id FROM cards WHERE request_id = 'R-0412'"
            return db.execute(holder).fetchone()[0]

    with subprocess.Popen([*DUTYDESK, "demo"], env=demo, stderr=subprocess.PIPE) as program:
        try:
            press_until("ctrl+d", claimed)
            press_until("ctrl+q", lambda: program.poll() is not None)
        finally:
            program.kill()
        assert (program.returncode, program.stderr.read()) == (0, b"")


@pytest.mark.parametrize("display", [{}, {"DISPLAY": "nonsense"}])
def test_with_no_display_it_says_what_to_do(env, display):
    env |= display | {"DUTYDESK_LANG": "en"}
    done = subprocess.run(DUTYDESK, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 7
    assert done.stderr.startswith(("There is no display", "The window needs a system library"))


def test_a_missing_library_is_named_with_its_package(env, tmp_path):
    (tmp_path / "libxcb-cursor.so.0").write_bytes(b"")  # Found first, and can't be loaded.
    env |= {"DISPLAY": "nonsense", "LD_LIBRARY_PATH": str(tmp_path), "DUTYDESK_LANG": "en"}
    done = subprocess.run([*DUTYDESK, "demo"], env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 7
    assert "sudo apt install" in done.stderr
    assert "libxcb-cursor0" in done.stderr
