"""`xor-tui train`."""

import os
import sys
import time
from argparse import Namespace
from collections.abc import Callable
from itertools import repeat

from msgspec.structs import replace
lazy from rich.console import Console
lazy from rich.progress import BarColumn, Progress, TimeRemainingColumn

from xor_tui.cli.data import NETWORK_FLAGS, network_of, refuse_flags, source_of
from xor_tui.cli.output import print_blocks, print_json, refuse_to_replace, tell
from xor_tui.data.source import column_list
from xor_tui.errors import LabError, Refusal
from xor_tui.experiments.default_recipes import usual_training
from xor_tui.experiments.run import unrecorded
from xor_tui.experiments.train import OPTIONS, Train, Trained
from xor_tui.files import write_new
from xor_tui.interrupts import noting_interrupts
from xor_tui.model.training.recipe import OWN_MACHINE, Recipe
from xor_tui.model.training.trainer import Trainer
from xor_tui.model.view import View
from xor_tui.views.diagnosis import cause_line, evidence_blocks, failure_sentences
from xor_tui.views.documents.blocks import Para
from xor_tui.views.kinds.presenter import Context
from xor_tui.views.kinds.train import TrainPresenter
lazy from xor_tui.data.networks.network_file import network_json, network_text
lazy from xor_tui.experiments.diagnosis.diagnose import diagnosed

PROGRESS_SECONDS = 0.2
OTHER_SPELLINGS = frozendict({("loss", "mse"): "squared", ("optimizer", "sgd"): "gd"})
HOW_TO_STOP = "Ctrl+C stops and keeps it."  # short: an echoed ^C must not wrap the line


def train(options: Namespace) -> None:
    experiment = _experiment(options)
    experiment.check_size(OWN_MACHINE)
    if options.save and not options.save.absolute().parent.is_dir():
        raise Refusal(f"There is no folder {options.save.parent} to save in.")
    refuse_to_replace(options.save, options.force)
    trainer = experiment.trainer(cores=os.process_cpu_count() or 1)
    _advance(trainer)
    trained, shows = experiment.result_of(trainer, is_final=True), TrainPresenter(experiment)
    run = unrecorded("", experiment, trained)
    if not options.json:
        print_blocks([*shows.method(), *shows.blocks(run, trained, Context())], options.ascii)
        sys.stdout.flush()
    if options.save and trained.network:
        write_new(options.save, network_text(trained.network), replace=options.force)
        tell(f"Wrote {options.save}")
    if trainer.finished and trained.has_failed and not options.no_diagnosis:
        with noting_interrupts() as is_interrupted:
            trained = diagnosed(experiment, trainer, stop=is_interrupted)
    if options.json:
        print_json(_json(trainer, trained))
        for sentence in failure_sentences(trained):
            tell(sentence)
    else:
        blocks = [Para(cause_line(trained)), *evidence_blocks(trained)] if trained.diagnosis else []
        if len(trained.correct) > 1:
            blocks.append(shows.figure(run, trained, None, View()))
        if blocks:
            print_blocks(blocks, options.ascii)
    if options.save and not trained.network:
        raise LabError("Training diverged, so there is no network to save.")


def _json(trainer: Trainer, trained: Trained) -> dict[str, object]:
    causes = trained.causes or repeat(None)
    results = zip(trainer.losses().tolist(), trained.correct, trained.solved_at, causes)
    rows = trained.tally.total
    runs = [  # an infinite loss prints as null
        {"seed": seed, "loss": loss, "accuracy": correct / rows, "solved_at": epoch, "cause": cause}
        for seed, (loss, correct, epoch, cause) in enumerate(results, trainer.recipe.seed)
    ]
    network = trained.network and network_json(trained.network)
    content: dict[str, object] = {
        "solved": trained.solved,
        "epochs": trained.epoch,
        "runs": runs,
        "network": network,
        "recipe": _recipe_json(trainer.recipe),
        "diagnosis": trained.diagnosis,
    }
    if trained.held_out:
        content["held_out"] = f"{trained.held_out.correct} of {trained.held_out.total}"
        content["held_out_loss"] = dict(trained.held_out_curve).get(trained.epoch)
    return content


def _recipe_json(recipe: Recipe) -> dict[str, object]:
    shape: dict[str, object] = (
        {} if recipe.network else {"hidden": recipe.hidden, "activations": recipe.activations}
    )
    shape |= {} if recipe.init_scale is None else {"init_scale": recipe.init_scale}
    shape |= {"layers_without_bias": [depth + 1 for depth in recipe.unbiased]} if recipe.unbiased else {}
    return shape | {name: getattr(recipe, name) for name in OPTIONS} | {"loss": recipe.loss_name}


def _experiment(options: Namespace) -> Train:
    source = source_of(options)
    flags = {name: typed.lower() for name in OPTIONS if isinstance(typed := getattr(options, name), str)}
    flags = {name: OTHER_SPELLINGS.get((name, typed), typed) for name, typed in flags.items()}
    usual = usual_training(source, flags.get("optimizer", "gd"), is_fresh=not options.network)
    experiment = replace(usual, shuffle="yes" if options.shuffle else "no", **flags)
    if options.network:
        reason = "cannot go with --network, which is one start of a given shape"
        refuse_flags(options, ("seeds", "hidden", "features", "init_scale", "no_bias"), reason)
        return replace(experiment, network=network_of(options, source, will_train=True), is_imported=True)
    refuse_flags(options, NETWORK_FLAGS, "is for a --network file")
    if options.hidden is not None:
        experiment = replace(
            experiment, hidden=() if options.hidden in ("0", "", "none") else tuple(options.hidden.split(","))
        )
    return replace(
        experiment,
        init_scale=options.init_scale or "",
        bias="no" if options.no_bias else "yes",
        activations=tuple((options.activation or "tanh").split(",")),
        features=column_list((options.features or "").lower().replace(" ", "")),
    )


def _advance(trainer: Trainer) -> None:
    """Ctrl+C ends training between two epochs, and keeps what it has."""
    with noting_interrupts() as is_interrupted:

        def advance_briefly() -> bool:
            due = time.monotonic() + PROGRESS_SECONDS
            trainer.advance(trainer.recipe.epochs, lambda: time.monotonic() > due)
            return not (trainer.finished or is_interrupted())

        if advance_briefly():
            _with_progress(trainer, advance_briefly)
    if not trainer.finished:
        tell(f"Stopped after {trainer.epoch:,} epochs.")


def _with_progress(trainer: Trainer, advance: Callable[[], bool]) -> None:
    # Most training is over before Rich could be imported.
    columns = "Epoch {task.completed:,} of {task.total:,}", BarColumn(10), TimeRemainingColumn(), HOW_TO_STOP
    console = Console(stderr=True)
    with Progress(
        *columns, console=console, auto_refresh=False, transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task("", total=trainer.recipe.epochs, completed=trainer.epoch)
        while advance():
            bar.update(task, completed=trainer.epoch, refresh=True)
