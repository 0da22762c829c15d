"""Why training failed, and what to try, in words."""

from collections import Counter

from xor_tui.experiments.diagnosis.causes import Cause, Remedy
from xor_tui.experiments.train import Trained
from xor_tui.model.network import activation_title
from xor_tui.model.numbers import counted

TITLES: frozendict[Cause, str] = frozendict(
    {
        "cannot-represent": "this network cannot represent it",
        "output-only": "only the output is wrong",
        "dead-units": "dead units",
        "identical-units": "identical units",
        "saturated": "saturated units",
        "no-gradient": "no gradient through Step",
        "rate-too-high": "the rate is too high",
        "too-slow": "still falling, so too slow or too short",
        "stuck": "a stuck start",
        "overlap": "the classes overlap",
        "overfit": "overfitting",
        "unclear": "no clear cause",
    }
)
_CHANGES = {
    "activation": "{} as the hidden activation",
    "hidden": "{} hidden units",
    "fresh": "random weights, from seed {}",
    "seed": "seed {}",
    "rate": "a rate of {}",
    "epochs": "{} epochs",
    "l1": "an L1 penalty of {}",
    "l2": "an L2 penalty of {}",
    "noise": "noise of {}",
    "output": "those output weights",
}


def change_words(remedy: Remedy) -> str:
    return _CHANGES[remedy.setting].format(activation_title(remedy.value).replace(",", " then "))


def cause_counts(result: Trained) -> list[tuple[Cause, int]]:
    """The commonest first."""
    return Counter(filter(None, result.causes)).most_common()


def diagnosis_sentences(result: Trained, *, of_one: bool = False) -> list[str]:
    """`of_one` leaves out the other starts of a batch."""
    is_batch = len(result.correct) > 1 and not of_one
    diagnosis, diverged = result.diagnosis, []
    if result.diverged and (is_batch or not result.network):
        who = counted(result.diverged, "start") if is_batch else "Training"
        diverged = [f"{who} diverged: the steps overshot until the weights were huge."]
    if not diagnosis:  # it is still going, or was recorded without one
        return diverged
    title = TITLES[diagnosis.cause]
    told = [f"{title.capitalize()}." if diagnosis.cause == "unclear" else f"Cause: {title}."]
    if is_batch:
        counts = "; ".join(f"{TITLES[cause]} ({count:,})" for cause, count in cause_counts(result))
        is_shared = diagnosis.cause in ("cannot-represent", "no-gradient")
        example = "" if is_shared else f"Seed {diagnosis.seed} is one that failed."
        told = [f"Why starts failed: {counts}.", example]
    told[-1] = f"{told[-1]} {diagnosis.evidence}".strip()
    change = [f"Try {change_words(diagnosis.remedy)}."] if diagnosis.remedy else []
    return [*diverged, *told, *change]
