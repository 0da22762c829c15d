"""Running an experiment, and looking into its result."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from xor_tui.actions import training
from xor_tui.actions.ui import Option, Ui, confirm
from xor_tui.data.source import MOST_ROWS, table_rows
from xor_tui.errors import Refusal
from xor_tui.experiments.kind import Subject
from xor_tui.experiments.run import Run, unrecorded
from xor_tui.experiments.train import as_training
from xor_tui.lab.current_step import CurrentStep
from xor_tui.lab.lab import Lab
from xor_tui.lab.moments import Guessing, Predicting, Trying
from xor_tui.lab.questions import Judging
from xor_tui.model.network import Network
from xor_tui.model.numbers import counted, parse_whole
from xor_tui.views.documents.blocks import Block, Heading
from xor_tui.views.faces.step import first_demand
from xor_tui.views.formulas import arithmetic, definitions, network_blocks
lazy from xor_tui.data import loading
lazy from xor_tui.experiments import proofs
lazy from xor_tui.experiments.perform import perform
lazy from xor_tui.model import evaluate
lazy from xor_tui.views.proofs import verdict_blocks
lazy from xor_tui.views.runs import run_blocks


def has_asked_first(lab: Lab) -> bool:
    """A result would give away the choice or the guess that a step asks for, so turn to that."""
    if question := lab.now.choice_due:
        lab.turn_to(question)
    elif asked := lab.now.guess_due:
        lab.turn_to(Guessing(asked))
    return bool(question or lab.now.guess_due)


def guess(ui: Ui, moment: Guessing, typed: str) -> None:
    moment.asked.accept(typed)
    ui.lab.guess(moment.asked.fact, typed.strip())
    ui.lab.turn_to(None)
    if moment.runs_after:
        _predict_or_run(ui)


def needs_a_change(now: CurrentStep) -> bool:
    is_repeated = (
        now.run_goal and not now.guess_due and any(each.experiment == now.experiment for each in now.runs)
    )
    return bool(now.lacking or (is_repeated and now.leading and not now.guesses))


def run_if_changed(ui: Ui) -> None:
    """Enter makes no run that plainly cannot count. The command Run makes any."""
    now = ui.lab.now
    if now.problem:
        raise Refusal(now.problem)
    if needs_a_change(now):
        ui.lab.turn_to(Trying())
        labels = " or ".join(each.knob.label for each in now.lacking) or "a setting"
        raise Refusal(f"First change {labels}. {'' if now.lacking else 'You have run these.'}".strip())
    _predict_or_run(ui)


def _predict_or_run(ui: Ui) -> None:
    lab = ui.lab
    if has_asked_first(lab):
        return
    if lab.now.prediction_due and not lab.text(lab.now.draft_key).strip() and lab.moment != Predicting():
        lab.turn_to(Predicting())
    else:
        run(ui)


def live_state(now: CurrentStep) -> Run:
    """What the settings give as they stand."""
    experiment = now.workspace.experiment()
    return replace(
        unrecorded(now.lesson.id, experiment, perform(experiment), now.step.id),
        settings=now.workspace.settings,
    )


def record_if_reached(ui: Ui) -> None:
    lab, now, plan = ui.lab, ui.lab.now, ui.lab.prepare()

    def record(state: Run) -> None:
        if not now.advanced_by(state):
            reason = now.run_goal.why_not(state, now.course.work(now.step)) if now.run_goal else ""
            if reason and now.run_goal and now.run_goal.accuracy_at_least and not now.lacking:
                reason = first_demand(state) or reason
            raise Refusal(f"Not yet: {reason or 'you have recorded this one. Find another way.'}")
        ui.show_run(lab.record(plan, state.outcome))
        if isinstance(lab.moment, Judging):
            lab.go_on()
        elif isinstance(lab.moment, Trying):
            ui.say(f"Recorded. On to the next {'goal' if lab.now.run_goal != now.run_goal else 'way'}.")

    ui.work(partial(live_state, now), record, quick=plan.experiment.is_quick)


def run(ui: Ui) -> None:
    lab, workspace = ui.lab, ui.lab.now.workspace
    trained = lab.training.as_run() if lab.training and lab.training.finished and workspace.is_bench else None
    if trained and trained.subject in (None, workspace.snapshot()):
        ui.show_run(lab.record(lab.prepare(trained.experiment), trained.outcome))
    elif as_training(lab.now.experiment):
        training.start(ui)
    else:
        plan = lab.prepare()
        ui.work(
            lambda: perform(plan.experiment),
            lambda outcome: ui.show_run(lab.record(plan, outcome)),
            quick=plan.experiment.is_quick,
        )


def in_view(lab: Lab) -> Callable[[], Run]:
    """The run that the plot shows. On the bench that is the live state, computed when it is called for."""
    now, shown = lab.now, lab.shown
    if shown:
        return lambda: shown
    if now.follows:
        return partial(live_state, now)
    if runs := now.course.runs_in(now.step) or now.course.runs:
        return lambda: runs[-1]
    raise Refusal("There is no result yet. Predict and run first.")


def subject_in_view(lab: Lab) -> Subject | None:
    """The network that the pictures show, found without computing anything."""
    if lab.now.follows and not lab.shown:
        return lab.now.workspace.experiment().given
    return in_view(lab)().subject


def fold_baseline(lab: Lab) -> Network | None:
    """The baseline's network, if it worked on the same data as the one in view."""
    run = None if lab.now.follows and not lab.shown else in_view(lab)()
    baseline, subject = lab.baseline_of(run), subject_in_view(lab)
    other = baseline.subject if baseline else None
    return other.network if other and subject and other.data == subject.data else None


