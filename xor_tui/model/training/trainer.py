"""Training from one start, or from many at once, and the record of how it went."""

from collections.abc import Callable
from functools import partial
lazy from concurrent.futures import ThreadPoolExecutor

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
STACKED_PRODUCTS = 1000  # from this many in a layer, a matrix product per seed is the quicker way
GROUP_VALUES = 170_000  # in a stacked group: enough that Python's own share of the time is small
GROUP_SEEDS = 2000  # the values of this many narrow networks stay in the processor's cache
MOST_FILMED = 3_000_000  # weights kept for replays

# Once a block this large has been freed, glibc keeps smaller ones for the next epoch. Otherwise it hands
# each back to the system, and faulting them in again takes longer than the arithmetic.
np.empty(2_000_000)

type LossCurve = list[tuple[int, float]]
type Film = dict[int, Array]  # weights by epoch
type Group = tuple[slice, Descent]  # some of the starts


class Trainer:
    def __init__(
        self,
        recipe: Recipe,
        data: Dataset,
        *,
        may_stack: bool = True,
        only: int | None = None,
        cores: int = 1,
    ) -> None:
        """Stacking and grouping change the order of sums, and so their rounding. `cores` changes nothing.

        `only` is one start to film.
        """
        self.recipe, self.data, self.task = recipe, data, Task(recipe, data)
        self.epoch = 0
        self.solved_at = np.full(recipe.seeds, -1)
        self.history: dict[int, Array] = {}  # each start's loss, at the epochs of the curve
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
        self._inputs, self._targets, self._sides = (
            each.astype(f"float{recipe.bits}") for each in (task.inputs, task.targets, task.sides)
        )
        self._batches = self._split(slice(None))
        cores = min(cores, len(self._groups))
        self._shares = [self._groups[core::cores] for core in range(cores)]
        self._helpers = (
            ThreadPoolExecutor(cores - 1, initializer=partial(np.seterr, "ignore")) if cores > 1 else None
        )
        with np.errstate(all="ignore"):
            self._reach_epoch()

    def _group(self, seeds: slice) -> Group:
        values = self.values[:, seeds]
        return seeds, Descent(self.task, values[:, 0] if values.shape[1] == 1 else values)

    def _split(self, order: Array | slice) -> list[Batch]:
        inputs, targets = self._inputs[:, order], self._targets[:, order]
        size = self.recipe.batch or self.data.used
        starts = range(0, self.data.used, size)
        return [(inputs[:, at : at + size].copy(), targets[:, at : at + size].copy()) for at in starts]

    def advance(self, epochs: int, stop: Callable[[], bool] = lambda: False) -> None:
        """Train for up to `epochs` more; `stop` is asked before each."""
        with np.errstate(all="ignore"):  # a diverged start is reported in words
            for _ in range(min(epochs, self.recipe.epochs - self.epoch)):
                if stop():
                    return
                if self.recipe.shuffle and len(self._batches) > 1:
                    # Seeded by the epoch alone, so a seed meets the same order alone or among others.
                    self._batches = self._split(np.random.default_rng(self.epoch).permutation(self.data.used))
                self.epoch += 1
                self._reach_epoch()

    def _reach_epoch(self) -> None:
        epoch, is_on_curve = self.epoch, self._is_on_curve(self.epoch)
        if is_on_curve:
            self.history[epoch] = np.full(self.recipe.seeds, np.inf)
        others = self._helpers.map(self._move, self._shares[1:]) if self._helpers else ()
        self._move(self._shares[0])
        list(others)
        if is_on_curve:
            self._film[epoch] = self.values[:, self._filmed]
            if self.data.held_out:
                self._held_out += _point(epoch, self._of_each(self.task.held_out_losses))

    def _move(self, groups: list[Group]) -> None:
        """Take an epoch's steps, pass every row through, and note the loss and who has solved it."""
        task, is_whole = self.task, len(self._batches) == 1
        for seeds, group in groups:
            for inputs, targets in self._batches if self.epoch else ():
                if not is_whole:
                    group.find_gradient((inputs, per_seed(targets, group.values)), group.forward(inputs))
                group.update()
            passes = task.passes(group.values) if self.finished else group.forward(self._inputs)
            self._note_solved(seeds, group.values, passes)
            if self.epoch in self.history:
                self.history[self.epoch][seeds] = task.losses(group.values, passes)
            if is_whole and not self.finished:  # for the next epoch, while these passes are in the cache
                group.find_gradient((self._inputs, per_seed(self._targets, group.values)), passes)

    def _is_on_curve(self, epoch: int) -> bool:
        return epoch % self._stride == 0 or epoch == self.recipe.epochs

    def _note_solved(self, seeds: slice, values: Array, passes: Passes) -> None:
        solved_at = self.solved_at[seeds]
        if values.ndim == 1 and solved_at[0] >= 0:
            return
        clear = np.minimum.reduce(passes[-1][0][0] * per_seed(self._sides, values)) > CLEAR_MARGIN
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
        return [point for epoch, losses in self.history.items() for point in _point(epoch, losses[starts])]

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
