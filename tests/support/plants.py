"""Training with one planted fault. `python -m tests.support.plants tuning|later|last N` scores N of each."""

import random
import sys
import time
from collections import Counter

import numpy as np
from msgspec.structs import replace

from xor_tui.data.source import Cloud, CsvFile, input_names
from xor_tui.experiments.default_recipes import usual_training
from xor_tui.experiments.diagnosis.diagnose import diagnosed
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


def table(dice, rule, columns, rows, flipped=0.0, spread="normal"):
    """A file whose class is whether `rule` is above its median, with a share of the labels flipped."""
    draw = np.random.default_rng(dice.randrange(2**32))
    points = (
        draw.normal(size=(rows, columns)) if spread == "normal" else draw.uniform(-2, 2, (rows, columns))
    ).round(3)
    scores = rule(points, draw)
    labels = (scores > np.median(scores)) ^ (draw.random(rows) < flipped)
    cells = tuple(map(tuple, np.column_stack([points, labels]).tolist()))
    return CsvFile(
        "noisy" if flipped else "clean", columns=tuple(f"c{n}" for n in range(columns)), rows=cells
    )


def plane(points, draw):
    return points @ draw.normal(size=points.shape[1])


def ring(points, draw):
    return (points[:, :3] ** 2).sum(axis=1)


def saddle(points, draw):
    return points[:, 0] * points[:, 1]


def any_table(dice, rules, flipped=0.0, **options):
    columns = dice.choice([2, 3, 5, 10, 20, 30])
    return table(dice, dice.choice(rules), columns, max(200, 20 * columns), flipped, **options)


def slow_line(dice):
    return Train(any_table(dice, [plane]), rate=dice.choice(["0.01", "0.05"]), epochs="400")


def narrow_on_a_table(dice):
    return Train(any_table(dice, [ring, saddle], dice.choice([0, 0, 0.05])))


def flipped_labels(dice):
    data = any_table(dice, [plane], dice.uniform(0.1, 0.2))
    return Train(data, hidden=dice.choice([(), ("2",)]), epochs="500")


def checks(points, draw):
    return np.sin(2.5 * points[:, 0]) * np.sin(2.5 * points[:, 1])


def ball(points, draw):
    return (points**2).sum(axis=1)


def warped(points, draw):
    return (
        plane(points, draw) / np.sqrt(points.shape[1])
        + 0.6 * np.sin(3 * points[:, 0])
        + 0.5 * saddle(points, draw)
    )


def hard_but_clean(dice):
    return Train(
        any_table(dice, [checks, ball, warped, warped]), hidden=dice.choice([("2",), ("3",)]), epochs="1000"
    )


def shrunk(dice):
    return healthy(dice, **{dice.choice(["l1", "l2"]): dice.choice(["0.2", "0.5"])})


def tiny(dice):
    return healthy(dice, init_scale=dice.choice(["0.001", "0.01"]), activations=("sigmoid",))


TUNING = {
    "cannot-represent": [straight, deep_but_straight],
    "output-only": [wrong_output, flipped_output],
    "dead-units": [dead, dead_second_layer],
    "identical-units": [equal, zeros],
    "saturated": [saturated, huge_weights],
    "tiny-weights": [tiny],
    "no-gradient": [stepped, step_on_top],
    "penalty": [shrunk],
    "rate-too-high": [fast, hasty],
    "too-slow": [slow, timid, slow_line],
    "stuck": [unlucky, narrow_parity],
    "too-small": [narrow_on_a_table, hard_but_clean],
    "overlap": [noisy, blurred, flipped_labels],
    "overfit": [memorising, few_rows],
}


# Written after the method was settled. Each fault is put into a training that is first seen to work.


def vee(points, draw):
    return points[:, -1] - 1.5 * abs(points[:, 0])


def band(points, draw):
    return abs(points[:, : min(4, points.shape[1])].sum(axis=1))


def box(points, draw):
    return abs(points[:, -2:]).max(axis=1)


def tilted(points, draw):
    return points @ draw.uniform(0.2, 1, points.shape[1])


def uniform_table(dice, rules, flipped=0.0):
    columns = dice.choice([2, 4, 7, 12, 18, 30])
    return table(dice, dice.choice(rules), columns, 150 + 15 * columns, flipped, "uniform")


def as_the_command_would(experiment):
    return replace(
        experiment, bits=usual_training(experiment.data, is_fresh=not experiment.network).bits
    ).ready()


def share_right(experiment):
    tally = as_the_command_would(experiment).perform().tally
    return tally.correct / tally.total


def spoiled(dice, fault, data=None):
    """Training that gets 95% right, until `fault` takes 10 points off that."""
    while True:
        cloud = Cloud(dice.choice(["circle", "xor-cloud"]), 120, dice.choice([0, 0.04]), dice.randrange(999))
        source = (
            data()
            if data
            else dice.choice(["11100110", "parity-3", cloud, uniform_table(dice, [vee, band, box])])
        )
        options = dice.choice([{"rate": "0.2", "momentum": "0.8"}, {"optimizer": "adam", "rate": "0.03"}])
        sound = Train(
            source,
            hidden=(dice.choice(["8", "10"]),),
            epochs="600",
            seed=str(dice.randrange(9999)),
            **options,
        )
        if (share := share_right(sound)) >= 0.95 and share_right(faulty := fault(sound)) <= share - 0.1:
            return faulty


