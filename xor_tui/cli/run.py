"""`xor-tui run`."""

import gc
from argparse import Namespace

from xor_tui.cli.data import NETWORK_FLAGS, network_of, refuse_flags, source_of
from xor_tui.cli.output import print_blocks, print_json, tell
from xor_tui.data.loading import load
from xor_tui.errors import LabError, Refusal
from xor_tui.experiments.apply import Apply
from xor_tui.experiments.kinds import fill
from xor_tui.experiments.perform import perform
from xor_tui.experiments.run import Run, unrecorded
from xor_tui.lessons.loader import BENCH, FIRST, built_in
from xor_tui.model.evaluate import trace
lazy from xor_tui.cli.logs import open_journal
lazy from xor_tui.lab.lab import Lab
lazy from xor_tui.log.format import MOST_CHARACTERS
lazy from xor_tui.model.view import View
lazy from xor_tui.views.formulas import network_blocks
lazy from xor_tui.views.runs import outcome_blocks, plot_blocks

KNOB_FLAGS = {"activation": "activation", "s": "strength", "threshold": "threshold"}
MOST_JSON_VALUES = 10_000_000


def run(options: Namespace) -> None:
    gc.disable()  # every row's trace lives to the end; walking them costs a fifth of a large run
    lesson_id, settings, experiment = _set_up(options)
    result = unrecorded(lesson_id, experiment, perform(experiment))
    content = _json(result, experiment) if options.json else None
    if options.predict is not None:
        _record(result, settings, options)
    if content:
        print_json(content)
    else:
        _print(result, experiment, options)


def _print(result: Run, experiment: Apply, options: Namespace) -> None:
    # Scripts call `run --json` in loops, so it imports neither the views nor the log.
    formulas = (
        network_blocks(experiment.network, experiment.data, 12) if experiment.network.size <= 100 else []
    )
    plots = plot_blocks(result, None, View()) if options.plot else []
    print_blocks([*formulas, *outcome_blocks(None, result, None, 100), *plots], options.ascii)


def _set_up(options: Namespace) -> tuple[str, dict[str, str], Apply]:
    settings: dict[str, str] = {}
    source = source_of(options)
    if options.network:
        refuse_flags(
            options, ("strength", "threshold"), "sets the ablation network, so it cannot go with --network"
        )
        network = network_of(options, source)
    else:
        refuse_flags(options, NETWORK_FLAGS, "is for a --network file")
        lesson = built_in(FIRST)
        for name, flag in KNOB_FLAGS.items():
            typed = getattr(options, flag)
            settings[name] = lesson.knobs[name].accept(lesson.knobs[name].default if typed is None else typed)
        given = fill(lesson.experiments["main"], settings).given
        assert given
        network = given.network
    experiment = Apply(network, source, is_imported=bool(options.network)).ready()
    return (
        (FIRST, settings, experiment)
        if settings and experiment.data == "corners"
        else (BENCH, {}, experiment)
    )


def _json(result: Run, experiment: Apply) -> dict[str, object]:
    network, data = experiment.network, load(experiment.data)
    if len(data) * 2 * sum(len(layer.weights) for layer in network.layers) > MOST_JSON_VALUES:
        raise Refusal(
            f"That JSON would hold more than the limit of {MOST_JSON_VALUES:,} values. Use fewer "
            "rows or units."
        )
    points = [
        {
            "input": each.inputs[: network.inputs],
            "label": int(label),
            "score": each.score,
            "predicted": each.predicted,
            "layers": [{"pre": before, "post": after} for before, after in each.layers],
        }
        | ({"too_close": True} if each.too_close else {})
        for label, each in zip(data.labels.tolist(), trace(network, data, range(len(data))))
    ]
    for point in points[data.used :]:
        point["held_out"] = True
    tally = result.outcome.tally
    assert tally
    return {"accuracy": tally.correct / tally.total, "points": points}


def _record(result: Run, settings: dict[str, str], options: Namespace) -> None:
    if len(options.predict) > MOST_CHARACTERS:
        raise Refusal(f"A prediction holds at most {MOST_CHARACTERS:,} characters. Nothing was recorded.")
    if not options.predict.strip():
        raise Refusal("Write your prediction and your reason after --predict. Nothing was recorded.")
    journal = open_journal(options.log)
    lab, place = Lab(journal, built_in(result.lesson)), journal.get("lesson")
    prediction = options.predict.encode("utf-8", "replace").decode()
    recorded = lab.add(lab.new_run(prediction, result.experiment, settings, {}), result.outcome)
    journal.put({"lesson": place})  # the lab still opens where the student left it
    if not journal.close():
        raise LabError(f"The run was not recorded: {journal.problem}.")
    tell(f"Recorded as run {lab.now.course.number(recorded)} of {result.lesson}.")
