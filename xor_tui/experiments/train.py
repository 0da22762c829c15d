"""Training from one start or from many. The lab and the command both get their recipe here."""

from functools import lru_cache, reduce
from math import isfinite, isinf
from typing import Literal, Self, final, override

from msgspec.structs import replace

from xor_tui.data.source import Cloud, CsvFile, Source, checked_source
from xor_tui.errors import LabError, Refusal, quoted
from xor_tui.experiments.apply import Apply
from xor_tui.experiments.causes import Cause, Diagnosis, Remedy
from xor_tui.experiments.guesses import Guessable
from xor_tui.experiments.kind import Kind, Result, Subject, Tally, fitting
from xor_tui.experiments.values import Vector
from xor_tui.model.network import MOST_UNITS, Network, activation_name
from xor_tui.model.numbers import parse, parse_whole
from xor_tui.model.training.recipe import (
    MOST_EPOCHS,
    MOST_SEEDS,
    OWN_MACHINE,
    SHARED_SERVER,
    Allowance,
    Recipe,
)
lazy from xor_tui.data import loading
lazy from xor_tui.model.training.trainer import Trainer

MOST_RECORDED_SEEDS = 5000  # a run stores two numbers for each
WIDE_GAP = 0.08  # between the accuracy on the training rows and on others
OPTIONS = ("loss", "optimizer", "rate", "momentum", "l1", "l2", "batch", "shuffle", "epochs", "seed", "seeds")

type StoredCurve = tuple[tuple[int, float], ...]


@final
class Trained(Result, frozen=True, tag="training"):
    """Where training stands. `correct` and `solved_at` have an entry per seed."""

    epoch: int
    correct: tuple[int, ...]
    solved_at: tuple[int | None, ...]
    curve: StoredCurve
    seed: int  # the one that `network`, `loss` and the tallies belong to
    network: Network | None = None  # None if it diverged
    loss: float | None = None
    diverged: int = 0
    trained_rows: Tally = Tally(0, 0)
    held_out: Tally | None = None
    held_out_curve: StoredCurve = ()
    # A diagnosis follows the result, so a run that was recorded at once has none.
    causes: tuple[Cause | None, ...] = ()  # for each seed that failed, that of the one examined
    diagnosis: Diagnosis | None = None

    @property
    @override
    def tally(self) -> Tally:
        return self.trained_rows

    @property
    def solved(self) -> int:
        return self.correct.count(self.tally.total)

    @property
    @override
    def has_stuck_start(self) -> bool:
        return self.solved < len(self.correct)

    @property
    def is_worse_held_out(self) -> bool:
        held, trained = self.held_out, self.tally
        if not held or held.total < 10 or held.total - held.correct < 3:
            return False
        return trained.correct / trained.total - held.correct / held.total >= WIDE_GAP

    @property
    def has_failed(self) -> bool:
        return self.has_stuck_start or self.is_worse_held_out

    @override
    def facts(self) -> dict[str, Vector]:
        found: dict[str, Vector] = {"solved": (str(self.solved),)}
        if self.held_out:
            found["held out"] = str(self.held_out.correct), str(self.held_out.total)
        return found


