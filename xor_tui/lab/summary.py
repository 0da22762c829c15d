"""What a student's answers come to, for the report and for a class. All of it is marked afresh."""

from dataclasses import dataclass

from xor_tui.lab.course import Course
from xor_tui.lessons.answer import Answer
from xor_tui.lessons.cases.kinds import is_right
from xor_tui.lessons.claims import Choice, Claim
from xor_tui.lessons.schema import Step
from xor_tui.lessons.standing import ClaimWork, ProofWork, case_marks


@dataclass(frozen=True)
class ClaimSummary:
    key: str
    claim: Claim
    first: Choice | None  # in any attempt
    is_blind: bool  # the first choice came before its result was seen
    votes: dict[int, Choice]  # the first choice of each round
    is_understood: bool  # its fresh case was right or, without one, its last vote or another case in its step
    failed_tries: int

    @property
    def is_first_right(self) -> bool:
        return bool(self.first and self.first.right and self.is_blind)

    @property
    def misconception(self) -> str:
        return self.first.misconception if self.first else ""

    @property
    def is_corrected(self) -> bool:
        return bool(self.misconception) and self.is_understood


@dataclass(frozen=True)
class StepSummary:
    step: Step
    is_met: bool
    is_credited: bool  # met only by the log's word, as a step from an earlier version of the lesson is
    claims: list[ClaimSummary]
    failed_tries: int  # cases, proof lines, and runs that served no goal
    hints: int


@dataclass(frozen=True)
class Sitting:
    """One check-out."""

    number: int
    marks: list[bool]
    total: int
    kinds: tuple[str, ...] = ()  # of the cases that the marks are for

    @property
    def right(self) -> int:
        return sum(self.marks)

    @property
    def answered(self) -> int:
        return len(self.marks)

    @property
    def is_complete(self) -> bool:
        return self.answered == self.total

    @property
    def needed(self) -> int:
        return self.total - self.total // 4

    @property
    def is_passed(self) -> bool:
        return self.is_complete and self.right >= self.needed


@dataclass(frozen=True)
class LessonSummary:
    steps: list[StepSummary]
    sittings: list[Sitting]

    @property
    def claims(self) -> list[ClaimSummary]:
        return [claim for step in self.steps for claim in step.claims]

    @property
    def steps_met(self) -> int:
        return sum(step.is_met for step in self.steps)

    @property
    def first_asked(self) -> int:
        return sum(bool(claim.first) for claim in self.claims)

    @property
    def first_right(self) -> int:
        return sum(claim.is_first_right for claim in self.claims)

    @property
    def held(self) -> int:
        """How many misconceptions the first choices showed."""
        return sum(bool(claim.misconception) for claim in self.claims)

    @property
    def corrected(self) -> int:
        return sum(claim.is_corrected for claim in self.claims)

    @property
    def best(self) -> Sitting | None:
        complete = (each for each in self.sittings if each.is_complete)
        return max(complete, key=lambda sitting: sitting.right, default=None)


def summary(course: Course) -> LessonSummary:
    return LessonSummary([step_summary(course, step) for step in course.lesson.steps], sittings(course))


def step_summary(course: Course, step: Step) -> StepSummary:
    answers = [each for each in course.answers if each.step == step.id]
    has_right_case = any(any(case_marks(answers, each.id, each.case)) for each in step.claims + step.proofs)
    claims = [
        _claim_summary(course.claim_key(step, each), ClaimWork(each, answers), has_right_case)
        for each in step.claims
    ]
    runs, work = [run for run in course.runs if run.step == step.id], course.work(step)
    wanted = [goal for goal in step.goals if goal.command == "run"]
    failed = sum(all(goal.why_not(run, work) for goal in wanted) for run in runs) if wanted else 0
    failed += sum(claim.failed_tries for claim in claims)
    failed += sum(ProofWork(proof, answers).misses for proof in step.proofs)
    hints = sum(each.kind == "hint" for each in answers)
    return StepSummary(step, course.is_met(step), course.is_credited(step), claims, failed, hints)


def _claim_summary(key: str, work: ClaimWork, has_right_case: bool) -> ClaimSummary:
    chosen = [(each, option) for each in work.choices if (option := work.claim.option(each.given))]
    votes = {each.round: option for each, option in reversed(chosen) if not each.seen}
    first, is_blind = (chosen[0][1], not chosen[0][0].seen) if chosen else (None, False)
    marks = work.marks
    has_come_round = len(votes) > 1 and votes[max(votes)].right
    is_understood = any(marks) if work.claim.case else has_right_case or has_come_round
    return ClaimSummary(key, work.claim, first, is_blind, votes, is_understood, marks.count(False))


def last_sitting(course: Course) -> Sitting | None:
    """Of those that were finished."""
    return next((each for each in reversed(sittings(course)) if each.is_complete), None)


def sittings(course: Course) -> list[Sitting]:
    kinds = {str(place): kind for place, kind in enumerate(course.lesson.check_out, 1)}
    found: dict[int, dict[str, Answer]] = {}
    had = set()
    for each in course.answers:
        if (
            each.kind == "check-out"
            and kinds.get(each.asked) == each.case
            and (each.case, each.seed) not in had
        ):
            found.setdefault(each.attempt, {}).setdefault(each.asked, each)
        had.add((each.case, each.seed))  # its solution has been shown, so it cannot count again
    return [
        Sitting(
            number,
            [is_right(each.case, each.seed, each.given) for each in given.values()],
            len(kinds),
            tuple(each.case for each in given.values()),
        )
        for number, given in sorted(found.items())
    ]
