"""Starting, pausing, stepping and rewinding training, and replaying one seed."""

from collections.abc import Callable
from functools import partial

from xor_tui.actions.ui import Option, Ui
from xor_tui.errors import Refusal
from xor_tui.experiments.run import unrecorded
from xor_tui.experiments.train import Train, Trained, as_trained, as_training
from xor_tui.lab.lab import Lab
from xor_tui.model.numbers import parse_whole
from xor_tui.views.documents.blocks import Block, Para
from xor_tui.views.formulas import network_blocks
from xor_tui.views.kinds.presenter import plane_of
lazy from xor_tui.experiments.replay import Replay
lazy from xor_tui.experiments.training_session import TrainingSession
lazy from xor_tui.model.view import View
lazy from xor_tui.views.diagnosis import cause_line, evidence_blocks
lazy from xor_tui.views.kinds.train import TrainPresenter


def _with_session(ui: Ui, then: Callable[[TrainingSession], None], *, even_finished: bool = False) -> None:
    session = ui.lab.training
    # A recorded run can be replayed, until a new prediction asks for a new run.
    is_replay = session and not (session.plan or ui.lab.now.workspace.is_bench)
    wants_new = is_replay and ui.lab.text(ui.lab.now.draft_key).strip()
    if session and (even_finished or not (session.finished or wants_new)):
        then(session)
    else:
        ui.work(ui.lab.begin_training, then, quick=True)


def start(ui: Ui) -> None:
    def go(session: TrainingSession) -> None:
        session.resume()
        ui.watch(session, partial(_rested, ui, session))

    _with_session(ui, go)


def start_or_pause(ui: Ui) -> None:
    if ui.lab.training and ui.lab.training.is_running:
        ui.lab.training.pause()
    else:
        start(ui)


def _rested(ui: Ui, session: TrainingSession) -> None:
    if run := ui.lab.training_rested(session):
        ui.show_run(run)


def _by_hand(ui: Ui, move: Callable[[TrainingSession], object], *, even_finished: bool) -> None:
    def go(session: TrainingSession) -> None:
        session.pause()
        ui.work(lambda: move(session), lambda _: ui.watch(session, partial(_rested, ui, session)))

    _with_session(ui, go, even_finished=even_finished)


def one_epoch(ui: Ui) -> None:
    _by_hand(ui, lambda session: session.advance(1), even_finished=False)


def rewind(ui: Ui) -> None:
    _by_hand(ui, lambda session: session.rewind(), even_finished=True)


def training_in_view(lab: Lab) -> tuple[Train, Trained] | None:
    paused = lab.training.as_run() if lab.training and not lab.training.is_running else None
    for run in filter(None, [lab.shown or paused, *reversed(lab.now.course.runs_in(lab.now.step))]):
        experiment, batch = as_training(run.experiment), as_trained(run.outcome)
        if experiment and batch:
            return experiment, batch
    return None


def session_at(lab: Lab, experiment: Train, epoch: int) -> TrainingSession:
    session = lab.training
    if not (session and session.experiment == experiment and session.trainer.epoch == epoch):
        # The whole batch again, for the very same weights.
        session = TrainingSession(lab.lesson.id, experiment, allowance=lab.allowance)
        session.trainer.advance(epoch)
    return session


def _seed_blocks(experiment: Train, start: Trained) -> list[Block]:
    told = [Para(line), *evidence_blocks(start)] if (line := cause_line(start, of_one=True)) else []
    if not (subject := experiment.subject(start)):
        return [Para("This start diverged: its steps overshot until the weights were huge."), *told]
    views = [View(), View("inputs")] if subject.network.hidden else [View("inputs")]
    return [
        Para(TrainPresenter(experiment).start_sentence(start), "bold"),
        *told,
        *network_blocks(subject.network, subject.data, 8),
        *(plane_of(subject, view) for view in views),
    ]


def open_seed(ui: Ui, chosen: int | None = None) -> None:
    lab = ui.lab
    if not (found := training_in_view(lab)):
        raise Refusal("Train first.")
    experiment, batch = found
    rows, recipe = batch.tally.total, experiment.recipe

    def look(seed: int) -> tuple[Trained, Replay, list[Block]]:
        session = session_at(lab, experiment, batch.epoch)
        session.diagnose(seed)
        start = session.look(seed)
        return start, session.replay(seed), _seed_blocks(experiment, start)

    def show(looked: tuple[Trained, Replay, list[Block]]) -> None:
        start, replay, blocks = looked
        if lab.now.workspace.is_bench and start.network and recipe.seeds > 1:
            lab.restore(unrecorded(lab.lesson.id, experiment, start), keep_training=True)
        elif not start.tally.is_perfect:
            lab.note("opened-stuck")
        ui.replay(replay, blocks)

    def open_it(seed: int) -> None:
        ui.work(lambda: look(seed), show)

    def first(kind: str, is_solved: bool) -> list[Option]:
        seeds = [
            recipe.seed + index
            for index, correct in enumerate(batch.correct)
            if (correct == rows) == is_solved
        ]
        return [Option(f"A {kind} start: seed {seed}", lambda: open_it(seeds[0])) for seed in seeds[:1]]

    if chosen is not None or recipe.seeds == 1:
        open_it(batch.seed if chosen is None else chosen)
        return
    last = recipe.seed + recipe.seeds - 1
    by_number = Option(
        "Any seed, by number",
        lambda: ui.ask(
            f"Which seed, from {recipe.seed} to {last}?",
            lambda typed: open_it(parse_whole(typed, "The seed", recipe.seed, last)),
        ),
    )
    ui.choose("Open a seed", [*first("stuck", False), *first("solved", True), by_number])
