"""Limits on a request as a whole. Those on single fields stand with the fields."""

import os
from collections.abc import Callable
from contextvars import ContextVar

from core.spec import InvalidSettings

BODY_BYTES = 16 * 2**20
BODY_CONTAINERS = 300_000
WORK_SECONDS = 120  # of one core, as forecast before anything runs
DEADLINE_SECONDS = 180  # on the clock, without waits for other work. It is for a forecast that was too hopeful.
READING_SECONDS = 190  # that a client may keep its answer waiting, in all
MEMORY_BYTES = 600 * 10**6  # as forecast, for one request
SHARED_BYTES = 400 * 10**6  # for all that are open, unless one needs more by itself
SPARE_BYTES = 50 * 10**6  # besides those, for small bodies and small fits
CONNECTIONS = 2048
# A client has stalled if it takes a second to send or read a part, and is given up on if it takes half a minute.
PART_BYTES, STALLED_SECONDS, GIVE_UP_SECONDS = 2**16, 1, 30
OPEN_WORK = 512  # studies, streams and tables that are being computed or are waiting to be
QUEUE_SECONDS, SMALL_FIT_SECONDS = 2, 0.02  # as forecast: the longest queue of small fits, and one that is always small
AT_WORK = 4  # long studies for each core, and twice as many long fits. With more, none would finish in good time.
LONG_SECONDS = {"fit": 1, "result": 5, "stream": 20}  # as forecast: for a fit, a study with one answer, and its stream
REPEATED_SECONDS = 1  # the most work that is thrown away, and done again later, to free its memory
STORE_BYTES = int(float(os.environ.get("BOUNDARYLAB_STORE_MB") or 32) * 10**6)  # With 0, requests share nothing.
STORED_ANSWER_BYTES = 12 * 10**6  # the largest that is stored, or that a late request can join
SHARED_BODY_BYTES = 10**6  # as claimed: a body of 50 kB

# Told the seconds and bytes of work that is within the limits. The server's raises if it has no room just now.
reserve: ContextVar[Callable[[float, float], None]] = ContextVar("reserve", default=lambda seconds, memory: None)


def check_work(seconds: float, memory: float, remedy: str, *path: str) -> None:
    """`remedy` says what would fit, and `path` leads to the setting that it is about."""
    if seconds > WORK_SECONDS:
        cause = f"This would take about {seconds:,.0f} s of computing, and the limit is {WORK_SECONDS} s."
        raise InvalidSettings(f"{cause} {remedy}", *path, kind="too_much_work")
    if memory > MEMORY_BYTES:
        cause = f"This would need about {memory / 1e6:,.0f} MB, and the limit is {MEMORY_BYTES / 1e6:.0f} MB."
        raise InvalidSettings(
            f"{cause} Use fewer points or classes, a smaller grid or a smaller model.", *path, kind="too_much_work"
        )
    reserve.get()(seconds, memory)


def check_repeats(
    count: int, seconds_each: float, memory: float, noun: str, fewest: int = 2, otherwise: str = "model"
) -> None:
    """For a study whose work is `count` times something; `noun` is the field that holds the count. `otherwise`
    is the field to blame if even the `fewest` would be too many."""
    fitting = int(WORK_SECONDS / seconds_each)
    if fitting >= fewest:
        check_work(count * seconds_each, memory, f"Up to {fitting:,} {noun} would fit.", noun)
    else:
        fewer = "points" if otherwise == "model" else f"{otherwise}, fewer points"
        remedy = f"Use fewer {fewer}, or a smaller model that trains for less long."
        check_work(count * seconds_each, memory, remedy, otherwise)
