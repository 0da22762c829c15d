"""Training in words and pictures."""

from dataclasses import replace
from statistics import median
from typing import final, override

from xor_tui.data.source import input_names, source_name
from xor_tui.experiments.kind import Subject
from xor_tui.experiments.replay import Replay
from xor_tui.experiments.run import Run
from xor_tui.experiments.train import Train, Trained, as_trained
from xor_tui.model.network import activation_title
from xor_tui.model.numbers import percent, show
from xor_tui.model.training.recipe import wilson_interval
from xor_tui.model.view import View
from xor_tui.views.diagnosis import failure_sentences
from xor_tui.views.documents.blocks import Block, Figure, Para, Table
from xor_tui.views.kinds.presenter import Context, Presenter, Worksheet, accuracy, held_out_words, plane_of
lazy from xor_tui.views.pictures import curves, histogram


@final
class TrainPresenter(Presenter[Train, Trained]):
    @override
    def worksheet(self, context: Context) -> Worksheet:
        recipe, data = self.experiment.recipe, self.experiment.data
        arriving, *hidden, _ = recipe.widths(len(input_names(data)))
        shape = f"{arriving} inputs, {' then '.join(map(str, hidden)) or 'no'} hidden units and 1 output"
        return Worksheet("Worksheet", f"{shape} train for {recipe.epochs:,} epochs on {source_name(data)}.")

    @override
    def headline(self, result: Trained) -> str:
        if len(result.correct) > 1 and self._is_about_accuracy(result):
            return f"median {_spread(result)[1]}"
        if len(result.correct) > 1:
            return f"{result.solved:,} of {len(result.correct):,} solved"
        return "diverged" if result.diverged else percent(result.tally.correct, result.tally.total)

    def achieved(self, result: Trained) -> str:
        starts, tally = len(result.correct), result.tally
        if starts == 1:
            return "Diverged" if result.diverged else f"{tally.correct:,} of {tally.total:,} right"
        if self._is_about_accuracy(result):
            return f"{starts:,} starts, {self.headline(result)} right"
        task = "XOR" if self.experiment.data in ("corners", "xor") else "it"
        return f"{result.solved:,} of {starts:,} starts learned {task}"

    @override
    def sentences(self, result: Trained, baseline: Run | None) -> str:
        return f"{self.achieved(result)}, after {result.epoch:,} epochs."

    @override
    def set_up(self, subject: Subject | None) -> list[str]:
        return [*super().set_up(subject), "trained"]

    @override
    def method(self) -> list[Block]:
        given, recipe = self.experiment, self.experiment.recipe
        drawn = f"{given.start} weights" + f" of scale {given.init_scale}" * bool(given.init_scale)
        start = "the given weights" if recipe.network else f"{drawn}, from seed {recipe.seed}"
        shape = "-".join(map(str, recipe.widths(len(input_names(given.data)))))
        activations = map(activation_title, dict.fromkeys(recipe.layer_activations[:-1]))
        batches = "shuffled batches" if recipe.shuffle else "batches"
        low, high = recipe.network.targets if recipe.network else ("", "")
        options = [
            f"{recipe.loss_name} loss"
            + f" towards scores of {low} and {high}" * (recipe.output == "identity"),
            f"Adam, rate {given.rate}"
            if recipe.optimizer == "adam"
            else f"rate {given.rate}, momentum {given.momentum}",
            *([f"L1 {given.l1}"] if recipe.l1 else []),
            *([f"L2 {given.l2}"] if recipe.l2 else []),
            f"{batches} of {recipe.batch}" if recipe.batch else "the whole data per update",
        ]
        unbiased = [f"no bias in layer {depth + 1}" for depth in recipe.unbiased]
        if len(unbiased) == len(recipe.layer_activations):
            unbiased = ["no biases"]
        network = ", ".join([shape, *activations, *recipe.input_features, *unbiased])
        return [Para(f"Trained from {start}: {', '.join(options)}. Network: {network}.")]

    @property
    @override
    def is_stored(self) -> bool:
        return True

    @override
    def blocks(self, run: Run, result: Trained, context: Context) -> list[Block]:
        told = self._shares(result) if len(result.correct) > 1 else []
        if result.loss is not None:
            told.append(self.start_sentence(result))
        return [Para(sentence) for sentence in told + failure_sentences(result)]

    def _is_about_accuracy(self, result: Trained) -> bool:
        """A table is solved or not. On noisy data, every row right can be the wrong thing to ask for."""
        return not isinstance(self.experiment.data, str) and result.solved < len(result.correct)

    def _when(self, result: Trained) -> str:
        return f"Epoch {result.epoch:,} of {self.experiment.recipe.epochs:,}"

    def _shares(self, result: Trained) -> list[str]:
        solved, starts = result.solved, len(result.correct)
        if self._is_about_accuracy(result):
            lowest, middle, highest = _spread(result)
            told = [
                f"{self._when(result)}: the median accuracy of {starts:,} starts is {middle}, "
                f"from {lowest} to {highest}."
            ]
            return [*told, f"{solved:,} of them get every row right."] if solved else told
        low, high = (f"{100 * end:.1f}%" for end in wilson_interval(solved, starts))
        share = f"{percent(solved, starts)} (very many starts would likely give {low} to {high})"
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
        who = f"The start with seed {result.seed}" if starts > 1 else self._when(result)
        told = [f"{who}: accuracy {accuracy(result.tally)}, loss {show(result.loss, 6)}."]
        if 0 <= index < starts and (first := result.solved_at[index]) is not None:
            told.append(f"Every row was first right at epoch {first:,}.")
        if result.held_out:
            loss = dict(result.held_out_curve).get(result.epoch) if starts == 1 else None
            told.append(
                held_out_words(result.held_out, self.experiment.is_imported)
                + ("." if loss is None else f", loss {show(loss)}.")
            )
        return " ".join(told)

    @override
    def figure(self, run: Run, result: Trained, baseline: Run | None, view: View) -> Figure:
        if len(result.correct) > 1:
            if self._is_about_accuracy(result):
                return histogram.accuracies(result)
            return histogram.histogram(result, result.tally.total)
        return super().figure(run, result, baseline, view)

    @override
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

    @override
    def companions(self, result: Trained) -> list[Figure]:
        return [curves.loss_curve(result, self.experiment.recipe.epochs, result.held_out_curve)]


def replay_table(replay: Replay) -> Table:
    """A few moments of one start's training."""
    last, rows = len(replay.epochs) - 1, []
    for place in dict.fromkeys(last * eighths // 8 for eighths in (0, 1, 2, 4, 8)):
        result = as_trained(replay.at(place).outcome)
        assert result
        loss = "diverged" if result.loss is None else show(result.loss, 6)
        rows.append([f"{result.epoch:,}", accuracy(result.tally), loss])
    return Table(["epoch", "accuracy", "loss"], rows)


def _spread(result: Trained) -> tuple[str, str, str]:
    """The lowest, the median and the highest accuracy."""
    counts, rows = sorted(result.correct), result.tally.total
    return percent(counts[0], rows), percent(round(2 * median(counts)), 2 * rows), percent(counts[-1], rows)
