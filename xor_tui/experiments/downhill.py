"""One unit with one input, stepping down its loss: the weight alone, or the weight and the bias."""

from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Self, final, override

from msgspec.structs import asdict

from xor_tui.errors import Refusal
from xor_tui.experiments.guesses import Guessable
from xor_tui.experiments.kind import Kind, Result
from xor_tui.experiments.values import Value, Vector, stored_vector
from xor_tui.model.network import activation_name
from xor_tui.model.numbers import parse, parse_whole
lazy from xor_tui.model.training.by_hand import Foothold, LoneUnit

type Pair = tuple[str, str]

MOST_STEPS = 9  # a digit each
MOST_PAIRS = 9
LARGEST = 100  # then no path outgrows a float, and it can be drawn


def check_small(*numbers: str) -> None:
    if any(abs(parse(each)) > LARGEST for each in numbers):
        raise Refusal(f"This is for working by hand: keep each number between -{LARGEST} and {LARGEST}.")


@final
class Descended(Result, frozen=True, tag="downhill"):
    """Where it ended; then its steps, and how many lowered the loss, raised it, or turned w's slope round."""

    w: Value
    b: Value
    loss: Value
    slope: Value
    steps: Value
    falls: Value
    rises: Value
    crossings: Value

    @override
    def facts(self) -> dict[str, Vector]:
        return {name: (value,) for name, value in asdict(self).items()}


@final
class Downhill(Kind[Descended], frozen=True, tag="downhill"):
    rows: tuple[Pair, ...]  # an input and its target
    w: str
    w_range: Pair  # the least that the picture shows
    b: str = "0"
    b_range: Pair | None = None  # with one, the bias learns too
    activation: str = "identity"
    rate: str = "0"
    steps: str = "0"

    @property
    def ranges(self) -> list[Pair]:
        return [self.w_range, self.b_range] if self.b_range else [self.w_range]

    @property
    def count(self) -> int:
        return int(parse(self.steps))

    @property
    def unit(self) -> LoneUnit:
        return LoneUnit([list(map(parse, row)) for row in self.rows], activation_name(self.activation))

    @property
    def path(self) -> list[Foothold]:
        return _path(self)

    @property
    @override
    def is_quick(self) -> bool:
        return True

    @override
    def ready(self) -> Self:
        check_small(
            self.w, self.b, self.rate, *(each for pair in (*self.rows, *self.ranges) for each in pair)
        )
        activation_name(self.activation)
        parse_whole(self.steps, "The number of steps", 0, MOST_STEPS)
        if not 1 <= len(self.rows) <= MOST_PAIRS:
            raise Refusal(f"Give 1 to {MOST_PAIRS} rows, each an input and its target.")
        if any(parse(low) >= parse(high) for low, high in self.ranges):
            raise Refusal("A range goes from its lower end to its higher end.")
        return self

    @override
    def guessables(self) -> list[Guessable]:
        return [Guessable("w", "Where will w be after the last step?")] if self.count else []

    @override
    def perform(self) -> Descended:
        end, moves = self.path[-1], list(pairwise(self.path))
        falls = sum(new.loss < old.loss for old, new in moves)
        rises = sum(new.loss > old.loss for old, new in moves)
        crossings = sum(new.slope * old.slope < 0 for old, new in moves)
        return Descended(
            *stored_vector((end.w, end.b, end.loss, end.slope, len(moves), falls, rises, crossings))
        )

    @override
    def could_give(self, result: Result) -> bool:
        return isinstance(result, Descended)


@lru_cache(maxsize=32)
def _path(given: Downhill) -> list[Foothold]:
    rates = parse(given.rate), parse(given.rate) if given.b_range else Fraction(0)
    return given.unit.descend((parse(given.w), parse(given.b)), rates, given.count)
