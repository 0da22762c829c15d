"""Naming the cause of a failed start: it is the one whose change works. docs/training.md has the method."""

from collections.abc import Callable
from functools import cached_property
from statistics import fmean
from time import monotonic

import numpy as np
from msgspec.structs import astuple, replace

from xor_tui.data.source import Cloud
from xor_tui.experiments.causes import Cause, Diagnosis, Remedy
from xor_tui.experiments.diagnosis.suspects import PROOF_SECONDS, QUICKLY, Suspect, Suspects, rounded
from xor_tui.experiments.diagnosis.trials import Attempt, Stopped, Trials
from xor_tui.experiments.train import WIDE_GAP, Train, Trained
from xor_tui.model.numbers import percent
from xor_tui.model.training.trainer import Trainer
lazy from xor_tui.experiments import proofs  # the solver is slow to load
lazy from xor_tui.model.proofs import separability

MOST_OF_IT = 0.75  # an earlier suspect with this share of the best gain is named before a later one
FEW_WRONG = 0.03
ROWS_A_COLUMN = 10

type Finding = tuple[Cause, str, Attempt | None]  # with the evidence, and the change that shows it


def diagnosed(
    experiment: Train, trainer: Trainer, seed: int | None = None, stop: Callable[[], bool] = lambda: False
) -> Trained:
    """A finished training's result, with the diagnosis of one start: by default, a typical failure."""
    result, first = experiment.result_of(trainer, seed), trainer.recipe.seed
    rows = result.tally.total
    failures = sorted((right, first + index) for index, right in enumerate(result.correct) if right < rows)
    start = result
    if seed is None and failures and len(result.correct) > 1:
        middle = failures[len(failures) // 2][0]
        start = experiment.result_of(trainer, first + result.correct.index(middle))
    has_names = first + len(result.correct) <= 2**32  # a later seed cannot be trained alone
    if not has_names or (start.tally.is_perfect and not start.is_worse_held_out):
        return result
    solved_seed = first + result.correct.index(rows) if result.solved else None
    try:
        with np.errstate(all="ignore"):
            trials = Trials(experiment, trainer, start, stop)
            cause, evidence, shown = Examination(trials, Suspects(trials, trainer, solved_seed)).finding(
                start
            )
    except Stopped:
        return result
    made, untried = tuple(each.as_trial() for each in trials.made), tuple(trials.untried)
    causes = (
        cause if right < rows or at == start.seed else None for at, right in enumerate(result.correct, first)
    )
    diagnosis = Diagnosis(cause, start.seed, evidence, shown.change if shown else None, made, untried)
    return replace(result, causes=tuple(causes), diagnosis=diagnosis)


class Examination:
    def __init__(self, trials: Trials, suspects: Suspects) -> None:
        self._trials, self._suspects, self._base = trials, suspects, trials.base
        self._tried: dict[Attempt, Suspect] = {}

    def finding(self, start: Trained) -> Finding:
        if start.is_worse_held_out and (found := self._overfit()):
            return found
        if start.tally.is_perfect:
            return "overfit", _LEARNED_BY_HEART, None
        self._try_suspects()
        better = [each for each in self._tried if each.right > self._base.right]
        if helpful := [each for each in better if self._helps(each)]:
            return self._first_of_the_best(helpful)
        if start.is_worse_held_out and self._gap >= WIDE_GAP:
            return "overfit", _LEARNED_BY_HEART, None
        if not self._is_clean and (found := self._in_the_data()):
            return found
        if better:
            return self._first_of_the_best(better)
        return ("cannot-represent" if self._suspects.proof else "unclear"), self._suspects.proof, None

    @cached_property
    def _is_clean(self) -> bool:
        """Whether it is known that no row is noise, so that every row gained is a real gain."""
        source = self._trials.source
        if isinstance(source, str) or (isinstance(source, Cloud) and not source.noise):
            return True
        return self._is_parted

    @property
    def _is_parted(self) -> bool:
        return isinstance(self._proof, separability.SeparatingLine)

    @cached_property
    def _proof(self) -> separability.Proof:
        return proofs.of_inputs(self._trials.source, (), monotonic() + PROOF_SECONDS).proof

    def _try_suspects(self) -> None:
        trials, base, strongest = self._trials, self._base, self._suspects.strongest
        spare = 0.0
        if not self._is_clean:
            trials.score_unseen(base)
            spare = trials.budget / 4  # for the trials that could blame the data
        spare += min(trials.cost(strongest), trials.budget / 4)
        for suspect in self._suspects:
            if suspect.cause == "too-small" and self._is_parted:
                continue
            is_last = self._is_strongest(suspect)
            if not (attempt := trials.run(suspect.change, 0 if is_last else spare)):
                continue
            self._tried[attempt] = suspect
            if not self._is_clean and (attempt.right > base.right or is_last):
                trials.score_unseen(attempt)
            is_cured = attempt.error <= (0 if trials.data.names else 1 - MOST_OF_IT) * base.error
            if is_cured and self._helps(attempt):
                return

    def _helps(self, attempt: Attempt) -> bool:
        return self._is_clean or attempt.beats(self._base) or attempt.unseen_error < FEW_WRONG

    def _first_of_the_best(self, attempts: list[Attempt]) -> Finding:
        def gain(attempt: Attempt) -> float:
            unseen = self._base.unseen_error - attempt.unseen_error if attempt.beats(self._base) else 0
            return self._base.error - attempt.error + unseen

        def bar(attempt: Attempt) -> float:
            """A change of many things at once says less about the cause, so it has to gain much more."""
            is_sweeping = self._is_strongest(self._tried[attempt]) and not self._trials.data.names
            return gain(attempt) * (0.4 if is_sweeping else MOST_OF_IT)

        least = max(map(bar, attempts))
        shown = next(each for each in attempts if gain(each) >= least)
        return self._tried[shown].cause, self._tried[shown].evidence, shown

    def _is_strongest(self, suspect: Suspect) -> bool:
        return set(self._suspects.strongest.parts) <= set(suspect.change.parts)

    @cached_property
    def _gap(self) -> float:
        """How much worse it does on unseen rows."""
        self._trials.score_unseen(base := self._base)
        return 0 if base.unseen is None else base.unseen_error - base.error

    def _overfit(self) -> Finding | None:
        trials, base = self._trials, self._base
        if self._gap < WIDE_GAP / 2:
            return None
        penalty = base.experiment.recipe.l2
        changes = [rounded("l2", penalty + each) for each in (0.003, 0.02, 0.0005)]
        for attempt in filter(None, (trials.run(change, trials.budget / 8) for change in changes)):
            trials.score_unseen(attempt)
            held, before = attempt.held_out, base.held_out
            if attempt.beats(base) and not (held and before and held.correct <= before.correct):
                return "overfit", _LEARNED_BY_HEART, attempt
        return None

    def _in_the_data(self) -> Finding | None:
        trials, base = self._trials, self._base
        if (overfit := self._overfit()) and overfit[2]:
            return overfit if overfit[2].beats(max(self._scored, key=lambda each: each.right)) else None
        is_cloud = isinstance(trials.source, Cloud)
        if not is_cloud and (smooth := trials.run(Remedy("l2", "0.01").plus(QUICKLY))):
            trials.score_unseen(smooth)
        is_searched = self._proof and any(each.task.size > base.task.size for each in self._scored)
        if base.unseen is None or not is_searched or any(each.beats(base) for each in self._scored):
            return None
        best = min(self._scored, key=lambda each: each.unseen_error)
        unseen = best.as_trial().unseen
        assert unseen
        told = f"On rows that it had not trained on, the best of these got {percent(*astuple(unseen))} right."
        if is_cloud:
            quiet = trials.run(Remedy("noise", "0"))
            return ("overlap", told, quiet) if quiet and quiet.error < base.error / 2 else None
        return ("overlap", told, None) if self._is_noise(best.unseen_error) else None

    @property
    def _scored(self) -> list[Attempt]:
        return [each for each in self._trials.made if each.unseen is not None]

    def _is_noise(self, least_error: float) -> bool:
        """A hard shape can look like noise. But only noise costs unseen rows when it is fitted."""
        data = self._trials.data
        share = data.labels[: data.used].mean()
        has_learned = FEW_WRONG <= least_error < 0.8 * min(share, 1 - share)
        # A heavier penalty gains unseen rows without noise too.
        free = [each for each in self._scored if each.task.recipe.l2 <= self._base.task.recipe.l2]
        loose = [each.unseen_error for each in free if each.error >= least_error / 2]
        close = [each.unseen_error for each in free if each.error < least_error / 2]
        if not (has_learned and loose and data.used >= ROWS_A_COLUMN * len(data.columns)):
            return False
        return not close or fmean(close) - fmean(loose) >= max(0.02, least_error / 5)


_LEARNED_BY_HEART = "It does much better on the rows that it trained on than on others."
