"""What each question shows: a few paragraphs, and a figure."""

from collections.abc import Callable
from functools import partial
from itertools import takewhile

from xor_tui.experiments.guesses import Guessable
from xor_tui.experiments.run import Run
from xor_tui.lab.current_step import CurrentStep
from xor_tui.lab.exhibits import exhibited, worded
from xor_tui.lab.moments import Judged, has_room_for_text
from xor_tui.lab.questions import Choosing, Filling, Judging, Solving, Waiting
from xor_tui.lessons.cases.case import Sketch, value_at
from xor_tui.lessons.cases.kinds import MOST_DEALS, case_of
from xor_tui.lessons.claims import Exhibit, FillInProof, ProofLine
from xor_tui.model.numbers import show
from xor_tui.views.documents.blocks import Block, Bullets, Figure, Para, paragraphs
from xor_tui.views.faces.face import Face
from xor_tui.views.faces.step import givens_figure
from xor_tui.views.formulas import network_blocks
from xor_tui.views.run_figures import pictured
lazy from xor_tui.views.pictures import case_figure

MISSES_BEFORE_TELLING = 2


def _shown(now: CurrentStep, exhibit: Exhibit | None) -> tuple[Run | None, Callable[[], Figure] | None]:
    if not exhibit:
        return None, None
    run = exhibited(now.workspace, exhibit)
    return run, None if exhibit.picture == "none" else partial(pictured, exhibit.picture, run)


def _drawn(sketch: Sketch | None) -> Callable[[], Figure] | None:
    return (lambda: case_figure.sketch_figure(sketch)) if sketch else None


def _asked(text: str) -> list[Block]:
    """The last paragraph is the question itself."""
    *given, question = text.strip().split("\n\n")
    return [*paragraphs("\n\n".join(given)), Para(question, "bold")]


def choosing(now: CurrentStep, question: Choosing) -> Face:
    again = [Para("You have talked it over. Choose again.", "changed")] if question.round > 1 else []
    figure = givens_figure(now)
    if question.claim.when == "after" and now.runs and now.step.picture != "data":
        figure = partial(pictured, now.step.picture or "result", now.runs[-1])
    is_first = not (now.runs or now.course.answers_in(now.step)) and has_room_for_text(now, question)
    text = paragraphs(now.step.text) if is_first else []
    return Face(question.claim.label, [*text, *again, *_asked(question.claim.text)], figure, spare=len(text))


def waiting(question: Waiting) -> Face:
    told = "Your instructor is holding this question. Tell a neighbour why you chose that."
    others = Bullets([each.text for each in question.claim.options if each.id != question.choice.id])
    locked = Para(f"Locked: {question.choice.text}")
    blocks = [*_asked(question.claim.text), locked, Para("The others:", "dim"), others, Para(told, "changed")]
    return Face(question.claim.label, blocks)


def before_verdict(now: CurrentStep, question: Judging) -> Face:
    blocks = [*_asked(question.claim.text), Para(f"You chose: {question.choice.text}")]
    return Face(question.claim.label, blocks, givens_figure(now))


def verdict(now: CurrentStep, question: Judged) -> Face:
    claim, choice = question.claim, question.choice
    run, figure = _shown(now, claim.exhibit(choice))
    blocks: list[Block] = [
        Para(f"You chose: {choice.text}", "dim"),
        Para("Right.", "good") if choice.right else Para("Not so. Look:" if figure else "Not so.", "wrong"),
        *paragraphs(worded(choice.reply, run)),
    ]
    if not choice.right:
        blocks += [Para(f"The answer: {each.text}", "bold") for each in claim.options if each.right]
    return Face(claim.label, blocks, figure)


def fresh_case(question: Solving) -> Face:
    case = question.case
    return Face(question.title, [Para(case.given), Para(case.question, "bold")], _drawn(case.sketch))


def worked_example(question: Solving) -> list[Block]:
    """Of the same kind, with a solution that does not meet the question."""
    others = (case_of(question.kind, f"example/{number}") for number in range(MOST_DEALS))
    own = question.case
    case = next((each for each in others if not own.accepts(each.form.write(each.solution))), None)
    if not case:
        return [Para("Have a go. A miss costs nothing: it shows the working, and brings another case.")]
    answer = Para(f"So one would type: {case.form.write(case.solution)}", "bold")
    return [Para(case.given), Para(case.question, "bold"), Para(case.worked), answer]


def marked_case(question: Solving, typed: str) -> Face:
    case = question.case
    values = case.form.read(typed)
    said = case.form.write(values)
    blocks: list[Block] = [Para(f"{case.given}\n{case.question}", "dim")]
    if case.accepts(typed):
        blocks.append(Para(f"Right: {said}.", "good"))
        if values == case.solution:  # else the working would be that of another right answer
            blocks.append(Para(case.worked))
    else:
        blocks += [Para(f"Not {said}. {case.remark(values)}".strip(), "wrong"), Para(case.worked)]
        if not case.fault:
            blocks.append(Para(f"The answer: {case.form.write(case.solution)}", "bold"))
    return Face(question.title, blocks, _drawn(case.drawn(values)))


def _where_they_differ(line: ProofLine, typed: str) -> str:
    """Numbers for which the student's sum is not the line's."""
    mine, true = line.read_sum(typed), line.read_sum(line.answer)
    for base in range(2, len(line.names) + 3):  # two different sums cannot agree at all of these
        point = tuple(base ** (place + 1) for place in range(len(line.names)))
        if value_at(mine, point) != value_at(true, point):
            break
    values = ", ".join(f"{name} = {value}" for name, value in zip(line.names, point))
    return f"With {values} it must give {show(value_at(true, point))}, not {show(value_at(mine, point))}."


def proof_line(now: CurrentStep, question: Filling) -> Face:
    proof, line, tries = question.work.proof, question.line, question.work.tries(question.line)
    done = [each.filled for each in takewhile(lambda each: each is not line, proof.lines)]
    run, figure = _shown(now, line.show or proof.show)
    blocks: list[Block] = [Para("\n".join(done), "goal")] if done else []
    blocks += [*paragraphs(worded(line.text, run)), Para(line.blank, "bold")]
    if len(tries) >= MISSES_BEFORE_TELLING:
        blocks.append(Para(f"Not {tries[-1].given}. {line.help} It is {line.answer}.", "wrong"))
    elif tries:
        computed = _where_they_differ(line, tries[-1].given) if line.names else ""
        blocks.append(Para(" ".join(filter(None, [f"Not {tries[-1].given}.", computed, line.help])), "wrong"))
    return Face(f"{proof.label}, line {len(done) + 1} of {len(proof.lines)}", blocks, figure)


def conclusion(now: CurrentStep, proof: FillInProof) -> Face:
    run, figure = _shown(now, proof.show)
    lines = Para("\n".join(line.filled for line in proof.lines), "goal")
    return Face(proof.label, [lines, *paragraphs(worded(proof.conclusion, run))], figure)


def guess(now: CurrentStep, asked: Guessable) -> Face:
    given = now.experiment.given if now.experiment else None
    formulas = network_blocks(given.network, given.data, 12) if given else []
    text = paragraphs(now.step.text)
    prompt = f"Work out {asked.fact.split()[0]} for the input {asked.row}." if asked.row else asked.prompt
    blocks = [*text, *formulas, Para(prompt, "bold")]
    return Face("Your guess, before the run", blocks, givens_figure(now), spare=len(text))
