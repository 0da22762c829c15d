"""One start of a training, at any epoch of its loss curve."""

from math import isfinite

from msgspec.structs import replace

from xor_tui.experiments.kind import Tally
from xor_tui.experiments.run import Run, unrecorded
from xor_tui.experiments.train import Train, Trained, stored_curve
lazy from xor_tui.model.training.trainer import Trainer


class Replay:
    """It holds the very weights that the start had among the others, and does not follow later training."""

    def __init__(self, lesson: str, experiment: Train, trainer: Trainer, end: Trained) -> None:
        """`end` holds the start to replay."""
        seed = end.seed
        index = seed - trainer.recipe.seed
        self._lesson, self._task, self._film = lesson, trainer.task, trainer.film(index)
        self.seed, self.epochs = seed, list(self._film)
        self.experiment = experiment.alone(seed)
        self._end = replace(
            end,
            curve=stored_curve(trainer.curve(slice(index, index + 1))),
            held_out_curve=end.held_out_curve and stored_curve(trainer.held_out_curve(self._film)),
        )
        self._solved_at = self._end.solved_at[index]
        self._cause = self._end.causes[index : index + 1]

    def at(self, place: int) -> Run:
        """The start at `epochs[place]`, as a run of its own. The curves are whole at every place."""
        epoch, task = self.epochs[place], self._task
        values, is_end = self._film[epoch], epoch == self.epochs[-1]
        correct, loss = int(task.correct(values)[0]), task.loss(values)
        has_solved = self._solved_at is not None and self._solved_at <= epoch
        result = Trained(
            epoch,
            (correct,),
            (self._solved_at if has_solved else None,),
            self._end.curve,
            self.seed,
            network=task.network(values) if isfinite(loss) else None,
            loss=loss if isfinite(loss) else None,
            diverged=int(not isfinite(loss)),
            trained_rows=Tally(correct, task.data.used),
            held_out_curve=self._end.held_out_curve,
            causes=self._cause if is_end else (),
            diagnosis=self._end.diagnosis if is_end else None,
        )
        subject = self.experiment.subject(result)
        return unrecorded(
            self._lesson, self.experiment, replace(result, held_out=subject and subject.held_out())
        )
