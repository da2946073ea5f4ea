"""Clocks and tables for the benchmarks."""

import statistics
import time
from collections.abc import Callable, Iterable, Sequence

SIZES = (250, 2000)


def seconds(work: Callable[[], object], budget: float = 0.5, warm: bool = True) -> float:
    """The median of as many runs as fit in `budget` seconds; at least one."""
    if warm:
        work()
    times: list[float] = []
    while sum(times) < budget:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def ms(value: float) -> str:
    return f"{value * 1e3:,.0f}" if value >= 0.1 else f"{value * 1e3:.3g}"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, a row as soon as it is known."""
    print("\n| " + " | ".join(header) + " |\n|---|" + "--:|" * (len(header) - 1))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


Race = tuple[Callable[[], object], Callable[[], object]]  # ours, and the peer's


def print_ratios(title: str, peer: str, races: dict[str, Callable[[int], Race]], sizes: Sequence[int] = SIZES) -> None:
    """Each of `races` sets up the same work for both sides, for a number of points."""
    ratios = []

    def row(name: str) -> list[str]:
        cells = [name]
        for size in sizes:
            ours, theirs = races[name](size)
            mine, other = seconds(ours), seconds(theirs, warm=False)
            if other < 0.5:  # quick enough for a first run to have been unfairly slow
                other = seconds(theirs, warm=False)
            ratios.append(other / mine)
            cells += [ms(mine), ms(other), f"**{other / mine:.1f}×**"]
        return cells

    columns = [name for size in sizes for name in (f"{size:,} points, ms", f"{peer}, ms", "ratio")]
    print_table([title, *columns], map(row, races))
    print(f"\nGeometric mean {statistics.geometric_mean(ratios):.1f}×; least {min(ratios):.1f}×.")
