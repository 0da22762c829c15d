"""Carrying out an experiment. This is where numpy first loads."""

from functools import lru_cache

import numpy as np

from xor_tui.data.loading import load
from xor_tui.data.source import truth_table
from xor_tui.errors import LabError
from xor_tui.experiments.guesses import ROOM
from xor_tui.experiments.kinds import Apply, Experiment, FindOrder, GradientStep, Grid, Train, worksheet_rows
from xor_tui.experiments.run import Outcome
from xor_tui.model.evaluate import classify, collapsed, held_out_score, midpoint_scores, trace
from xor_tui.model.numbers import parse, show, show_vector


@lru_cache(maxsize=4096)
def perform(experiment: Experiment) -> Outcome:
    if isinstance(experiment, Apply):
        return _apply(experiment)
    if isinstance(experiment, Grid):
        from xor_tui.model.boolean import grid_search

        found = grid_search(experiment.steps, parse(experiment.spacing))
        return Outcome(facts={"found": str(len(found)), "tables": " ".join(found)})
    if isinstance(experiment, FindOrder):
        from xor_tui.model.boolean import order_of

        if not (order := order_of(truth_table(experiment.data) or "")):
            raise LabError("The solver's answer could not be verified, so the order is not known.")
        return Outcome(facts={"order": str(order.order)})
    if isinstance(experiment, GradientStep):
        from xor_tui.model.gradient_step import gradient_step

        step = gradient_step(experiment.network, load(experiment.data), parse(experiment.rate))
        facts = {"loss": step.loss, "new loss": step.new_loss, "new bias": step.weights[-1].new}
        return Outcome(facts={name: show(value, ROOM) for name, value in facts.items()})
    assert isinstance(experiment, Train)
    from xor_tui.experiments.training_session import TrainingSession

    return TrainingSession(experiment).finish()


def _apply(experiment: Apply) -> Outcome:
    network, data = experiment.network, load(experiment.data)
    facts = {}
    if rows := worksheet_rows(experiment.data):
        traces = trace(network, data, range(len(rows)))
        predicted = np.array([each.predicted for each in traces], dtype=bool)
        for (name, _, _), each in zip(rows, traces):
            if network.hidden:
                facts[f"Wx {name}"], facts[f"h {name}"] = (
                    show_vector(values, ROOM) for values in each.layers[-2]
                )
            facts[f"score {name}"], facts[f"class {name}"] = show(each.score, ROOM), str(each.predicted)
            if not network.hidden:
                facts[f"output {name}"] = show(each.layers[-1][1][0], ROOM)
        if network.hidden:
            for unit, values in enumerate(zip(*(each.layers[-2][1] for each in traces)), 1):
                facts[f"h{unit}"] = show_vector(values, ROOM)
    else:
        predicted = classify(network, data)
    is_right = predicted == data.labels
    facts["confusion"] = " ".join(
        map(str, np.bincount((2 * data.labels + predicted)[: data.used], minlength=4))
    )
    if data.held_out:
        facts["held out"] = held_out_score(network, data)
    if "collapsed" in experiment.ask:
        weights = collapsed(network)
        facts["collapsed"] = (
            show_vector(weights, ROOM) if weights else "none: the layers are not all Identity"
        )
    if "midpoint" in experiment.ask:
        facts["midpoint"], facts["mean"] = (show(score, ROOM) for score in midpoint_scores(network, data))
    return Outcome(int(is_right[: data.used].sum()), data.used, facts)
