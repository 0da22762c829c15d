"""Why training failed, in one line, and the trials behind it."""

from xor_tui.experiments.causes import Cause, Diagnosis, Remedy
from xor_tui.experiments.kind import Tally
from xor_tui.experiments.train import Trained
from xor_tui.model.network import activation_title
from xor_tui.model.numbers import counted, percent
from xor_tui.views.documents.blocks import Block, Para, Table

TITLES: frozendict[Cause, str] = frozendict(
    {
        "cannot-represent": "this network cannot represent it",
        "output-only": "only the output is wrong",
        "dead-units": "dead units",
        "identical-units": "identical units",
        "saturated": "saturated units",
        "no-gradient": "no gradient through Step",
        "tiny-weights": "tiny starting weights",
        "no-bias": "no biases",
        "penalty": "the penalty",
        "too-small": "too few units",
        "rate-too-high": "the rate is too high",
        "too-slow": "too slow or too short",
        "stuck": "a stuck start",
        "overlap": "the classes overlap",
        "overfit": "overfitting",
        "unclear": "not found",
    }
)
_CHANGES = {
    "activation": "{}",
    "hidden": "{} units",
    "fresh": "usual random weights (seed {})",
    "seed": "seed {}",
    "rate": "a rate of {}",
    "adam": "Adam at {}",
    "bias": "biases",
    "epochs": "{} epochs",
    "l1": "an L1 penalty of {}",
    "l2": "an L2 penalty of {}",
    "noise": "noise of {}",
    "output": "a refitted output",
}


_NONE = {"l1": "no L1 penalty", "l2": "no L2 penalty", "noise": "no noise"}


def change_words(remedy: Remedy) -> str:
    def words(part: Remedy) -> str:
        if part.value == "0" and part.setting in _NONE:
            return _NONE[part.setting]
        value = activation_title(part.value).replace(",", " then ")
        return _CHANGES[part.setting].format(
            f"{int(value):,}" if part.setting == "epochs" and value.isdecimal() and len(value) < 10 else value
        )

    *most, last = map(words, remedy.parts)
    return f"{', '.join(most)} and {last}" if most else last


def _share(tally: Tally | None) -> str:
    return percent(tally.correct, tally.total) if tally else ""


def _change_sentence(diagnosis: Diagnosis) -> str:
    if not diagnosis.remedy:
        count = len(diagnosis.trials) - 1
        if count < 1:
            return "There was no time to try a change." if diagnosis.untried else ""
        unseen = " on unseen rows" if diagnosis.cause in ("overlap", "overfit") else ""
        return f"No change did clearly better{unseen} ({count} tried)."
    change = change_words(diagnosis.remedy)
    if not (after := diagnosis.shown):
        return f"Not tried: {change}."
    before = diagnosis.trials[0]
    if diagnosis.cause == "overfit":
        was, now = (each.held_out or each.unseen for each in (before, after))
        return f"With {change}: {_share(now)} of unseen rows, from {_share(was)}."
    is_by_heart = before.unseen and after.unseen and after.unseen.correct <= before.unseen.correct
    return f"With {change}: {_share(after.rows)}{', but no better on unseen rows' * bool(is_by_heart)}."


def cause_line(result: Trained, *, of_one: bool = False) -> str:
    """The cause, and the change with what it achieved. `of_one` leaves out the other starts of a batch."""
    if not (diagnosis := result.diagnosis):
        return ""
    whose = f", for seed {diagnosis.seed}" if len(result.correct) > 1 and not of_one else ""
    return f"Cause{whose}: {TITLES[diagnosis.cause]}. {_change_sentence(diagnosis)}".strip()


def failure_sentences(result: Trained) -> list[str]:
    who = counted(result.diverged, "start") if len(result.correct) > 1 else "Training"
    diverged = [f"{who} diverged: the steps overshot until the weights were huge."] if result.diverged else []
    return [*diverged, cause_line(result)] if result.diagnosis else diverged


def evidence_blocks(result: Trained) -> list[Block]:
    """All that `cause_line` leaves out."""
    if not (diagnosis := result.diagnosis):
        return []
    told: list[Block] = [Para(diagnosis.evidence)] if diagnosis.evidence else []
    trials = diagnosis.trials
    columns = {
        "tried": [change_words(each.change) if each.change else "as it was" for each in trials],
        "right": [_share(each.rows) for each in trials],
        "held out": [_share(each.held_out) for each in trials],
        "unseen": [_share(each.unseen) for each in trials],
    }
    if len(trials) > 1:
        filled = {name: cells for name, cells in columns.items() if any(cells)}
        told.append(Table(list(filled), [list(row) for row in zip(*filled.values())]))
    if diagnosis.untried:
        told.append(Para(f"Not tried, for lack of time: {'; '.join(map(change_words, diagnosis.untried))}."))
    return told
