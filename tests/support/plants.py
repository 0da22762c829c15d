"""Training with one planted fault. `python -m tests.support.plants N` scores N plants of each kind."""

import random
import sys
from collections import Counter

from msgspec.structs import replace

from xor_tui.data.source import Cloud, input_names
from xor_tui.experiments.default_recipes import usual_training
from xor_tui.experiments.train import Train
from xor_tui.model.network import Layer, Network

HARD_GATES = ["xor", "xnor", "corners"]


def drawn(dice, units, arriving, size, activation, bias=0.0):
    weights = tuple(tuple(f"{dice.gauss(0, size):.3f}" for _ in range(arriving)) for _ in range(units))
    return Layer(weights, (f"{bias:.3f}",) * units, activation)


def under_output(dice, hidden):
    return Network((hidden, drawn(dice, 1, len(hidden.weights), 1, "sigmoid")))


def curved(dice):
    clouds = [Cloud(name, 100, 0.05, dice.randrange(99)) for name in ("circle", "xor-cloud")]
    return dice.choice([*HARD_GATES, *clouds])


def healthy(dice, **changes):
    return replace(usual_training(curved(dice)), seed=str(dice.randrange(9999)), **changes)


def straight(dice):
    hidden, activation = dice.choice([((), "tanh"), (("4",), "identity"), (("1",), "tanh"), (("1",), "relu")])
    return healthy(dice, hidden=hidden, activations=(activation,))


def wrong_output(dice):
    hidden = Layer((("1", "1"), ("1", "1")), ("0", "-1"), "relu")
    return Train("xor", under_output(dice, hidden), epochs=str(dice.choice([0, 1, 5])))


def dead(dice):
    return Train(curved(dice), under_output(dice, drawn(dice, dice.randint(2, 6), 2, 1, "relu", -7)))


def equal(dice):
    return healthy(dice, start="equal", activations=(dice.choice(["tanh", "sigmoid"]),))


def saturated(dice):
    hidden = drawn(dice, 4, 2, 2, dice.choice(["tanh", "sigmoid"]), dice.choice([-15, 15]))
    return Train(curved(dice), under_output(dice, hidden))


def stepped(dice):
    return healthy(dice, activations=("step",), hidden=("3",))


def fast(dice):
    return healthy(
        dice, rate=dice.choice(["50", "200", "1000"]), activations=(dice.choice(["tanh", "relu"]),)
    )


def slow(dice):
    return healthy(dice, **dice.choice([{"rate": "0.001"}, {"rate": "0.0001"}, {"epochs": "10"}]))


def unlucky(dice):
    return Train(dice.choice(HARD_GATES), seed=str(dice.randrange(9999)))


def noisy(dice):
    name = dice.choice(["moons", "blobs", "circle", "xor-cloud"])
    return usual_training(
        Cloud(name, 200, dice.uniform(0.55, 0.8) if name == "blobs" else 0.3, dice.randrange(99))
    )


def memorising(dice):
    data = Cloud(dice.choice(["moons", "circle"]), 120, 0.4, dice.randrange(99), 0.7)
    return Train(data, hidden=("16", "16"), optimizer="adam", rate="0.02", epochs="1000")


TUNING = [
    ("cannot-represent", straight),
    ("output-only", wrong_output),
    ("dead-units", dead),
    ("identical-units", equal),
    ("saturated", saturated),
    ("no-gradient", stepped),
    ("rate-too-high", fast),
    ("too-slow", slow),
    ("stuck", unlucky),
    ("overlap", noisy),
    ("overfit", memorising),
]


# Written after the rules were: other data, depths, losses and optimizers.


def other_data(dice):
    cloud = Cloud(
        dice.choice(["moons", "spiral", "circle"]), dice.choice([60, 150]), 0.03, dice.randrange(99)
    )
    return dice.choice(["parity-3", "parity-4", "01101000", cloud, cloud])


def varied(dice, **changes):
    options = dice.choice(
        [{}, {"optimizer": "adam", "rate": "0.03"}, {"momentum": "0.8", "rate": "0.1"}, {"loss": "squared"}]
    )
    shape = {"hidden": dice.choice([("6",), ("8", "4")]), "seed": str(dice.randrange(9999)), "epochs": "1000"}
    return Train(other_data(dice), **(shape | options | changes))


def deep_but_straight(dice):
    shapes = [
        (("5", "3"), ("identity",)),
        (("4", "1"), ("identity", "sigmoid")),
        (("1", "1"), ("leaky-relu",)),
    ]
    hidden, activations = dice.choice(shapes)
    return varied(dice, hidden=hidden, activations=activations)


