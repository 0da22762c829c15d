"""The changes to try on a failed start, the likeliest first, each with the cause that it would show."""

from collections.abc import Iterator
from functools import cached_property, reduce
from time import monotonic
from typing import NamedTuple

import numpy as np

from xor_tui.experiments.causes import Cause, Remedy, Setting
from xor_tui.experiments.default_recipes import ADAM_RATE
from xor_tui.experiments.diagnosis import symptoms
from xor_tui.experiments.diagnosis.trials import SCOUTS, Trials
from xor_tui.model.activations import ACTIVATIONS
from xor_tui.model.network import MOST_UNITS
from xor_tui.model.numbers import show
from xor_tui.model.training.recipe import MOST_EPOCHS, Recipe
from xor_tui.model.training.trainer import Trainer
lazy from xor_tui.experiments.proofs import meeting_of_inputs  # the solver is slow to load

SHORT_WAY = 150  # in rate × epochs: XOR's plateau alone can last this long
PROOF_SECONDS = 3
ADAM = Remedy("adam", ADAM_RATE)
QUICKLY = ADAM.plus(Remedy("epochs", "600"))


def rounded(setting: Setting, value: float) -> Remedy:
    return Remedy(setting, np.format_float_positional(value, 2, fractional=False, trim="-"))


class Suspect(NamedTuple):
    cause: Cause
    change: Remedy
    evidence: str = ""

    def plus(self, change: Remedy) -> Suspect:
        return self._replace(change=self.change.plus(change))


