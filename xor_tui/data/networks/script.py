"""A network as a stand-alone numpy script."""

import json
import math

from xor_tui.data.networks.network_file import json_number
from xor_tui.model.network import ACTIVATIONS, SMOOTH, Network, feature_parts
from xor_tui.model.numbers import parse

# The exported script computes in fractions, so that it gives the lab's classes even on a tie.
_SCRIPT = '''\
"""A {shape} network. A point is class 1 when its score is above 0.

It computes in fractions: in floats 0.1 + 0.2 - 0.3 is above 0, which would change a class.
"""

{imports}

import numpy as np


def exact(numbers):
    """An array of fractions, in which 0.1 is one tenth."""
    return np.frompyfunc(lambda number: Fraction(str(number)), 1, 1)(np.array(numbers, dtype=object))


{weights}


{functions}


def score(points):
    """The score of each point, as floats. One too small for a float keeps its sign."""
    points = exact(points).reshape(-1, {inputs})
    scores = {scores}
    return np.array([float(z) or 5e-324 * ((z > 0) - (z < 0)) for z in scores])


if __name__ == "__main__":
    print(score({example}))
'''

_SIGMOID = '''\
@np.vectorize(otypes=[object])
def sigmoid(z, digits):
    """1 / (1 + e^-z). Only its distance from 0 or 1 is rounded, so sigmoid(z) + sigmoid(-z) is exactly 1."""
    size, far = abs(z), 10 * digits
    if size > far:  # too saturated to write out: keep only the order of such values
        size = 2 * far - far**2 / size
    context = Context(prec=digits)
    distance = 1 / (1 + Fraction(context.exp(context.divide(size.numerator, size.denominator))))
    distance = Fraction(context.divide(distance.numerator, distance.denominator))
    return 1 - distance if z > 0 else distance'''

_SINE = '''\
def sine(z, digits):
    """sin(z), from the series for a small part of the angle, which is then tripled back."""
    triplings = int(abs(z)).bit_length()
    with localcontext(Context(prec=digits + triplings + 5)) as context:
        angle = term = total = context.divide(z.numerator, z.denominator * 3**triplings)
        for power in range(3, digits, 2):
            term *= -angle * angle / (power * (power - 1))
            total += term
        for _ in range(triplings):
            total *= 3 - 4 * total * total
    return Fraction(total)'''

_SETTLED = '''\
def settled_score(point):
    """With many more digits, if any sum comes near enough to 0 for rounding to matter."""
    sums = layer_sums(point, digits={digits})
    if any((abs(z) < 1e-20).any() for z in sums[{first}:]):
        sums = layer_sums(point, digits={most_digits})
    return sums[-1][0]'''
MOST_SCRIPT_DIGITS = 1300  # a little over the lab's finest intervals


def _script_numbers(texts: tuple[str, ...]) -> str:
    return json.dumps([json_number(text) for text in texts])


def _script_weights(network: Network) -> str:
    lines = []
    for number, layer in enumerate(network.layers, 1):
        opening = f"W{number} = exact(["
        rows = f",\n{' ' * len(opening)}".join(map(_script_numbers, layer.weights))
        lines += [f"{opening}{rows}])", f"b{number} = exact({_script_numbers(layer.bias)})"]
    return "\n".join(lines)


def _script_pass(network: Network) -> str:
    lines = [
        f"def layer_sums(h{', digits' if network.is_smooth else ''}):",
        '"""Each layer\'s values before its activation, for one point. The last is the score."""',
    ]
    for operator, inputs, frequency in map(feature_parts, network.features):
        value = f" {operator} ".join(f"h[{each}]" for each in inputs)
        value = f"sine({frequency} * {value}, digits)" if operator == "sin" else value
        lines.append(f"h = np.append(h, {value})")
    for number, layer in enumerate(network.hidden, 1):
        lines += [f"z = z{number} = W{number} @ h + b{number}", f"h = {ACTIVATIONS[layer.activation].script}"]
        if layer.off:
            mask = [int(unit + 1 not in layer.off) for unit in range(len(layer.weights))]
            lines.append(f"h = h * {mask}  # 0 for a unit that is switched off")
    last = len(network.layers)
    sums = [*(f"z{number}" for number in range(1, last)), f"W{last} @ h + b{last}"]
    return "\n    ".join([*lines, f"return [{', '.join(sums)}]"])


def _script_smooth(network: Network) -> list[str]:
    is_smooth = [layer.activation in SMOOTH for layer in network.hidden]
    first = 0 if network.has_sines else 1 + is_smooth.index(True)
    # Later layers magnify the rounding by at most this much.
    gain = math.prod(
        1 + max(sum(math.ceil(abs(parse(weight))) for weight in row) for row in layer.weights)
        for layer in network.layers[first:]
    )
    used = [text for text, is_used in ((_SINE, network.has_sines), (_SIGMOID, any(is_smooth))) if is_used]
    return [*used, _SETTLED.format(digits=40 + len(str(gain)), first=first, most_digits=MOST_SCRIPT_DIGITS)]


def numpy_script(network: Network) -> str:
    imports, functions = ["from fractions import Fraction"], [_script_pass(network)]
    scores = "[layer_sums(point)[-1][0] for point in points]"
    if network.is_smooth:
        imports.insert(0, f"from decimal import Context{', localcontext' if network.has_sines else ''}")
        functions += _script_smooth(network)
        scores = "[settled_score(point) for point in points]"
    return _SCRIPT.format(
        shape=network.shape,
        imports="\n".join(imports),
        weights=_script_weights(network),
        functions="\n\n\n".join(functions),
        inputs=network.inputs,
        scores=scores,
        example=[[0] * network.inputs, [1] * network.inputs],
    )
