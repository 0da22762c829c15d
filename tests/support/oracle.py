"""Pencil and paper in plain Python. It shares no code with the product."""

from decimal import Decimal, localcontext
from fractions import Fraction

CORNERS = [((-1, -1), 0), ((1, 1), 0), ((-1, 1), 1), ((1, -1), 1)]
BY_HAND = {
    "identity": lambda z: z,
    "relu": lambda z: z if z > 0 else 0,
    "step": lambda z: 1 if z > 0 else 0,
    "abs": lambda z: -z if z < 0 else z,
    "leaky-relu": lambda z: z if z > 0 else z / 100,
}
LEAKS = {
    "leaky-relu:0.3": lambda z: z if z > 0 else 3 * z / 10,
    "leaky-relu:1/3": lambda z: z if z > 0 else z / 3,
    "leaky-relu:0": BY_HAND["relu"],
    "leaky-relu:1": BY_HAND["identity"],
}


def ablation(activation, s, threshold, x1, x2):
    before = [x1 - s * x2, x2 - s * x1]
    after = [BY_HAND[activation](z) for z in before]
    return before, after, after[0] + after[1] - threshold


def score(network, point):
    values = [Fraction(str(value)) for value in point]
    for layer in network.layers:
        before = [
            sum(Fraction(w) * v for w, v in zip(row, values)) + Fraction(b)
            for row, b in zip(layer.weights, layer.bias)
        ]
        values = [(BY_HAND | LEAKS).get(layer.activation, lambda z: z)(z) for z in before]
    return before[0]


def decimal_layers(network, point, digits):
    """Each layer's values before and after its activation, straight from the definitions."""
    functions = BY_HAND | {
        "sigmoid": lambda z: 1 / (1 + (-z).exp()),
        "tanh": lambda z: (1 - 2 / ((2 * abs(z)).exp() + 1)).copy_sign(z),
    }

    def read(text):
        top, _, bottom = str(text).partition("/")
        return Decimal(top) / Decimal(bottom or 1)

    with localcontext(prec=digits):
        values, layers = [read(value) for value in point], []
        for layer in network.layers:
            before = [
                sum(read(w) * v for w, v in zip(row, values)) + read(b)
                for row, b in zip(layer.weights, layer.bias)
            ]
            values = [Decimal(functions[layer.activation](z)) for z in before]
            layers.append((before, values))
    return layers
