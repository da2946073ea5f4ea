"""How the many fits of a study or an ensemble ended. None is ever dropped: each is counted here, and reported."""

from collections import Counter

from core.models.fitted import Status

MOST_WARNINGS = 4
OPENING = 24  # Warnings that start alike differ only in their figures.


class Outcomes:
    def __init__(self) -> None:
        self.statuses: Counter[Status] = Counter()
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, str] = {}
        self._varied: set[str] = set()

    def add(self, status: Status, warnings: tuple[str, ...]) -> None:
        self.statuses[status] += 1
        for warning in () if status == "diverged" else warnings:
            self._counts[warning[:OPENING]] += 1
            if self._examples.setdefault(warning[:OPENING], warning) != warning:
                self._varied.add(warning[:OPENING])

    def status(self, finished: bool) -> Status:
        """The whole has diverged, or not converged, only if every one of its fits has."""
        if not finished:
            return "running"
        return next(iter(self.statuses)) if len(self.statuses) == 1 else "done"

    def warnings(self) -> list[str]:
        fits, diverged = self.statuses.total(), self.statuses["diverged"]
        lines = [
            f"In {count:,} of {fits:,} fits{', for example' if opening in self._varied else ''}: "
            + self._examples[opening]
            for opening, count in self._counts.most_common(MOST_WARNINGS)
        ]
        if diverged:
            advice = "Each counts with its last finite model. They need a smaller learning rate."
            lines.insert(0, f"{diverged:,} of {fits:,} fits diverged. {advice}")
        return lines
