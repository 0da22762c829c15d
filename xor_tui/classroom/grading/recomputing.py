"""Doing a recorded run again, to see whether its result is true."""

from functools import lru_cache
from math import isclose

from msgspec.structs import replace

from xor_tui.data.source import CsvFile
from xor_tui.errors import LabError
from xor_tui.experiments.kinds import Experiment, Outcome
from xor_tui.experiments.perform import disputed
from xor_tui.experiments.train import Train, Trained, as_trained, as_training

LOSS_SLACK = 1e-3  # a curve keeps four digits
NO_LOSS = 1e-9


@lru_cache(maxsize=8192)
def false_facts(experiment: Experiment, outcome: Outcome, is_version_1: bool) -> list[str]:
    """The names of what does not match. Raises LabError, with the reason, if that cannot be told."""
    data = experiment.source
    if isinstance(data, CsvFile) and not data.rows:  # a path in someone else's log is never opened
        raise LabError("its data file is too large to be in the log.")
    facts = disputed(experiment, outcome, is_version_1)
    training, trained = as_training(experiment), as_trained(outcome)
    return _false_scores(training, trained) if training and trained and not facts else facts


def _false_scores(training: Train, recorded: Trained) -> list[str]:
    """The loss and the held-out score follow from the recorded weights, whatever machine trained them."""
    if not (subject := training.subject(recorded)):
        return ["loss"] if recorded.loss is not None or recorded.held_out or recorded.tally.is_perfect else []
    at_rest = replace(
        training, network=subject.network, epochs="0", seeds="1", loss=training.recipe.loss_name
    )
    loss = at_rest.trainer().loss(0)
    claimed = [recorded.loss]
    if len(recorded.correct) == 1:
        claimed += [value for epoch, value in recorded.curve[-1:] if epoch == recorded.epoch]
    is_true = all(
        each is not None and isclose(each, loss, rel_tol=LOSS_SLACK, abs_tol=NO_LOSS) for each in claimed
    )
    place = recorded.seed - training.recipe.seed
    checks = {
        "loss": is_true,
        "held out": recorded.held_out == subject.held_out(),
        "accuracy": place >= 0 and recorded.correct[place : place + 1] == (recorded.tally.correct,),
    }
    return [name for name, holds in checks.items() if not holds]
