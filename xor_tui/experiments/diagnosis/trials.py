"""Training one start again with a change, within a budget, and scoring it on rows that it has not seen."""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt

import numpy as np
from msgspec.structs import replace

from xor_tui.data.loading import load
from xor_tui.data.source import Cloud, CsvFile
from xor_tui.experiments.causes import Remedy, Trial
from xor_tui.experiments.kind import Tally
from xor_tui.experiments.train import Train, Trained
from xor_tui.model.activations import Array
from xor_tui.model.dataset import Dataset
from xor_tui.model.forward import forward
from xor_tui.model.training.task import Task
from xor_tui.model.training.trainer import Trainer

BUILT_IN_SECONDS, FILE_SECONDS = 0.75, 6.0
FRESH_ROWS = 2000
FOLDS = 4
ENOUGH_KEPT_BACK = 250  # with this many rows, the other folds are not trained
SCOUTS = 12
LEAST_GAIN, LEAST_DEVIATIONS = 0.03, 2


class Stopped(Exception):
    """Nobody is waiting for the diagnosis any more."""


@dataclass(eq=False)
class Attempt:
    change: Remedy | None
    experiment: Train
    task: Task
    values: Array
    right: int
    held_out: Tally | None
    unseen: Array | None = None  # whether each such row is right

    @property
    def error(self) -> float:
        return 1 - self.right / self.task.data.used

    @property
    def unseen_error(self) -> float:
        return 1.0 if self.unseen is None else float(1 - self.unseen.mean())

    def beats(self, other: Attempt) -> bool:
        """On the same unseen rows, by more than chance is likely to give."""
        if self.unseen is None or other.unseen is None:
            return False
        gain, differing = self.unseen.sum() - other.unseen.sum(), (self.unseen != other.unseen).sum()
        return bool(gain >= max(LEAST_GAIN * len(self.unseen), LEAST_DEVIATIONS * sqrt(differing)))

    def as_trial(self) -> Trial:
        unseen = None if self.unseen is None else Tally(int(self.unseen.sum()), len(self.unseen))
        held_out = self.held_out if self.held_out and self.held_out.total else None
        return Trial(self.change, Tally(self.right, self.task.data.used), held_out, unseen)


class Trials:
    def __init__(
        self, experiment: Train, trainer: Trainer, result: Trained, stop: Callable[[], bool]
    ) -> None:
        """`result` holds the start to examine."""
        self._result, self._stop, self.data = result, stop, trainer.data
        self.source, self.experiment = experiment.data, experiment.alone(result.seed)
        self._folds: list[Dataset] = []
        if isinstance(self.source, CsvFile) and self.data.used >= 2 * FOLDS:
            order, size = self.data.mixed_order(), self.data.used // FOLDS
            firsts = range(0, min(FOLDS * size, ENOUGH_KEPT_BACK), size)
            self._folds = [self.data.holding_out(order[first : first + size]) for first in firsts]
        least = FILE_SECONDS if isinstance(self.source, CsvFile) else BUILT_IN_SECONDS
        self.budget = self.left = max(least, 0.8 * self._seconds(experiment))
        values = trainer.values[:, result.seed - trainer.recipe.seed].copy()
        self.base = Attempt(
            None, self.experiment, trainer.task, values, result.tally.correct, result.held_out
        )
        self.made = [self.base]
        self._asked: set[Remedy] = set()
        self.untried: list[Remedy] = []

    def _seconds(self, experiment: Train) -> float:
        return experiment.recipe.seconds(self.data.used, len(self.data.columns))

    def cost(self, change: Remedy) -> float:
        """With its training on the folds."""
        return self._seconds(self.experiment.changed(change, self._result)) * (1 + 0.8 * len(self._folds))

    def _train(self, experiment: Train, data: Dataset) -> Trainer:
        trainer = Trainer(experiment.recipe, data)
        trainer.advance(trainer.recipe.epochs, self._stop)
        if not trainer.finished:
            raise Stopped
        self.left -= trainer.recipe.seconds(data.used, len(data.columns))
        return trainer

    def run(self, change: Remedy, spare: float = 0) -> Attempt | None:
        """Once only. With fewer epochs, if it would take half the budget or eat into the `spare` seconds."""
        if change in self._asked:
            return None
        self._asked.add(change)
        room, cost = max(0, min(self.budget / 2, self.left - spare)), self.cost(change)
        experiment = self.experiment.changed(change, self._result)
        if cost > room:
            epochs = int(experiment.recipe.epochs * room / cost)
            epochs -= epochs % 10 ** (len(str(epochs)) - 1)
            is_longer = change.setting == "epochs" and experiment.recipe.epochs > self._result.epoch
            if epochs <= (1.5 * self._result.epoch if is_longer else experiment.recipe.epochs / 5):
                self.untried.append(change)
                return None
            change, experiment = (
                change.plus(Remedy("epochs", str(epochs))),
                replace(experiment, epochs=str(epochs)),
            )
        trainer = self._train(experiment, load(experiment.data))
        result = experiment.result_of(trainer)
        attempt = Attempt(
            change, experiment, trainer.task, trainer.values[:, 0], result.tally.correct, result.held_out
        )
        self.made.append(attempt)
        return attempt

    def best_seed(self, first: int) -> int:
        """Of a few starts from usual random weights, trained together if that is quick."""
        scouts = replace(self.experiment.afresh(), seed=str(first), seeds=str(SCOUTS))
        if self._seconds(scouts) > min(self.left, self.budget / 3):
            return first
        return first + int(self._train(scouts, self.data).correct(settle=False).argmax())

    def score_unseen(self, attempt: Attempt) -> None:
        """A cloud has more points to draw. A file is trained on again, with each fold kept back in turn."""
        if attempt.unseen is not None:
            return
        if isinstance(cloud := attempt.experiment.data, Cloud):
            fresh = load(Cloud(cloud.name, FRESH_ROWS, cloud.noise, cloud.seed ^ 2**31))
            attempt.unseen = _are_right(attempt.task, attempt.values, fresh, 0)
        elif self._folds and self._seconds(attempt.experiment) * len(self._folds) * 0.75 <= self.left:
            trained = [self._train(attempt.experiment, fold) for fold in self._folds]
            scored = [_are_right(each.task, each.values[:, 0], each.data, each.data.used) for each in trained]
            attempt.unseen = np.concatenate(
                [*scored, _are_right(attempt.task, attempt.values, self.data, self.data.used)]
            )


def _are_right(task: Task, values: Array, data: Dataset, first: int) -> Array:
    scores = forward(task.layers(values), task.as_inputs(data.points[first:]))[-1][0][0]
    are_right: Array = np.where(data.labels[first:], scores > 0, scores <= 0)
    return are_right