def _subject_of(run: Run) -> Subject:
    if subject := run.subject:
        return subject
    raise Refusal("That run has no network.")


def title_of(lab: Lab, run: Run) -> str:
    return f"run {lab.now.course.number(run)}" if run.id else "live"


def show_details(ui: Ui, run: Run) -> None:
    course = ui.lab.now.course
    ui.work(
        lambda: run_blocks(course, run, 76),
        lambda blocks: ui.page(f"Run {course.number(run)}", blocks),
        quick=run.experiment.is_quick,
    )


def show_details_in_view(ui: Ui) -> None:
    show_details(ui, in_view(ui.lab)())


def show_arithmetic(ui: Ui, row: int) -> None:
    shown = in_view(ui.lab)

    def worked() -> tuple[str, list[Block]]:
        run = shown()
        network, source, *_ = _subject_of(run)
        data = loading.load(source)
        if row >= len(data):
            raise Refusal(f"The data has {counted(len(data), 'row')}.")
        blocks = arithmetic(network, source, evaluate.trace(network, data, [row])[0], int(data.labels[row]))
        return f"The arithmetic for {data.name(row)}, {title_of(ui.lab, run)}", blocks

    ui.work(worked, lambda page: ui.page(*page), quick=not ui.lab.now.workspace.is_bench)


def ask_row(ui: Ui) -> None:
    shown = ui.lab.shown
    in_view(ui.lab)
    experiment = shown.experiment if shown else ui.lab.now.experiment
    names = [row.name.casefold() for row in table_rows((experiment and experiment.source) or "corners")]

    def show(typed: str) -> None:
        name = typed.strip().casefold()
        show_arithmetic(
            ui, names.index(name) if name in names else parse_whole(typed, "The row", 1, MOST_ROWS) - 1
        )

    ui.ask("Which row? Give its name or number.", show)


def show_network(ui: Ui) -> None:
    experiment = ui.lab.now.experiment
    if not (experiment and experiment.given):
        raise Refusal("This step has no fixed network to show.")
    network, data, *_ = experiment.given
    ui.page(
        "The network", [*network_blocks(network, data), Heading("Its activations"), *definitions(network)]
    )


def prove(ui: Ui) -> None:
    lab, shown = ui.lab, in_view(ui.lab)

    def ask(of_hidden: bool) -> None:
        course = lab.now.course
        arguments = [
            step
            for step in lab.lesson.steps
            if step.argument and not (course.has_done(step, "revealed") or course.is_met(step))
        ]
        if arguments and not of_hidden:
            raise Refusal(
                f'That would give away the step "{arguments[-1].title}". Ask again once you have '
                "met it, or revealed its argument."
            )

        def proved() -> tuple[str, list[Block]]:
            run = shown()
            network, data, *_ = _subject_of(run)
            verdict = (
                proofs.of_hidden(data, network) if of_hidden else proofs.of_inputs(data, network.features)
            )
            return f"Proof, {title_of(lab, run)}", verdict_blocks(verdict)

        def show(page: tuple[str, list[Block]]) -> None:
            if of_hidden:
                lab.note("proved-hidden")
            ui.page(*page)

        ui.work(proved, show)

    options = [Option("Its hidden points", lambda: ask(True)), Option("Its inputs", lambda: ask(False))]
    experiment = lab.shown.experiment if lab.shown else lab.now.experiment
    is_flat = experiment and experiment.given and not experiment.given.network.hidden
    ui.choose(
        "Can one line separate the classes?", options[::-1] if is_flat else options, "For the run in view:"
    )


def offer_run(ui: Ui, run: Run) -> None:
    lab, name = ui.lab, title_of(ui.lab, run)

    def show() -> None:
        lab.show(run)
        lab.turn_to(Trying())
        ui.show_run(run)

    def restore() -> None:
        lab.restore(run)
        ui.say(f"Restored the settings of {name}.")

    def make_baseline() -> None:
        lab.set("baseline", name)
        ui.say(f"The baseline is now {name}.")

    options = [
        Option("Show it again", show),
        Option("Restore its settings", restore),
        Option("Make it the baseline", make_baseline),
        Option("Read it in full, with its prediction", lambda: show_details(ui, run)),
    ]
    ui.choose(name.capitalize(), options)


def load_reference(ui: Ui) -> None:
    ui.lab.load_reference()
    ui.say("Loaded the reference settings. Your runs and texts are kept.")


def clear(ui: Ui) -> None:
    def yes() -> None:
        ui.lab.clear()
        ui.say('Cleared. "Undo clearing", in the menu, brings the runs back.')

    runs = counted(len(ui.lab.now.course.runs), "run")
    confirm(
        ui,
        "Clear the history?",
        f"This hides {runs} from the history, the goals and the report. You can undo it.",
        "Yes, clear it",
        yes,
    )


def undo_clear(ui: Ui) -> None:
    ui.lab.undo_clear()
    ui.say("The cleared runs are back.")
