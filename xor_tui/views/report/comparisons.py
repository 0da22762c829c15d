"""A lesson's runs in the report: each with its prediction, what changed, and the values before and after."""

from collections import defaultdict
from collections.abc import Sequence

from xor_tui.data.source import CsvFile
from xor_tui.experiments.apply import Applied
from xor_tui.experiments.kind import worksheet_rows
from xor_tui.experiments.run import Run
from xor_tui.experiments.values import shown_vector
from xor_tui.lab.course import Course
from xor_tui.lessons.loader import BENCH, built_in
from xor_tui.lessons.standing import of_kind
from xor_tui.model.network import SMOOTH
from xor_tui.model.numbers import counted
from xor_tui.views.documents.blocks import Block, Heading, Para, Quote, Table, paragraphs
from xor_tui.views.presenters import presenter
from xor_tui.views.results import GUESS_ROOM, changes_text, data_note, headline, sentences, set_up
from xor_tui.views.runs import SEEN_BEFORE, difference, run_blocks

TABLE_WIDTH = 130
MOST_TOLD, MOST_TOLD_IN_FULL = 20, 50  # of more runs in a lesson, most only get a row in a table
MOST_ACROSS = 4  # rows of data side by side, and coordinates in a cell


def section(course: Course, full: bool) -> list[Block]:
    lesson, told = course.lesson, course.runs
    if len(told) > (MOST_TOLD_IN_FULL if full else MOST_TOLD):
        met = {run.id for step in lesson.steps for state in course.goals(step) for run in state.runs}
        firsts = {run.step: run.id for run in reversed(told)}  # a choice may have predicted them
        told = [run for run in told if run.id in met or run.id == firsts[run.step]]
    blocks: list[Block] = [Heading("Predictions and results", 3), *paragraphs(lesson.setup)]
    for run in told:
        step = course.step_of(run)
        title = set_up(course, run) if lesson.id == BENCH else step.title if step else run.step
        blocks.append(Heading(f"Run {course.number(run)}: {title}", 4))
        blocks += _choices(course, run)
        blocks += run_blocks(course, run, TABLE_WIDTH) if full else comparison(course, run)
    ids = {run.id for run in told}
    rest = [run for run in course.runs if run.id not in ids]
    if listed := course.runs if full else rest:
        title = "The other runs" if told and not full else "All the runs"
        blocks += [Heading(title, 4), _table(course, listed, ids, full)]
    for run in rest:
        if full and not run.settings:  # no row could hold a network from the bench
            blocks += [
                Heading(f"Run {course.number(run)}", 4),
                *run_blocks(course, run, TABLE_WIDTH, plots=False),
            ]
        elif "\n" in run.prediction.strip():
            blocks += [Para(f"Predicted for run {course.number(run)}:"), Quote(run.prediction)]
    if cleared := len(course.every_run) - len(course.runs):
        blocks.append(Para(f"Cleared from the history, and not shown: {counted(cleared, 'run')}."))
    return blocks + paragraphs(lesson.scope) if course.every_run else []


def comparison(course: Course, run: Run) -> list[Block]:
    baseline, source, result = course.find(run.baseline), run.experiment.source, f"Result: {headline(run)}."
    told = [
        difference(course, run) if baseline else f"Settings: {set_up(course, run)}. {result}",
        sentences(run, baseline).removeprefix(result),
        data_note(source) if isinstance(source, CsvFile) else "",
        _guesses(run),
        SEEN_BEFORE if course.was_seen(run) and (run.guesses or run.prediction.strip()) else "",
    ]
    predicted: list[Block] = [Quote(run.prediction)] if run.prediction.strip() else []
    method = presenter(run.experiment).method() if run.lesson == BENCH else []
    return [*predicted, Para(" ".join(filter(None, told))), *method, *_values(run, baseline)]


