"""The output above which a row is class 1. The lab cuts the score at 0, so another cut moves the bias."""

import math
from fractions import Fraction

from msgspec.structs import replace
lazy import numpy as np

from xor_tui.data.networks.foreign import Loaded, NeedsActivation
from xor_tui.data.source import Source
from xor_tui.errors import Refusal
from xor_tui.model.activations import LEAKY
from xor_tui.model.editing import with_layer
from xor_tui.model.network import activation_title, checked
from xor_tui.model.numbers import Number, from_float, nearest_text, parse, percent, show
lazy from xor_tui.data.loading import load
lazy from xor_tui.model.evaluate import CHUNK
lazy from xor_tui.model.forward import apply

STRAIGHT = ("identity", "relu", LEAKY)  # above 0, the output is the score
LEAST_GAP = 0.15  # between the classes' mean outputs; with less, nothing shows that it was fitted


def with_cut(loaded: Loaded, typed: str) -> Loaded:
    network, cut = loaded.network, parse(typed)
    if loaded.is_output_assumed:
        raise NeedsActivation("A cut needs the output's activation too, last: linear or sigmoid.")
    last = network.layers[-1]
    shift = _score_at(last.activation, cut)
    bias = nearest_text(parse(last.bias[0]) - (from_float(shift) if isinstance(shift, float) else shift))
    note = f"Class 1 is an output above {show(cut)}, so the score has {show(shift)} taken off its bias."
    network = with_layer(network, len(network.hidden), replace(last, bias=(bias,)))
    if last.activation.startswith(STRAIGHT) and 0 < cut < 1:
        network = replace(network, targets=(nearest_text(-cut), nearest_text(1 - cut)))
        note += " Training aims the output at 0 and 1."
    return Loaded(checked(network), [*loaded.notes, note]) if shift else loaded


def _score_at(activation: str, output: Fraction) -> Number:
    if activation == "identity" or (activation.startswith(STRAIGHT) and output >= 0):
        return output
    if activation == "step" and 0 <= output < 1:
        return Fraction(0)
    chance = (output + 1) / 2 if activation == "tanh" else output
    if activation in ("sigmoid", "tanh") and 0 < chance < 1:
        logit = math.log(chance.numerator) - math.log(chance.denominator - chance.numerator)
        return logit / 2 if activation == "tanh" else logit
    raise Refusal(f"The output is {activation_title(activation)}, which cannot be cut at {show(output)}.")


def doubt_about_cut(loaded: Loaded, source: Source) -> str:
    """What to say if the scores plainly stand for 0 and 1, so that a cut at 0 wrongs the network."""
    network, data = loaded.network, load(source)
    may_be_linear = loaded.is_output_assumed or network.layers[-1].activation.startswith(STRAIGHT)
    if not may_be_linear or network.inputs != data.points.shape[1]:
        return ""
    parts = (data.points[start : start + CHUNK] for start in range(0, len(data), CHUNK))
    scores, labels = np.hstack([apply(network, part)[-1][0][0] for part in parts]), data.labels
    at_0, at_half = (int(((scores > cut) == labels).sum()) for cut in (0, 0.5))
    if at_half <= at_0 or labels.all() or not labels.any() or (abs(scores - 0.5) <= 1).mean() < 0.9:
        return ""
    low, high = scores[~labels].mean(), scores[labels].mean()
    if high - low < LEAST_GAP:
        return ""
    return (
        f"Its scores average {low:.2f} in class 0 and {high:.2f} in class 1, like a linear output that was "
        f"fitted to 0 and 1. Cut at 0.5, it gets {percent(at_half, len(labels))} of the rows right."
    )
