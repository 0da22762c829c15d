"""`xor-tui train`."""

import sys
import time
from argparse import Namespace
from functools import partial

from xor_tui.cli.data import refuse_flags, source_of
from xor_tui.cli.output import print_blocks, print_json, refuse_to_replace, tell
from xor_tui.data.loading import load
from xor_tui.data.network_file import network_json, network_text, read_network
from xor_tui.data.source import CsvFile, Source
from xor_tui.errors import LabError, Refusal
from xor_tui.experiments.training_session import outcome_of
from xor_tui.files import write_new
from xor_tui.interrupts import noting_interrupts
from xor_tui.model.network import MOST_UNITS, activation_name
from xor_tui.model.numbers import parse, parse_whole
from xor_tui.model.recipe import MOST_EPOCHS, MOST_SEEDS, OWN_MACHINE, Recipe
from xor_tui.model.training import Trainer
from xor_tui.views.training import training_blocks, warnings

PROGRESS_SECONDS = 0.2


def train(options: Namespace) -> None:
    source = source_of(options)
    recipe, data = _recipe(options, source), load(source)
    recipe.check_size(data.used, data.points.shape[1], OWN_MACHINE)
    if options.save and not options.save.absolute().parent.is_dir():
        raise Refusal(f"There is no folder {options.save.parent} to save in.")
    refuse_to_replace(options.save, options.force)
    trainer = Trainer(recipe, data)
    _advance(trainer)
    outcome = outcome_of(trainer, is_final=True)
    trained = outcome.trained
    assert trained
    if options.json:
        results = zip(trainer.losses().tolist(), trained.correct, trained.solved_at)
        runs = [
            {
                "seed": seed,
                "loss": loss,
                "accuracy": correct / data.used,
                "solved_at": epoch,
            }  # an infinite loss prints as null
            for seed, (loss, correct, epoch) in enumerate(results, recipe.seed)
        ]
        network = trained.network and network_json(trained.network)
        held_out = {"held_out": outcome.facts["held out"]} if "held out" in outcome.facts else {}
        print_json(
            {
                "solved": int(outcome.facts["solved"]),
                "epochs": trained.epoch,
                "runs": runs,
                "network": network,
            }
            | held_out
        )
        for warning in warnings(recipe, trained):
            tell(warning)
    else:
        blocks = training_blocks(recipe, outcome)
        if recipe.seeds > 1:
            from xor_tui.views.histogram import histogram

            blocks.append(histogram(trained, data.used))
        print_blocks(blocks, options.ascii)
    if options.save and not trained.network:
        raise LabError("Training diverged, so there is no network to save.")
    if options.save and trained.network:
        write_new(options.save, network_text(trained.network), replace=options.force)
        tell(f"Wrote {options.save}")


def _recipe(options: Namespace, source: Source) -> Recipe:
    if options.network:
        refuse_flags(
            options,
            ("seeds", "hidden", "activation"),
            "cannot go with --network, which is one start of a given shape",
        )
    widths = [] if options.hidden in ("0", "", "none") else (options.hidden or "2").split(",")
    activations = tuple(map(activation_name, (options.activation or "tanh").split(",")))
    return Recipe(
        network=options.network and read_network(options.network),
        hidden=tuple(parse_whole(width, "A layer's width", 1, MOST_UNITS) for width in widths),
        activations=activations * len(widths) if len(activations) == 1 else activations,
        standardise=isinstance(source, CsvFile) and not options.network,
        loss=(options.loss or "").lower(),
        rate=float(parse(options.rate)),
        momentum=float(parse(options.momentum)),
        batch=parse_whole(options.batch, "--batch", 1, 10**9) if options.batch else 0,
        shuffle=options.shuffle,
        epochs=parse_whole(options.epochs, "--epochs", 0, MOST_EPOCHS),
        seed=parse_whole(options.seed, "--seed", 0, 2**32 - 1),
        seeds=parse_whole(options.seeds or "1", "--seeds", 1, MOST_SEEDS),
    )


def _is_past(due: float) -> bool:
    return time.monotonic() > due


def _advance(trainer: Trainer) -> None:
    """Ctrl+C ends training between two epochs, and keeps what it has."""
    shown = ""
    with noting_interrupts() as is_interrupted:
        while not (trainer.finished or is_interrupted()):
            trainer.advance(trainer.recipe.epochs, partial(_is_past, time.monotonic() + PROGRESS_SECONDS))
            if sys.stderr.isatty() and not trainer.finished:
                shown = (
                    f"Epoch {trainer.epoch:,} of {trainer.recipe.epochs:,}. Ctrl+C stops, and keeps "
                    "the result."
                )
                print(f"\r{shown}", end="", file=sys.stderr, flush=True)
    if shown:
        print("\r" + " " * (len(shown) + 2) + "\r", end="", file=sys.stderr)
    if not trainer.finished:
        tell(f"Stopped after {trainer.epoch:,} epochs.")
