"""Training from one start, or from many at once, and the record of how it went."""

from collections.abc import Callable

import numpy as np

from xor_tui.model.activations import Array
from xor_tui.model.dataset import Dataset
from xor_tui.model.forward import Passes
from xor_tui.model.network import Network
from xor_tui.model.training.descent import Batch, Descent
from xor_tui.model.training.recipe import Recipe
from xor_tui.model.training.task import Task, per_seed

CLEAR_MARGIN = 1e-9  # a score nearer to 0 than this may be rounding alone
CURVE_POINTS = 64
WATCHED = 8  # the first and last epochs are all noted, since even steps can miss a swing
STACKED_PRODUCTS = 1000  # from this many in a layer, a matrix product per seed is the quicker way
GROUP_VALUES = 30_000  # the units' values of a stacked group stay in the processor's cache
GROUP_SEEDS = 2000  # and those of narrow networks
MOST_FILMED = 3_000_000  # weights kept for replays

type LossCurve = list[tuple[int, float]]
type Film = dict[int, Array]  # weights by epoch


class Trainer:
    def __init__(
        self, recipe: Recipe, data: Dataset, *, may_stack: bool = True, only: int | None = None
    ) -> None:
        """Stacking and grouping change the order of sums, and so their rounding.

        `only` is one start to film.
        """
        self.recipe, self.data, self.task = recipe, data, Task(recipe, data)
        self.epoch = 0
        self.solved_at = np.full(recipe.seeds, -1)
        self.history: dict[int, Array] = {}  # each start's loss, by epoch
        self._held_out: LossCurve = []
        self._stride = recipe.epochs // CURVE_POINTS + 1  # so memory does not grow with epochs

        task, self._may_stack = self.task, may_stack
        size = GROUP_SEEDS if may_stack else recipe.seeds
        products = (recipe.batch or data.used) * task.size / (len(task.widths) - 1)
        is_stacked = may_stack and data.used > 16 and products >= STACKED_PRODUCTS
        if is_stacked:
            size = max(1, GROUP_VALUES // (data.used * sum(task.widths[1:])))
        self.values = np.zeros((task.size, recipe.seeds), order="F" if is_stacked else "C")
        task.draw_starts(self.values)
        self.first_values = self.values.copy()
        firsts = range(0, recipe.seeds, size) if only is None else [only - only % size]
        self._groups = [self._group(slice(first, first + size)) for first in firsts]

        fits = self.values.size * CURVE_POINTS <= MOST_FILMED
        self._filmed = range(recipe.seeds if fits else 0) if only is None else range(only, only + 1)
        self._film: Film = {}
        self._batches = self._split(slice(None))
        with np.errstate(all="ignore"):
            self._look()

    def _group(self, seeds: slice) -> tuple[slice, Descent]:
        values = self.values[:, seeds]
        return seeds, Descent(self.task, values[:, 0] if values.shape[1] == 1 else values)

    def _split(self, order: Array | slice) -> list[Batch]:
        inputs, targets = self.task.inputs[:, order], self.task.targets[:, order]
        size = self.recipe.batch or self.data.used
        starts = range(0, self.data.used, size)
        return [(inputs[:, at : at + size].copy(), targets[:, at : at + size].copy()) for at in starts]

    def advance(self, epochs: int, stop: Callable[[], bool] = lambda: False) -> None:
        """Train for up to `epochs` more; `stop` is asked before each."""
        with np.errstate(all="ignore"):  # a diverged start is reported in words
            for _ in range(min(epochs, self.recipe.epochs - self.epoch)):
                if stop():
                    return
                if len(self._batches) == 1:
                    for _, group in self._groups:
                        group.update()
                else:
                    self._go_through_batches()
                self.epoch += 1
                self._look()

    def _go_through_batches(self) -> None:
        if self.recipe.shuffle:
            # Seeded by the epoch alone, so a seed meets the same order alone or among others.
            self._batches = self._split(np.random.default_rng(self.epoch).permutation(self.data.used))
        for _, group in self._groups:
            for inputs, targets in self._batches:
                group.find_gradient((inputs, per_seed(targets, group.values)), group.forward(inputs))
                group.update()

    def _look(self) -> None:
        """Pass every row through, and note who has just solved it and how the loss is going."""
        task, epoch = self.task, self.epoch
        is_on_curve = self._is_on_curve(epoch)
        is_noted = is_on_curve or not WATCHED <= epoch <= self.recipe.epochs - WATCHED
        if is_noted:
            self.history[epoch] = np.full(self.recipe.seeds, np.inf)
        for seeds, group in self._groups:
            passes = group.forward(task.inputs)
            self._note_solved(self.solved_at[seeds], group.values, passes)
            if is_noted:
                self.history[epoch][seeds] = task.losses(group.values, passes)
            if len(self._batches) == 1:  # now, while these passes are in the cache
                group.find_gradient((task.inputs, per_seed(task.targets, group.values)), passes)
        if is_on_curve:
            self._film[epoch] = self.values[:, self._filmed]
            if self.data.held_out:
                self._held_out += _point(epoch, self._of_each(task.held_out_losses))

    def _is_on_curve(self, epoch: int) -> bool:
        return epoch % self._stride == 0 or epoch == self.recipe.epochs

    def _note_solved(self, solved_at: Array, values: Array, passes: Passes) -> None:
        if values.ndim == 1 and solved_at[0] >= 0:
            return
        clear = np.minimum.reduce(passes[-1][0][0] * per_seed(self.task.sides, values)) > CLEAR_MARGIN
        if self.recipe.network and clear:  # typed weights can tie in a hidden layer too
            clear = self.task.has_class(values, passes).all()
        if values.ndim == 2 or clear:
            solved_at[clear & (solved_at < 0)] = self.epoch

    def _of_each(self, measure: Callable[[Array], Array]) -> Array:
        with np.errstate(all="ignore"):
            return np.hstack([measure(group.values) for _, group in self._groups])

    @property
    def finished(self) -> bool:
        return self.epoch >= self.recipe.epochs

    def losses(self) -> Array:
        """Each start's loss; infinite for one that diverged."""
        if self.epoch in self.history:
            return self.history[self.epoch]
        return self._of_each(lambda values: self.task.losses(values, self.task.passes(values)))

    def loss(self, index: int) -> float:
        return self.task.loss(self.values[:, index], float(self.losses()[index]))

    def correct(self, settle: bool = True) -> Array:
        return self._of_each(lambda values: self.task.correct(values, settle))

    def network(self, index: int) -> Network | None:
        return self.task.network(self.values[:, index])

    def curve(self, starts: slice = slice(None)) -> LossCurve:
        """(epoch, mean loss), at even steps."""
        noted = ((epoch, losses) for epoch, losses in self.history.items() if self._is_on_curve(epoch))
        return [point for epoch, losses in noted for point in _point(epoch, losses[starts])]

    def held_out_curve(self, film: Film | None = None) -> LossCurve:
        """The mean of all the starts, or that of the one in `film`."""
        if film is None:
            return list(self._held_out)
        with np.errstate(all="ignore"):
            return [point for at in film for point in _point(at, self.task.held_out_losses(film[at]))]

    def film(self, index: int) -> Film:
        """One start's weights at each epoch of the curve so far, and now."""
        if index not in self._filmed:  # there were too many to keep, so its group trains again
            again = Trainer(self.recipe, self.data, may_stack=self._may_stack, only=index)
            again.advance(self.epoch)
            return again.film(index)
        column = self._filmed.index(index)
        kept = {epoch: values[:, column].copy() for epoch, values in self._film.items()}
        return kept | {self.epoch: self.values[:, index].copy()}


def _point(epoch: int, losses: Array) -> LossCurve:
    """The mean of the finite losses, if there are any."""
    finite = losses[np.isfinite(losses)]
    return [(epoch, float((finite / finite.size).sum()))] if finite.size else []
