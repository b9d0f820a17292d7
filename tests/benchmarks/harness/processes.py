"""Work in another process, which then has its own interpreter, memory and processor time."""

import gc
import multiprocessing
from contextlib import contextmanager

from console.cli.main import YOUNG_OBJECTS

_FRESH = multiprocessing.get_context("spawn")


@contextmanager
def apart(function, *args):
    """Runs `function(pipe, *args)`, and gives the pipe's other end. If it dies, reading raises."""
    ours, theirs = _FRESH.Pipe()
    process = _FRESH.Process(target=function, args=(theirs, *args))
    process.start()
    theirs.close()
    try:
        yield ours
    except BaseException as error:
        process.kill()
        process.join()
        error.add_note(f"The other process ended with exit code {process.exitcode}")
        raise
    process.join()


def run_apart(function, *args):
    """What the generator `function(*args)` yields, as a list."""
    with apart(_answer, function, args) as pipe:
        return pipe.recv()


def _answer(pipe, function, args):
    gc.set_threshold(YOUNG_OBJECTS)  # As the program does.
    pipe.send(list(function(*args)))
