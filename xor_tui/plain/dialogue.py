"""The lab as a line-by-line dialogue, with no escape codes."""

import sys
from collections.abc import Callable, Sequence
from functools import partial

from xor_tui.actions import running
from xor_tui.actions.commands import BY_NAME, offered
from xor_tui.actions.ui import LargePicture
from xor_tui.charset import Charset
from xor_tui.errors import LabError, Refusal, quoted, unexpected
from xor_tui.experiments.guesses import Guessable
from xor_tui.experiments.replay import Replay
from xor_tui.experiments.run import Run
from xor_tui.experiments.training_session import TrainingSession
from xor_tui.interrupts import noting_interrupts
from xor_tui.lab.desk import NeedsPrediction
from xor_tui.lab.lab import Lab
from xor_tui.lab.moments import (
    Home,
    Meeting,
    Onward,
    Opening,
)
from xor_tui.lessons.goals import WritingField
from xor_tui.plain.prompter import STOP, WIDTH, Prompter, Stopped, place_of
from xor_tui.plain.questioner import Questioner
from xor_tui.views.documents.blocks import (
    Block,
    Heading,
    Para,
    Pre,
    Quote,
    Table,
    paragraphs,
)
from xor_tui.views.formulas import network_blocks
from xor_tui.views.help import help_blocks
from xor_tui.views.kinds.train import replay_table
from xor_tui.views.results import guess_remark, guess_table, knob_matrix, sentences
from xor_tui.views.run_figures import before_run, pairs
from xor_tui.views.runs import outcome_blocks, plot_blocks
from xor_tui.views.worksheet import worksheet
lazy from xor_tui.views.pictures import fold
lazy from xor_tui.views.pictures.diagram import diagram

OWN_COMMANDS = {
    "go": "Do what comes next. At a terminal, Enter alone does too",
    "predict TEXT": "Add to your prediction and reason; alone, show it",
    "erase": "Erase the prediction that has not been run",
    "set NAME VALUE": "Change a setting, as in: set threshold 1.5",
    "guess": "Guess the results; or one, as in: guess h C = (0, 2)",
    "look": "The step, the settings and the givens again",
    "draw": "Draw the plot in characters",
    "about": "What the tables and plots mean",
}


def _is_hang_up(error: BaseException | None) -> bool:
    """The end of input, or a signal. numpy can wrap the exception that a signal raised in another."""
    return error is not None and (isinstance(error, EOFError) or _is_hang_up(error.__context__))


