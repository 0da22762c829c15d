"""Changing a network's shape. A new unit changes no score until its weights are set or trained."""

from msgspec.structs import replace

from xor_tui.model.network import Layer, Network

FIRST_ACTIVATION = "tanh"  # of a first hidden layer: the output's own is chosen for another job


def with_layer(network: Network, depth: int, layer: Layer) -> Network:
    return replace(network, layers=(*network.layers[:depth], layer, *network.layers[depth + 1 :]))


def _fitted(values: tuple[str, ...], size: int) -> tuple[str, ...]:
    return (values + ("0",) * size)[:size]


def _taking(layer: Layer, arriving: int) -> Layer:
    return replace(layer, weights=tuple(_fitted(row, arriving) for row in layer.weights))


def with_weight(network: Network, depth: int, unit: int, source: int | None, value: str) -> Network:
    """`source` None is the bias."""
    layer = network.layers[depth]
    rows, bias = [list(row) for row in layer.weights], list(layer.bias)
    if source is None:
        bias[unit] = value
    else:
        rows[unit][source] = value
    return with_layer(network, depth, replace(layer, weights=tuple(map(tuple, rows)), bias=tuple(bias)))


def with_units(network: Network, depth: int, units: int) -> Network:
    layer, arriving = network.layers[depth], len(network.layers[depth].weights[0])
    # Unlike weights coming in, so that training can tell new units apart; zeros going out.
    added = [
        tuple(
            f"{((unit * 7 + source * 11 + unit * source * 3) % 19 - 9) / 10:g}" for source in range(arriving)
        )
        for unit in range(len(layer.weights), units)
    ]
    off = tuple(unit for unit in layer.off if unit <= units)
    resized = replace(
        layer, weights=(*layer.weights, *added)[:units], bias=_fitted(layer.bias, units), off=off
    )
    return with_layer(
        with_layer(network, depth, resized), depth + 1, _taking(network.layers[depth + 1], units)
    )


def with_hidden_layers(network: Network, count: int) -> Network:
    """Layers are added and removed just before the output. A new one has its neighbour's activation."""
    hidden = list(network.hidden[:count])
    width = len(hidden[-1].weights) if hidden else len(network.layers[0].weights[0])
    unchanged = tuple(tuple(str(int(unit == source)) for source in range(width)) for unit in range(width))
    activation = hidden[-1].activation if hidden else FIRST_ACTIVATION
    hidden += [Layer(unchanged, ("0",) * width, activation)] * (count - len(hidden))
    return replace(network, layers=(*hidden, _taking(network.layers[-1], width)))


def with_inputs(network: Network, inputs: int, features: tuple[str, ...]) -> Network:
    """Each input and feature that stays keeps its weights."""

    def refitted(row: tuple[str, ...]) -> tuple[str, ...]:
        by_feature = dict(zip(network.features, row[network.inputs :]))
        return _fitted(row[: network.inputs], inputs) + tuple(
            by_feature.get(feature, "0") for feature in features
        )

    first = replace(network.layers[0], weights=tuple(map(refitted, network.layers[0].weights)))
    return replace(network, layers=(first, *network.layers[1:]), features=features)