def next_tests(course: Course) -> list[Block]:
    """The runs on the bench that follow from the student's own question."""
    if not (tests := course.tests):
        return []
    bench, blocks = Course(course.log, built_in(BENCH)), list[Block]()
    for run in tests[:MOST_TOLD]:
        blocks += [Para(f"Tested on the bench, in its run {bench.number(run)}:"), *comparison(bench, run)]
    return [*blocks, _table(bench, tests[MOST_TOLD:], set(), full=False)] if tests[MOST_TOLD:] else blocks


def _choices(course: Course, run: Run) -> list[Block]:
    """What was chosen before the first run of a step is its prediction."""
    step = course.step_of(run)
    same = (each for each in course.runs if (each.step, each.attempt) == (run.step, run.attempt))
    if not step or next(same) is not run:
        return []
    answers = [each for each in course.answers if (each.step, each.attempt) == (run.step, run.attempt)]
    blocks: list[Block] = []
    for claim in (claim for claim in step.claims if claim.when == "before"):
        for first in of_kind(answers, "choice", claim.id)[:1]:
            if not first.seen and (option := claim.option(first.given)):
                question = claim.text.strip().replace(".\n\n", ". ").replace("\n\n", "\n")
                blocks.append(Para(f"{question} Predicted: “{option.text}”"))
    return blocks


def _guesses(run: Run) -> str:
    by_mark = defaultdict(list)
    for mark in run.marks:
        how = "right" if mark.is_exact else "closely" if mark.is_right else "wrong"
        by_mark[how].append(f"{mark.asked.fact} = {shown_vector(mark.guess, GUESS_ROOM)}")
    return " ".join(f"Guessed {how}: {', '.join(guesses)}." for how, guesses in by_mark.items())


def _values(run: Run, baseline: Run | None) -> list[Block]:
    """Each row's values that changed, or all of them where there is nothing to compare."""
    if not (isinstance(run.outcome, Applied) and run.outcome.rows and (given := run.subject)):
        return []
    new, rows = run.outcome.facts(), worksheet_rows(given.data)
    old = baseline.outcome.facts() if baseline else {}
    lines = [["", *(f"{row.name} (class {row.label})" for row in rows)]]
    for kind in ("h", "score", *["output"] * (given.network.layers[-1].activation in SMOOTH)):
        names, cells = [f"{kind} {row.name}" for row in rows], []
        if not 0 < len(new.get(names[0], ())) <= MOST_ACROSS or all(
            old.get(each) == new[each] for each in names
        ):
            continue
        for name, row in zip(names, rows):
            values = dict.fromkeys(shown_vector(each) for each in (old.get(name), new[name]) if each)
            is_wrong = kind == "score" and new.get(f"class {row.name}") != (str(row.label),)
            cells.append(" → ".join(values) + ", wrong" * is_wrong)
        lines.append([kind, *cells])
    header, *body = lines if len(rows) <= MOST_ACROSS else map(list, zip(*lines))
    return [Table(header, body)] if lines[1:] else []


def _table(course: Course, runs: Sequence[Run], told: set[str], full: bool) -> Table:
    places = {step.id: str(number) for number, step in enumerate(course.lesson.steps, 1)}
    rows = []
    for run in runs:
        baseline, words = course.find(run.baseline), run.prediction.strip()
        words = "(below)" if "\n" in words else words  # its lines may be a matrix
        predicted = "(above)" * bool(words or run.guesses) if run.id in told else f"{words} {_guesses(run)}"
        changed = result = ""
        if baseline:
            changed = (
                f"{changes_text(course.changes_of(run)) or 'nothing'} (from run {course.number(baseline)})"
            )
            result = f"{headline(baseline)} → "
        row = [str(course.number(run)), places.get(run.step, run.step), set_up(course, run), changed]
        rows.append([*row, result + headline(run), *[run.time[:16].replace("T", " ")] * full, predicted])
    return Table(["run", "step", "settings", "changed", "result", *["time"] * full, "prediction"], rows)
