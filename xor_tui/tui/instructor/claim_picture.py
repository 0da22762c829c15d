"""What the projector draws beside a vote. It plays the lesson's solutions, which may take seconds."""

from msgspec.structs import replace

from xor_tui.authoring.playthrough import SEED, solve_in
from xor_tui.classroom.board.board import Topic
from xor_tui.classroom.board.projector import Illustration
from xor_tui.lab.exhibits import exhibited, worded
from xor_tui.lab.lab import Lab
from xor_tui.lessons.claims import Choice
from xor_tui.log.journal import Journal
from xor_tui.views.lesson_figures import of_givens
from xor_tui.views.run_figures import before_run, pictured


def illustration(topic: Topic, refuted: Choice | None) -> Illustration:
    """Until the answer is shown, only the givens: some in the room have not run anything yet."""
    if topic.lesson.variant:  # no one picture is everyone's
        return Illustration()
    lesson = replace(topic.lesson, steps=topic.lesson.steps[: topic.number])
    lab = Lab(Journal(), lesson, seed=SEED)
    if refuted:
        solve_in(lab)
    lab.go_to(lesson.steps[-1])
    data = lab.now.experiment.source if lab.now.experiment else None
    figure, run = next(iter(before_run(lab.now)), of_givens("data", data, None) if data else None), None
    if not refuted:
        return Illustration(figure)
    if exhibit := topic.claim.exhibit(refuted):
        run = exhibited(lab.now.workspace, exhibit)
        figure = figure if exhibit.picture == "none" else pictured(exhibit.picture, run)
    label = f"{'Why' if refuted.right else 'Not'} {topic.claim.options.index(refuted) + 1}"
    return Illustration(figure, refuted.reply and f"{label}: {worded(refuted.reply, run)}")
