"""Forecasts the time and memory of a fit and its frames, so that too much is refused before it starts."""

from collections.abc import Sequence

from core.evaluation.agreement import MOST_COMPARED
from core.evaluation.evaluator import Evaluator
from core.models.contract import Model
from core.wording import counted
from server.api.canvas import Canvas
from server.limits import WORK_SECONDS, check_work

# With the time to send and draw it, a fit of PROMPT_SECONDS is on screen within a tenth of a second.
PROMPT_SECONDS, EARLY_SECONDS = 0.05, 0.015
FEWEST_STEPS = 10  # The first of a few steps says little about the last.


class FitForecast:
    """`training`, `once` and `each_frame` are in seconds, and `memory` in bytes."""

    def __init__(self, model: Model, evaluator: Evaluator, canvas: Canvas | None) -> None:
        shape, query = evaluator.splits.train.shape, evaluator.query
        cost, outputs = model.cost(shape), model.outputs(shape)
        points = len(evaluator.points) + (len(canvas) if canvas else 0)
        if canvas and canvas.request.points and shape.inputs > 2:
            points += min(len(evaluator.points), MOST_COMPARED)
        reporting = 3e-4 + 1e-7 * (outputs * (3 * shape.rows + len(query)) + 5 * shape.unlabelled)
        reporting += canvas.seconds(outputs) + canvas.preparing_seconds if canvas else 0
        predicting = points * cost.point
        self.training, self.clustering = cost.fit, evaluator.unsupervised
        self.once = (predicting if cost.additive else 0) + cost.deviation * (len(query) + 512)
        self.each_frame = reporting if cost.additive else predicting + reporting
        self.memory = cost.memory + points * (64 * outputs + 16 * shape.inputs)
        if canvas:
            self.once, self.memory = self.once + canvas.plane_seconds, self.memory + canvas.plane_bytes
        self.memory += evaluator.splits.train.prepared_bytes(shape.rows + shape.unlabelled)
        self.memory += 64 * len(query) * shape.inputs if evaluator.unsupervised else 0  # codes and reconstructions

    def most_frames(self) -> int:
        """How many fit in the limit on work, with a tenth of it to spare."""
        return max(1, int((0.9 * WORK_SECONDS - self.training - self.once) / self.each_frame))

    def early_steps(self, timeline: Sequence[int]) -> list[int]:
        """A step that training reaches almost at once, if its end is not as near.

        Only a `range` says where training ends, and has steps that take equally long. Clustering does most of its
        work before its first step.
        """
        seconds = self.training + self.once
        even = isinstance(timeline, range) and len(timeline) >= FEWEST_STEPS and not self.clustering
        if seconds < PROMPT_SECONDS or not even:
            return []
        return [timeline[max(1, int(len(timeline) * EARLY_SECONDS / seconds))]]

    def check(self, frames: int) -> None:
        remedy, field = "Use fewer points, or a smaller model that trains for less long.", "model"
        if self.training < self.once + frames * self.each_frame:
            remedy = "Ask for a smaller grid or a shorter query, or use a smaller model."
            if frames > 1:
                remedy, field = f"Up to {counted(self.most_frames(), 'step')} would fit.", "steps"
        check_work(self.training + self.once + frames * self.each_frame, self.memory, remedy, field)
