"""Which question is open: the order in which a step's claims, proofs and fresh cases come."""

from dataclasses import dataclass

from xor_tui.lab.course import Course
from xor_tui.lab.hold import HoldOf
from xor_tui.lessons.claims import Choice, Claim, ProofLine
from xor_tui.lessons.schema import Step
from xor_tui.lessons.standing import ClaimWork, ProofWork, of_kind
lazy from xor_tui.lab.summary import sittings
lazy from xor_tui.lessons.cases.case import Case
lazy from xor_tui.lessons.cases.kinds import case_of, deal


@dataclass(frozen=True)
class Choosing:
    claim: Claim
    round: int
    seen: bool


@dataclass(frozen=True)
class Waiting:
    claim: Claim
    choice: Choice


@dataclass(frozen=True)
class Judging:
    claim: Claim
    choice: Choice


@dataclass(frozen=True)
class Filling:
    work: ProofWork
    line: ProofLine


@dataclass(frozen=True)
class Solving:
    title: str
    asked: str
    kind: str
    seed: str
    sitting: int = 0  # of the check-out, if it belongs to one
    review: str = ""  # the lesson whose idea it brings back; `asked` is then the occasion

    @property
    def case(self) -> Case:
        return case_of(self.kind, self.seed)


type OpenQuestion = Choosing | Waiting | Judging | Filling | Solving


def before_running(course: Course, step: Step, hold: HoldOf) -> OpenQuestion | None:
    """What has to be locked, or waited for, before any result of this step may show."""
    claims = [claim for claim in step.claims if claim.when == "before"]
    if not claims or course.is_met(step):
        return None
    asked = (_about_claim(course, step, claim, hold) for claim in claims)
    return next((each for each in asked if isinstance(each, Choosing | Waiting)), None)


def open_question(course: Course, step: Step, hold: HoldOf) -> OpenQuestion | None:
    """Nothing while the step's own experiments are still to be done, and nothing once it is met."""
    if first := before_running(course, step, hold):
        return first
    unmet = [state.goal for state in course.goals(step) if not state.is_met]
    if not unmet or unmet[0].command != "answer":
        return None
    for claim in step.claims:
        if question := _about_claim(course, step, claim, hold):
            return question
    for proof in step.proofs:
        work = ProofWork(proof, course.answers_in(step))
        if line := work.open_line:
            return Filling(work, line)
        if not work.is_met:
            return fresh_case(course, "A fresh case", proof.id, proof.case)
    return None


def _about_claim(course: Course, step: Step, claim: Claim, hold: HoldOf) -> OpenQuestion | None:
    work = ClaimWork(claim, course.answers_in(step))
    if work.has_verdict:
        return None if work.is_met else fresh_case(course, "A fresh case", claim.id, claim.case)
    held = hold(course.claim_key(step, claim))
    latest = work.choices[-1] if work.choices else None
    choice = latest and claim.option(latest.given)
    if not (latest and choice) or (held.is_held and latest.round < held.round):
        return Choosing(claim, held.round if held.is_held else 1, _has_seen(course, step, claim))
    return Waiting(claim, choice) if held.is_held else Judging(claim, choice)


def _has_seen(course: Course, step: Step, claim: Claim) -> bool:
    """In any attempt, and whatever has been cleared since."""
    has_verdict = any(each.step == step.id for each in of_kind(course.answers, "verdict", claim.id))
    has_run = claim.when == "before" and any(run.step == step.id for run in course.every_run)
    return has_verdict or has_run or course.has_done(step, "revealed")


def fresh_case(
    course: Course, title: str, asked: str, kind: str, sitting: int = 0, review: str = ""
) -> Solving:
    earlier = [(each.seed, each.given) for each in course.answers if each.case == kind]
    return Solving(title, asked, kind, deal(kind, course.key(course.seed), earlier), sitting, review)


def check_out_case(course: Course) -> Solving:
    """The next case of the check-out that was left unfinished, or the first of a new one."""
    kinds, taken = course.lesson.check_out, sittings(course)
    number = max((each.number + each.is_complete for each in taken), default=1)
    done = {
        (each.asked, each.case)
        for each in course.answers
        if each.kind == "check-out" and each.attempt == number
    }
    places = [(str(place), kind) for place, kind in enumerate(kinds, 1)]
    asked, kind = next((each for each in places if each not in done), places[0])
    return fresh_case(course, f"Check-out, case {asked} of {len(kinds)}", asked, kind, number)
