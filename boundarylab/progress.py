"""A study as a person waits for it: it shows its progress once it has taken a second, and Ctrl-C stops all its work."""

import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager

from tqdm import tqdm

from core.runtime.cache import announcing
from core.runtime.cancellation import hook
from core.runtime.threads import on_progress

QUIET_SECONDS = 1.0


@contextmanager
def running(study: str, shown: bool) -> Iterator[None]:
    start, bar, ended = time.monotonic(), None, False

    def report(done: int, count: int) -> None:
        nonlocal bar
        if bar is not None:
            bar.total = count
            bar.update(done - bar.n)
        elif shown and done < count and time.monotonic() - start >= QUIET_SECONDS:
            bar = stack.enter_context(tqdm(desc=study, initial=done, total=count, unit=" fits", leave=False))

    def stop_if_ended() -> None:
        """Ctrl-C reaches only the main thread. This ends the fits that the others are in."""
        if ended:
            raise CancelledError

    with announcing(study[0].lower() + study[1:]), ExitStack() as stack:
        stack.callback(on_progress.reset, on_progress.set(report))
        stack.callback(hook.reset, hook.set(stop_if_ended))
        try:
            yield
        finally:
            ended = True
