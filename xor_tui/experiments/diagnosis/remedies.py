"""How far to change a setting, once a diagnosis has said which."""

from dataclasses import dataclass

from xor_tui.data.source import Cloud, Source
from xor_tui.experiments.diagnosis.causes import Remedy
from xor_tui.model.dataset import Dataset
from xor_tui.model.network import MOST_UNITS
from xor_tui.model.training.recipe import MOST_EPOCHS, Recipe

FIRM_PENALTY, LIGHT_PENALTY = 0.01, 0.001


def _short(value: float) -> str:
    return f"{value:.2g}"


@dataclass(frozen=True)
class Remedies:
    recipe: Recipe
    source: Source
    data: Dataset

    @property
    def _usual_rate(self) -> float:
        """The rate that gives this optimizer and momentum the pace of plain descent at its default."""
        return self.recipe.rate * Recipe.rate / self.recipe.pace

    def slower(self) -> Remedy:
        return Remedy("rate", _short(min(self.recipe.rate / 5, self._usual_rate)))

    def further(self, epochs_done: int) -> Remedy:
        if self.recipe.rate <= self._usual_rate / 3 and epochs_done >= 100:
            return Remedy("rate", _short(self._usual_rate))
        return Remedy("epochs", str(min(max(5 * epochs_done, Recipe.epochs), MOST_EPOCHS)))

    def wider(self) -> Remedy:
        inputs, *hidden, _ = self.recipe.widths(len(self.data.columns))
        least = 2 * inputs if self.data.names else 8
        widths = [min(max(2 * units, least), MOST_UNITS) for units in hidden or [1]]
        if widths == hidden:
            return Remedy("seed" if not self.recipe.network else "fresh", str(self.recipe.seed ^ 1))
        return Remedy("hidden", ",".join(map(str, widths)))

    def bend(self) -> Remedy:
        """For a network whose boundary is always straight."""
        activations = set(self.recipe.layer_activations[:-1])
        is_wide = min(self.recipe.widths(len(self.data.columns))[1:-1], default=0) > 1
        return Remedy("activation", "tanh") if activations == {"identity"} and is_wide else self.wider()

    def output(self, line: list[float]) -> Remedy:
        """One start's output weights mean nothing to the others."""
        if self.recipe.seeds > 1:
            return self.further(self.recipe.epochs)
        return Remedy("output", ",".join(f"{value:.6g}" for value in line))

    def more_penalty(self) -> Remedy:
        return Remedy("l2", _short(max(3 * self.recipe.l2, FIRM_PENALTY)))

    def less_penalty(self) -> Remedy:
        if self.recipe.l1 > self.recipe.l2:
            return Remedy("l1", _short(min(self.recipe.l1 / 10, LIGHT_PENALTY)))
        return Remedy("l2", _short(min(self.recipe.l2 / 10, LIGHT_PENALTY)))

    def less_noise(self) -> Remedy | None:
        """Nothing in the training mends a file's overlap."""
        if isinstance(self.source, Cloud) and self.source.noise:
            return Remedy("noise", _short(self.source.noise / 2))
        return None
