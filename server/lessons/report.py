"""What the command says about lesson files."""

import sys
from collections.abc import Sequence
from pathlib import Path

from core.runtime.threads import one_blas_thread
from server.lessons.claims import SEEDS, failures
from server.lessons.library import COURSE, read_folders


def report_faults(own_folders: Sequence[Path]) -> bool:
    """Names each broken file and its fault. Returns whether there was none."""
    faults = read_folders([COURSE, *own_folders])[1]
    for fault in faults:
        print(f"The lesson {fault.file} is left out: {fault.fault}", file=sys.stderr, flush=True)
    return not faults


def report_claims(own_folders: Sequence[Path]) -> bool:
    """Checks the lessons in these folders, or else the course. Returns whether every claim holds."""
    one_blas_thread()
    sound = True
    for lesson in read_folders(own_folders or [COURSE])[0].values():
        found = list(failures(lesson.source))
        verdict = "FAILED" if found else f"ok (claims: {len(lesson.source.claims)}, seeds: {len(SEEDS)})"
        print(f"{lesson.shown.file}: {verdict}", *found, sep="\n  ", flush=True)
        sound = sound and not found
    return sound