class Suspects:
    def __init__(self, trials: Trials, trainer: Trainer, solved_seed: int | None) -> None:
        """`solved_seed` is another start of the same batch that got every row right."""
        self._trials, self._solved_seed, self._task = trials, solved_seed, trainer.task
        self._recipe = recipe = trials.experiment.recipe
        index = recipe.seed - trainer.recipe.seed
        self._losses = np.array([losses[index] for losses in trainer.history.values()])
        self._symptom = symptoms.of_start(trainer.task, trainer.first_values[:, index], trials.base.values)
        self._hidden = trainer.task.widths[1:-1]
        self._usual_rate = recipe.rate * Recipe.rate / recipe.pace

    def __iter__(self) -> Iterator[Suspect]:
        recipe, losses = self._recipe, self._losses
        plain = [*self._in_the_set_up()]
        yield from plain
        if self.proof:  # no rate and no start can help
            yield from (plain[0].plus(change) for change in (self._wider, self.strongest))
            return
        jitter = 1.2 if recipe.batch else 1.02
        is_jumpy = (losses[1:] > jitter * losses[:-1])[len(losses) // 2 :].any()
        has_risen = is_jumpy or losses.max() > 2 * losses[0] or losses[-1] > jitter * losses[0]
        is_hasty = has_risen or recipe.pace > 10 * Recipe.rate
        if is_hasty:
            yield self._slower
        if self._symptom:
            plain.append(self._restart)
            yield self._restart
        if recipe.network and self._hidden and not recipe.unbiased and np.isfinite(losses[-1]):
            yield from self._better_output()
        is_level = (
            recipe.pace * recipe.epochs >= SHORT_WAY and losses[-1] > 0.97 * losses[len(losses) * 3 // 4]
        )
        if is_level:
            yield self._restart
        faster, longer = self._further()
        if recipe.epochs < Recipe.epochs / 4 and recipe.rate > self._usual_rate / 3:
            yield longer
        yield self._slower.plus(self._restart.change) if is_hasty else faster
        if len(plain) > 1:  # mended all at once, they go by the name of the last
            plain.append(reduce(Suspect.plus, (each.change for each in plain), plain[-1]))
            yield plain[-1]
        yield from (each.plus(ADAM) for each in plain)
        if is_level:
            yield Suspect("too-small", self._wider)
        yield from (longer, self._restart, Suspect("too-small", self._wider), longer._replace(change=ADAM))
        yield self._slower if recipe.pace > Recipe.rate else faster.plus(longer.change)
        yield Suspect("too-small", self.strongest)

    @cached_property
    def proof(self) -> str:
        """Why no weights of this shape get every row right; nothing unless that is proved."""
        recipe, units = self._recipe, self._hidden
        if recipe.network:
            units = [len(layer.weights) - len(layer.off) for layer in recipe.network.hidden]
        bent = [(name, count) for name, count in zip(recipe.layer_activations, units) if name != "identity"]
        if not all(count <= 1 and ACTIVATIONS[name].is_monotone for name, count in bent):
            return ""
        if not (
            meeting := meeting_of_inputs(
                self._trials.source, recipe.input_features, monotonic() + PROOF_SECONDS
            )
        ):
            return ""
        reason = "Identity layers collapse to one weighted sum" if units else "There is no hidden layer"
        if bent:
            reason = "One hidden unit that never turns back keeps the order of one weighted sum"
        among = " among the inputs and features" if recipe.input_features else ""
        return f"{reason}, so the boundary{among} is straight whatever the weights. But {meeting}"

    def _in_the_set_up(self) -> Iterator[Suspect]:
        recipe, tanh = self._recipe, Remedy("activation", "tanh")
        if self.proof:
            bend = self._wider if min(self._hidden, default=0) < 2 else tanh
            is_linear = "identity" in recipe.layer_activations[:-1]
            yield Suspect("cannot-represent", bend.plus(tanh) if is_linear else bend, self.proof)
        if "step" in recipe.layer_activations:
            yield Suspect("no-gradient", tanh, "Step is flat on both sides of 0, so no gradient passes back.")
        if recipe.l1 or recipe.l2:
            none = Remedy("l1" if recipe.l1 else "l2", "0").plus(Remedy("l2" if recipe.l2 else "l1", "0"))
            yield Suspect("penalty", none, "A penalty pulls every weight towards 0, whatever the rows need.")
        if recipe.unbiased:
            yield Suspect("no-bias", Remedy("bias", "yes"), "Without a bias, a unit's line passes through 0.")

    @cached_property
    def _restart(self) -> Suspect:
        experiment, seed = self._trials.experiment, self._solved_seed
        is_fresh = experiment == experiment.afresh()
        if seed is None:
            seed = self._trials.best_seed((self._recipe.seed + is_fresh) % (2**32 - SCOUTS))
        stuck = symptoms.Symptom("stuck", "Steps only go downhill, and from these weights that leads astray.")
        cause, evidence = self._symptom or stuck
        return Suspect(cause, Remedy("seed" if is_fresh else "fresh", str(seed)), evidence)

    def _better_output(self) -> Iterator[Suspect]:
        if line := symptoms.better_output(self._task, self._trials.base.values):
            change = Remedy("output", ",".join(f"{value:.6g}" for value in line))
            yield Suspect(
                "output-only", change, "The hidden layer has done its work: a line parts its points."
            )

    @property
    def _slower(self) -> Suspect:
        first, highest = self._losses[0], self._losses[1:].max(initial=0)
        end = f"was later as high as {show(float(highest))}" if np.isfinite(highest) else "then ran away"
        told = (
            f"The loss began at {show(float(first))}, and {end}."
            if first < np.inf and highest > first
            else ""
        )
        rate = min(self._recipe.rate / 5, self._usual_rate)
        return Suspect("rate-too-high", rounded("rate", rate), f"Long steps overshoot. {told}".strip())

    def _further(self) -> tuple[Suspect, Suspect]:
        recipe, told = self._recipe, "The steps were too few or too short to get there."
        rate = max(self._usual_rate, 4 * recipe.rate)
        epochs = min(max(10 * recipe.epochs, Recipe.epochs), MOST_EPOCHS)
        faster, longer = rounded("rate", rate), Remedy("epochs", str(epochs))
        return Suspect("too-slow", faster, told), Suspect("too-slow", longer, told)

    def _widths(self, hidden: list[int], least: int) -> Remedy:
        return Remedy("hidden", ",".join(str(min(max(2 * units, least), MOST_UNITS)) for units in hidden))

    @property
    def _wider(self) -> Remedy:
        data = self._trials.data
        return self._widths(self._hidden or [1], max(8, 2 * len(data.columns) if data.names else 0))

    @property
    def strongest(self) -> Remedy:
        """What learns nearly anything, in a short time."""
        change = self._widths([*self._hidden, 1, 1][: max(2, len(self._hidden))], 16)
        is_tanh = set(self._recipe.layer_activations[:-1]) <= {"tanh"}
        return (change if is_tanh else change.plus(Remedy("activation", "tanh"))).plus(QUICKLY)