def from_weights(dice, sound, size, activation, bias=0.0):
    hidden = drawn(dice, int(sound.hidden[0]), len(input_names(sound.data)), size, activation, bias)
    return replace(sound, network=under_output(dice, hidden))


def unbent(dice):
    return spoiled(dice, lambda sound: replace(sound, activations=("identity",)))


def blank_output(dice):
    def fault(sound):
        *hidden, last = sound.perform().network.layers
        last = drawn(dice, 1, len(last.weights[0]), 0.3, "sigmoid")
        return Train(sound.data, Network((*hidden, last)), rate="0.0005", epochs="50")

    return spoiled(
        dice, fault, lambda: dice.choice(["parity-3", Cloud("circle", 80, 0, dice.randrange(999))])
    )


def sunk_biases(dice):
    return spoiled(dice, lambda sound: from_weights(dice, sound, 0.2, "relu", -12))


def zero_scale(dice):
    return spoiled(
        dice, lambda sound: replace(sound, **dice.choice([{"init_scale": "0"}, {"start": "equal"}]))
    )


def vast_scale(dice):
    return spoiled(dice, lambda sound: from_weights(dice, sound, dice.choice([80, 500]), "tanh"))


def faint_scale(dice):
    return spoiled(dice, lambda sound: replace(sound, init_scale=dice.choice(["0.0001", "0.00001"])))


def hard_steps(dice):
    return spoiled(dice, lambda sound: replace(sound, activations=("step",)))


def through_the_origin(dice):
    return spoiled(dice, lambda sound: replace(sound, bias="no"))


def heavy_penalty(dice):
    return spoiled(
        dice, lambda sound: replace(sound, l1=dice.choice(["0", "0.04"]), l2=dice.choice(["0.08", "1"]))
    )


def leaping(dice):
    return spoiled(
        dice, lambda sound: replace(sound, rate=f"{float(sound.rate) * dice.choice([100, 1000]):g}")
    )


def crawling(dice):
    return spoiled(dice, lambda sound: replace(sound, **dice.choice([{"rate": "0.0003"}, {"epochs": "6"}])))


def wrong_valley(dice):
    activation = dice.choice(["leaky-relu", "sigmoid", "tanh"])
    return Train(
        dice.choice(["xnor", "corners"]),
        activations=(activation,),
        optimizer="adam",
        rate="0.05",
        epochs="800",
        seed=str(dice.randrange(9999)),
    )


def two_units_for_a_box(dice):
    def closed():
        return dice.choice([uniform_table(dice, [box]), Cloud("circle", 150, 0, dice.randrange(999))])

    return spoiled(dice, lambda sound: replace(sound, hidden=("2",)), closed)


def mislabelled(dice):
    data = uniform_table(dice, [tilted], dice.uniform(0.08, 0.2))
    return Train(data, hidden=dice.choice([(), ("3",)]), rate="0.3", epochs="400")


def smeared(dice):
    data = Cloud(dice.choice(["blobs", "moons"]), 300, dice.uniform(0.45, 0.7), dice.randrange(999))
    return Train(data, hidden=("5",), optimizer="adam", rate="0.01", epochs="400")


def learned_by_heart(dice):
    data = replace(uniform_table(dice, [tilted, vee], 0.15), hold_out=0.5)
    return Train(data, hidden=("24",), optimizer="adam", rate="0.05", epochs="600")


LATER = {
    "cannot-represent": [unbent],
    "output-only": [blank_output],
    "dead-units": [sunk_biases],
    "identical-units": [zero_scale],
    "saturated": [vast_scale],
    "tiny-weights": [faint_scale],
    "no-gradient": [hard_steps],
    "no-bias": [through_the_origin],
    "penalty": [heavy_penalty],
    "rate-too-high": [leaping],
    "too-slow": [crawling],
    "stuck": [wrong_valley],
    "too-small": [two_units_for_a_box],
    "overlap": [mislabelled, smeared],
    "overfit": [learned_by_heart],
}


# Written later still, and scored once: other rules, ReLU and mini-batches, and classes of unequal size.


def diamond(points, draw):
    return abs(points[:, 0]) + abs(points[:, 1])


def parabola(points, draw):
    return points[:, 0] ** 2 - points[:, -1] / 2


def corner(points, draw):
    return np.minimum(points[:, 0], points[:, -1])


def in_own_units(dice, rules, flipped=0.0):
    """A table with a scale and an offset for each column, less some of class 1."""
    columns = dice.choice([2, 3, 6, 9, 15, 30])
    data = table(dice, dice.choice(rules), columns, 200 + 14 * columns, flipped)
    units = [(10 ** dice.randint(-1, 3), dice.choice([0, 5, 1000])) for _ in range(columns)]
    rows = (row for row in data.rows if not row[-1] or dice.random() < 0.7)
    return replace(data, rows=tuple((*(x * a + b for x, (a, b) in zip(row, units)), row[-1]) for row in rows))


