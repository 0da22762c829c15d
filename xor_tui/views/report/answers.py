"""A student's answers in the report: what they come to, the proofs that they built, and each one."""

import re
from itertools import groupby

from xor_tui.lab.course import Course
from xor_tui.lab.exhibits import PLACEHOLDER
from xor_tui.lab.summary import ClaimSummary, sittings, summary
from xor_tui.lessons.answer import Answer
from xor_tui.lessons.cases.kinds import KINDS, case_of, is_right
from xor_tui.lessons.claims import Claim, FillInProof
from xor_tui.lessons.schema import Step
from xor_tui.lessons.standing import ProofWork, of_kind
from xor_tui.views.documents.blocks import Block, Bullets, Heading, Para, Pre

_NUMBERS = dict(enumerate(("one", "two", "three", "four", "five", "six", "seven", "eight", "nine"), 1))
_MARKS = ("wrong", "right")
UNMARKED = "not marked without the lesson's file"


def _has_verdict(course: Course, step: Step, claim: Claim) -> bool:
    """Until then, a mark in the report would give the answer away."""
    return any(each.step == step.id for each in of_kind(course.answers, "verdict", claim.id))


def _judged(course: Course) -> list[tuple[Step, ClaimSummary]]:
    pairs = ((each.step, claim) for each in summary(course).steps for claim in each.claims)
    return [(step, each) for step, each in pairs if each.first and _has_verdict(course, step, each.claim)]


def standing(course: Course) -> dict[str, str]:
    """The few counts that a lesson's account opens with."""
    lesson, taken = course.lesson, sittings(course)
    found = {"steps met": f"{course.steps_met} of {len(lesson.steps)}"} if lesson.has_goals else {}
    if marks := [claim.is_first_right for _, claim in _judged(course)]:
        found["first answers right"] = UNMARKED if lesson.is_copy else f"{sum(marks)} of {len(marks)}"
    if lesson.check_out:
        results = [
            f"{each.right} of {each.total}{', passed' if each.is_passed else ''}"
            for each in taken
            if each.is_complete
        ]
        found["check-out"] = "; then ".join(results) or ("begun" if taken else "not taken")
    return found | {"runs": f"{len(course.runs):,}"}


def ideas(course: Course) -> list[Block]:
    """What happened to each mistaken first choice. Whether a mind has changed, the lab cannot see."""
    told = []
    for step, held in _judged(course):
        if held.misconception:
            kinds = (
                {held.claim.case} if held.claim.case else {each.case for each in step.claims + step.proofs}
            )
            own = [each for each in course.answers if each.case and each.case in kinds]
            then = _cases([each for each in own if each.kind == "case" and each.step == step.id])
            later = _cases([each for each in own if each.kind == "review"])
            if len(held.votes) > 1:
                vote = f"a later vote {_MARKS[held.votes[max(held.votes)].right]}"
                then = f"{vote}, then {then}" if then else vote
            since = f"then {then or 'no fresh case'}" + f"; in review, {later}" * bool(later)
            told.append(f"“{held.misconception}”: chosen at first; {since}.")
    return (
        [Para("Wrong first choices, by the idea behind each, and what followed:"), Bullets(told)]
        if told
        else []
    )


def _cases(answers: list[Answer]) -> str:
    """Such as `one fresh case wrong, then two right`. Only the first answer to a case counts."""
    first: dict[tuple[str, str], bool] = {}
    for each in answers:
        first.setdefault((each.case, each.seed), is_right(each.case, each.seed, each.given))
    parts: list[str] = []
    for mark, same in groupby(first.values()):
        count = len(list(same))
        noun = "" if parts else f" fresh case{'s' * (count > 1)}"
        parts.append(f"{_NUMBERS.get(count, count)}{noun} {_MARKS[mark]}")
    return ", then ".join(parts)


def proofs(course: Course) -> list[Block]:
    steps = course.lesson.steps
    return [block for step in steps for proof in step.proofs for block in _proof(course, step, proof)]


def _proof(course: Course, step: Step, proof: FillInProof) -> list[Block]:
    """As far as it was built, with each blank as the student filled it."""
    work, lines = ProofWork(proof, [each for each in course.answers if each.step == step.id]), []
    for line in proof.lines:
        if tries := [t.given for t in work.tries(line) if course.lesson.is_copy or line.accepts(t.given)]:
            # A sum may have been typed with the `<= 0` that follows its blank.
            lines.append(
                line.blank.replace("___", re.sub(r"\s*[<>=].*", "", tries[-1]) if line.names else tries[-1])
            )
    if not lines:
        return []
    if course.lesson.is_copy:
        ending = f"These lines are {UNMARKED}."
    elif work.open_line:
        ending = f"Built so far: {len(lines)} of {len(proof.lines)} lines."
    else:  # a paragraph with placeholders is about one exhibit, which is not shown here
        parts = [part.strip() for part in proof.conclusion.split("\n\n") if not PLACEHOLDER.search(part)]
        ending = f"The lesson concludes: {' '.join(parts)}" if any(parts) else "It is complete."
    return [Heading(f"The proof: {proof.label}", 3), Pre(lines), Para(ending)]


def _asked(course: Course, step: Step | None, answer: Answer) -> tuple[str, str, list[str]] | None:
    """What was asked, what was given, and its marks. Nothing for what the lesson no longer asks."""
    has_keys = not course.lesson.is_copy
    if answer.case in KINDS:
        case, mark = case_of(answer.case, answer.seed), is_right(answer.case, answer.seed, answer.given)
        return f"{case.given}\n{case.question}", answer.given, [_MARKS[mark]]
    if not step:
        return None
    for claim in step.claims if answer.kind == "choice" else ():
        if claim.id == answer.asked and (option := claim.option(answer.given)):
            notes = [_MARKS[option.right]] if has_keys and _has_verdict(course, step, claim) else []
            notes += ["after seeing the result"] if answer.seen else []
            notes += [f"vote {answer.round}"] if answer.round > 1 else []
            return claim.text, option.text, notes
    for proof in step.proofs:
        for line in (line for line in proof.lines if answer.asked == f"{proof.id}/{line.id}"):
            return line.blank, answer.given, [_MARKS[line.accepts(answer.given)]] * has_keys
    return None


def every_answer(course: Course) -> list[Block]:
    """Not a table, since a question may hold a matrix."""
    steps = {step.id: (f"Step {number}", step) for number, step in enumerate(course.lesson.steps, 1)}
    blocks: list[Block] = []
    for answer in course.answers:
        place, step = steps.get(answer.step, (answer.step or f"Check-out {answer.attempt}", None))
        if asked := _asked(course, step, answer):
            question, given, notes = asked
            place = "Review" if answer.kind == "review" else place
            blocks += [Pre(question.strip().split("\n")), Para(f"{', '.join([place, *notes])}: {given}")]
    if hints := sum(answer.kind == "hint" for answer in course.answers):
        blocks.append(Para(f"Hints opened: {hints}."))
    return [Heading("Answers", 3), *blocks] if blocks else []
