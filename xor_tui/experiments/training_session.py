"""Training that can be watched: advanced a little at a time, paused and rewound."""

import threading
from collections.abc import Callable
from functools import cached_property

import numpy as np

from xor_tui.data.loading import load
from xor_tui.experiments.kinds import Train
from xor_tui.experiments.run import Outcome, Run, Trained
from xor_tui.model.evaluate import held_out_score
from xor_tui.model.recipe import OWN_MACHINE, Allowance
from xor_tui.model.training import Trainer


class TrainingSession:
    def __init__(self, experiment: Train, run: Run | None = None, allowance: Allowance = OWN_MACHINE) -> None:
        """`run` holds the prediction, made before the first epoch, that the result will be recorded with."""
        data = load(experiment.data)
        experiment.recipe.check_size(data.used, data.points.shape[1], allowance)
        self.experiment, self.run = experiment, run
        self._epochs = experiment.recipe.epochs
        self.is_running = False
        self.outcome: Outcome | None = None  # as of the last look
        self._busy = threading.RLock()

    @cached_property
    def trainer(self) -> Trainer:
        return Trainer(self.experiment.recipe, load(self.experiment.data))

    @property
    def finished(self) -> bool:
        trained = self.outcome and self.outcome.trained
        return bool(trained and trained.epoch >= self._epochs)

    def advance(self, epochs: int, stop: Callable[[], bool] = bool) -> Outcome:
        with self._busy:
            self.trainer.advance(epochs, stop)
            self.outcome = self.look()
            return self.outcome

    def finish(self) -> Outcome:
        return self.advance(self._epochs)

    def rewind(self) -> Outcome:
        with self._busy:
            self.__dict__.pop("trainer", None)
            return self.advance(0)

    def look(self, seed: int | None = None) -> Outcome:
        with self._busy:
            return outcome_of(self.trainer, seed)


def outcome_of(trainer: Trainer, seed: int | None = None, *, is_final: bool = False) -> Outcome:
    """Where training stands, with the network of one seed: by default, the one with the lowest loss."""
    recipe, data, rows = trainer.recipe, trainer.data, trainer.data.used
    losses = trainer.losses()
    correct = trainer.correct(settle=is_final or trainer.finished or recipe.seeds == 1)
    index = int(losses.argmin()) if seed is None else seed - recipe.seed
    is_sound = bool(np.isfinite(losses[index]))
    solved_at = np.where(
        (trainer.solved_at < 0) & (correct == rows), trainer.epoch, trainer.solved_at
    )  # by a tie
    trained = Trained(
        epoch=trainer.epoch,
        correct=tuple(correct.tolist()),
        solved_at=tuple(None if epoch < 0 else epoch for epoch in solved_at.tolist()),
        curve=tuple((epoch, float(f"{min(loss, 1e299):.4g}")) for epoch, loss in trainer.curve()),
        seed=recipe.seed + index,
        network=trainer.network(index) if is_sound else None,
        loss=float(losses[index]) if is_sound else None,
        diverged=int(np.isinf(losses).sum()),
    )
    facts = {"solved": str((correct == rows).sum())}
    if data.held_out and trained.network:
        facts["held out"] = held_out_score(trained.network, data)
    return Outcome(int(correct[index]), rows, facts, trained)
