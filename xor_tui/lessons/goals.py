"""The kinds of goal. Each knows its state, and the mistakes that an author can make in it."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, final, override

from msgspec import field

from xor_tui.experiments.guesses import Guessable
from xor_tui.experiments.kinds import Experiment
from xor_tui.experiments.run import Run
from xor_tui.experiments.values import agree, are_numbers, shown_vector, written_vector
from xor_tui.lessons.answer import Answer
from xor_tui.lessons.knobs import Knob
from xor_tui.model.network import Frozen
from xor_tui.model.numbers import parse, percent
lazy from xor_tui.lessons.mistakes import bad_settings, tried, unknown

type Deed = Literal["revealed", "proved-hidden", "opened-stuck"]
PERCENTAGE = Knob("A percentage", "0", least="0", most="100")


@dataclass(frozen=True)
class WritingField:
    """Somewhere to write."""

    id: str
    key: str
    label: str
    prompt: str
    choices: tuple[str, ...] = ()
    answer: str = ""
    points: tuple[str, ...] = ()


@dataclass(frozen=True)
class Offer:
    """What a step has for its goals to name."""

    knobs: dict[str, Knob]
    fields: list[str]
    has_argument: bool


@dataclass(frozen=True)
class Work:
    """What the student has done in the current attempt at a step."""

    knobs: dict[str, Knob]
    reference: dict[str, str]
    runs: list[Run]
    fields: list[WritingField]
    text: Callable[[str], str]  # by a field's key
    has_done: Callable[[Deed], bool]
    answers: list[Answer]
    submitted: Callable[[str], Answer | None]  # by a field's key


@dataclass(frozen=True)
class GoalState:
    goal: BaseGoal
    is_met: bool
    runs: tuple[Run, ...] = ()  # those that count
    remark: str = ""


class BaseGoal(Frozen, frozen=True, tag_field="kind"):
    text: str

    @property
    @abstractmethod
    def command(self) -> str:
        """The name of the command that works towards it."""

    @abstractmethod
    def state(self, work: Work) -> GoalState: ...

    @abstractmethod
    def mistakes(self, offer: Offer) -> Iterator[str]:
        """Each starts with the name of the entry that is wrong."""

    @abstractmethod
    def play(self, work: Work, write: Callable[[str, str], None], do: Callable[[Deed], None]) -> str:
        """Do what it takes besides the solution's runs. Says why, if those runs do not allow it."""

    def why_not(self, run: Run, work: Work) -> str:
        """What keeps a run from counting. Empty if it counts, or if runs have no part in this goal."""
        return ""

    def is_aimed_at_by(self, run: Run, work: Work) -> bool:
        return False

    def wants_guess(self, asked: Guessable) -> bool:
        return False

    def wants_text(self, field_id: str) -> bool:
        return False


