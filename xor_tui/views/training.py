"""Training in words and numbers."""

from statistics import median

from xor_tui.experiments.kinds import GradientStep
from xor_tui.experiments.run import Outcome, Trained
from xor_tui.model.numbers import counted, parse, percent, show, show_vector
from xor_tui.model.recipe import Recipe, wilson_interval
from xor_tui.views.blocks import Block, Para, Table
from xor_tui.views.formulas import arriving_names, unit_names
from xor_tui.views.tables import accuracy


def training_blocks(recipe: Recipe, outcome: Outcome) -> list[Block]:
    return [Para(sentence) for sentence in training_sentences(recipe, outcome)]


def training_sentences(recipe: Recipe, outcome: Outcome) -> list[str]:
    trained = outcome.trained
    assert trained
    starts, told = len(trained.correct), []
    if starts > 1:
        solved = trained.correct.count(outcome.total)
        low, high = (f"{100 * end:.1f}%" for end in wilson_interval(solved, starts))
        told.append(
            f"{_when(recipe, trained)}: {solved:,} of {starts:,} starts solve it, "
            f"{percent(solved, starts)} (95% "
            f"interval {low} to {high})."
        )
        epochs = [
            epoch
            for epoch, correct in zip(trained.solved_at, trained.correct)
            if epoch is not None and correct == outcome.total
        ]
        told += [f"Half of those had solved it by epoch {median(epochs):,.0f}."] if epochs else []
    if trained.loss is not None:
        told.append(start_sentence(recipe, outcome))
    losses = [loss for _, loss in trained.curve]
    is_flat = len(losses) > 8 and abs(losses[-1] - losses[-len(losses) // 3]) < 1e-3 * losses[-1]
    if is_flat and starts == 1 and outcome.correct < outcome.total and not trained.diverged:
        told.append(
            "The loss has stopped falling. Try other starting weights, more units, or another activation."
        )
    return told + warnings(recipe, trained)


def _when(recipe: Recipe, trained: Trained) -> str:
    return f"Epoch {trained.epoch:,} of {recipe.epochs:,}"


def start_sentence(recipe: Recipe, outcome: Outcome) -> str:
    """About the one start whose network the outcome holds."""
    trained = outcome.trained
    assert trained and trained.loss is not None
    starts = len(trained.correct)
    first = (
        trained.solved_at[trained.seed - recipe.seed] if 0 <= trained.seed - recipe.seed < starts else None
    )
    solved_at = "" if first is None else f" Every row was first right at epoch {first:,}."
    who = f"Seed {trained.seed}" if starts > 1 else _when(recipe, trained)
    held_out = f" Held out: {outcome.facts['held out']} right." if "held out" in outcome.facts else ""
    return f"{who}: accuracy {accuracy(outcome)}, loss {show(trained.loss, 6)}.{solved_at}{held_out}"


def warnings(recipe: Recipe, trained: Trained) -> list[str]:
    """Divergence and zero gradients, which numbers alone do not explain."""
    starts, told = len(trained.correct), []
    if trained.diverged:
        who = counted(trained.diverged, "start") if starts > 1 else "Training"
        told.append(
            f"{who} diverged: each step overshot by more than the last, until the weights were huge. "
            "Lower the rate."
        )
    if "step" in recipe.layer_activations:
        told.append(
            "Step is flat on both sides of 0, so its gradient is zero: a Step layer, and any layer "
            "before it, cannot learn."
        )
    return told


def gradient_blocks(experiment: GradientStep) -> list[Block]:
    from xor_tui.data.loading import load
    from xor_tui.model.gradient_step import gradient_step

    network, data = experiment.network, load(experiment.data)
    step = gradient_step(network, data, parse(experiment.rate))
    header = [
        "",
        "input",
        *["h"] * bool(network.hidden),
        "output",
        "target",
        "output's delta",
        *["hidden deltas"] * bool(network.hidden),
    ]
    rows = [
        [
            data.name(row),
            show_vector(data.points[row].tolist()),
            *(show_vector(after[:, row].tolist()) for _, after in step.passes[-2:]),
            show(step.targets.tolist()[row]),
            *(show_vector(deltas[:, row].tolist()) for deltas in step.deltas[:-3:-1]),
        ]
        for row in range(len(data))
    ]
    weights = [
        [
            unit_names(network, each.layer)[each.unit],
            "bias"
            if each.source is None
            else f"on {arriving_names(network, experiment.data, each.layer)[each.source]}",
            *(show(value) for value in (each.old, each.gradient, each.new)),
        ]
        for each in step.weights
    ]
    return [
        Table(header, rows),
        Para(
            "The output's delta is (output - target) times its activation's slope. A hidden unit's "
            "delta is the delta "
            "that it feeds, times the weight between them, times its own slope (for ReLU: 1 above 0, "
            "else 0). A weight's "
            "gradient is the mean, over the rows, of its unit's delta times what it weighs. new = old "
            f"- {experiment.rate}·gradient."
        ),
        Table(["unit", "weight", "old", "gradient", "new"], weights),
        Para(
            f"The loss, the mean of (output - target)^2 / 2, goes from {show(step.loss)} to "
            f"{show(step.new_loss)}."
        ),
    ]
