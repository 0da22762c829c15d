"""The lab as a line-by-line dialogue, with no escape codes."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from xor_tui.actions import running, steps
from xor_tui.actions.cards import card_of, unclosed_card
from xor_tui.actions.commands import BY_NAME, Command, offered
from xor_tui.actions.ui import Card, LargePicture, Option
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
    Comparing,
    Composing,
    Concluded,
    Guessing,
    Home,
    Judged,
    Marked,
    Meeting,
    Moment,
    Onward,
    Opening,
    Picking,
    Predicting,
    Seeing,
    Trying,
    Unmarkable,
    is_in_step,
)
from xor_tui.lab.questions import Choosing, Filling, Judging, Solving, Waiting
from xor_tui.lessons.goals import WritingField
from xor_tui.lessons.options import matching
from xor_tui.log.format import MOST_CHARACTERS
from xor_tui.plain.advice import advice
from xor_tui.text import one_line, visible
from xor_tui.views.documents.blocks import (
    Block,
    Bullets,
    Figure,
    Heading,
    Para,
    Quote,
    Table,
    paragraphs,
    to_text,
)
from xor_tui.views.formulas import network_blocks
from xor_tui.views.help import help_blocks
from xor_tui.views.kinds.train import replay_table
from xor_tui.views.results import guess_remark, guess_table, sentences
from xor_tui.views.run_figures import before_run, pairs
from xor_tui.views.runs import outcome_blocks, plot_blocks
from xor_tui.views.worksheet import worksheet
lazy from xor_tui.views.pictures import fold
lazy from xor_tui.views.pictures.diagram import diagram

WIDTH = 79
STOP = "stop"
QUESTIONS = Choosing, Waiting, Judging, Judged, Filling, Concluded, Solving, Marked, Unmarkable
OTHER_ASKS = Predicting, Guessing, Composing, Picking, Comparing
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


class _Stopped(Exception):
    """The student left a question, perhaps with a command."""


def _is_hang_up(error: BaseException | None) -> bool:
    """The end of input, or a signal. numpy can wrap the exception that a signal raised in another."""
    return error is not None and (isinstance(error, EOFError) or _is_hang_up(error.__context__))


def _place_of(typed: str, labels: Sequence[str]) -> int:
    """A number is a place in the list. Anything else may be part of one label."""
    numbered = [place for place in range(len(labels)) if typed.strip() == str(place + 1)]
    if len(found := numbered or matching(typed, labels)) != 1:
        raise Refusal(f"{quoted(typed)} does not pick one of the {len(labels)} choices.")
    return found[0]


def _named(option: Option) -> str:
    return f"{option.name}: {option.label}" if option.name else option.label


class Dialogue:
    def __init__(self, lab: Lab, charset: Charset) -> None:
        self.lab, self._charset = lab, charset
        self._is_open = True
        self._ahead = ""  # what followed a command's name: the answer to its first question

    def converse(self) -> None:
        self.say(
            "xor-tui, plain mode. Type go for what comes next, help for the commands, and quit to leave. "
            "Your work is saved as you go."
        )
        try:
            self._turn("look")
            while self._is_open:
                line = self._read(">")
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
            "go": self._go,
            "erase": self._erase,
            "look": self.show_step,
            "draw": self._draw,
            "about": lambda: self._print(help_blocks(self.lab)),
        }
        try:
            if name in own:
                own[name](rest.strip())
            elif name in bare:
                bare[name]()
            elif name in BY_NAME and BY_NAME[name].fits(self.lab):
                self._ahead = rest.strip()
                self._command(BY_NAME[name])
            elif name:
                raise Refusal(f"{quoted(name)} is not a command here. Type help for the list.")
        except _Stopped as stopped:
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
        self._ahead = ""
        if isinstance(self.lab.moment, Home | Onward):  # the answer to it was refused
            self.lab.turn_to(None)
        if not saving.save():
            self.say(f"Not saved: {saving.problem}. The lab will try again; report and read still work.")
        if notice := saving.take_notice():
            self.say(notice)

    def _read(self, prompt: str) -> str:
        if self._ahead:
            answer, self._ahead = self._ahead, ""
            return answer
        print(self._charset.shown(one_line(prompt)), end=" ", flush=True)
        if not (line := sys.stdin.readline(4 * MOST_CHARACTERS)):
            raise EOFError
        if not sys.stdin.isatty():
            print()
        self.lab.saving.catch_up()  # the wait may have been long
        return line.rstrip("\r\n")

    def _read_answer(self, prompt: str) -> str:
        answer = self._read(prompt)
        if answer.strip().lower() in (STOP, "quit"):
            raise _Stopped(answer.strip().lower().removeprefix(STOP))
        return answer

    def _command(self, command: Command) -> None:
        """A command takes only the lines that it asks for, so that a script knows what to send."""
        lab = self.lab
        if command.name == "next" and steps.reviewing(lab):  # a script means the step
            lab.turn_to(None)
        if command.shows_result and not self._has_answered_first():
            return
        command.act(self)
        if command.name == "answer" and isinstance(lab.moment, Composing | Picking):
            self.explain()
        elif command.name == "answer" and isinstance(lab.moment, QUESTIONS):
            self._put_cards(lambda moment: isinstance(moment, QUESTIONS))
            self._advise()
        elif command.name == "reveal":
            self._advise()
        elif command.name in ("next", "check-out", "lessons"):
            self._put_cards(self._is_between_steps)

    def _is_between_steps(self, moment: Moment) -> bool:
        is_unasked_for = (
            isinstance(moment, Solving) and bool(moment.review) and moment.asked == self.lab.lesson.id
        )
        return not (is_in_step(moment) or is_unasked_for)

    def _has_answered_first(self) -> bool:
        lab = self.lab
        while running.has_asked_first(lab):
            if isinstance(moment := lab.moment, Guessing):
                lab.turn_to(replace(moment, runs_after=False))
            if not self._put_card() and isinstance(moment, Waiting):
                return False
            if isinstance(lab.moment, Judged):
                self._put_card()
        return True

    def _go(self) -> None:
        """What Enter does on the screen, and then each question that follows."""

        def asks(moment: Moment) -> bool:
            return isinstance(moment, QUESTIONS + OTHER_ASKS) or not is_in_step(moment)

        if not asks(self.lab.moment):
            step = self.lab.now.step
            card_of(self).then("")
            if self.lab.now.step is not step or not asks(self.lab.moment):
                return
        step = self.lab.now.step
        self._put_cards(asks)
        if self.lab.now.step is step and not isinstance(self.lab.moment, Seeing | Trying):
            self._advise()

    def _put_cards(self, belongs: Callable[[Moment], bool]) -> None:
        step = self.lab.now.step
        while self.lab.now.step is step and belongs(self.lab.moment) and self._put_card():
            self.lab.saving.save()

    def _put_card(self) -> bool:
        """Whether another may follow it."""
        lab, moment = self.lab, self.lab.moment
        card = unclosed_card(self)
        if isinstance(moment, Judging):
            lab.go_on()
            return True
        if isinstance(moment, Predicting):
            self._predict("")
            card.then("")
            return False
        face = card.face()
        figure = face.figure() if face.figure and not card.at_desk and not isinstance(moment, Home) else None
        if not self._ahead or not card.options:
            self._print(
                [
                    *[Heading(face.title)] * bool(face.title),
                    *face.blocks[face.spare :],
                    *filter(None, [figure]),
                ]
            )
        if card.is_waiting or isinstance(moment, Unmarkable):
            self._print([Para("Type answer to look again.")] * card.is_waiting)
            return False
        if card.options:
            self._list(card.options)
            self._reply(f"A number ({STOP} leaves):", partial(self._pick, card.options))
        elif card.entry or isinstance(moment, Composing):
            self._reply(f"Type {card.entry or 'your answer'} ({STOP} leaves):", card.then)
        else:
            self._compare(card)
            lab.go_on(may_leave_step=False)
        if lab.moment == moment and not is_in_step(moment):
            lab.turn_to(None)
            return False
        is_trying_out = isinstance(moment, Choosing) and isinstance(lab.moment, Judging)
        return not is_trying_out

    def _list(self, options: Sequence[Option]) -> None:
        if not self._ahead:
            notes = [f" ({each.note})" * bool(each.note) for each in options]
            self._print(
                [
                    Bullets(
                        [
                            f"{n}: {_named(each)}{note}"
                            for n, (each, note) in enumerate(zip(options, notes), 1)
                        ]
                    )
                ]
            )

    def _compare(self, card: Card) -> None:
        def tick(typed: str) -> None:
            named = {_place_of(each, [""] * len(card.points)) for each in typed.replace(",", " ").split()}
            for place in named:
                card.points[place].act()

        if card.points:
            self._list(card.points)
            self.ask("The numbers of those to tick (Enter for none):", tick)
        if card.field and (thought := self._read_answer("A second thought (Enter skips):").strip()):
            self.lab.write(card.field.key, f"{self.lab.text(card.field.key)}\n{thought}".strip())

    def _reply(self, prompt: str, then: Callable[[str], object]) -> None:
        def give(typed: str) -> None:
            if not typed.strip() or typed.strip().lower() in BY_NAME:
                raise _Stopped(typed)
            then(typed)

        self.ask(prompt, give)

    def _pick(self, options: Sequence[Option], typed: str) -> None:
        options[_place_of(typed, [_named(each) for each in options])].act()

    def _print(self, blocks: Sequence[Block], *, draw: bool = False) -> None:
        """Figures are told in words: a screen reader would spell out a drawing."""
        for block in blocks:
            told = Para(f"{block.title}: {block.words}") if isinstance(block, Figure) and not draw else block
            text = to_text([told], WIDTH)
            if isinstance(block, Quote):
                print(self._charset.shown(text.replace("│", "|"), is_users=True))
            else:
                print(self._charset.shown(text.replace("→", "->")))
            print(end="" if isinstance(block, Heading) else "\n")

    def _advise(self) -> None:
        if text := advice(self.lab):
            self.say(text)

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
        self._print([Table(["set", "meaning", "value", "choices"], rows)])
        self._givens()

    def _givens(self, *, with_table: bool = True) -> None:
        now = self.lab.now
        if given := now.experiment and now.experiment.given:
            self._print(network_blocks(given.network, given.data, 12))
        if now.follows:
            self._result(running.in_view(self.lab)())
        elif with_table and (table := worksheet(now).table):
            self._print([table])

    def _set(self, words: str) -> None:
        name, _, value = words.replace("=", " ", 1).partition(" ")
        if value.strip():
            self.lab.set(name, value.strip())
            self._givens(with_table=False)
            self._advise()
        else:
            self._settings()

    def _predict(self, text: str) -> None:
        key = self.lab.now.draft_key
        if text or not self.lab.text(key):
            text = text or self._read("Your prediction and reason:")
            self.lab.write(key, f"{self.lab.text(key)}\n{text}".strip())
        self._print([Quote(self.lab.text(key))])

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
        self._ahead = value if named else words
        for blank in named or blanks:
            self.ask(f"{blank.prompt} (Enter skips, {STOP} leaves):", partial(self._keep_guess, blank))

    def _keep_guess(self, blank: Guessable, typed: str) -> None:
        if typed.strip():
            blank.accept(typed)
            self.lab.guess(blank.fact, typed.strip())

    def _draw(self) -> None:
        now = self.lab.now
        if not (now.follows or now.course.runs_in(now.step)) and (givens := before_run(now)):
            self._print(givens, draw=True)
            return
        run = running.in_view(self.lab)()
        self._print(plot_blocks(run, self.lab.baseline_of(run), now.workspace.view, now.step), draw=True)

    def _result(self, run: Run) -> None:
        baseline = self.lab.baseline_of(run)
        self._print(
            [
                *outcome_blocks(self.lab.now.course, run, baseline, WIDTH - 4),
                *[guess_table(run)] * bool(run.guesses),
            ]
        )
        self._print(plot_blocks(run, baseline, self.lab.now.workspace.view, self.lab.now.step))

    def _answer(self, field: WritingField) -> None:
        """What has been submitted stays as it is, so any more is a second thought."""
        lab, course = self.lab, self.lab.now.course
        submitted = None if field.choices else course.submitted(field.key)
        key = course.second_thought_key(field.key) if submitted else field.key
        written = lab.text(key)

        def keep(typed: str) -> None:
            if field.choices and typed.strip():
                is_exact = typed.strip() in field.choices
                lab.submit(key, typed.strip() if is_exact else field.choices[_place_of(typed, field.choices)])
            elif typed.strip():
                text = (
                    typed[1:] if (written or submitted) and typed.startswith("=") else f"{written}\n{typed}"
                )
                (lab.write if submitted or not text.strip() else lab.submit)(key, text.strip())
            lab.saving.save()

        quotes = [Quote(each) for each in (submitted and submitted.given, written) if each]
        self._print([Para(f"{field.label}. {field.prompt}"), *quotes])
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

    # What actions ask of an interface

    def say(self, text: str, style: str = "") -> None:
        self._print([Para(visible(text))])

    def page(self, title: str, blocks: Sequence[Block]) -> None:
        self._print([Heading(title), *blocks])

    def ask(self, question: str, then: Callable[[str], object], default: str = "") -> None:
        while True:
            is_asked = not self._ahead
            answer = self._read_answer(f"{question} [{default}]" if default else question)
            try:
                then(answer or default)
                return
            except Refusal as refusal:
                if not (is_asked and answer and sys.stdin.isatty()):
                    raise  # a script's next line is a command, not another try
                self.say(str(refusal))

    def choose(self, title: str, options: Sequence[Option], text: str = "") -> None:
        if not self._ahead:
            self._print([Heading(f"{title} {text}")])
            self._list(options)
        if answer := self._read_answer("A number, or Enter to go back:").strip():
            self._pick(options, answer)

    def work[Made](
        self, job: Callable[[], Made], then: Callable[[Made], object], *, quick: bool = False
    ) -> None:
        then(job())

    def show_run(self, run: Run) -> None:
        told = f"{sentences(run, self.lab.baseline_of(run))} {guess_remark(run)}".strip()
        self._print([Heading(f"Run {self.lab.now.course.number(run)}"), Para(told)])
        self._result(run)
        self._advise()

    def show_step(self) -> None:
        now = self.lab.now
        title = f"{now.lesson.title}, step {now.step_number} of {len(now.lesson.steps)}: {now.step.title}"
        if isinstance(self.lab.moment, Opening):
            self._print(paragraphs(now.lesson.intro))
            self.lab.turn_to(None)
        self._print(
            [
                Heading(title if now.workspace.has_steps else now.step.title),
                *paragraphs(now.step.text),
                Para(now.step.task),
            ]
        )
        self._settings()
        if isinstance(self.lab.moment, Meeting):
            self.lab.turn_to(None)
        self._advise()

    def show_blanks(self) -> None:
        self._guess("")

    def show_picture(self, which: LargePicture) -> None:
        subject = running.subject_in_view(self.lab)
        if subject and which != "plots":
            picture = fold.fold if which == "fold" else diagram
            self._print([picture(subject.network, subject.data)])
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
        self._print(list(figures.values()) or [Para("This run has no plot.")])

    def show_help(self) -> None:
        commands = OWN_COMMANDS | {
            each.name: each.title for each in offered(self.lab) if each.name != "guess"
        }
        self._print([Table(["type", "to"], list(commands.items()))])

    def explain(self) -> None:
        for field in self.lab.now.fields:
            self._answer(field)
        self.lab.turn_to(None)
        self._advise()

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
