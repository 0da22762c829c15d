"""One row's miss, sent back through two ReLU units an edge at a time."""

from typing import Self, final, override

from xor_tui.experiments.downhill import Pair, check_small
from xor_tui.experiments.guesses import Guessable
from xor_tui.experiments.kind import Kind, Result
from xor_tui.experiments.values import Value, Vector, stored_vector
from xor_tui.model.numbers import parse, parse_whole, stored
lazy from xor_tui.model.training.by_hand import BlamedRow, send_back

EDGES = 6


@final
class SentBack(Result, frozen=True, tag="backward"):
    miss: Value
    slopes: Vector  # of the edges that it has reached
    off: Value  # how many hidden units

    @override
    def facts(self) -> dict[str, Vector]:
        edges = str(len(self.slopes))
        return {"miss": (self.miss,), "slopes": self.slopes, "edges": (edges,), "off": (self.off,)}


@final
class Backward(Kind[SentBack], frozen=True, tag="backward"):
    inputs: Pair
    target: str
    hidden: tuple[Pair, Pair]  # a unit's weights each
    output: Pair
    edges: str = str(EDGES)

    @property
    def count(self) -> int:
        return int(parse(self.edges))

    @property
    @override
    def is_quick(self) -> bool:
        return True

    @override
    def ready(self) -> Self:
        check_small(*self.inputs, self.target, *self.hidden[0], *self.hidden[1], *self.output)
        parse_whole(self.edges, "The number of edges", 0, EDGES)
        return self

    @override
    def guessables(self) -> list[Guessable]:
        return [Guessable("miss", "What will the miss be: the output less the target?")]

    def worked(self) -> BlamedRow:
        weights = [[list(map(parse, row)) for row in layer] for layer in (self.hidden, [self.output])]
        return send_back(list(map(parse, self.inputs)), parse(self.target), weights)

    @override
    def perform(self) -> SentBack:
        units, edges = self.worked()
        slopes = stored_vector(edge.slope for edge in edges[: self.count])
        off = sum(not units[name].value for name in ("h1", "h2"))
        return SentBack(stored(units["out"].blame), slopes, stored(off))

    @override
    def could_give(self, result: Result) -> bool:
        return isinstance(result, SentBack)
