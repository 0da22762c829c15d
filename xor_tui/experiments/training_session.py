"""Training that can be watched: advanced a little at a time, paused and rewound."""

import threading
from collections.abc import Callable
from functools import cached_property

from xor_tui.experiments.replay import Replay
from xor_tui.experiments.run import Plan, Run, unrecorded
from xor_tui.experiments.train import Train, Trained
from xor_tui.model.training.recipe import OWN_MACHINE, Allowance
lazy from xor_tui.model.training.trainer import Trainer


class TrainingSession:
    def __init__(
        self, lesson: str, experiment: Train, plan: Plan | None = None, allowance: Allowance = OWN_MACHINE
    ) -> None:
        """`plan` holds the prediction, made before the first epoch, that the result will be recorded with."""
        experiment.check_size(allowance)
        self.lesson, self.experiment, self.plan = lesson, experiment, plan
        self._epochs = experiment.recipe.epochs
        self._is_paused = True
        self.outcome: Trained | None = None  # as of the last look
        self._busy = threading.RLock()

    @cached_property
    def trainer(self) -> Trainer:
        return self.experiment.trainer()

    @property
    def finished(self) -> bool:
        return bool(self.outcome and self.outcome.epoch >= self._epochs)

    @property
    def is_running(self) -> bool:
        """Whoever watches it keeps advancing it while this holds."""
        return not (self._is_paused or self.finished)

    def resume(self) -> None:
        self._is_paused = False

    def pause(self) -> None:
        self._is_paused = True

    def as_run(self) -> Run | None:
        """The last look, in the form that the views draw."""
        return self.outcome and unrecorded(self.lesson, self.experiment, self.outcome)

    def advance(self, epochs: int, stop: Callable[[], bool] = lambda: False) -> Trained:
        with self._busy:
            self.trainer.advance(epochs, stop)
            self.outcome = self.look()
            return self.outcome

    def rewind(self) -> Trained:
        with self._busy:
            self.__dict__.pop("trainer", None)
            return self.advance(0)

    def replay(self, seed: int) -> Replay:
        """Slow only where there were too many weights to keep, and the seed has to train again."""
        with self._busy:
            return Replay(self.lesson, self.experiment, self.trainer, seed)

    def look(self, seed: int | None = None) -> Trained:
        with self._busy:
            return self.experiment.result_of(self.trainer, seed)