@final
class Train(Kind[Trained], frozen=True, tag="training"):
    data: Source = "corners"
    network: Network | None = None
    hidden: tuple[str, ...] = ("2",)
    activations: tuple[str, ...] = ("tanh",)
    features: tuple[str, ...] = ()
    start: str = "random"
    loss: str = ""
    rate: str = "0.5"
    momentum: str = "0"
    batch: str = "0"
    epochs: str = "2000"
    seed: str = "0"
    seeds: str = "1"
    shuffle: str = "no"
    trained_on: tuple[Cloud, ...] = ()  # what `network` has learned from already
    optimizer: str = "gd"
    l1: str = "0"
    l2: str = "0"
    is_imported: bool = False  # of `network`: see Subject
    init_scale: str = ""
    bias: str = "yes"
    bits: Literal[32, 64] = 64  # see Recipe

    @property
    @override
    def source(self) -> Source:
        return self.data

    @property
    @override
    def given(self) -> Subject | None:
        return Subject(self.network, self.data, self.trained_on, self.is_imported) if self.network else None

    @property
    @override
    def is_quick(self) -> bool:
        return False

    @property
    def recipe(self) -> Recipe:
        if self.start not in ("random", "equal"):
            raise Refusal(f'The start is "random" or "equal", not {quoted(self.start)}.')
        for name, answer in (("Shuffle", self.shuffle), ("Bias", self.bias)):
            if answer not in ("yes", "no"):
                raise Refusal(f'{name} is "yes" or "no", not {quoted(answer)}.')
        activations = tuple(map(activation_name, self.activations))
        return Recipe(
            network=self.network,
            hidden=tuple(parse_whole(units, "A layer's width", 1, MOST_UNITS) for units in self.hidden),
            activations=activations * len(self.hidden) if len(activations) == 1 else activations,
            features=self.features,
            equal_start=self.start == "equal",
            init_scale=float(parse(self.init_scale)) if self.init_scale else None,
            has_biases=self.bias == "yes",
            standardise=isinstance(self.data, CsvFile) and not self.network,
            loss=self.loss,
            rate=float(parse(self.rate)),
            momentum=float(parse(self.momentum)),
            optimizer=self.optimizer,
            l1=float(parse(self.l1)),
            l2=float(parse(self.l2)),
            batch=parse_whole(self.batch, "The batch", 0, 10**9),
            shuffle=self.shuffle == "yes",
            epochs=parse_whole(self.epochs, "The number of epochs", 0, MOST_EPOCHS),
            seed=parse_whole(self.seed, "The seed", 0, 2**32 - 1),
            seeds=parse_whole(self.seeds, "The number of starts", 1, MOST_SEEDS),
            bits=self.bits,
        )

    @override
    def ready(self) -> Self:
        network, data = (
            fitting(self.network, self.data) if self.network else (None, checked_source(self.data))
        )
        result = replace(self, network=network, data=data)
        if result.recipe.seeds > MOST_RECORDED_SEEDS:
            raise Refusal(
                f"The lab records at most {MOST_RECORDED_SEEDS:,} starts; xor-tui train takes more."
            )
        return result

    @override
    def choices(self) -> dict[str, str]:
        found = Kind.choices(self) | {name: getattr(self, name) for name in OPTIONS}
        if not self.network:
            found |= {"widths": "-".join(self.hidden), "activations": ", ".join(self.activations)}
        return found

    @override
    def guessables(self) -> list[Guessable]:
        seeds = self.recipe.seeds
        many, one = f"How many of the {seeds:,} starts will solve it?", "Will it solve it (1 yes, 0 no)?"
        return [Guessable("solved", many if seeds > 1 else one, slack=seeds // 20, is_count=True)]

    def check_size(self, allowance: Allowance) -> None:
        data = loading.load(self.data)
        self.recipe.check_size(data.used, data.points.shape[1], allowance)

    def trainer(self, *, may_stack: bool = True, cores: int = 1) -> Trainer:
        return Trainer(self.recipe, loading.load(self.data), may_stack=may_stack, cores=cores)

    def alone(self, seed: int) -> Train:
        return replace(self, seed=str(seed), seeds="1")

    def afresh(self) -> Train:
        """The same shape, from random weights of the usual size."""
        if not (network := self.network):
            return replace(self, start="random", init_scale="")
        hidden = tuple(str(len(layer.weights)) for layer in network.hidden)
        activations = tuple(layer.activation for layer in network.hidden)
        shape = {"hidden": hidden, "activations": activations, "features": network.features}
        bias = "yes" if any(layer.has_bias for layer in network.layers) else "no"
        return replace(
            self, network=None, trained_on=(), is_imported=False, start="random", bias=bias, **shape
        )

    def changed(self, remedy: Remedy, result: Trained) -> Train:
        """The experiment that tries a remedy for this one's result."""
        return reduce(lambda so_far, part: so_far._with(part, result), remedy.parts, self)

    def _with(self, remedy: Remedy, result: Trained) -> Train:
        values = tuple(remedy.value.split(","))
        match remedy.setting:
            case "activation" if self.network:
                hidden = (replace(layer, activation=remedy.value) for layer in self.network.hidden)
                return replace(self, network=replace(self.network, layers=(*hidden, self.network.layers[-1])))
            case "activation":
                return replace(self, activations=values)
            case "hidden":
                fresh = self.afresh() if self.network else self
                activations = [
                    *(fresh.activations or ["tanh"]),
                    *(fresh.activations[-1:] or ["tanh"]) * len(values),
                ]
                return replace(fresh, hidden=values, activations=tuple(activations[: len(values)]))
            case "adam":
                return replace(self, optimizer="adam", rate=remedy.value, momentum="0")
            case "bias" if self.network:
                layers = tuple(replace(layer, has_bias=True) for layer in self.network.layers)
                return replace(self, network=replace(self.network, layers=layers))
            case "fresh":
                return replace(self.afresh(), seed=remedy.value)
            case "noise" if isinstance(self.data, Cloud):
                return replace(self, data=replace(self.data, noise=float(parse(remedy.value))))
            case "output" if subject := self.subject(result):
                *hidden_layers, last = subject.network.layers
                last = replace(last, weights=(values[:-1],), bias=values[-1:])
                network = replace(subject.network, layers=(*hidden_layers, last))
                return replace(self, network=network, trained_on=subject.trained_on, epochs="0")
            case setting if setting in (*OPTIONS, "bias"):
                return replace(self, **{setting: remedy.value})
        raise Refusal("That change does not fit this training.")

    @override
    def perform(self, allowance: Allowance = OWN_MACHINE) -> Trained:
        self.check_size(allowance)
        trainer = self.trainer()
        trainer.advance(self.recipe.epochs)
        return self.result_of(trainer)

    def result_of(self, trainer: Trainer, seed: int | None = None, *, is_final: bool = False) -> Trained:
        """Where training stands, with the network of one seed: by default, the one with the lowest loss."""
        recipe, rows, losses = trainer.recipe, trainer.data.used, trainer.losses().tolist()
        has_ended = is_final or trainer.finished
        counts = trainer.correct(settle=has_ended or recipe.seeds == 1)
        correct = counts.tolist()
        index = losses.index(min(losses)) if seed is None else seed - recipe.seed
        is_sound = isfinite(losses[index])

        def solved_at(first: int, right: int) -> int | None:
            if first >= 0:
                return first
            return trainer.epoch if right == rows else None  # by a tie

        result = Trained(
            epoch=trainer.epoch,
            correct=tuple(correct),
            solved_at=tuple(map(solved_at, trainer.solved_at.tolist(), correct)),
            curve=stored_curve(trainer.curve()),
            seed=recipe.seed + index,
            network=trainer.network(index) if is_sound else None,
            loss=float(trainer.loss(index)) if is_sound else None,
            diverged=sum(map(isinf, losses)),
            trained_rows=Tally(correct[index], rows),
        )
        subject = self.subject(result)
        held_out = subject and subject.held_out()
        is_unseen = bool(held_out and held_out.total == trainer.data.held_out)
        held_out_curve = stored_curve(trainer.held_out_curve()) if is_unseen else ()
        return replace(result, held_out=held_out, held_out_curve=held_out_curve)

    @override
    def subject(self, result: Trained) -> Subject | None:
        if not result.network:
            return None
        clouds = [self.data] if isinstance(self.data, Cloud) and result.epoch else []
        trained_on = tuple(dict.fromkeys([*self.trained_on, *clouds]))
        return Subject(result.network, self.data, trained_on, self.is_imported)

    @override
    def learned(self, result: Trained) -> Subject | None:
        return self.subject(result) if result.tally.is_perfect else None

    @override
    def could_give(self, result: Result) -> bool:
        if not isinstance(result, Trained):
            return False
        recipe, curves = self.recipe, result.curve + result.held_out_curve
        return (
            result.tally.is_sound
            and result.tally.total > 0
            and (not result.held_out or result.held_out.is_sound)
            and len(result.correct) == len(result.solved_at) == recipe.seeds
            and all(0 <= epoch <= recipe.epochs and 0 <= loss < 1e300 for epoch, loss in curves)
            and len(result.causes) in (0, recipe.seeds)
            and not (result.diagnosis and not result.diagnosis.is_sound)
            and all(0 <= epoch <= recipe.epochs for epoch in result.solved_at if epoch)
            and (result.network is None or fitting(result.network, self.data)[0] == result.network)
        )

    @override
    def disputed(self, recorded: Trained, is_version_1: bool) -> list[str]:
        """Training magnifies rounding, which differs between machines: 1% of the starts may differ."""
        applied = (subject := self.subject(recorded)) and Apply.of(subject)
        if applied and applied.perform().tally != recorded.tally:
            if is_version_1:
                applied.excuse_close_calls()
            return ["accuracy"]
        is_off = abs(recorded.solved - _solved_again(self, is_version_1)) > len(recorded.correct) // 100
        if is_off and self.bits == 32:  # such rounding can decide a single start
            raise LabError("its weights get the recorded result, but training ends otherwise here.")
        return ["solved"] if is_off else []


@lru_cache(maxsize=256)
def _solved_again(experiment: Train, is_version_1: bool) -> int:
    try:
        experiment.check_size(SHARED_SERVER)
    except Refusal as refusal:
        raise LabError("its training is too large to repeat here.") from refusal
    trainer = experiment.trainer(may_stack=not is_version_1)  # so that it rounds as it did then
    trainer.advance(experiment.recipe.epochs)
    return int((trainer.correct() == trainer.data.used).sum())


def stored_curve(curve: list[tuple[int, float]]) -> StoredCurve:
    return tuple((epoch, float(f"{min(loss, 1e299):.4g}")) for epoch, loss in curve)


def as_training(experiment: object) -> Train | None:
    """Training alone is watched while it runs, so the actions have to tell it from the other kinds."""
    return experiment if isinstance(experiment, Train) else None


def as_trained(result: Result) -> Trained | None:
    return result if isinstance(result, Trained) else None