@final
class RunGoal(BaseGoal, frozen=True, tag="run"):
    settings: dict[str, str] = field(default_factory=dict)
    differs_only_in: tuple[str, ...] | None = None
    accuracy_at_least: str = ""
    accuracy_below: str = ""
    facts: dict[str, str] = field(default_factory=dict)
    guessed: tuple[str, ...] = ()
    count: int = 1
    otherwise: str = ""

    @property
    @override
    def command(self) -> str:
        return "run"

    @override
    def state(self, work: Work) -> GoalState:
        counting: dict[Experiment, Run] = {}
        for run in work.runs:
            if not self.why_not(run, work):
                counting.setdefault(run.experiment, run)
                if len(counting) >= self.count:
                    return GoalState(self, True, tuple(counting.values()))
        remark = f"{len(counting)} of {self.count} so far." if counting else ""
        return GoalState(self, False, tuple(counting.values()), remark)

    @override
    def mistakes(self, offer: Offer) -> Iterator[str]:
        if self.count < 1:
            yield "count: ask for at least 1 run."
        yield from bad_settings("settings", self.settings, offer.knobs)
        yield from unknown("differs_only_in", self.differs_only_in or (), list(offer.knobs))
        for accuracy in filter(None, (self.accuracy_at_least, self.accuracy_below)):
            yield from tried("accuracy", PERCENTAGE.accept, accuracy)
        for fact, wanted in self.facts.items():
            if not are_numbers(written_vector(wanted)):
                yield f"facts.{fact}: write a number, or numbers like (0, 1)."

    @override
    def play(self, work: Work, write: Callable[[str, str], None], do: Callable[[Deed], None]) -> str:
        if self.state(work).is_met:
            return ""
        if not work.runs:
            return "it has no run."
        return self.why_not(work.runs[-1], work) or "it has too few different runs."

    @override
    def is_aimed_at_by(self, run: Run, work: Work) -> bool:
        changed = _changed(run, work)
        return bool(changed) and set(changed) == set(self.differs_only_in or ())

    @override
    def wants_guess(self, asked: Guessable) -> bool:
        return asked.is_among(self.guessed)

    @override
    def why_not(self, run: Run, work: Work) -> str:
        """The first reason, which never gives the answer away."""
        return (
            self._wrong_change(run, work)
            or self._wrong_accuracy(run)
            or self._wrong_value(run, work)
            or self._missing_guess(run)
        )

    def lacks(self, settings: dict[str, str], work: Work) -> list[str]:
        """The knobs that plainly have yet to be changed. It says nothing of a value that is to be found."""
        if self.differs_only_in and all(
            settings.get(each) == work.reference[each] for each in self.differs_only_in
        ):
            return list(self.differs_only_in)
        wanted = {} if self.otherwise else self.settings
        return [
            name for name, value in wanted.items() if settings.get(name) != work.knobs[name].accept(value)
        ]

    def _wrong_change(self, run: Run, work: Work) -> str:
        if (allowed := self.differs_only_in) is None:
            return ""
        changed = _changed(run, work)
        if extra := [work.knobs[name].label for name in changed if name not in allowed]:
            also = "also " if allowed else ""
            return f"it {also}differs from the reference in {' and '.join(extra)}. Load the reference."
        if allowed and not changed:
            labels = " or ".join(work.knobs[name].label for name in allowed)
            return f"it is the reference itself. Change {labels}."
        return ""

    def _wrong_accuracy(self, run: Run) -> str:
        least, below = self.accuracy_at_least, self.accuracy_below
        tally = run.outcome.tally if least or below else None
        if least and not (tally and 100 * tally.correct >= parse(least) * tally.total):
            needs = f"{least}%"
        elif below and not (tally and 100 * tally.correct < parse(below) * tally.total):
            needs = f"less than {below}%"
        else:
            return ""
        accuracy = percent(tally.correct, tally.total) if tally else "not defined"
        return f"its accuracy is {accuracy}, and the goal needs {needs}."

    def _wrong_value(self, run: Run, work: Work) -> str:
        for name, wanted in self.settings.items():
            if run.settings.get(name) != work.knobs[name].accept(wanted):
                return self.otherwise or f"{work.knobs[name].label} is not yet as asked. {self.text}"
        for fact, wanted in self.facts.items():
            actual = run.outcome.facts().get(fact)
            if actual is None or not agree(written_vector(wanted), actual):
                return self.otherwise or f"its {fact} is {shown_vector(actual) if actual else 'missing'}."
        return ""

    def _missing_guess(self, run: Run) -> str:
        for asked in run.experiment.guessables() if self.guessed else ():
            if asked.fact not in run.guesses and self.wants_guess(asked):
                return f"it has no guess for {asked.fact}."
        return ""


def _changed(run: Run, work: Work) -> list[str]:
    return [name for name, value in work.reference.items() if run.settings.get(name) != value]


@final
class WrittenGoal(BaseGoal, frozen=True, tag="written"):
    fields: tuple[str, ...]

    @property
    @override
    def command(self) -> str:
        return "explain"

    @override
    def wants_text(self, field_id: str) -> bool:
        return field_id in self.fields

    def _own(self, fields: Sequence[WritingField]) -> list[WritingField]:
        return [each for each in fields if each.id in self.fields]

    @override
    def state(self, work: Work) -> GoalState:
        fields = self._own(work.fields)
        if not all(work.text(each.key) if each.choices else work.submitted(each.key) for each in fields):
            return GoalState(self, False)
        if any(each.choices and not each.answer for each in fields):
            return GoalState(self, False, remark="Marking it takes the lesson's file, which was not found.")
        wrong = [each.label for each in fields if each.choices and work.text(each.key) != each.answer]
        return GoalState(self, not wrong, remark=f"Think again about {', '.join(wrong)}." if wrong else "")

    @override
    def mistakes(self, offer: Offer) -> Iterator[str]:
        return unknown("fields", self.fields, offer.fields)

    @override
    def play(self, work: Work, write: Callable[[str, str], None], do: Callable[[Deed], None]) -> str:
        for each in self._own(work.fields):
            write(each.key, each.answer or "(the student's own words)")
        return ""


@final
class DeedGoal(BaseGoal, frozen=True, tag="did"):
    what: Deed

    @property
    @override
    def command(self) -> str:
        return {"revealed": "reveal", "proved-hidden": "prove", "opened-stuck": "seed"}[self.what]

    @override
    def state(self, work: Work) -> GoalState:
        return GoalState(self, work.has_done(self.what))

    @override
    def mistakes(self, offer: Offer) -> Iterator[str]:
        if self.what == "revealed" and not offer.has_argument:
            yield 'what: there is nothing to reveal. Add argument = "..." to the step.'

    @override
    def play(self, work: Work, write: Callable[[str, str], None], do: Callable[[Deed], None]) -> str:
        do(self.what)
        if self.what == "opened-stuck" and not any(run.outcome.has_stuck_start for run in work.runs):
            return "none of its runs has a stuck start to open."
        subjects = filter(None, (run.subject for run in work.runs))
        if self.what == "proved-hidden" and not any(subject.network.hidden for subject in subjects):
            return "none of its runs has hidden points."
        return ""


type Goal = RunGoal | WrittenGoal | DeedGoal
