"""A mean and its standard error, from running sums (Welford, 1962)."""


class Average:
    def __init__(self) -> None:
        self.count, self.mean, self._scatter = 0, 0.0, 0.0

    def add(self, value: float | None) -> None:
        """None, for something that could not be measured, changes nothing."""
        if value is None:
            return
        self.count += 1
        offset = value - self.mean
        self.mean += offset / self.count
        self._scatter += offset * (value - self.mean)

    @property
    def standard_error(self) -> float | None:
        return (self._scatter / (self.count * (self.count - 1))) ** 0.5 if self.count > 1 else None
