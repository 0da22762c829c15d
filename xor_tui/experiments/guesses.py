"""What a student may guess before a run, and how a guess is marked."""

from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction

from xor_tui.errors import Refusal
from xor_tui.experiments.values import Vector, is_rounded, number, stored_vector
from xor_tui.model.numbers import parse_vector

MOST_CHARACTERS = 4000  # 64 numbers of the greatest length
ROUNDED_SLACK = Fraction(1, 100)


class BadGuess(Refusal):
    def __init__(self, fact: str, problem: object) -> None:
        super().__init__(f"Your guess for {fact}: {problem}")
        self.fact = fact


@dataclass(frozen=True)
class Guessable:
    fact: str
    prompt: str
    size: int = 1
    row: str = ""  # the table row it belongs to, if any
    slack: int = 0
    is_class: bool = False
    is_count: bool = False  # so 1,000 is a thousand

    def is_among(self, names: Collection[str]) -> bool:
        """`h` names the guess for h in every row."""
        return self.fact in names or (bool(self.row) and self.fact.split()[0] in names)

    def accept(self, typed: str) -> Vector:
        try:
            values = parse_vector(typed.replace(",", "") if self.is_count else typed, self.size)
        except Refusal as refusal:
            raise BadGuess(self.fact, refusal) from refusal
        if self.is_class and values[0] not in (0, 1):
            raise BadGuess(self.fact, "a class is 0 or 1.")
        return stored_vector(values)

    def is_right(self, guess: Vector, actual: Vector) -> bool:
        if guess == actual:
            return True
        return len(guess) == len(actual) and all(
            abs(number(mine) - number(true)) <= (ROUNDED_SLACK if is_rounded(true) else self.slack)
            for mine, true in zip(guess, actual)
        )


@dataclass(frozen=True)
class MarkedGuess:
    asked: Guessable
    guess: Vector
    actual: Vector
    is_right: bool
    stage: str = ""  # where it first went wrong, if that can be told

    @property
    def is_exact(self) -> bool:
        return self.is_right and list(map(number, self.guess)) == list(map(number, self.actual))
