"""Running what a lesson holds up against a claim, and putting its numbers into the lesson's words."""

import re

from xor_tui.data.source import input_names
from xor_tui.experiments.apply import Applied
from xor_tui.experiments.kind import worksheet_rows
from xor_tui.experiments.perform import perform
from xor_tui.experiments.run import Run, unrecorded
from xor_tui.experiments.values import shown, shown_vector
from xor_tui.lab.workspace import Workspace
from xor_tui.lessons.claims import Exhibit
from xor_tui.model.algebra import linear
from xor_tui.model.numbers import percent
from xor_tui.text import listed
lazy from xor_tui.model import evaluate

PLACEHOLDER = re.compile(r"\{([\w ]+)\}")


def exhibited(workspace: Workspace, exhibit: Exhibit) -> Run:
    """The student's own run of it, if they have one: a batch of training need not be done twice."""
    experiment, course = workspace.variation(exhibit.experiment, exhibit.settings), workspace.course
    own = next((run for run in course.runs if run.experiment == experiment), None)
    return own or unrecorded(course.lesson.id, experiment, perform(experiment))


def findings(run: Run) -> dict[str, str]:
    """What a reply's placeholders may name."""
    found = {name: shown_vector(values) for name, values in run.outcome.facts().items() if values}
    if tally := run.outcome.tally:
        found["accuracy"] = percent(tally.correct, tally.total)
    if isinstance(run.outcome, Applied) and run.subject and run.outcome.rows:
        network, data, *_ = run.subject
        pairs = zip(run.outcome.rows, worksheet_rows(data))
        found["wrong"] = listed([row.name for row, given in pairs if row.predicted != given.label]) or "none"
        found["scores"] = ", ".join(f"{shown(row.score)} for {row.name}" for row in run.outcome.rows)
        if not network.features and (one_map := evaluate.collapsed(network)):
            found["formula"] = linear(one_map[:-1], input_names(data), one_map[-1])
    return found


def worded(text: str, run: Run | None) -> str:
    found = findings(run) if run else {}
    return PLACEHOLDER.sub(lambda match: found.get(match[1], match[0]), text)
