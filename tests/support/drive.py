"""Ways to drive the product as its users do: by keys, by lines, and by commands."""

import asyncio
from contextlib import asynccontextmanager

from textual import events

from tests.support.commands import COMMAND, cli, cli_json, eventually  # noqa: F401
from xor_tui.authoring.playthrough import answer_rightly
from xor_tui.charset import Charset
from xor_tui.experiments.perform import perform
from xor_tui.lab.lab import Lab
from xor_tui.lab.moments import Meeting
from xor_tui.lab.questions import Choosing, Filling, Solving
from xor_tui.lessons.loader import find_lesson
from xor_tui.log.journal import Journal
from xor_tui.log.store import Store
from xor_tui.plots.look import Look
from xor_tui.tui.app import LabApp


def new_lab(path=None, lesson=None):
    return Lab(Journal(Store(path)), lesson and find_lesson(str(lesson)))


def choose(lab):
    """Lock the right choice wherever one is due before a run."""
    while question := lab.now.choice_due:
        answer_rightly(lab, question)


def understand(lab):
    """Answer all that is open in the step, rightly."""
    while question := lab.now.question:
        answer_rightly(lab, question)


def right_keys(question):
    """What a careful student types: an option's number, or a line that ends in Enter."""
    match question:
        case Choosing(claim):
            return str([each.right for each in claim.options].index(True) + 1)
        case Filling(_, line) if line.choices:
            return str(line.choices.index(line.answer) + 1)
        case Filling(_, line):
            return f"{line.answer}\n"
        case Solving():
            return f"{question.case.form.write(question.case.solution)}\n"


def record(lab, prediction="I expect so", guesses=None, **settings):
    choose(lab)
    for name, value in settings.items():
        lab.set(name, value)
    for fact, guess in (guesses or {}).items():
        lab.guess(fact, guess)
    lab.write(lab.now.draft_key, prediction)
    prepared = lab.prepare()
    return lab.record(prepared, perform(prepared.experiment))


class Student:
    def __init__(self, app, pilot):
        self.app, self.pilot, self.lab = app, pilot, app.navigator.lab

    async def settle(self, wait_for_jobs=True):
        """Until every key has had its effect, and that has been drawn."""
        app, calm = self.app, 0
        async with asyncio.timeout(60):
            while calm < 4:
                if app._exception:
                    raise app._exception
                await asyncio.sleep(0)
                screen = app.screen
                nodes = [app, *screen.walk_children(with_self=True)]
                is_busy = (
                    app.gate.is_busy
                    or (wait_for_jobs and app.navigator.jobs.running)
                    or any(node.message_queue_size for node in nodes)
                    or screen._dirty_widgets
                    or screen._layout_required
                    or screen._repaint_required
                    or app._resize_timer
                )
                calm = 0 if is_busy else calm + 1
                if is_busy:
                    await asyncio.sleep(0.001)

    async def press(self, *names, wait=True):
        for name in names:
            self.app.post_message(events.Key(name, " " if name == "space" else None))
            await self.settle(wait)

    async def type(self, text):
        for letter in text:
            self.app.post_message(events.Key("space" if letter == " " else letter, letter))
        await self.settle()

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.settle()

    async def answer(self, *answers):
        for answer in answers:
            await self.type(answer)
            await self.press("enter")

    async def menu(self, *choices):
        await self.press("escape")
        await self.answer(*choices)

    async def tab_to(self, title):
        for _ in range(14):
            if f"[ {title}" in self.screen:
                return
            await self.press("tab")
        raise AssertionError(f"Tab never reached {title}:\n{self.screen}")

    async def go_to(self, lesson):
        """From home, by its number."""
        await self.menu("home")
        await self.type(str([each.id for each in self.lab.lessons()].index(lesson) + 1))

    async def to_settings(self):
        """Past the step's text and its first choice."""
        while isinstance(moment := self.lab.moment, Meeting | Choosing):
            await (self.press("enter") if isinstance(moment, Meeting) else self.type(right_keys(moment)))
        if not self.app.navigator.main.panels.knobs.display and not self.lab.now.workspace.is_bench:
            await self.menu("go back")
        await self.tab_to("Settings")

    async def set(self, label, value):
        await self.to_settings()
        await self.press("home")
        for _ in range(60):
            if f"\n›{label} " in self.screen:
                await self.type(value)
                return await self.press("down")
            await self.press("down")
        raise AssertionError(f"no setting {label}:\n{self.screen}")

    async def run(self, settings=(), guesses=()):
        for label, value in dict(settings).items():
            await self.set(label, value)
        if self.lab.now.prediction_due:
            await self.tab_to("Prediction")
            await self.type("I expect so, because of the weights")
        await self.press("ctrl+r")
        while question := self.lab.now.choice_due:
            await self.type(right_keys(question))
            await self.press("ctrl+r")
        await self.answer(*guesses)

    async def skip_step(self):
        await self.press("ctrl+n")
        if "Yes, skip it" in self.screen:
            await self.press("down", "enter")

    @property
    def screen(self):
        return self.app.cells.text

    @property
    def words(self):
        """The screen's text without its line breaks, for sentences that wrap."""
        return " ".join(self.screen.replace("│", " ").split())

    def row(self, start):
        """The words of the table row that starts with a name."""
        rows = (line.strip("› ").split() for line in self.screen.splitlines())
        return next(row for row in rows if row[:1] == [start] and row[1].startswith("("))


@asynccontextmanager
async def sitting(lesson=None, size=(80, 24), charset=None, lab=None):
    lab = lab or new_lab(lesson=lesson)
    lab.journal.save_in_background()
    app = LabApp(lab, charset or Charset(), Look("ascii" if charset and charset.is_ascii else "braille", 256))
    async with app.run_test(size=size) as pilot:
        student = Student(app, pilot)
        app.navigator.jobs.load_libraries()
        await student.settle()
        yield student
    lab.journal.close()