class Dialogue(Prompter):
    def __init__(self, lab: Lab, charset: Charset) -> None:
        super().__init__(lab, charset)
        self._questioner = Questioner(self, self)
        self._is_open = True

    def converse(self) -> None:
        self.say(
            "xor-tui, plain mode. Type go for what comes next, help for the commands, and quit to leave. "
            "Your work is saved as you go."
        )
        try:
            self._turn("look")
            while self._is_open:
                line = self.read(">")
                self._turn(
                    line if line.strip() or not sys.stdin.isatty() else "go"
                )  # a script's blank is idle
        except EOFError, KeyboardInterrupt:
            print()

    def _turn(self, line: str) -> None:
        name, _, rest = line.strip().partition(" ")
        name, saving = name.lower(), self.lab.saving
        own = {"predict": self._predict, "set": self._set, "guess": self._guess}
        bare: dict[str, Callable[[], None]] = {
            "go": self._questioner.go,
            "erase": self._erase,
            "look": self.show_step,
            "draw": self._draw,
            "about": lambda: self.tell(help_blocks(self.lab)),
        }
        try:
            if name in own:
                own[name](rest.strip())
            elif name in bare:
                bare[name]()
            elif name in BY_NAME and BY_NAME[name].fits(self.lab):
                self.ahead = rest.strip()
                self._questioner.carry_out(BY_NAME[name])
            elif name:
                raise Refusal(f"{quoted(name)} is not a command here. Type help for the list.")
        except Stopped as stopped:
            self.lab.turn_to(None)
            self._turn(stopped.args[0])
        except NeedsPrediction:
            self.say("A run needs your prediction and reason first. Type: predict I expect ... because ...")
        except (LabError, OSError) as error:
            self.say(str(error))
        except Exception as error:
            if _is_hang_up(error):
                raise
            self.say(unexpected(error))
        self.ahead = ""
        if isinstance(self.lab.moment, Home | Onward):  # the answer to it was refused
            self.lab.turn_to(None)
        if not saving.save():
            self.say(f"Not saved: {saving.problem}. The lab will try again; report and read still work.")
        if notice := saving.take_notice():
            self.say(notice)

    def _settings(self) -> None:
        now = self.lab.now
        rows = [
            [
                each.knob.label.lower() if "_" in each.name and " " not in each.knob.label else each.name,
                each.knob.label,
                each.knob.shown(each.value) + f" (was {each.was})" * bool(each.was),
                ", ".join(each.knob.values[:7]) * (each.knob.kind == "choice" and len(each.knob.values) < 6),
            ]
            for each in now.controls
        ]
        self.tell([Table(["set", "meaning", "value", "choices"], rows)])
        if matrix := knob_matrix(now):
            self.tell([Pre(matrix)])
        self._givens()

    def _givens(self, *, with_table: bool = True) -> None:
        now = self.lab.now
        if given := now.experiment and now.experiment.given:
            self.tell(network_blocks(given.network, given.data, 12))
        if now.follows:
            self._result(running.in_view(self.lab)())
        elif with_table and (table := worksheet(now).table):
            self.tell([table])

    def _set(self, words: str) -> None:
        name, _, value = words.replace("=", " ", 1).partition(" ")
        if value.strip():
            self.lab.set(name, value.strip())
            self._givens(with_table=False)
            self.advise()
        else:
            self._settings()

    def _predict(self, text: str) -> None:
        key = self.lab.now.draft_key
        if text or not self.lab.text(key):
            text = text or self.read("Your prediction and reason:")
            self.lab.write(key, f"{self.lab.text(key)}\n{text}".strip())
        self.tell([Quote(self.lab.text(key))])

    def _erase(self) -> None:
        self.lab.write(self.lab.now.draft_key, "")
        self.say("Erased.")

    def _guess(self, words: str) -> None:
        fact, _, value = (part.strip() for part in words.partition("="))
        blanks = self.lab.now.guessables
        named = [each for each in blanks if each.fact.casefold() == fact.casefold()]
        if not blanks or (words and not named and len(blanks) > 1):
            raise Refusal(
                "Write guess NAME = VALUE. You can guess: "
                f"{', '.join(each.fact for each in blanks) or 'nothing here'}."
            )
        self.ahead = value if named else words
        for blank in named or blanks:
            self.ask(f"{blank.prompt} (Enter skips, {STOP} leaves):", partial(self._keep_guess, blank))

    def _keep_guess(self, blank: Guessable, typed: str) -> None:
        if typed.strip():
            blank.accept(typed)
            self.lab.guess(blank.fact, typed.strip())

    def _draw(self) -> None:
        now = self.lab.now
        if not (now.follows or now.course.runs_in(now.step)) and (givens := before_run(now)):
            self.tell(givens, draw=True)
            return
        run = running.in_view(self.lab)()
        self.tell(plot_blocks(run, self.lab.baseline_of(run), now.workspace.view, now.step), draw=True)

    def _result(self, run: Run) -> None:
        baseline = self.lab.baseline_of(run)
        self.tell(
            [
                *outcome_blocks(self.lab.now.course, run, baseline, WIDTH - 4),
                *[guess_table(run)] * bool(run.guesses),
            ]
        )
        self.tell(plot_blocks(run, baseline, self.lab.now.workspace.view, self.lab.now.step))

    def _answer(self, field: WritingField) -> None:
        """What has been submitted stays as it is, so any more is a second thought."""
        lab, course = self.lab, self.lab.now.course
        submitted = None if field.choices else course.submitted(field.key)
        key = course.second_thought_key(field.key) if submitted else field.key
        written = lab.text(key)

        def keep(typed: str) -> None:
            if field.choices and typed.strip():
                is_exact = typed.strip() in field.choices
                lab.submit(key, typed.strip() if is_exact else field.choices[place_of(typed, field.choices)])
            elif typed.strip():
                text = (
                    typed[1:] if (written or submitted) and typed.startswith("=") else f"{written}\n{typed}"
                )
                (lab.write if submitted or not text.strip() else lab.submit)(key, text.strip())
            lab.saving.save()

        quotes = [Quote(each) for each in (submitted and submitted.given, written) if each]
        self.tell([Para(f"{field.label}. {field.prompt}"), *quotes])
        usual = (
            "Type to add, = and text to replace, or Enter to keep:"
            if written
            else "Your answer (Enter skips):"
        )
        if submitted:
            usual = f"That is submitted. A second thought{'. ' + usual if written else ' (Enter skips):'}"
        are_numbers = any(each.isdecimal() for each in field.choices)  # then a place would be ambiguous
        listed = field.choices if are_numbers else [f"{n}: {each}" for n, each in enumerate(field.choices, 1)]
        self.ask(f"{' or '.join(listed)}:" if field.choices else usual, keep)

    # What actions ask of an interface, besides lines

    def work[Made](
        self, job: Callable[[], Made], then: Callable[[Made], object], *, quick: bool = False
    ) -> None:
        then(job())

    def show_run(self, run: Run) -> None:
        told = f"{sentences(run, self.lab.baseline_of(run))} {guess_remark(run)}".strip()
        self.tell([Heading(f"Run {self.lab.now.course.number(run)}"), Para(told)])
        self._result(run)
        self.advise()

    def show_step(self) -> None:
        now = self.lab.now
        title = f"{now.lesson.title}, step {now.step_number} of {len(now.lesson.steps)}: {now.step.title}"
        if isinstance(self.lab.moment, Opening):
            self.tell(paragraphs(now.lesson.intro))
            self.lab.turn_to(None)
        self.tell(
            [
                Heading(title if now.workspace.has_steps else now.step.title),
                *paragraphs(now.step.text),
                Para(now.step.task),
            ]
        )
        self._settings()
        if isinstance(self.lab.moment, Meeting):
            self.lab.turn_to(None)
        self.advise()

    def show_blanks(self) -> None:
        self._guess("")

    def show_picture(self, which: LargePicture) -> None:
        subject = running.subject_in_view(self.lab)
        if subject and which != "plots":
            picture = fold.fold if which == "fold" else diagram
            self.tell([picture(subject.network, subject.data)])
            return
        run = running.in_view(self.lab)()
        baseline = self.lab.baseline_of(run)
        titles = running.title_of(self.lab, run), running.title_of(self.lab, baseline or run)
        figures = {
            each.title: each
            for pair in pairs(run, baseline, self.lab.now.workspace.view, titles)
            for each in pair
            if each.words
        }
        self.tell(list(figures.values()) or [Para("This run has no plot.")])

    def show_help(self) -> None:
        commands = OWN_COMMANDS | {
            each.name: each.title for each in offered(self.lab) if each.name != "guess"
        }
        self.tell([Table(["type", "to"], list(commands.items()))])

    def explain(self) -> None:
        for field in self.lab.now.fields:
            self._answer(field)
        self.lab.turn_to(None)
        self.advise()

    def watch(self, session: TrainingSession, rested: Callable[[], object]) -> None:
        if session.is_running:
            with noting_interrupts() as is_interrupted:
                session.advance(session.experiment.recipe.epochs, is_interrupted)
            if not session.finished:
                session.pause()
                self.say("Paused. Type train to go on.")
        session.diagnose()
        will_be_shown = session.finished and session.plan
        rested()
        if not will_be_shown and (run := session.as_run()):
            self._result(run)

    def replay(self, replay: Replay, account: Sequence[Block]) -> None:
        self.page(f"Seed {replay.seed}", [replay_table(replay), *account])

    def leave(self) -> None:
        self._is_open = False
