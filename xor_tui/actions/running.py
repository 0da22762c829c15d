"""Running an experiment, and looking into its result."""

from collections.abc import Callable

from xor_tui.actions import training
from xor_tui.actions.ui import Option, Ui, confirm
from xor_tui.data.source import MOST_ROWS, Source, table_rows
from xor_tui.errors import Refusal
from xor_tui.experiments.kinds import Apply, Experiment, Train, is_quick
from xor_tui.experiments.run import Outcome, Run, unrecorded
from xor_tui.lab.lab import Lab
from xor_tui.model.network import Network
from xor_tui.model.numbers import counted, parse_whole
from xor_tui.views.blocks import Block, Heading
from xor_tui.views.formulas import arithmetic, definitions, network_blocks
from xor_tui.views.results import network_of
from xor_tui.views.runs import run_blocks


def outcome_for(experiment: Experiment) -> Outcome:
    from xor_tui.experiments.perform import perform

    return perform(experiment)


def run(ui: Ui) -> None:
    lab, live = ui.lab, ui.lab.live
    trained = live and live.finished and live.outcome and live.outcome.trained
    if (
        lab.now.bench
        and live
        and live.outcome
        and trained
        and trained.network in (None, lab.now.bench.state.network)
    ):
        ui.show_run(lab.record(lab.prepare(live.experiment), live.outcome))
    elif isinstance(lab.now.experiment, Train):
        training.start(ui)
    else:
        prepared = lab.prepare()
        ui.work(
            lambda: outcome_for(prepared.experiment),
            lambda outcome: ui.show_run(lab.record(prepared, outcome)),
            quick=is_quick(prepared.experiment),
        )


def in_view(lab: Lab) -> Callable[[], Run]:
    """The run that the plot shows. On the bench that is the live state, computed when it is called for."""
    now = lab.now
    found = lab.shown or (
        None if now.bench else next(reversed(now.course.runs_in(now.step) or now.course.runs), None)
    )
    if found:
        return lambda: found
    if not now.bench:
        raise Refusal("There is no result yet. Predict and run first.")
    state = now.bench.state
    return lambda: unrecorded(now.lesson.id, state, outcome_for(state))


def network_in(run: Run) -> tuple[Network, Source]:
    if found := network_of(run):
        return found
    raise Refusal("That run has no network.")


def title_of(lab: Lab, run: Run) -> str:
    return f"run {lab.now.course.number(run)}" if run.id else "live"


def show_details(ui: Ui, run: Run) -> None:
    course = ui.lab.now.course
    ui.work(
        lambda: run_blocks(course, run, 76),
        lambda blocks: ui.page(f"Run {course.number(run)}", blocks),
        quick=is_quick(run.experiment),
    )


def show_arithmetic(ui: Ui, row: int) -> None:
    shown = in_view(ui.lab)

    def worked() -> tuple[str, list[Block]]:
        from xor_tui.data.loading import load
        from xor_tui.model.evaluate import trace

        run = shown()
        network, source = network_in(run)
        data = load(source)
        if row >= len(data):
            raise Refusal(f"The data has {counted(len(data), 'row')}.")
        blocks = arithmetic(network, source, trace(network, data, [row])[0], int(data.labels[row]))
        return f"The arithmetic for {data.name(row)}, {title_of(ui.lab, run)}", blocks

    ui.work(worked, lambda page: ui.page(*page), quick=not ui.lab.now.bench)


def ask_row(ui: Ui) -> None:
    shown = ui.lab.shown
    in_view(ui.lab)
    experiment = shown.experiment if shown else ui.lab.now.experiment
    names = [row.name.casefold() for row in table_rows(getattr(experiment, "data", "corners"))]

    def show(typed: str) -> None:
        name = typed.strip().casefold()
        show_arithmetic(
            ui, names.index(name) if name in names else parse_whole(typed, "The row", 1, MOST_ROWS) - 1
        )

    ui.ask("Which row? Give its name or number.", show)


def show_network(ui: Ui) -> None:
    experiment = ui.lab.now.experiment
    network = getattr(experiment, "network", None)
    if not experiment or not network:
        raise Refusal("This step has no fixed network to show.")
    data = experiment.data  # type: ignore[union-attr]
    ui.page(
        "The network", [*network_blocks(network, data), Heading("Its activations"), *definitions(network)]
    )


def prove(ui: Ui) -> None:
    lab, shown = ui.lab, in_view(ui.lab)

    def ask(of_hidden: bool) -> None:
        arguments = [step for step in lab.lesson.steps if step.argument]
        if not of_hidden and not all(lab.now.course.has_done(step, "revealed") for step in arguments):
            raise Refusal(
                f'That would give away the step "{arguments[-1].title}". Ask again once you have '
                "revealed its argument."
            )

        def proved() -> tuple[str, list[Block]]:
            from xor_tui.experiments import proofs
            from xor_tui.views.proofs import verdict_blocks

            run = shown()
            network, data = network_in(run)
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
    is_flat = isinstance(experiment, Apply) and not experiment.network.hidden
    ui.choose(
        "Can one line separate the classes?", options[::-1] if is_flat else options, "For the run in view:"
    )


def offer_run(ui: Ui, run: Run) -> None:
    lab, name = ui.lab, title_of(ui.lab, run)

    def show() -> None:
        lab.show(run)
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
