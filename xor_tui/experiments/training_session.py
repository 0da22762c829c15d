"""Training that can be watched: advanced a little at a time, paused and rewound."""

import threading
from collections.abc import Callable
from functools import cached_property

from msgspec.structs import replace

from xor_tui.experiments.replay import Replay
from xor_tui.experiments.run import Plan, Run, unrecorded
from xor_tui.experiments.train import Train, Trained
from xor_tui.model.training.recipe import OWN_MACHINE, Allowance
lazy from xor_tui.experiments.diagnosis.diagnose import diagnosed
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
        self._examining = threading.Lock()
        self._diagnosed: dict[int | None, Trained] = {}  # by the seed that was asked for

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
            return Replay(self.lesson, self.experiment, self.trainer, self.look(seed))

    def look(self, seed: int | None = None) -> Trained:
        with self._busy:
            result, known = self.experiment.result_of(self.trainer, seed), self._diagnosed.get(seed)
            return (
                replace(result, causes=known.causes, diagnosis=known.diagnosis)
                if known and self.trainer.finished
                else result
            )

    def diagnose(self, seed: int | None = None, stop: Callable[[], bool] = lambda: False) -> None:
        """Find why it failed, for later looks. That trains again, so show the result first."""
        if self.outcome and not self.outcome.has_failed:
            return
        with self._examining:
            if seed in self._diagnosed or not (trainer := self.trainer).finished:
                return
            found = diagnosed(self.experiment, trainer, seed, stop)
            if found.diagnosis:
                self._diagnosed |= {seed: found, found.diagnosis.seed: found}
                self.advance(0)
