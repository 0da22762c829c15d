"""What every kind of experiment provides. Kinds are `@final`, so mypy names a method that one lacks."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import NamedTuple, Self, override

from xor_tui.data.source import Cloud, CsvFile, Source, TableRow, checked_source, input_names, table_rows
from xor_tui.errors import Refusal
from xor_tui.experiments.guesses import Guessable, MarkedGuess
from xor_tui.experiments.values import Value, Vector, agree
from xor_tui.model.network import SMOOTH, Frozen, Network, checked
lazy from xor_tui.data import loading
lazy from xor_tui.model import evaluate

WORKSHEET_ROWS = 16


class Tally(Frozen, frozen=True, array_like=True):
    correct: int
    total: int

    @property
    def is_sound(self) -> bool:
        return 0 <= self.correct <= self.total

    @property
    def is_perfect(self) -> bool:
        return self.correct == self.total


class Subject(NamedTuple):
    """A network on its data."""

    network: Network
    data: Source
    trained_on: tuple[Cloud, ...] = ()  # the clouds that these weights have learned from
    is_imported: bool = False  # from a file or an old log, so they may have learned from any row

    def held_out(self) -> Tally | None:
        """The score on the held-out rows, less any that these weights were once trained on."""
        source = self.data
        if isinstance(source, str) or not source.hold_out or not (data := loading.load(source)).held_out:
            return None
        # A cloud's first rows stay put when its size, noise or held-out share changes.
        cloud = (source.name, source.seed) if isinstance(source, Cloud) else None
        same = (each for each in self.trained_on if (each.name, each.seed) == cloud)
        first = max([data.used, *(loading.load(each).used for each in same)])
        is_right = evaluate.rows_right(self.network, data)[first:]
        return Tally(int(is_right.sum()), len(is_right))


class Result(Frozen, frozen=True, tag_field="kind"):
    @abstractmethod
    def facts(self) -> dict[str, Vector]:
        """Its numbers, by the names that lessons and guesses use."""

    def values(self) -> Iterable[Value]:
        return (value for vector in self.facts().values() for value in vector)

    @property
    def tally(self) -> Tally | None:
        """The rows that came out right, where there is one such count."""
        return None

    @property
    def has_stuck_start(self) -> bool:
        return False


class Template(Frozen, frozen=True, tag_field="kind"):
    """An entry under a lesson's [experiments]. Any text in it may name a knob."""

    @abstractmethod
    def check(self) -> None:
        """Refuse what no lesson may hold."""

    @property
    def source(self) -> Source | None:
        return None

    @property
    def given(self) -> Subject | None:
        """The network that it starts from."""
        return None


class Kind[Own: Result](Template, frozen=True):
    @abstractmethod
    def ready(self) -> Self:
        """The experiment in its one spelling, or a refusal that says what is wrong with it."""

    @abstractmethod
    def guessables(self) -> list[Guessable]: ...

    @abstractmethod
    def perform(self) -> Own: ...

    @abstractmethod
    def could_give(self, result: Result) -> bool:
        """Whether a stored result has the type and the shape that views rely on. It computes nothing."""

    @override
    def check(self) -> None:
        if isinstance(self.source, CsvFile):
            raise Refusal("a lesson cannot name a file. Use built-in data.")
        self.ready()

    def made(self, learned: Iterable[Subject]) -> Self:
        """The experiment that a filled template stands for."""
        return self.ready()

    def choices(self) -> dict[str, str]:
        """What sets it apart from another experiment, besides its data and its network."""
        return {"kind": str(self.__struct_config__.tag)}

    def subject(self, result: Own) -> Subject | None:
        """The network that a result is about."""
        return self.given

    def learned(self, result: Own) -> Subject | None:
        """A network that training brought to every row right."""
        return None

    @property
    def is_quick(self) -> bool:
        """Whether it can be computed and drawn between two keys."""
        if not (given := self.given):
            return False
        return 0 < _known_rows(given.data) <= 1000 and given.network.size <= 200

    def marks(self, guesses: dict[str, Vector], result: Own) -> list[MarkedGuess]:
        facts = result.facts()
        return [
            MarkedGuess(asked, guess, actual, asked.is_right(guess, actual))
            for asked in self.guessables()
            if (guess := guesses.get(asked.fact)) and (actual := facts.get(asked.fact))
        ]

    def disputed(self, recorded: Own, is_version_1: bool) -> list[str]:
        """The facts of a recorded result that doing it again does not bear out."""
        if recorded == (true := self.perform()):
            return []
        mine, theirs = recorded.facts(), true.facts()
        # Version 1 wrote a float without its ~ when the float was short, as tanh(20) is.
        layers = self.given.network.layers if self.given else ()
        all_rounded = is_version_1 and any(layer.activation in SMOOTH for layer in layers)
        return [
            name
            for name in theirs | mine
            if not agree(theirs.get(name, ()), mine.get(name, ()), all_rounded=all_rounded)
        ]


def fitting(network: Network, data: Source) -> tuple[Network, Source]:
    """Both in their one spelling, or a refusal."""
    network, data = checked(network), checked_source(data)
    if network.inputs != len(input_names(data)):
        raise Refusal(
            f"The network takes {network.inputs} inputs, but the data has {len(input_names(data))}."
        )
    return network, data


def worksheet_rows(data: Source) -> tuple[TableRow, ...]:
    """The rows of a table that is small enough to predict row by row."""
    rows = table_rows(data) if isinstance(data, str) else ()
    return rows if len(rows) <= WORKSHEET_ROWS else ()


def _known_rows(data: Source) -> int:
    """0 for a file that would have to be read."""
    if isinstance(data, Cloud):
        return data.points
    return len(data.rows if isinstance(data, CsvFile) else table_rows(data))
