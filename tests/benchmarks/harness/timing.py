"""Every clock that the benchmarks read. Peers' drivers use it too, so it needs no library."""

import gc
import statistics
import time
from contextlib import contextmanager
from dataclasses import dataclass

now = time.perf_counter  # The same clock in every process of one machine.


@dataclass
class Lap:
    seconds: float = 0.0
    cpu: float = 0.0  # This process's.


@contextmanager
def stopwatch():
    lap, wall, cpu = Lap(), now(), time.process_time()
    yield lap
    lap.seconds, lap.cpu = now() - wall, time.process_time() - cpu


def seconds(call, *args, **kwargs):
    with stopwatch() as lap:
        call(*args, **kwargs)
    return lap.seconds


def once(call, *args, **kwargs):
    """For a long job, which must not pay for the garbage of the one before."""
    gc.collect()
    return seconds(call, *args, **kwargs)


def median(runs, call, *args):
    """After one run that isn't timed."""
    return median_over([args] * (runs + 1), lambda each: call(*each))


def median_over(items, call):
    """For work that can be done only once to each item. The first isn't counted."""
    return statistics.median([seconds(call, item) for item in items][1:])


def medians_in_turn(runs, calls):
    """Each call gives its own time. They take turns, so that a busy spell slows all alike."""
    rounds = [[call() for call in calls] for _run in range(runs + 1)]
    return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]


def percentile(times, rank):
    return statistics.quantiles(times, n=100, method="inclusive")[rank - 1]


def idle_share(duration, wait=time.sleep):
    """The percentage of one core that this process uses while it only waits."""
    with stopwatch() as lap:
        wait(duration)
    return 100 * lap.cpu / lap.seconds
