"""A network applied to data."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace as replace_in
from typing import Annotated, Literal, Self, final, override

from msgspec import Meta
from msgspec.structs import replace

from xor_tui.data.source import Cloud, Source
from xor_tui.errors import Refusal
from xor_tui.experiments.guesses import Guessable, MarkedGuess
from xor_tui.experiments.kind import Kind, Result, Subject, Tally, fitting, worksheet_rows
from xor_tui.experiments.values import Value, Vector, number, stored_vector
from xor_tui.model.network import Frozen, Network
from xor_tui.model.numbers import stored
lazy from xor_tui.data import loading
lazy from xor_tui.model import evaluate

CLOSE_CALL = 1e-9  # of the largest weight


class RowTrace(Frozen, frozen=True):
    """One row of a small table on its way through the network."""

    name: str
    score: Value
    predicted: Annotated[int, Meta(ge=0, le=1)] | None  # None: too close to call
    before: Vector = ()  # the last hidden layer, before and after its activation
    hidden: Vector = ()
    output: Value | None = None  # only without a hidden layer


class Confusion(Frozen, frozen=True, array_like=True):
    zeros_right: int
    zeros_wrong: int
    ones_wrong: int
    ones_right: int
    too_close: int = 0

    @classmethod
    def of(cls, labels: Iterable[int], classes: Iterable[int | None]) -> Confusion:
        pairs = Counter(zip(labels, classes))
        return cls(pairs[0, 0], pairs[0, 1], pairs[1, 0], pairs[1, 1], pairs[0, None] + pairs[1, None])

    @property
    def counts(self) -> tuple[int, ...]:
        return self.zeros_right, self.zeros_wrong, self.ones_wrong, self.ones_right


@final
class Applied(Result, frozen=True, tag="network"):
    confusion: Confusion
    rows: tuple[RowTrace, ...] = ()
    held_out: Tally | None = None
    collapsed: Vector | None = None  # empty where the layers are not all Identity
    midpoint: tuple[Value, Value] | None = None  # the score at the class-1 midpoint, and the mean score

    @property
    @override
    def tally(self) -> Tally:
        counted = self.confusion
        return Tally(counted.zeros_right + counted.ones_right, sum(counted.counts) + counted.too_close)

    @override
    def values(self) -> Iterable[Value]:
        """Without naming them: opening a log asks this of every run."""
        for row in self.rows:
            yield from (row.score, *row.before, *row.hidden)
            if row.output is not None:
                yield row.output
        yield from (*(self.collapsed or ()), *(self.midpoint or ()))

    @override
    def facts(self) -> dict[str, Vector]:
        found: dict[str, Vector] = {}
        for row in self.rows:
            if row.hidden:
                found[f"Wx {row.name}"], found[f"h {row.name}"] = row.before, row.hidden
            found[f"score {row.name}"] = (row.score,)
            if row.predicted is not None:
                found[f"class {row.name}"] = (str(row.predicted),)
            if row.output is not None:
                found[f"output {row.name}"] = (row.output,)
        for unit, values in enumerate(zip(*(row.hidden for row in self.rows)), 1):
            found[f"h{unit}"] = values
        found["confusion"] = tuple(map(str, self.confusion.counts))
        if self.confusion.too_close:
            found["too close"] = (str(self.confusion.too_close),)
        if self.held_out:
            found["held out"] = str(self.held_out.correct), str(self.held_out.total)
        if self.collapsed is not None:
            found["collapsed"] = self.collapsed
        if self.midpoint:
            found["midpoint"], found["mean"] = self.midpoint[:1], self.midpoint[1:]
        return found


@final
class Apply(Kind[Applied], frozen=True, tag="network"):
    network: Network
    data: Source = "corners"
    ask: tuple[Literal["collapsed", "midpoint", "why"], ...] = ()
    trained_on: tuple[Cloud, ...] = ()
    is_imported: bool = False

    @classmethod
    def of(cls, subject: Subject) -> Apply:
        return cls(subject.network, subject.data, (), subject.trained_on, subject.is_imported)

    @property
    @override
    def source(self) -> Source:
        return self.data

    @property
    @override
    def given(self) -> Subject:
        return Subject(self.network, self.data, self.trained_on, self.is_imported)

    @override
    def ready(self) -> Self:
        network, data = fitting(self.network, self.data)
        if "midpoint" in self.ask and not any(row.label for row in worksheet_rows(data)):
            raise Refusal('ask = ["midpoint"] needs a small table with a class-1 row.')
        return replace(self, network=network, data=data)

    @property
    def _width(self) -> int:
        """Of the last hidden layer."""
        return len(self.network.hidden[-1].weights) if self.network.hidden else 0

    @override
    def guessables(self) -> list[Guessable]:
        found = []
        for name, _, _ in worksheet_rows(self.data):
            if self._width:
                found.append(Guessable(f"h {name}", f"h for {name}", self._width, name))
            found.append(Guessable(f"class {name}", f"The class for {name}", row=name, is_class=True))
        if "collapsed" in self.ask:
            found.append(
                Guessable("collapsed", "The one map, as (weights..., bias)", self.network.inputs + 1)
            )
        if "midpoint" in self.ask:
            found.append(Guessable("midpoint", "The score at the class-1 midpoint"))
            found.append(Guessable("mean", "The mean of the class-1 scores"))
        return found

    @override
    def perform(self) -> Applied:
        network, data = self.network, loading.load(self.data)
        names = [row.name for row in worksheet_rows(self.data)]
        traces = evaluate.trace(network, data, range(len(names))) if names else []
        rows = tuple(map(self._row, names, traces))
        result = self.counted(rows)
        if "collapsed" in self.ask:
            result = replace(result, collapsed=stored_vector(evaluate.collapsed(network) or ()))
        if "midpoint" in self.ask:
            score, mean = evaluate.midpoint_scores(network, data)
            result = replace(result, midpoint=(stored(score), stored(mean)))
        return result

    def counted(self, rows: tuple[RowTrace, ...] = ()) -> Applied:
        """Without `rows`, the counts alone: they cost far less than exact values do."""
        data, classes = loading.load(self.data), [row.predicted for row in rows] or self._classes()
        return Applied(Confusion.of(data.labels[: data.used].tolist(), classes), rows, self.given.held_out())

    def _classes(self) -> list[int | None]:
        network, data = self.network, loading.load(self.data)
        verdicts = zip(evaluate.classify(network, data).tolist(), evaluate.too_close(network, data).tolist())
        return [None if is_too_close else predicted for predicted, is_too_close in verdicts]

    def _row(self, name: str, trace: evaluate.Trace) -> RowTrace:
        row = RowTrace(name, stored(trace.score), None if trace.too_close else trace.predicted)
        if not self._width:
            return replace(row, output=stored(trace.layers[-1][1][0]))
        before, hidden = map(stored_vector, trace.layers[-2])
        return replace(row, before=before, hidden=hidden)

    @override
    def could_give(self, result: Result) -> bool:
        width = self._width
        return (
            isinstance(result, Applied)
            and min(*result.confusion.counts, result.confusion.too_close) >= 0
            and result.tally.total > 0
            and (not result.held_out or result.held_out.is_sound)
            and [row.name for row in result.rows] == [row.name for row in worksheet_rows(self.data)]
            and all(len(row.before) == len(row.hidden) == width for row in result.rows)
        )

    @override
    def marks(self, guesses: dict[str, Vector], result: Applied) -> list[MarkedGuess]:
        rows = {row.name: row for row in result.rows}
        found: dict[str, MarkedGuess] = {}
        for mark in Kind.marks(self, guesses, result):
            if mark.asked.row and not mark.is_right:
                stage = self._stage(mark, rows[mark.asked.row], found.get(f"h {mark.asked.row}"))
                mark = replace_in(mark, stage=stage)
            found[mark.asked.fact] = mark
        return list(found.values())

    def _stage(self, mark: MarkedGuess, row: RowTrace, hidden_mark: MarkedGuess | None) -> str:
        """Where a wrong guess first went wrong, if that can be told."""
        if mark.asked.is_class:
            if hidden_mark is None:
                return ""
            return "score" if hidden_mark.is_right else hidden_mark.stage
        guess, before, after = (list(map(number, each)) for each in (mark.guess, row.before, row.hidden))
        wrong = [(mine, z) for mine, z, h in zip(guess, before, after) if mine != h]
        # The right Wx with no activation, or with another one, points at the activation.
        if wrong and all(mine in (z, max(z, 0), abs(z)) for mine, z in wrong):
            return "Wx" if guess == after[::-1] else "activation"
        activation = self.network.hidden[-1].activation
        could_come_out = activation == "identity" or (activation == "relu" and min(guess) >= 0)
        return "Wx" if wrong and could_come_out else ""

    @override
    def disputed(self, recorded: Applied, is_version_1: bool) -> list[str]:
        facts = Kind.disputed(self, recorded, is_version_1)
        if facts and is_version_1:
            self.excuse_close_calls()
        return facts

    def excuse_close_calls(self) -> None:
        """Version 1 let rounding decide a sum next to 0, so its result there proves nothing against it."""
        network, data = self.network, loading.load(self.data)
        weights = (each for layer in network.layers for row in layer.weights for each in row)
        near = CLOSE_CALL * max(1.0, *(abs(float(number(each))) for each in weights))
        for trace in evaluate.trace(network, data, range(len(data))):
            sums = (value for before, _ in trace.layers for value in before)
            if trace.too_close or any(value != 0 and -near < value < near for value in sums):
                raise Refusal("an earlier xor-tui recorded it, and rounded a sum that is next to 0.")
