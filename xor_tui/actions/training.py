"""Starting, pausing, stepping and rewinding training, and opening one seed of many."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from xor_tui.actions.ui import Option, Ui
from xor_tui.errors import Refusal
from xor_tui.experiments.kinds import Train
from xor_tui.experiments.run import Outcome, unrecorded
from xor_tui.lab.lab import Lab
from xor_tui.model.numbers import parse_whole
from xor_tui.model.view import View
from xor_tui.views.blocks import Block, Para
from xor_tui.views.formulas import network_blocks
from xor_tui.views.training import start_sentence

if TYPE_CHECKING:
    from xor_tui.experiments.training_session import TrainingSession


def _with_live(ui: Ui, then: Callable[["TrainingSession"], None], *, even_finished: bool = False) -> None:
    live = ui.lab.live
    # A recorded run can be replayed, until a new prediction asks for a new run.
    is_replay = live and not (live.run or ui.lab.now.bench)
    wants_new = is_replay and ui.lab.journal.text(ui.lab.now.draft_key).strip()
    if live and (even_finished or not (live.finished or wants_new)):
        then(live)
    else:
        ui.work(ui.lab.begin_training, then, quick=True)


def start(ui: Ui) -> None:
    def go(live: "TrainingSession") -> None:
        live.is_running = True
        ui.watch(live)

    _with_live(ui, go)


def start_or_pause(ui: Ui) -> None:
    if ui.lab.live and ui.lab.live.is_running:
        ui.lab.live.is_running = False
    else:
        start(ui)


def rested(ui: Ui, live: "TrainingSession") -> None:
    if run := ui.lab.training_rested(live):
        ui.show_run(run)


def _by_hand(ui: Ui, move: Callable[["TrainingSession"], object], *, even_finished: bool) -> None:
    def go(live: "TrainingSession") -> None:
        def moved(_: object) -> None:
            ui.watch(live)
            rested(ui, live)

        live.is_running = False
        ui.work(lambda: move(live), moved)

    _with_live(ui, go, even_finished=even_finished)


def one_epoch(ui: Ui) -> None:
    _by_hand(ui, lambda live: live.advance(1), even_finished=False)


def rewind(ui: Ui) -> None:
    _by_hand(ui, lambda live: live.rewind(), even_finished=True)


def batch_in_view(lab: Lab) -> tuple[Train, Outcome] | None:
    live = lab.live
    candidates = [
        (run.experiment, run.outcome)
        for run in (*lab.now.course.runs_in(lab.now.step), *filter(None, [lab.shown]))
    ]
    if live and live.outcome and not live.is_running and not lab.shown:
        candidates.append((live.experiment, live.outcome))
    for experiment, outcome in reversed(candidates):
        if isinstance(experiment, Train) and experiment.seeds != "1":
            return experiment, outcome
    return None


def open_seed(ui: Ui) -> None:
    lab, found = ui.lab, batch_in_view(ui.lab)
    if not found or not found[1].trained:
        raise Refusal("Train many starts first.")
    experiment, batch, rows, recipe = found[0], found[1].trained, found[1].total, found[0].recipe

    def look(seed: int) -> tuple[Outcome, list[Block]]:
        from xor_tui.experiments.training_session import TrainingSession
        from xor_tui.views.figures import plane_of

        live = lab.live
        if not (live and live.experiment == experiment and live.trainer.epoch == batch.epoch):
            live = TrainingSession(
                experiment, allowance=lab.allowance
            )  # the whole batch again, for the very same weights
            live.advance(batch.epoch)
        outcome = live.look(seed)
        assert outcome.trained
        network, run = outcome.trained.network, unrecorded(lab.lesson.id, experiment, outcome)
        if not network:
            return outcome, [
                Para("This start diverged: its steps overshot until the weights were huge. Lower the rate.")
            ]
        told = start_sentence(recipe, outcome)
        planes = [
            plane_of(run, view)
            for view in dict.fromkeys([View() if network.hidden else View("inputs"), View("inputs")])
        ]
        return outcome, [Para(told, "bold"), *network_blocks(network, experiment.data, 8), *planes]

    def show(looked: tuple[Outcome, list[Block]]) -> None:
        outcome, blocks = looked
        assert outcome.trained
        if lab.now.bench and outcome.trained.network:
            with lab.changing(keep_training=True):
                lab.now.bench.restore(unrecorded(lab.lesson.id, experiment, outcome))
        elif outcome.correct < rows:
            lab.note("opened-stuck")
        ui.page(f"Seed {outcome.trained.seed}", blocks)

    def open_it(seed: int) -> None:
        ui.work(lambda: look(seed), show)

    def first(kind: str, is_solved: bool) -> list[Option]:
        seeds = [
            recipe.seed + index
            for index, correct in enumerate(batch.correct)
            if (correct == rows) == is_solved
        ]
        return [Option(f"A {kind} start: seed {seed}", lambda: open_it(seeds[0])) for seed in seeds[:1]]

    last = recipe.seed + recipe.seeds - 1
    by_number = Option(
        "Any seed, by number",
        lambda: ui.ask(
            f"Which seed, from {recipe.seed} to {last}?",
            lambda typed: open_it(parse_whole(typed, "The seed", recipe.seed, last)),
        ),
    )
    ui.choose("Open a seed", [*first("stuck", False), *first("solved", True), by_number])
