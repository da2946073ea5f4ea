"""Plans which changes to try and on how many trials, and runs them. The plan follows from forecasts of the work,
never from the clock, so the same request always gets the same advice."""

from contextlib import suppress
from dataclasses import replace

from core.advice.nearby import Change, nearby
from core.advice.race import FINALISTS, Entry, results, screen
from core.advice.trials import Folds, FreshDraws, Trials
from core.advice.verdict import Advice, Findings, MoreData, not_tried, one_answer
from core.data.dataset import MOST_POINTS, Dataset, Generated
from core.data.labels import HiddenLabels
from core.evaluation.diagnosis import Diagnosis
from core.evaluation.evaluator import Evaluator
from core.models.contract import Cost, Model
from core.runtime.cancellation import pause
from core.spec import InvalidSettings
from core.studies.draws import check_supervised
from core.wording import counted

STAGE_SECONDS = 0.18  # of one core. Screening and confirming each do more than their least only while it fits in this.
MOST_SECONDS = 20
MOST_BYTES = 300e6  # for a change that needs more memory than the model itself
SCREENING = (2, 20)  # the fewest and the most trials
FEWEST_CONFIRMING = 6


class Advisor:
    def __init__(self, dataset: Dataset, model: Model, seed: int = 0) -> None:
        pause()
        if not model.learns:
            raise InvalidSettings("Advice is for models that learn, and this one is made by hand.", "model", "kind")
        self.dataset, self.model, self.seed = dataset, model, seed
        self.splits = splits = model.splits_of(dataset)
        check_supervised(splits.train.shape)
        model.admit(splits.train.shape)
        self._known = None if isinstance(dataset, Generated) else one_answer(splits)
        if self._known:
            return
        self._own = Entry(model, self._trials())
        self._more = self._more_data()
        self._changes: list[Change] = []
        self._too_costly: list[str] = []
        # The least that is worth doing. It is checked first, since listing the changes can take a fit.
        least = self._seconds() + (SCREENING[0] * FINALISTS + FEWEST_CONFIRMING) * self._own.seconds
        if least > MOST_SECONDS:
            self._known = not_tried(least, MOST_SECONDS)
        else:
            self._choose_changes()

    def cost(self) -> Cost:
        if self._known:
            return Cost(0, 0)
        entries = [self._own, *self._entries(self._changes), *self._extra()]
        return Cost(self._seconds(), 0, max(entry.model.cost(entry.trials.shape).memory for entry in entries))

    def advice(self) -> Advice:
        if self._known:
            return self._known
        own = self._own
        finalists = screen(own, self._changes, self._screening_trials())
        others = [*self._entries(finalists), *self._extra()]
        present, tried = results(own, others, range(self._confirming_trials(others)))
        return Findings(
            own.trials,
            present,
            [(change, result) for change, result in zip(finalists, tried, strict=False) if result],
            (self._more, tried[-1]) if self._more and tried[-1] else None,
            len(self._changes),
            self._too_costly,
        ).advice(self._diagnosis())

    def _trials(self) -> Trials:
        if isinstance(self.dataset, Generated):
            return FreshDraws(self.dataset, self.seed, self.model)
        folds = Folds(self.splits, self.seed)
        try:
            self.model.admit(folds.shape)
        except InvalidSettings as refusal:
            context = f"Advice is measured on folds, which leave {counted(folds.shape.rows, 'point')} to train on."
            raise InvalidSettings(f"{context} {refusal}", *refusal.path, kind=refusal.kind) from None
        return folds

    def _choose_changes(self) -> None:
        """One value in each direction of each setting, and as many others as there is time for. That one is the
        first unless it is slow, and then the quickest. If even that is too costly, the advice says so."""
        trials, usual = self._own.trials, max(4 * self._own.seconds, STAGE_SECONDS / 10)
        admitted = [change for change in nearby(self.model, self.splits.train) if self._admits(change.model)]
        ladders: dict[object, list[Change]] = {}
        for change in admitted:
            ladders.setdefault((change.path, change.ladder), []).append(change)
        firsts = [min(one, key=lambda change: max(usual, trials.seconds(change.model))) for one in ladders.values()]
        firsts.sort(key=lambda change: trials.seconds(change.model))
        self._changes = chosen = [change for change in firsts if not self._too_large(change.model)]
        while chosen and self._seconds() > MOST_SECONDS:
            chosen.pop()
        self._too_costly = [change.label for change in reversed(firsts) if change not in chosen]
        spare = STAGE_SECONDS / SCREENING[0] - self._round_seconds(self._entries(chosen))
        for change in admitted:
            needed = trials.seconds(change.model)
            if change not in firsts and needed <= spare and not self._too_large(change.model):
                chosen.append(change)
                spare -= needed

    def _admits(self, model: Model) -> bool:
        pause()
        with suppress(InvalidSettings):
            model.admit(self._own.trials.shape)
            model.admit(self.splits.train.shape)
            return True
        return False

    def _too_large(self, model: Model) -> bool:
        shape = self._own.trials.shape
        return model.cost(shape).memory > max(self.model.cost(shape).memory, MOST_BYTES)

    def _more_data(self) -> MoreData | None:
        """Four times the data, or twice if that is too slow. The user's own rows can only be halved."""
        dataset, longest = self.dataset, max(5 * self._own.seconds, STAGE_SECONDS / FEWEST_CONFIRMING)
        if not isinstance(dataset, Generated):
            with suppress(InvalidSettings):
                self.model.admit((halved := Folds(self.splits, self.seed, halved=True)).shape)
                return MoreData("half of the points", {}, halved)
            return None
        few = isinstance(dataset, HiddenLabels) and dataset.labels == "few" and self._own.trials.shape.unlabelled
        name, noun = ("labels_per_class", "labels per class") if few else ("n", "points")
        for factor in (4, 2):
            with suppress(InvalidSettings):
                if (value := min(MOST_POINTS, factor * getattr(dataset, name))) > getattr(dataset, name):
                    trials = FreshDraws(dataset.with_values({name: value}), self.seed, self.model)
                    self.model.admit(trials.shape)
                    if factor == 2 or trials.seconds(self.model) <= longest:
                        return MoreData(f"{value:,} {noun}", {f"data.{name}": value}, trials)
        return None

    def _entries(self, changes: list[Change]) -> list[Entry]:
        return [Entry(change.model, self._own.trials) for change in changes]

    def _extra(self) -> list[Entry]:
        return [Entry(self.model, self._more.trials)] if self._more else []

    def _round_seconds(self, others: list[Entry]) -> float:
        """Of one trial for the model and for each of the others."""
        return self._own.seconds + sum(entry.seconds for entry in others)

    def _screening_trials(self) -> int:
        fitting = int(STAGE_SECONDS / self._round_seconds(self._entries(self._changes)))
        return min(max(fitting, SCREENING[0]), SCREENING[1], max(2, self._own.trials.most))

    def _confirming_trials(self, others: list[Entry]) -> int:
        """Of folds, always all, so that every row is tested once."""
        trials, fitting = self._own.trials, int(STAGE_SECONDS / self._round_seconds(others))
        return trials.most if isinstance(trials, Folds) else min(max(fitting, FEWEST_CONFIRMING), trials.most)

    def _seconds(self) -> float:
        """A forecast of all the work, if the slowest changes are the finalists."""
        slowest = sorted(self._entries(self._changes), key=lambda entry: entry.seconds)[-FINALISTS:]
        finalists = [*slowest, *self._extra()]
        screening = self._screening_trials() * self._round_seconds(self._entries(self._changes))
        return screening + self._confirming_trials(finalists) * self._round_seconds(finalists)

    def _diagnosis(self) -> Diagnosis | None:
        """Of the one fit that these settings give, which the advice must not contradict."""
        evaluator = Evaluator(replace(self.splits, test=None))
        if not evaluator.baselines:
            return None
        diagnosis = evaluator.evaluate(self.model.fit(self.splits.train, self.seed)).diagnosis
        return diagnosis if isinstance(diagnosis, Diagnosis) else None
