"""Putting a step's questions, and the check-out, one card after another."""

from collections.abc import Callable
from functools import partial

from xor_tui.actions.ui import Card, Option, Ui, do_nothing
from xor_tui.errors import Refusal
from xor_tui.experiments.guesses import Guessable
from xor_tui.lab.questions import Choosing, Filling, Judging, OpenQuestion, Solving, Waiting, check_out_case
from xor_tui.lab.summary import sittings
from xor_tui.lessons.answer import LONGEST_ANSWER
from xor_tui.views import cards
from xor_tui.views.cards import Face

type Then = Callable[[], object]


def answer(ui: Ui) -> None:
    """Whatever is open. With nothing to answer, it is the place to write."""
    now = ui.lab.now
    unmet = [state.goal for state in now.course.goals(now.step) if not state.is_met]
    is_early = any(goal.command == "answer" for goal in unmet)
    if now.question:
        _go_on(ui)
    elif is_early and not (now.lesson.asks_explanation or any(goal.command == "explain" for goal in unmet)):
        raise Refusal(f"The next question comes after this: {unmet[0].text}")
    else:
        ui.explain()


def before(act: Callable[[Ui], object]) -> Callable[[Ui], None]:
    """`act` shows a result, so the choices and the guesses that the step asks for come first."""

    def ask_first(ui: Ui) -> None:
        if question := ui.lab.now.choice_due:
            _put(ui, question, partial(ask_first, ui))
        elif asked := ui.lab.now.guess_due:
            _guess(ui, asked, partial(ask_first, ui))
        else:
            ui.pose(None)
            act(ui)

    return ask_first


def _go_on(ui: Ui) -> None:
    now = ui.lab.now
    if not (question := now.question):
        ui.pose(None)
    elif now.choice_due and now.step.live:  # the student tries it out before hearing the verdict
        _put(ui, question, partial(before(do_nothing), ui))
    else:
        _put(ui, question, partial(_go_on, ui))


def _pose(ui: Ui, face: Callable[[], Face], card: Callable[[Face], Card]) -> None:
    ui.work(face, lambda made: ui.pose(card(made)), quick=True)


def _put(ui: Ui, question: OpenQuestion, then: Then) -> None:
    if ui.lab.lesson.is_copy and isinstance(question, Judging | Filling):
        ui.pose(None)
        raise Refusal(
            "Marking this takes the lesson's file, which was not found. Open it with --lesson FILE."
        )
    match question:
        case Choosing():
            _choose(ui, question, then)
        case Waiting():
            ui.pose(Card(cards.waiting(question), lambda _: then(), is_waiting=True))
        case Judging():
            _judge(ui, question, then)
        case Filling():
            _fill(ui, question, then)
        case Solving():
            _solve(ui, question, then)


def _choose(ui: Ui, question: Choosing, then: Then) -> None:
    def lock(option: str) -> None:
        ui.lab.answer("choice", question.claim.id, option, round=question.round, seen=question.seen)
        then()

    options = [Option(each.text, partial(lock, each.id)) for each in question.claim.options]
    _pose(ui, partial(cards.choosing, ui.lab.now, question), lambda face: Card(face, options=options))


def _judge(ui: Ui, question: Judging, then: Then) -> None:
    def show(face: Face) -> None:
        ui.pose(Card(face, lambda _: then(), onward="a fresh case" if question.claim.case else "go on"))
        ui.lab.hear_verdict(question)

    experiment = ui.lab.now.experiment
    ui.work(
        partial(cards.verdict, ui.lab.now, question), show, quick=bool(experiment and experiment.is_quick)
    )


def _short(typed: str) -> str:
    if len(typed) > LONGEST_ANSWER:
        raise Refusal(f"An answer has at most {LONGEST_ANSWER} characters.")
    return typed.strip()


def _fill(ui: Ui, question: Filling, then: Then) -> None:
    lab, line, proof = ui.lab, question.line, question.work.proof
    asked = question.work.asked(line)

    def give(typed: str) -> None:
        line.read(_short(typed))
        lab.answer("line", asked, typed.strip())
        if line is proof.lines[-1] and line.accepts(typed):
            onward = "a fresh case" if proof.case else "go on"
            _pose(
                ui,
                partial(cards.conclusion, lab.now, proof),
                lambda face: Card(face, lambda _: then(), onward=onward),
            )
        else:
            then()

    def card(face: Face) -> Card:
        if line.choices:
            return Card(face, options=[Option(each, partial(give, each)) for each in line.choices])
        label = f"a sum with {', '.join(line.names)}" if line.names else "your answer"
        return Card(face, give, entry=label, draft=lab.now.typed_key(asked))

    _pose(ui, partial(cards.proof_line, lab.now, question), card)


def _solve(ui: Ui, question: Solving, then: Then) -> None:
    lab, case, is_final = ui.lab, question.case, bool(question.sitting)

    def give(typed: str) -> None:
        case.form.read(_short(typed))
        lab.answer_case(question, typed.strip())
        onward = "go on" if is_final or case.accepts(typed) else "another case"
        marked = partial(cards.marked_case, question, typed)
        _pose(ui, marked, lambda face: Card(face, lambda _: then(), onward=onward, is_about_lesson=is_final))

    draft = lab.now.course.key("typed", question.asked, question.kind)
    _pose(
        ui,
        partial(cards.fresh_case, question),
        lambda face: Card(face, give, entry=case.form.label, draft=draft, is_about_lesson=is_final),
    )


def _guess(ui: Ui, asked: Guessable, then: Then) -> None:
    def give(typed: str) -> None:
        asked.accept(typed)
        ui.lab.guess(asked.fact, typed.strip())
        then()

    label = "a number" if asked.size == 1 else f"{asked.size} numbers"
    draft = ui.lab.now.typed_key(asked.fact)
    _pose(
        ui, partial(cards.guess, ui.lab.now, asked), lambda face: Card(face, give, entry=label, draft=draft)
    )


def check_out(ui: Ui, then: Then) -> None:
    """`then` follows the page with the result."""
    question = check_out_case(ui.lab.now.course)

    def close(_: str) -> None:
        ui.pose(None)
        then()

    def go_on() -> None:
        sitting = next(each for each in sittings(ui.lab.now.course) if each.number == question.sitting)
        if sitting.is_complete:
            ui.pose(Card(cards.check_out_result(sitting), close, is_about_lesson=True))
        else:
            check_out(ui, then)

    _solve(ui, question, go_on)
