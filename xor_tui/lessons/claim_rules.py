"""The mistakes that a step's claims and proofs can hold."""

from collections.abc import Iterator

from xor_tui.errors import quoted
from xor_tui.lessons.cases.kinds import KINDS
from xor_tui.lessons.claims import Claim, Exhibit, FillInProof
from xor_tui.lessons.mistakes import bad_ids, bad_settings, tried
from xor_tui.lessons.schema import Lesson, Step

MOST_OPTIONS = 9  # each has a digit's key


def case_mistakes(place: str, *kinds: str) -> Iterator[str]:
    for kind in kinds:
        if kind not in KINDS:
            yield f"{place}: there is no kind of case {quoted(kind)}. Use one of: {', '.join(KINDS)}."


def question_mistakes(lesson: Lesson, step: Step) -> Iterator[str]:
    yield from bad_ids("claims and proofs", [each.id for each in step.claims + step.proofs])
    for claim in step.claims:
        yield from (f"claim {claim.id}, {problem}" for problem in _claim_mistakes(lesson, step, claim))
    for proof in step.proofs:
        yield from (f"proof {proof.id}, {problem}" for problem in _proof_mistakes(lesson, step, proof))


def _claim_mistakes(lesson: Lesson, step: Step, claim: Claim) -> Iterator[str]:
    yield from case_mistakes("case", *filter(None, [claim.case]))
    yield from bad_ids("options", [each.id for each in claim.options])
    yield from exhibit_mistakes(lesson, step, claim.show)
    if not 2 <= len(claim.options) <= MOST_OPTIONS:
        yield f"options: write 2 to {MOST_OPTIONS}, not {len(claim.options)}."
    if lesson.is_copy:
        return
    if sum(each.right for each in claim.options) != 1:
        yield "options: mark exactly one with right = true."
    for option in claim.options:
        place = f"option {option.id}"
        yield from (f"{place}, {problem}" for problem in exhibit_mistakes(lesson, step, option.show))
        if option.right and option.misconception:
            yield f"{place}: the right option names no misconception. Remove one of the two."
        if not option.right and not (option.misconception and option.reply and claim.exhibit(option)):
            yield f"{place}: a wrong option needs a misconception, a reply, and a show here or in its claim."


def _proof_mistakes(lesson: Lesson, step: Step, proof: FillInProof) -> Iterator[str]:
    yield from case_mistakes("case", *filter(None, [proof.case]))
    yield from bad_ids("lines", [line.id for line in proof.lines])
    yield from exhibit_mistakes(lesson, step, proof.show)
    if not proof.lines:
        yield "lines: write at least one."
    for line in proof.lines:
        place = f"line {line.id}"
        yield from (f"{place}, {problem}" for problem in exhibit_mistakes(lesson, step, line.show))
        if line.blank.count("___") != 1:
            yield f"{place}, blank: put ___ once, where the answer goes."
        if len(line.choices) > MOST_OPTIONS or (line.choices and line.names):
            yield f"{place}: give either names, or up to {MOST_OPTIONS} choices."
        elif not all(name[:1].isalpha() and name.isalnum() for name in line.names):
            yield f"{place}, names: each is a letter, then letters or digits."
        elif not lesson.is_copy:
            yield from tried(f"{place}, answer", line.read, line.answer)


def exhibit_mistakes(lesson: Lesson, step: Step, exhibit: Exhibit | None) -> Iterator[str]:
    if not exhibit:
        return
    name = exhibit.experiment or step.experiment
    if name not in lesson.experiments:
        yield f"show: there is no experiment {quoted(name)}. Use one of: {', '.join(lesson.experiments)}."
    else:
        knobs = {each: lesson.knobs[each] for each in lesson.knobs_in(name)}
        yield from bad_settings("show.settings", exhibit.settings, knobs)
