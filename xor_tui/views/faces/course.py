"""The moments between steps: home, a lesson's recap, and the ways on from it."""

from collections.abc import Sequence
from dataclasses import replace

from xor_tui.experiments.kind import Subject
from xor_tui.lab.course import Course
from xor_tui.lab.current_step import CurrentStep
from xor_tui.lab.lab import Lab
from xor_tui.lab.workspace import Workspace
from xor_tui.lessons.loader import FIRST
from xor_tui.model.network import Layer, Network, checked
from xor_tui.text import Line
from xor_tui.views.documents.blocks import Block, Bullets, Figure, Para, paragraphs
from xor_tui.views.faces.face import Face
from xor_tui.views.faces.step import givens_figure
from xor_tui.views.kinds.presenter import plane_of
lazy from xor_tui.lab.exhibits import exhibited
lazy from xor_tui.lab.summary import last_sitting
lazy from xor_tui.model.view import View
lazy from xor_tui.views.run_figures import figure_of_step, pictured

WELCOME = "Why can't one neuron learn XOR?"
WHY = (
    "XOR means one or the other, but not both. No straight line parts its Xs from its Os. Find out why, "
    "and how one bend mends it."
)
MOST_DOTS = 12
MOST_ASSIGNMENTS = 2


def dots(course: Course, here: int = 0) -> Line:
    """One for each step, filled if it is met. `here` counts from 1."""
    steps = course.lesson.steps
    if len(steps) > MOST_DOTS:
        return [(f"{course.steps_met} of {len(steps)}", "dim")]
    return [
        ("●", "good") if course.is_met(step) else ("○", "key" if number == here else "dim")
        for number, step in enumerate(steps, 1)
    ]


def home(lab: Lab) -> Face:
    blocks: list[Block] = [Para(WHY)]
    given = lab.assignments()
    coming = [each for each in given if not each.is_over] or given[:1]
    blocks += [Para(str(each), "bold") for each in coming[:MOST_ASSIGNMENTS]]
    if not given:
        number = [each.id for each in lab.lessons()].index(FIRST) + 1
        blocks.append(Para(f"Take them in order. If you know matrices, lesson {number} stands alone.", "dim"))
    return Face("", blocks, _solved_xor, spare=bool(given))


def _solved_xor() -> Figure:
    hidden = Layer((("1", "-1"), ("-1", "1")), (), "relu")
    network = checked(Network((hidden, Layer((("1", "1"),), ("-0.5",)))))
    return replace(plane_of(Subject(network, "xor"), View("inputs")), title="XOR, and what a bend can do")


def key_figure(workspace: Workspace) -> Figure | None:
    """The lesson's one picture, once that gives nothing away. Else the latest that the student made."""
    course, recap = workspace.course, workspace.lesson.recap
    if recap and course.steps_met == len(course.lesson.steps):
        return pictured(recap.picture, exhibited(workspace, recap))
    return figure_of_step(course.step_of(course.runs[-1]), course.runs[-1]) if course.runs else None


def opening(now: CurrentStep) -> Face:
    return Face("", paragraphs(now.lesson.intro), givens_figure(now))


def recap(now: CurrentStep) -> Face:
    found = [step.takeaway for step in now.lesson.steps if step.takeaway and now.course.is_met(step)]
    blocks: Sequence[Block] = [Bullets([each]) for each in found] or [Para(now.lesson.summary)]
    return Face("What you found", blocks, lambda: key_figure(now.workspace))


def onward(now: CurrentStep) -> Face:
    blocks: list[Block] = [Para(f"Steps met: {now.course.steps_met} of {len(now.lesson.steps)}.")]
    if sitting := last_sitting(now.course):
        score = f"{sitting.right} of {sitting.total} right"
        told = f"Passed, with {score}." if sitting.is_passed else f"{score}. A pass takes {sitting.needed}."
        blocks.insert(0, Para(f"Check-out: {told}", "good" if sitting.is_passed else "bold"))
    return Face("What next?", blocks)
