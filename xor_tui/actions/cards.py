"""Each moment as a card: its face, how it is answered, and what Enter does."""

from dataclasses import replace
from functools import partial
from typing import assert_never

from xor_tui.actions import places, running, steps, training
from xor_tui.actions.ui import Card, Option, Ui
from xor_tui.lab import moments
from xor_tui.lab.lab import Lab
from xor_tui.lab.moments import Moment, closes_step, due
from xor_tui.lab.questions import Choosing, Filling, Judging, Solving, Waiting
from xor_tui.lessons.goals import WritingField
from xor_tui.lessons.schema import EXPLANATION
from xor_tui.views.documents.blocks import Para
from xor_tui.views.faces.face import Face
lazy from xor_tui.lab.summary import last_sitting
lazy from xor_tui.views.faces import course, questions, step

DEEDS = {
    "revealed": ("read the argument", steps.reveal),
    "proved-hidden": ("ask for the proof", running.prove),
    "opened-stuck": ("open a stuck start", training.open_seed),
}
UNMARKABLE = "Marking this takes the lesson's file, which was not found. Open it with --lesson FILE."


def card_of(ui: Ui) -> Card:
    lab, moment = ui.lab, ui.lab.moment
    card, now = unclosed_card(ui), lab.now
    if not closes_step(now, moment):
        return card
    onward = "next step" if now.step_number < len(now.lesson.steps) else "what you found"
    return replace(card, face=lambda: step.closing(now, card.face()), onward=onward)


def _coming(lab: Lab) -> str:
    """What follows the moment in view, as Enter's meaning."""
    match due(lab.now):
        case Choosing(claim):
            return "a question about that" if claim.when == "after" else "what do you expect?"
        case Judging():
            return "check your choice"
        case Solving():
            return "a fresh case"
        case Filling():
            return "build the argument"
        case moments.Composing():
            return "say it in your own words"
        case moments.Trying() | moments.Predicting():
            return "try it"
    return "go on"


def unclosed_card(ui: Ui) -> Card:
    """Without the news that the step is met."""
    lab, now, moment = ui.lab, ui.lab.now, ui.lab.moment
    reading = partial(Card, then=lambda _: steps.go_on(ui), onward=_coming(lab), is_reading=True)
    match moment:
        case moments.Home():
            return Card(partial(course.home, lab), options=places.from_home(ui), onward="open")
        case moments.Opening():
            return reading(partial(course.opening, now), onward="begin")
        case moments.Meeting():
            return reading(partial(step.meeting, now))
        case moments.Trying() | moments.Predicting():
            return _experiment(ui, moment)
        case moments.Guessing(asked):
            label = "a number" if asked.size == 1 else f"{asked.size} numbers"
            face, give = partial(questions.guess, now, asked), partial(running.guess, ui, moment)
            return Card(face, give, "guess", entry=label, draft=now.typed_key(asked.fact))
        case moments.Watching():
            told = "Training has not finished. Changing a setting or the step now abandons it."
            return Card(partial(Face, "", [Para(told)]), lambda _: training.start(ui), "back to the training")
        case moments.Seeing():
            return reading(partial(step.seeing, lab), at_desk=True)
        case moments.Doing(goal):
            onward, act = DEEDS[goal.what]
            return Card(partial(Face, "", [Para(goal.text, "bold")]), lambda _: act(ui), onward, at_desk=True)
        case Choosing(claim):
            options = [Option(each.text, partial(lab.choose, moment, each.id)) for each in claim.options]
            return Card(partial(questions.choosing, now, moment), options=options, onward="choose")
        case Waiting():
            return Card(partial(questions.waiting, moment), lambda _: lab.look_again(), "", is_waiting=True)
        case Judging() if now.follows:
            return _experiment(ui, moment)
        case Judging():
            return reading(partial(questions.before_verdict, now, moment))
        case moments.Judged():
            return reading(partial(questions.verdict, now, moment), is_computed=True)
        case Filling():
            return _proof_line(lab, moment)
        case moments.Concluded(proof):
            return reading(partial(questions.conclusion, now, proof), is_computed=True)
        case Solving():
            draft = now.course.key("typed", moment.review or moment.asked, moment.kind)
            face, give = partial(questions.fresh_case, moment), partial(lab.solve, moment)
            return Card(face, give, "answer", entry=moment.case.form.label, draft=draft)
        case moments.Marked(question, typed):
            card = reading(partial(questions.marked_case, question, typed))
            if not moments.is_in_step(moment):
                return replace(card, onward="go on")
            return card if question.case.accepts(typed) else replace(card, onward="another case")
        case moments.Unmarkable():
            return reading(partial(Face, "", [Para(UNMARKABLE, "wrong")]), onward="skip this step")
        case moments.Composing(field):
            submit = partial(lab.hand_in, field)
            face, is_of_step = partial(step.composing, now, field), field.id not in EXPLANATION
            return Card(face, submit, "submit", field=field, at_desk=is_of_step)
        case moments.Picking(field):
            options = [Option(each, partial(lab.hand_in, field, each)) for each in field.choices]
            return Card(partial(step.picking, now, field), options=options, onward="choose", at_desk=True)
        case moments.Comparing(field):
            card = reading(partial(step.comparing, now, field), field=_second_thought(lab, field))
            return replace(card, points=_points(lab, field), onward="go on")
        case moments.Done():
            return reading(partial(step.done, lab))
        case moments.Recap():
            has_one = now.lesson.check_out and not last_sitting(now.course)
            return reading(partial(course.recap, now), onward="the check-out" if has_one else "go on")
        case moments.Onward():
            return Card(partial(course.onward, now), options=places.from_lesson(ui), onward="choose")
    assert_never(moment)


