"""What a student may guess before a run, and how those guesses are marked."""

from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from xor_tui.errors import Refusal
from xor_tui.experiments.kinds import Apply, Experiment, FindOrder, GradientStep, Grid, worksheet_rows
from xor_tui.experiments.run import Run
from xor_tui.model.numbers import parse, parse_vector, show_vector

ROOM = 60  # guesses and facts are stored in full up to this length
ROUNDED_SLACK = Fraction(1, 100)


class BadGuess(Refusal):
    def __init__(self, fact: str, problem: Refusal) -> None:
        super().__init__(f"Your guess for {fact}: {problem}")
        self.fact = fact


@dataclass(frozen=True)
class Guessable:
    fact: str
    prompt: str
    size: int = 1
    row: str = ""  # the table row it belongs to, if any
    slack: int = 0

    def is_among(self, names: Collection[str]) -> bool:
        """`h` names the guess for h in every row."""
        return self.fact in names or (bool(self.row) and self.fact.split()[0] in names)

    def accept(self, typed: str) -> str:
        try:
            values = parse_vector(
                typed.replace(",", "") if self.fact == "solved" else typed, self.size
            )  # 1,000 starts
            if self.fact.startswith("class ") and values[0] not in (0, 1):
                raise Refusal("a class is 0 or 1.")
        except Refusal as refusal:
            raise BadGuess(self.fact, refusal) from refusal
        return show_vector(values, ROOM)


@lru_cache(maxsize=256)
def guessables(experiment: Experiment) -> list[Guessable]:
    if isinstance(experiment, Grid):
        return [Guessable("found", "How many of the 16 truth tables will this grid reach?")]
    if isinstance(experiment, FindOrder):
        return [Guessable("order", "What is the least order k that computes it?")]
    if isinstance(experiment, GradientStep):
        return [Guessable("new bias", "What will the output's bias be after the step?")]
    if not isinstance(experiment, Apply):
        seeds = experiment.recipe.seeds
        prompt = (
            f"How many of the {seeds:,} starts will solve it?"
            if seeds > 1
            else "Will it solve it (1 yes, 0 no)?"
        )
        return [Guessable("solved", prompt, slack=seeds // 20)]
    network, found = experiment.network, []
    for name, _, _ in worksheet_rows(experiment.data):
        if network.hidden:
            found.append(Guessable(f"h {name}", f"h for {name}", len(network.hidden[-1].weights), name))
        found.append(Guessable(f"class {name}", f"The class for {name}", row=name))
    if "collapsed" in experiment.ask:
        found.append(Guessable("collapsed", "The one map, as (weights..., bias)", network.inputs + 1))
    if "midpoint" in experiment.ask:
        found.append(Guessable("midpoint", "The score at the class-1 midpoint"))
        found.append(Guessable("mean", "The mean of the class-1 scores"))
    return found


@dataclass(frozen=True)
class Mark:
    asked: Guessable
    guess: str
    actual: str
    is_right: bool
    stage: str = ""  # where it first went wrong, if that can be told


def marks(run: Run) -> list[Mark]:
    found: dict[str, Mark] = {}
    for asked in guessables(run.experiment) if run.guesses else ():
        guess, actual = run.guesses.get(asked.fact), run.outcome.facts.get(asked.fact)
        if guess and actual:
            is_right = _agrees(guess, actual, asked.slack)
            stage = "" if is_right or not asked.row else _stage(run, asked, found.get(f"h {asked.row}"))
            found[asked.fact] = Mark(asked, guess, actual, is_right, stage)
    return list(found.values())


@lru_cache(maxsize=4096)
def _values(text: str) -> list[Fraction]:
    try:
        return [parse(part.strip("()~ ")) for part in text.split(",")]
    except Refusal:
        return []


@lru_cache(maxsize=4096)
def _agrees(guess: str, actual: str, slack: int) -> bool:
    if guess == actual:
        return True
    mine, true = _values(guess), _values(actual)
    most = ROUNDED_SLACK if "~" in actual else slack
    return bool(true) and len(mine) == len(true) and all(abs(a - b) <= most for a, b in zip(mine, true))


def _stage(run: Run, asked: Guessable, hidden_mark: Mark | None) -> str:
    if asked.fact.startswith("class "):
        return "" if hidden_mark is None else "score" if hidden_mark.is_right else hidden_mark.stage
    assert isinstance(run.experiment, Apply)
    facts, activation = run.outcome.facts, run.experiment.network.hidden[-1].activation
    return _hidden_stage(
        run.guesses[asked.fact], facts.get(f"Wx {asked.row}", ""), facts[asked.fact], activation
    )


@lru_cache(maxsize=4096)
def _hidden_stage(guessed: str, true_before: str, true_after: str, activation: str) -> str:
    guess, before, after = map(_values, (guessed, true_before, true_after))
    wrong = [(mine, z) for mine, z, h in zip(guess, before, after) if mine != h]
    # The right Wx with no activation, or with another one, points at the activation.
    if wrong and all(mine in (z, max(z, 0), abs(z)) for mine, z in wrong):
        return "Wx" if guess == after[::-1] else "activation"
    could_come_out = activation == "identity" or (activation == "relu" and min(guess, default=0) >= 0)
    return "Wx" if wrong and could_come_out else ""
