"""Where the student is, whether the work is saved, and what to do next."""

from xor_tui.model.numbers import counted
from xor_tui.text import Span, fit, one_line, wrap
from xor_tui.tui.controller import Controller
from xor_tui.tui.widgets.lines import Lines
from xor_tui.views.guide import advice

# VS Code keeps Ctrl+F, Ctrl+G, Ctrl+Q and F1 for itself, so none of them is named alone.
HOW = {
    "next": "Now Ctrl+N.",
    "report": "Ctrl+O saves your report.",
    "explain": "Ctrl+F, or Esc then Explain.",
    "answer": "Ctrl+F, or Esc then Answer.",
    "check-out": "Ctrl+N for the check-out.",
    "lessons": "Esc, Lessons, then",
    "run": "Ctrl+R runs.",
    "record": "Ctrl+R records it.",
    "reveal": "Esc, then Reveal.",
    "prove": "Esc, then Prove.",
    "train": "Ctrl+T",
    "seed": "Esc, then Open a seed.",
}


class HeadingBar(Lines):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.controller = controller

    def follow(self, question: str, *, is_in_form: bool) -> None:
        """`question` is what the student is answering, if anything."""
        now, status, width = self.controller.lab.now, self._status(), max(80, self.app.size.width)
        title = [(f" {one_line(now.step.title)}", "title")]
        if now.workspace.has_steps:
            title.append((f" · {now.lesson.id}, step {now.step_number} of {len(now.lesson.steps)}", "dim"))
        if now.course.is_met(now.step):
            title.append((" · met", "good"))
        text, style = self.controller.message or self._remark(is_in_form)
        remark = wrap(one_line(text), width - 1, style, " ")
        task = wrap(one_line(question or now.step.task), width - 1, "", " ")
        # A long remark takes the task's line, except that a question stays while it is answered.
        below = remark if len(remark) > 1 and not question else task + remark
        if question and len(remark) > 1:
            below = [*task, fit([(f" {one_line(text)}", style)], width)]
        self.show([[*fit(title, width - len(status[0]) - 1), status], *below[:2]])

    def _status(self) -> Span:
        lab = self.controller.lab
        if (state := lab.saving.status) == "failed":
            return "NOT SAVED", "wrong"
        runs = counted(len(lab.now.course.runs), "run")
        return f"{runs} · {'working' if self.controller.is_working else state}".ljust(len(runs) + 9), "dim"

    def _remark(self, is_in_form: bool) -> Span:
        if problem := self.controller.lab.saving.problem:
            return f"Not saved: {problem}. Retrying. Ctrl+O still gives your report.", "wrong"
        next_thing = advice(self.controller.lab, HOW)
        if is_in_form and next_thing.state == "met":
            return "Step met. When you have finished writing, Esc closes the form.", next_thing.style
        is_there = is_in_form and next_thing.way == HOW["explain"]
        return next_thing.text if is_there else next_thing.told, next_thing.style