def _experiment(ui: Ui, moment: Moment) -> Card:
    lab, now = ui.lab, ui.lab.now
    card = partial(Card, at_desk=True, has_knobs=True)
    has_draft = bool(lab.text(now.draft_key).strip())
    prediction = WritingField(
        "prediction", now.draft_key, "Prediction and reason", "I expect ..., because ..."
    )
    if now.workspace.is_bench:
        return card(partial(Face, "", []), lambda _: training.start(ui), "train", field=prediction)
    if now.follows:

        def face() -> Face:
            return step.building(now, running.live_state(now))

        if not now.run_goal:
            return card(face, lambda _: steps.go_on(ui), _coming(lab), is_computed=True)
        return card(face, lambda _: running.record_if_reached(ui), "record it", is_computed=True)
    face_of, field = (
        partial(step.trying, lab),
        prediction if now.prediction_due or has_draft or isinstance(moment, moments.Predicting) else None,
    )
    is_run = lab.shown and lab.shown.experiment == now.experiment
    if (is_run and not now.run_goal) or now.choice_due:
        return card(face_of, lambda _: steps.go_on(ui), _coming(lab), field=field)
    is_to_predict = now.prediction_due and not has_draft and isinstance(moment, moments.Trying)
    onward = "guess" if now.guess_due else "predict" if is_to_predict else "run"
    if running.needs_a_change(now):
        onward = "what is missing?"
    return card(face_of, lambda _: running.run_if_changed(ui), onward, field=field)


def _proof_line(lab: Lab, question: Filling) -> Card:
    line, face = question.line, partial(questions.proof_line, lab.now, question)
    if line.choices:
        options = [Option(each, partial(lab.fill, question, each)) for each in line.choices]
        return Card(face, options=options, onward="choose", is_computed=True)
    label = f"a sum with {', '.join(line.names)}" if line.names else "your answer"
    draft = lab.now.typed_key(question.work.asked(line))
    return Card(face, partial(lab.fill, question), "answer", entry=label, draft=draft, is_computed=True)


def _second_thought(lab: Lab, field: WritingField) -> WritingField:
    key = lab.now.course.second_thought_key(field.key)
    return WritingField(
        "", key, "A second thought", "Anything to add? Just type. Your answer stays as it is."
    )


def _points(lab: Lab, field: WritingField) -> list[Option]:
    points = field.points if lab.now.has_model(field) else ()
    return [
        Option(f"[{'x' if is_ticked else ' '}] {point}", partial(lab.tick, field, place))
        for place, (point, is_ticked) in enumerate(zip(points, lab.ticked(field)))
    ]
