"""Naming the cause of each failed start. The first rule that fits decides; docs/training.md lists them."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xor_tui.data.source import Cloud, Source
from xor_tui.experiments.diagnosis.causes import Cause, Diagnosis, Remedy
from xor_tui.experiments.diagnosis.remedies import Remedies
from xor_tui.model.activations import ACTIVATIONS, Array
from xor_tui.model.numbers import counted, percent, show
from xor_tui.model.training.recipe import Recipe
from xor_tui.model.training.symptoms import Symptoms, Worst, outvoted_share
from xor_tui.model.training.trainer import Trainer
lazy from xor_tui.experiments.proofs import meeting_of_inputs  # the solver is slow to load

OTHER_STARTS = 12
OTHER_STARTS_WORK = 2e9
LEAST_NOISY_ROWS = 20
LEAST_HELD_OUT = 10
SHORT_WAY = 150  # in rate × epochs: XOR's plateau alone can last this long

type Account = tuple[str, Remedy | None]  # the evidence, and the change to try


class CauseRule(NamedTuple):
    cause: Cause
    fits: Callable[[], Array | bool]  # for each start
    account: Callable[[int], Account]


class Examination:
    def __init__(self, trainer: Trainer, correct: Array, source: Source, fresh: Recipe, unseen: bool) -> None:
        """`fresh` is the same shape from random weights; `unseen` says that the held-out rows are new."""
        self.trainer, self.recipe, self.rows = trainer, trainer.recipe, trainer.data.used
        self._source, self._fresh, self._all_wrong = source, fresh, self.rows - correct
        self._has_held_out = unseen and trainer.data.held_out >= LEAST_HELD_OUT
        self.starts = np.flatnonzero((self._all_wrong > 0) | self._has_held_out)
        self.wrong, self.signs = self._all_wrong[self.starts], Symptoms(trainer, self.starts)
        self.remedies = Remedies(trainer.recipe, source, trainer.data)
        self._open = np.full(len(self.starts), True)
        self._ruled: dict[int, CauseRule] = {}
        with np.errstate(all="ignore"):
            for rule in self._rules():
                if not self._open.any():
                    break
                found = self._open & rule.fits()
                self._ruled |= dict.fromkeys(self.starts[found].tolist(), rule)
                self._open &= ~found & (self.wrong > 0)

    def causes(self) -> tuple[Cause | None, ...]:
        rules = map(self._ruled.get, range(self.recipe.seeds))
        return tuple(rule.cause if rule else None for rule in rules)

    def diagnosis(self, index: int | None) -> Diagnosis | None:
        """Of one start; by default, of the first with the commonest cause."""
        if index is None and self._ruled:
            causes = self.causes()
            index = causes.index(Counter(filter(None, causes)).most_common(1)[0][0])
        if index is None or index not in self._ruled:
            return None
        rule = self._ruled[index]
        with np.errstate(all="ignore"):
            evidence, remedy = rule.account(int(np.searchsorted(self.starts, index)))
        return Diagnosis(rule.cause, self.recipe.seed + index, evidence, remedy)

    def _rules(self) -> Iterator[CauseRule]:
        signs, losses = self.signs, self.signs.losses
        is_given, has_trained = self.recipe.network is not None, self.trainer.epoch > 0
        yield CauseRule("overfit", self._is_overfitted, self._overfit)
        overlap = CauseRule("overlap", lambda: self.wrong <= self._allowed_wrong, self._overlap)
        if self.rows >= 3 ** len(self.trainer.data.columns):  # among sparser rows, neighbours say little
            yield overlap
        yield CauseRule("cannot-represent", lambda: bool(self._proof), self._cannot_represent)
        yield CauseRule("rate-too-high", self._has_overshot, self._overshoot)
        if is_given:  # its hidden layer was the user's own work, so say first that it was good
            yield CauseRule("output-only", self._has_better_output, self._output_only)
        yield CauseRule("no-gradient", lambda: "step" in self.recipe.layer_activations, self._no_gradient)
        yield CauseRule("identical-units", lambda: signs.copies.share >= 0.5, self._identical)
        yield CauseRule("dead-units", lambda: signs.dead.share >= 0.5, self._dead)
        yield CauseRule("saturated", self._began_saturated, self._saturated)
        yield CauseRule("rate-too-high", self._is_bouncing, self._bounce)
        yield CauseRule("saturated", self._has_flat_output, self._flat_output)
        yield CauseRule("too-slow", self._is_falling, self._too_slow)
        yield overlap._replace(fits=lambda: overlap.fits() & ~self._has_better_output())
        if self.recipe.l1 or self.recipe.l2:
            yield CauseRule("unclear", lambda: has_trained and not self._better_seeds, self._penalised)
        yield CauseRule("output-only", self._has_better_output, self._output_only)
        yield CauseRule("stuck", lambda: has_trained and bool(self._better_seeds), self._stuck)
        yield CauseRule("saturated", lambda: signs.saturated.share >= 0.9, self._saturated)
        yield CauseRule("too-slow", lambda: losses[-1] < 0.99 * losses[signs.late], self._too_slow)
        yield CauseRule("unclear", lambda: True, self._unclear)

    def _loss(self, place: int, start: int) -> str:
        return f"{show(float(self.signs.losses[place, start]))} at epoch {self.signs.epochs[place]:,}"

    def _units(self, worst: Worst, start: int) -> tuple[int, str]:
        """How many units a share comes to, and of what."""
        depth = int(worst.depth[start])
        units = self.trainer.task.widths[depth + 1]
        return round(worst.share[start] * units), f"the {counted(units, 'unit')} of layer {depth + 1}"

    # The data

    def _is_overfitted(self) -> Array | bool:
        if not self._has_held_out:
            return False
        loss, wrong = self.signs.held_out
        gap = wrong / self.trainer.data.held_out - self.wrong / self.rows
        return np.asarray((wrong >= 3) & (gap >= 0.08) & (loss > 2 * self.signs.losses[-1]))

    def _overfit(self, start: int) -> Account:
        (loss, wrong), held_out = self.signs.held_out[:, start].tolist(), self.trainer.data.held_out
        return (
            f"It gets {percent(self.rows - int(self.wrong[start]), self.rows)} of its training rows right, "
            f"but {percent(held_out - int(wrong), held_out)} of the held-out rows. The loss is "
            f"{show(float(self.signs.losses[-1, start]))} on the first and {show(loss)} on the second.",
            self.remedies.more_penalty(),
        )

    @cached_property
    def _outvoted(self) -> tuple[float, int]:
        is_table = self.trainer.data.names or self.rows < LEAST_NOISY_ROWS
        is_clean = isinstance(self._source, Cloud) and not self._source.noise
        return (0, 0) if is_table or is_clean else outvoted_share(self.trainer.task)

    @cached_property
    def _allowed_wrong(self) -> float:
        """A start with no more rows wrong has done what the noise allows."""
        share, labels = self._outvoted[0], self.trainer.data.labels[: self.rows]
        guessing = min(labels.mean(), 1 - labels.mean())
        if not 0 < share < 0.9 * guessing:
            return 0
        return float(self.rows * (share + min(np.sqrt(share / self.rows), (guessing - share) / 4)))

    def _overlap(self, start: int) -> Account:
        share, voters = self._outvoted
        return (
            f"It gets {percent(int(self.wrong[start]), self.rows)} of the rows wrong, and a vote of each "
            f"row's {counted(voters, 'nearest neighbour')} gets {100 * share:.1f}% wrong. Where the classes "
            "mix, more rows right would only be noise learned by heart.",
            self.remedies.less_noise(),
        )

    # The network

    @cached_property
    def _proof(self) -> str:
        """Why no weights of this shape get every row right; nothing unless that is proved."""
        recipe = self.recipe
        units = self.trainer.task.widths[1:-1]
        if recipe.network:
            units = [len(layer.weights) - len(layer.off) for layer in recipe.network.hidden]
        bent = [(name, count) for name, count in zip(recipe.layer_activations, units) if name != "identity"]
        if not all(count <= 1 and ACTIVATIONS[name].is_monotone for name, count in bent):
            return ""
        if not (meeting := meeting_of_inputs(self._source, recipe.input_features)):
            return ""
        reason = "Identity layers collapse to one weighted sum" if units else "There is no hidden layer"
        if bent:
            reason = "One hidden unit that never turns back keeps the order of one weighted sum"
        among = " among the inputs and features" if recipe.input_features else ""
        return f"{reason}, so the boundary{among} is straight whatever the weights. But {meeting}"

    def _cannot_represent(self, start: int) -> Account:
        return self._proof, self.remedies.bend()

    def _has_better_output(self) -> Array:
        found, places = np.full(len(self.starts), False), np.flatnonzero(self._open)
        if len(self.trainer.task.widths) > 2:
            found[places] = np.isfinite(self.signs.better_outputs(places)[0])
        return found

    def _output_only(self, start: int) -> Account:
        line = self.signs.better_outputs(np.array([start]))[:, 0].tolist()
        return (
            f"The hidden layer has done its work: other output weights get all {self.rows:,} rows right on "
            f"these same hidden points, where the trained ones get {self.wrong[start]:,} wrong.",
            self.remedies.output(line),
        )

    def _no_gradient(self, start: int) -> Account:
        depth = max(at for at, name in enumerate(self.recipe.layer_activations) if name == "step")
        layers = self.trainer.task.layers(self.signs.values[:, start])[: depth + 1]
        frozen = sum(layer.weights.size + layer.bias.size for layer in layers)
        return (
            f"Step is flat on both sides of 0, so its gradient is zero: {frozen:,} of the "
            f"{self.trainer.task.size:,} weights and biases, all up to layer {depth + 1}, cannot learn.",
            Remedy("activation", "tanh"),
        )

    def _identical(self, start: int) -> Account:
        copies, of = self._units(self.signs.copies, start)
        return (
            f"Of {of}, {copies} {'is a copy' if copies == 1 else 'are copies'} of another. Units that start "
            "alike get the same gradient, so they stay alike and act as one.",
            self._restart(),
        )

    def _dead(self, start: int) -> Account:
        dead, of = self._units(self.signs.dead, start)
        is_fresh = self.recipe.network or self.recipe.seeds == 1
        return (
            f"Of {of}, {dead} {'gives' if dead == 1 else 'give'} 0 on all {self.rows:,} rows. ReLU has no "
            "slope there, so no gradient comes to revive a unit.",
            self._restart() if is_fresh and self._better_seeds else Remedy("activation", "tanh"),
        )

    def _began_saturated(self) -> Array:
        return np.asarray((self.signs.first_saturated.share >= 0.5) & (self.signs.saturated.share >= 0.5))

    def _saturated(self, start: int) -> Account:
        share, depth = (each[start] for each in self.signs.saturated)
        return (
            f"In layer {depth + 1}, {100 * share:.0f}% of the values lie where the activation has under 1% "
            "of its steepest slope, so little gradient passes.",
            self._restart(),
        )

    def _has_flat_output(self) -> Array | bool:
        return self.recipe.loss_name == "squared" and self.signs.wrong_and_flat == 1

    def _flat_output(self, start: int) -> Account:
        return (
            f"On the {counted(int(self.wrong[start]), 'wrong row')} the output has under 1% of its steepest "
            "slope, and the squared loss multiplies the gradient by that slope.",
            self._restart(),
        )

    # The descent

    def _has_overshot(self) -> Array:
        losses = self.signs.losses
        is_no_better = losses[self.signs.late :].mean(axis=0) > losses[0] / 2
        return np.asarray(np.isinf(losses[-1]) | ((losses.max(axis=0) > 2 * losses[0]) & is_no_better))

    def _overshoot(self, start: int) -> Account:
        losses = self.signs.losses[:, start]
        peak = int(losses.argmax())
        end = f"rose to {self._loss(peak, start)}"
        if np.isinf(losses[peak]):
            end = f"by epoch {self.signs.epochs[peak]:,} it had run away"
        return f"The steps overshoot. The loss was {self._loss(0, start)}, and {end}.", self.remedies.slower()

    def _is_bouncing(self) -> Array:
        late = self.signs.rises[self.signs.late :]
        least = 1.2 if 0 < self.recipe.batch < self.rows else 1.02  # small batches always jitter
        return np.asarray(((late > least).sum(axis=0) >= 2) & (self.signs.fall < 0.1))

    def _bounce(self, start: int) -> Account:
        place = self.signs.late + int(self.signs.rises[self.signs.late :, start].argmax())
        return (
            f"The loss bounces instead of settling: it was {self._loss(place, start)}, "
            f"and {self._loss(place + 1, start)}.",
            self.remedies.slower(),
        )

    @property
    def _is_short(self) -> bool:
        return self.recipe.pace * self.trainer.epoch < SHORT_WAY

    def _is_falling(self) -> Array:
        return np.asarray(self.signs.fall > (1e-9 if self._is_short else 0.03))

    def _too_slow(self, start: int) -> Account:
        signs = self.signs
        fall = np.format_float_positional(100 * signs.fall[start], 2, fractional=False, trim="-")
        lowest = int(signs.losses[:, start].argmin())
        return (
            f"The loss fell by {fall}% in the last quarter of the epochs, to {self._loss(lowest, start)}.",
            self.remedies.further(self.trainer.epoch),
        )

    # Other starts

    @cached_property
    def _others(self) -> tuple[int, Array]:
        """The first seed of some other starts of this shape, and the rows that each got wrong."""
        recipe, fresh = self.recipe, self._fresh
        work = fresh.epochs * fresh.work_of_an_epoch(self.rows, len(self.trainer.data.columns))
        count = min(OTHER_STARTS, int(OTHER_STARTS_WORK / (work + 1)))
        is_enough = recipe.seeds >= count or (self._all_wrong <= self._allowed_wrong).any()
        if is_enough and recipe == fresh:
            return recipe.seed, self._all_wrong
        if count < 2:
            return 0, np.zeros(0)
        first = (recipe.seed + recipe.seeds) % (2**32 - count) if recipe == fresh else 0
        others = Trainer(replace(fresh, seed=first, seeds=count), self.trainer.data)
        others.advance(self.trainer.epoch)
        return first, self.rows - others.correct(settle=False)

    @cached_property
    def _better_seeds(self) -> list[int]:
        """Those that succeed, the best first."""
        first, wrong = self._others
        return [
            first + at for at in wrong.argsort(kind="stable").tolist() if wrong[at] <= self._allowed_wrong
        ]

    def _restart(self) -> Remedy:
        if self.recipe.seeds > 1:
            return (
                Remedy("fresh", str(self.recipe.seed)) if self.recipe.equal_start else self.remedies.wider()
            )
        if self.recipe != self._fresh:
            return Remedy("fresh", str([*self._better_seeds, self.recipe.seed][0]))
        return Remedy("seed", str(self._better_seeds[0])) if self._better_seeds else self.remedies.wider()

    def _stuck(self, start: int) -> Account:
        return (
            f"The loss has levelled off, with {self._loss(-1, start)}. The shape is not to blame: "
            f"{len(self._better_seeds):,} of {len(self._others[1]):,} random starts succeed with it.",
            self._restart(),
        )

    def _penalised(self, start: int) -> Account:
        told, _ = self._unclear(start)
        return f"{told} The penalty may be holding the weights down.", self.remedies.less_penalty()

    def _unclear(self, start: int) -> Account:
        if not self.trainer.epoch:
            return "No epoch has been trained.", Remedy("epochs", str(Recipe.epochs))
        return (
            f"The loss is {self._loss(-1, start)}, with {counted(int(self.wrong[start]), 'row')} wrong, "
            "and no start is known to succeed with this shape.",
            self.remedies.further(self.trainer.epoch) if self._is_short else self.remedies.wider(),
        )
