"""How far a student's answers have come with a claim or a proof, and the goals that say so."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import final, override

from xor_tui.lessons.answer import Answer, AnswerKind
from xor_tui.lessons.claims import Claim, FillInProof, ProofLine
from xor_tui.lessons.goals import BaseGoal, Deed, GoalState, Offer, Work
lazy from xor_tui.lessons.cases.kinds import is_right


def of_kind(answers: Iterable[Answer], kind: AnswerKind, asked: str) -> list[Answer]:
    return [each for each in answers if each.kind == kind and each.asked == asked]


def case_marks(answers: Iterable[Answer], asked: str, case: str) -> list[bool]:
    """Only the first answer to a case counts: by the second, its solution has been shown."""
    first: dict[str, Answer] = {}
    for each in of_kind(answers, "case", asked):
        if each.case == case:
            first.setdefault(each.seed, each)
    return [is_right(case, seed, each.given) for seed, each in first.items()]


@dataclass(frozen=True)
class ClaimWork:
    claim: Claim
    answers: list[Answer]

    @property
    def choices(self) -> list[Answer]:
        return of_kind(self.answers, "choice", self.claim.id)

    @property
    def has_verdict(self) -> bool:
        return bool(self.choices and of_kind(self.answers, "verdict", self.claim.id))

    @property
    def marks(self) -> list[bool]:
        return case_marks(self.answers, self.claim.id, self.claim.case)

    @property
    def is_met(self) -> bool:
        return self.has_verdict and (not self.claim.case or any(self.marks))


@dataclass(frozen=True)
class ProofWork:
    proof: FillInProof
    answers: list[Answer]

    def asked(self, line: ProofLine) -> str:
        return f"{self.proof.id}/{line.id}"

    def tries(self, line: ProofLine) -> list[Answer]:
        return of_kind(self.answers, "line", self.asked(line))

    @property
    def open_line(self) -> ProofLine | None:
        lines = self.proof.lines
        return next(
            (line for line in lines if not any(line.accepts(t.given) for t in self.tries(line))), None
        )

    @property
    def marks(self) -> list[bool]:
        return case_marks(self.answers, self.proof.id, self.proof.case)

    @property
    def misses(self) -> int:
        lines = (not line.accepts(each.given) for line in self.proof.lines for each in self.tries(line))
        return sum(lines) + self.marks.count(False)

    @property
    def is_met(self) -> bool:
        return not self.open_line and (not self.proof.case or any(self.marks))


class AnsweredGoal(BaseGoal, frozen=True):
    """A step's claims and proofs are goals without being listed as such. The checker has its own ways in."""

    @property
    @override
    def command(self) -> str:
        return "answer"

    @override
    def mistakes(self, offer: Offer) -> Iterator[str]:
        return iter(())

    @override
    def play(self, work: Work, write: Callable[[str, str], None], do: Callable[[Deed], None]) -> str:
        return ""


@final
class ClaimGoal(AnsweredGoal, frozen=True):
    claim: Claim

    @override
    def state(self, work: Work) -> GoalState:
        return GoalState(self, ClaimWork(self.claim, work.answers).is_met)


@final
class ProofGoal(AnsweredGoal, frozen=True):
    proof: FillInProof

    @override
    def state(self, work: Work) -> GoalState:
        return GoalState(self, ProofWork(self.proof, work.answers).is_met)
