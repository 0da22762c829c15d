"""Training in words and pictures."""

from dataclasses import replace
from statistics import median
from typing import final

from xor_tui.data.source import input_names, source_name
from xor_tui.experiments.kind import Subject
from xor_tui.experiments.run import Run
from xor_tui.experiments.train import Train, Trained
from xor_tui.model.numbers import counted, percent, show
from xor_tui.model.recipe import wilson_interval
from xor_tui.model.view import View
from xor_tui.views import drawing
from xor_tui.views.blocks import Block, Figure, Para
from xor_tui.views.kinds.presenter import Context, Presenter, Worksheet, accuracy, held_out_words, plane_of


@final
class TrainPresenter(Presenter[Train, Trained]):
    def worksheet(self, context: Context) -> Worksheet:
        recipe, data = self.experiment.recipe, self.experiment.data
        arriving, *hidden, _ = recipe.widths(len(input_names(data)))
        shape = f"{arriving} inputs, {' then '.join(map(str, hidden)) or 'no'} hidden units and 1 output"
        return Worksheet("Worksheet", f"{shape} train for {recipe.epochs:,} epochs on {source_name(data)}.")

    def headline(self, result: Trained) -> str:
        if len(result.correct) > 1:
            return f"{result.solved} of {len(result.correct)} solved"
        return "diverged" if result.diverged else percent(result.tally.correct, result.tally.total)

    def set_up(self, subject: Subject | None) -> list[str]:
        return [*super().set_up(subject), "trained"]

    def method(self) -> list[Block]:
        given, recipe = self.experiment, self.experiment.recipe
        start = "the given weights" if recipe.network else f"{given.start} weights, from seed {recipe.seed}"
        batches = "shuffled batches" if recipe.shuffle else "batches"
        batch = f"{batches} of {recipe.batch}" if recipe.batch else "the whole data per update"
        options = f"{recipe.loss_name} loss, rate {given.rate}, momentum {given.momentum}, {batch}"
        return [Para(f"Trained from {start}: {options}.")]

    @property
    def is_stored(self) -> bool:
        return True

    def blocks(self, run: Run, result: Trained, context: Context) -> list[Block]:
        told = self._shares(result) if len(result.correct) > 1 else []
        if result.loss is not None:
            told.append(self.start_sentence(result))
        if _has_stalled(result):
            told.append(
                "The loss has stopped falling. Try other starting weights, more units, or another activation."
            )
        return [Para(sentence) for sentence in told + self.warnings(result)]

    def _when(self, result: Trained) -> str:
        return f"Epoch {result.epoch:,} of {self.experiment.recipe.epochs:,}"

    def _shares(self, result: Trained) -> list[str]:
        solved, starts = result.solved, len(result.correct)
        low, high = (f"{100 * end:.1f}%" for end in wilson_interval(solved, starts))
        share = f"{percent(solved, starts)} (95% interval {low} to {high})"
        told = [f"{self._when(result)}: {solved:,} of {starts:,} starts solve it, {share}."]
        ends = zip(result.solved_at, result.correct)
        if epochs := [
            epoch for epoch, correct in ends if epoch is not None and correct == result.tally.total
        ]:
            told.append(f"Half of those had solved it by epoch {median(epochs):,.0f}.")
        return told

    def start_sentence(self, result: Trained) -> str:
        """About the one start whose network the result holds."""
        assert result.loss is not None
        starts, index = len(result.correct), result.seed - self.experiment.recipe.seed
        who = f"Seed {result.seed}" if starts > 1 else self._when(result)
        told = [f"{who}: accuracy {accuracy(result.tally)}, loss {show(result.loss, 6)}."]
        if 0 <= index < starts and (first := result.solved_at[index]) is not None:
            told.append(f"Every row was first right at epoch {first:,}.")
        if result.held_out:
            told.append(f"{held_out_words(result.held_out)}.")
        return " ".join(told)

    def warnings(self, result: Trained) -> list[str]:
        """Divergence and zero gradients, which numbers alone do not explain."""
        told = []
        if result.diverged:
            who = counted(result.diverged, "start") if len(result.correct) > 1 else "Training"
            told.append(
                f"{who} diverged: each step overshot by more than the last, until the weights were huge. "
                "Lower the rate."
            )
        if "step" in self.experiment.recipe.layer_activations:
            told.append(
                "Step is flat on both sides of 0, so its gradient is zero: a Step layer, and any layer "
                "before it, cannot learn."
            )
        return told

    def figure(self, run: Run, result: Trained, baseline: Run | None, view: View) -> Figure:
        if len(result.correct) > 1:
            return drawing.histogram.histogram(result, result.tally.total)
        return super().figure(run, result, baseline, view)

    def figures(self, run: Run, result: Trained, baseline: Run | None, view: View) -> list[Figure]:
        """The regions; the hidden points or the histogram; then the loss."""
        subject, is_inputs = run.subject, view.kind == "inputs"
        found = [plane_of(subject, view if is_inputs else View("inputs"))]
        if len(result.correct) > 1:
            regions = replace(found[0], title=f"{found[0].title}, seed {result.seed}")
            found = [regions, self.figure(run, result, None, view)]
        elif not is_inputs:
            found.append(plane_of(subject, view))
        elif subject and subject.network.hidden:
            found.append(plane_of(subject, View()))
        return found + self.companions(result)

    def companions(self, result: Trained) -> list[Figure]:
        return [drawing.curves.loss_curve(result, self.experiment.recipe.epochs)]


def _has_stalled(result: Trained) -> bool:
    losses = [loss for _, loss in result.curve]
    is_flat = len(losses) > 8 and abs(losses[-1] - losses[-len(losses) // 3]) < 1e-3 * losses[-1]
    return is_flat and len(result.correct) == 1 and not (result.tally.is_perfect or result.diverged)
