"""The kinds of experiment. In a lesson any entry may name a knob; in a run every entry is a value."""

from functools import lru_cache
from typing import Any, Literal, TypeVar

from msgspec import Struct
from msgspec.structs import astuple, replace

from xor_tui.data.source import (
    Cloud,
    CsvFile,
    Source,
    TableRow,
    checked_source,
    input_names,
    table_rows,
    truth_table,
)
from xor_tui.errors import Refusal, quoted
from xor_tui.model.network import Frozen, Layer, Network, activation_name, checked
from xor_tui.model.numbers import exact, parse, parse_whole
from xor_tui.model.recipe import Recipe

MOST_GRID_POINTS = 2_000_000
MOST_RECORDED_SEEDS = 5000
WORKSHEET_ROWS = 16


class Kind(Frozen, frozen=True, tag_field="kind"):
    pass


class Apply(Kind, frozen=True, tag="network"):
    network: Network
    data: Source = "corners"
    ask: tuple[Literal["collapsed", "midpoint"], ...] = ()


class Learned(Kind, frozen=True, tag="learned"):
    """The student's latest trained network, with another activation or ("learned") its own."""

    activation: str


class Grid(Kind, frozen=True, tag="grid"):
    range: str
    spacing: str

    @property
    def steps(self) -> int:
        return int(parse(self.range) / parse(self.spacing))


class FindOrder(Kind, frozen=True, tag="order"):
    data: str


class GradientStep(Kind, frozen=True, tag="gradient"):
    network: Network
    rate: str
    data: Source = "corners"

    @property
    def recipe(self) -> Recipe:
        return Recipe(self.network, loss="squared", rate=float(parse(self.rate)), epochs=1)


class Train(Kind, frozen=True, tag="training"):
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

    @property
    def recipe(self) -> Recipe:
        if self.start not in ("random", "equal"):
            raise Refusal(f'The start is "random" or "equal", not {quoted(self.start)}.')
        return Recipe(
            network=self.network,
            hidden=tuple(parse_whole(units, "A width", 1, 64) for units in self.hidden),
            activations=tuple(map(activation_name, self.activations)),
            features=self.features,
            equal_start=self.start == "equal",
            standardise=isinstance(self.data, CsvFile) and not self.network,
            loss=self.loss,
            rate=float(parse(self.rate)),
            momentum=float(parse(self.momentum)),
            batch=parse_whole(self.batch, "The batch", 0, 10**6),
            epochs=parse_whole(self.epochs, "The number of epochs", 1, 10**8),
            seed=parse_whole(self.seed, "The seed", 0, 10**9),
            seeds=parse_whole(self.seeds, "The number of starts", 1, MOST_RECORDED_SEEDS),
        )


Experiment = Apply | Grid | FindOrder | GradientStep | Train
Template = Experiment | Learned
Part = TypeVar("Part")


def entries(part: object) -> list[str]:
    """Every text entry of a template, in order."""
    if isinstance(part, str):
        return [part]
    inner = astuple(part) if isinstance(part, Struct) else part if isinstance(part, tuple) else ()
    return [entry for each in inner for entry in entries(each)]


def fill(part: Part, values: dict[str, str]) -> Part:
    """A template with `s` and `-s` replaced by that knob's value."""
    filled: Any = part
    if isinstance(part, str):
        negated = part.startswith("-") and part[1:] in values
        filled = exact(-parse(values[part[1:]])) if negated else values.get(part, part)
    elif isinstance(part, tuple):
        filled = tuple(fill(each, values) for each in part)
    elif isinstance(part, Kind | Network | Layer):
        filled = type(part)(*fill(astuple(part), values))
    return filled  # type: ignore[no-any-return]


@lru_cache(maxsize=4096)
def ready(experiment: Experiment) -> Experiment:
    """The experiment in its one spelling, or a refusal that says what is wrong with it."""
    if isinstance(experiment, Grid):
        if parse(experiment.spacing) <= 0 or parse(experiment.range) < 0:
            raise Refusal("The spacing must be above 0, and the range at least 0.")
        if (points := (2 * experiment.steps + 1) ** 3) > MOST_GRID_POINTS:
            size = f"{points:,}" if points < 10**16 else "over 10^16"
            raise Refusal(
                f"That grid has {size} points; the limit is {MOST_GRID_POINTS:,}. Widen the spacing."
            )
        return experiment
    if isinstance(experiment, FindOrder):
        if not truth_table(experiment.data):
            raise Refusal(f"Only a Boolean function has an order, and {quoted(experiment.data)} is none.")
        return experiment
    data = checked_source(experiment.data)
    network = experiment.network and checked(experiment.network)
    if network and network.inputs != len(input_names(data)):
        raise Refusal(
            f"The network takes {network.inputs} inputs, but the data has {len(input_names(data))}."
        )
    result = replace(experiment, data=data, network=network)
    if isinstance(result, Apply):
        _check_questions(result)
    elif result.recipe and isinstance(result, GradientStep) and not worksheet_rows(data):
        raise Refusal(
            f"A gradient step shows every number, so its data is a table of at most {WORKSHEET_ROWS} rows."
        )
    return result


def _check_questions(experiment: Apply) -> None:
    if "midpoint" in experiment.ask and not any(row.label for row in worksheet_rows(experiment.data)):
        raise Refusal('ask = ["midpoint"] needs a small table with a class-1 row.')


def worksheet_rows(data: Source) -> tuple[TableRow, ...]:
    """The rows of a table that is small enough to predict row by row."""
    rows = table_rows(data) if isinstance(data, str) else ()
    return rows if len(rows) <= WORKSHEET_ROWS else ()


def is_quick(experiment: Experiment) -> bool:
    """Whether it can be computed and drawn between two keys."""
    if not isinstance(experiment, Apply | GradientStep):
        return False
    data = experiment.data
    rows = (
        data.points
        if isinstance(data, Cloud)
        else len(data.rows if isinstance(data, CsvFile) else table_rows(data))
    )
    return 0 < rows <= 1000 and experiment.network.size <= 200