def flipped_output(dice):
    while not (result := (good := varied(dice)).perform()).tally.is_perfect:
        pass
    *hidden, last = result.network.layers
    flipped = replace(last, weights=(tuple(f"{-float(weight):.3f}" for weight in last.weights[0]),))
    return Train(good.data, Network((*hidden, flipped)), rate="0.001", epochs="200")


def with_bad_layer(dice, layer):
    experiment = varied(dice)
    first = drawn(dice, 5, len(input_names(experiment.data)), 1, "tanh")
    return replace(
        experiment, network=Network((first, layer, drawn(dice, 1, len(layer.weights), 0.5, "sigmoid")))
    )


def dead_second_layer(dice):
    return with_bad_layer(dice, drawn(dice, 4, 5, 0.5, "relu", -4))


def zeros(dice):
    experiment, value = varied(dice), dice.choice(["0", "0.5", "0.1"])
    row, activation = (value,) * len(input_names(experiment.data)), dice.choice(["tanh", "sigmoid", "relu"])
    layers = Layer((row,) * 3, (), activation), Layer(((value,) * 3,), (), "sigmoid")
    return replace(experiment, network=Network(layers))


def huge_weights(dice):
    return with_bad_layer(dice, drawn(dice, 3, 5, 200, dice.choice(["tanh", "sigmoid"])))


def step_on_top(dice):
    return varied(dice, hidden=("6", "4"), activations=("tanh", "step"))


def hasty(dice):
    options = dice.choice(
        [{"optimizer": "adam", "rate": "5"}, {"rate": "20", "momentum": "0.9"}, {"rate": "30", "batch": "4"}]
    )
    activation = dice.choice(["tanh", "leaky-relu", "sigmoid"])
    return varied(dice, activations=(activation,), **({"optimizer": "gd", "momentum": "0"} | options))


def timid(dice):
    return varied(dice, **dice.choice([{"rate": "0.00002"}, {"rate": "0.0002"}, {"epochs": "25"}]))


def narrow_parity(dice):
    return Train(
        "parity-3", hidden=("3",), seed=str(dice.randrange(9999)), momentum=dice.choice(["0", "0.9"])
    )


def blurred(dice):
    data = Cloud(
        dice.choice(["moons", "xor-cloud", "circle"]), 400, dice.uniform(0.25, 0.5), dice.randrange(99)
    )
    return replace(varied(dice), data=data)


def few_rows(dice):
    data = Cloud(dice.choice(["xor-cloud", "spiral", "moons"]), 200, 0.35, dice.randrange(99), 0.85)
    return Train(data, hidden=("24", "12"), activations=("relu",), rate="0.1", momentum="0.9")


LATER = [
    ("cannot-represent", deep_but_straight),
    ("output-only", flipped_output),
    ("dead-units", dead_second_layer),
    ("identical-units", zeros),
    ("saturated", huge_weights),
    ("no-gradient", step_on_top),
    ("rate-too-high", hasty),
    ("too-slow", timid),
    ("stuck", narrow_parity),
    ("overlap", blurred),
    ("overfit", few_rows),
]


def failures(plant, count):
    """A plant that trains well despite its fault is no failure, and is drawn again."""
    dice = random.Random(plant.__name__)
    while count:
        experiment = plant(dice).ready()
        result = experiment.perform()
        if right(result, result.held_out) < 1:
            count -= 1
            yield experiment, result


def right(result, held_out=None):
    tally = held_out or result.tally
    return tally.correct / tally.total


def score(plants, count):
    """For each plant, the causes that were named, and how the suggested change went."""
    for cause, plant in plants:
        named, tries = Counter(), Counter()
        for experiment, result in failures(plant, count):
            named[result.diagnosis and result.diagnosis.cause] += 1
            if result.diagnosis and (remedy := result.diagnosis.remedy):
                tried = experiment.changed(remedy, result).ready().perform()
                tries["helped"] += right(tried, tried.held_out) > right(result, result.held_out)
                tries["cured"] += not tried.diagnosis or tried.diagnosis.cause == "overlap"
        yield cause, plant.__name__, named, tries


if __name__ == "__main__":
    for title, plants in (("tuning", TUNING), ("later", LATER)):
        total = Counter()
        for cause, name, named, tries in score(plants, int(sys.argv[1])):
            print(f"{name:19}{cause:18}{dict(named)} {dict(tries)}")
            total.update(tries, plants=named.total(), named=named[cause])
        print(title, dict(total))