def broken(name, *faults, rules=(diamond, parabola, corner), least_loss=0.1):
    """A plant: training that gets 97% right, until one of the `faults` takes `least_loss` off that."""

    def plant(dice):
        while True:
            cloud = Cloud(dice.choice(["moons", "circle"]), 90, dice.choice([0, 0.06]), dice.randrange(999))
            data = dice.choice(
                ["xnor", "10010111", cloud, in_own_units(dice, rules), in_own_units(dice, rules)]
            )
            options = dice.choice([{"momentum": "0.9"}, {"momentum": "0.5", "batch": "64", "shuffle": "yes"}])
            activation, seed = dice.choice(["relu", "tanh", "leaky-relu:0.2"]), str(dice.randrange(9999))
            sound = Train(data, None, ("12",), (activation,), rate="0.15", epochs="400", seed=seed, **options)
            faulty = replace(sound, **dice.choice(faults))
            if (share := share_right(sound)) >= 0.97 and share_right(faulty) <= share - least_loss:
                return faulty

    plant.__name__ = name
    return plant


def careless_labels_for_a_line(dice):
    return replace(usual_training(in_own_units(dice, [plane], dice.uniform(0.05, 0.25))), hidden=())


def scattered(dice):
    return usual_training(Cloud(dice.choice(["circle", "xor-cloud"]), 250, 0.35, dice.randrange(999)))


LAST = {
    "cannot-represent": [
        broken("no_bend", {"hidden": ()}, {"hidden": ("7", "7"), "activations": ("linear",)})
    ],
    "identical-units": [broken("all_alike", {"start": "equal", "activations": ("tanh",)})],
    "saturated": [broken("wide_draw", {"init_scale": "300", "activations": ("sigmoid",)})],
    "tiny-weights": [broken("deep_and_faint", {"init_scale": "0.001", "hidden": ("12", "12")})],
    "no-gradient": [broken("step_first", {"hidden": ("3", "12"), "activations": ("step", "tanh")})],
    "no-bias": [broken("biasless", {"bias": "no"})],
    "penalty": [broken("decayed", {"l2": "0.3"}, {"l1": "0.1"})],
    "rate-too-high": [broken("overshooting", {"rate": "12"}, {"rate": "80"})],
    "too-slow": [broken("creeping", {"rate": "0.0005"}), broken("cut_short", {"epochs": "4"})],
    "too-small": [broken("two_units", {"hidden": ("2",)}, rules=[diamond], least_loss=0.12)],
    "overlap": [careless_labels_for_a_line, scattered],
}


def failures(plant, count):
    """Each with its diagnosis and the CPU seconds of training and of diagnosis. A success is drawn again."""
    dice = random.Random(plant.__name__)
    while count:
        experiment, begun = as_the_command_would(plant(dice)), time.process_time()
        trainer = experiment.trainer()
        trainer.advance(experiment.recipe.epochs)
        trained = time.process_time()
        if (result := diagnosed(experiment, trainer)).diagnosis:
            count -= 1
            yield experiment, result, trained - begun, time.process_time() - trained


def is_noise_free(data):
    return isinstance(data, str) or (data.path == "clean" if isinstance(data, CsvFile) else not data.noise)


def keeps_its_word(experiment, result):
    """Whether the change, trained from scratch, gives what was said of it, and that is a gain."""
    diagnosis = result.diagnosis
    again = experiment.changed(diagnosis.remedy, result).ready().perform()
    is_as_said = (again.tally, again.held_out) == (diagnosis.shown.rows, diagnosis.shown.held_out)
    if diagnosis.cause != "overfit":
        return is_as_said and again.tally.correct > result.tally.correct
    before, after = (each.held_out or each.unseen for each in (diagnosis.trials[0], diagnosis.shown))
    return is_as_said and after.correct > before.correct


def score(cause, plant, count):
    counts = Counter()
    for experiment, result, training, diagnosing in failures(plant, count):
        named, remedy = result.diagnosis.cause, result.diagnosis.remedy
        counts.update(
            {"right" if named == cause else f"named {named}": 1},
            failures=1,
            noise_free=is_noise_free(experiment.data),
            false_overlap=named == "overlap" and is_noise_free(experiment.data),
            remedies=bool(remedy),
            broken_remedies=bool(remedy) and not keeps_its_word(experiment, result),
            late=not isinstance(experiment.data, CsvFile) and diagnosing > max(1, training),
        )
    return +counts


if __name__ == "__main__":
    total = Counter()
    for cause, plants in {"tuning": TUNING, "later": LATER, "last": LAST}[sys.argv[1]].items():
        for plant in plants:
            total += (counts := score(cause, plant, int(sys.argv[2])))
            print(f"{plant.__name__:28}{cause:18}{dict(counts)}", flush=True)
    print(dict(total))
