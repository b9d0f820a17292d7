"""The program behind a desktop shortcut, which has no standard streams."""

import subprocess
import sys

WITHOUT_STREAMS = """
import sys
from console import windowed
sys.stdout = sys.stderr = None
windowed._alert = lambda title, text: print(title, text, file=sys.__stdout__)
windowed.main()
"""


def start(*arguments):
    command = [sys.executable, "-c", WITHOUT_STREAMS, *arguments]
    done = subprocess.run(command, capture_output=True, check=False)
    return done.returncode, done.stdout


def test_a_failure_is_shown_in_a_box_and_keeps_its_exit_code():
    code, alert = start("demo", "--no-such-option")
    assert code == 2
    assert b"--no-such-option" in alert


def test_a_good_run_shows_no_box():
    assert start("--version") == (0, b"")
