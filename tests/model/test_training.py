import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import oracle
from xor_tui.data.loading import load
from xor_tui.data.source import Cloud
from xor_tui.errors import Refusal
from xor_tui.experiments.train import Train
from xor_tui.experiments.training_session import TrainingSession
from xor_tui.model.dataset import Dataset
from xor_tui.model.evaluate import classify
from xor_tui.model.network import Layer, Network, checked
from xor_tui.model.training.gradient_step import gradient_step
from xor_tui.model.training.recipe import SHARED_SERVER, Recipe, wilson_interval
from xor_tui.model.training.trainer import Trainer

FUNCTIONS = oracle.BY_HAND | {"tanh": math.tanh, "sigmoid": lambda z: 1 / (1 + math.exp(-z))}


def plain_loss(flat, shape, activation, output, loss, rows):
    total = 0
    for point, label in rows:
        numbers, values = iter(flat), point
        for depth, units in enumerate(shape):
            function = FUNCTIONS[output if depth == len(shape) - 1 else activation]
            values = [
                function(sum(next(numbers) * value for value in values) + next(numbers)) for _ in range(units)
            ]
        target = label if output == "sigmoid" else 2 * label - 1
        total += (
            (values[0] - target) ** 2 / 2
            if loss == "squared"
            else -math.log(values[0] if label else 1 - values[0])
        )
    return total / len(rows)


def as_network(flat, shape, activation, output):
    numbers, layers, arriving = map(repr, flat), [], 2
    for depth, units in enumerate(shape):
        rows = [[next(numbers) for _ in range(arriving + 1)] for _ in range(units)]
        name = output if depth == len(shape) - 1 else activation
        layers.append(Layer(tuple(tuple(row[:-1]) for row in rows), tuple(row[-1] for row in rows), name))
        arriving = units
    return checked(Network(tuple(layers)))


def flattened(network):
    return [
        float(each)
        for layer in network.layers
        for row, bias in zip(layer.weights, layer.bias)
        for each in (*row, bias)
    ]


@given(
    st.integers(0, 1000),
    st.sampled_from(sorted(FUNCTIONS)),
    st.sampled_from(
        [("sigmoid", "cross-entropy"), ("sigmoid", "squared"), ("tanh", "squared"), ("identity", "squared")]
    ),
    st.sampled_from([0, 3]),
    st.sampled_from([(0, 0), (0.05, 0), (0.02, 0.3)]),
)
def test_updates_match_finite_differences(seed, activation, ending, batch, penalties):
    shape, flat = (3, 2, 1), np.random.default_rng(seed).normal(0, 0.6, 20)
    network = as_network(flat.tolist(), shape, activation, ending[0])
    l1, l2 = penalties
    trainer = Trainer(
        Recipe(network, loss=ending[1], rate=0.1, momentum=0.5, batch=batch, epochs=2, l1=l1, l2=l2),
        load("corners"),
    )
    trainer.advance(2)
    velocity = np.zeros(20)

    def penalised(numbers, rows):
        weights = np.delete(numbers, [2, 5, 8, 12, 16, 19])  # the biases
        penalty = l1 * abs(weights).sum() + l2 * (weights**2).sum() / 2
        return plain_loss(numbers, shape, activation, *ending, rows) + penalty

    for rows in ([oracle.CORNERS[:3], oracle.CORNERS[3:]] if batch else [oracle.CORNERS]) * 2:
        losses = [[penalised(flat + sign * nudge, rows) for nudge in np.eye(20) * 1e-6] for sign in (1, -1)]
        velocity = 0.5 * velocity - 0.1 * np.subtract(*losses) / 2e-6
        flat = flat + velocity
    assert flattened(trainer.network(0)) == pytest.approx(flat, abs=1e-6)
    assert trainer.losses()[0] == pytest.approx(
        plain_loss(flat, shape, activation, *ending, oracle.CORNERS), abs=1e-6
    )


def test_one_step_by_hand():
    # Outputs 0, 1, 1.5, 1.5 miss -1, -1, 1, 1 by 1, 2, 0.5, 0.5: the loss is 5.5 / 8, the bias's gradient 1.
    network = checked(Network((Layer((("1", "-0.5"), ("-0.5", "1")), (), "relu"), Layer((("1", "1"),)))))
    step = gradient_step(network, load("corners"), Fraction(1, 4))
    assert (step.loss, step.weights[-1].gradient, step.weights[-1].new) == (
        Fraction(11, 16),
        1,
        Fraction(-1, 4),
    )


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"hidden": (3, 2), "activations": ("relu", "sigmoid"), "batch": 7, "shuffle": True},
        {"hidden": (16, 16), "activations": ("relu", "tanh"), "optimizer": "adam", "rate": 0.01, "l2": 0.01},
        {"hidden": (24, 1, 24), "activations": ("tanh",) * 3, "batch": 90, "shuffle": True, "momentum": 0.5},
    ],
)
def test_a_seed_runs_alike_alone_and_among_others(options):
    data = load(Cloud("moons", 200))
    many, one = Trainer(Recipe(seed=3, seeds=5, **options), data), Trainer(Recipe(seed=5, **options), data)
    assert many.network(2) == one.network(0)
    for trainer in (many, one):
        trainer.advance(50)
    assert flattened(many.network(2)) == pytest.approx(flattened(one.network(0)), abs=1e-9)
    assert many.solved_at[2] == one.solved_at[0]


@pytest.mark.parametrize("options", [{}, {"seeds": 3, "hidden": (16,)}, {"rate": 1e-9}, {"batch": 50}])
def test_32_bits_take_the_same_steps_and_end_on_the_loss_in_64(options):
    data = load(Cloud("moons"))
    rough, fine = (Trainer(Recipe(epochs=20, bits=bits, **options), data) for bits in (32, 64))
    for trainer in (rough, fine):
        trainer.advance(20)
    moved, expected = (each.values - each.first_values for each in (rough, fine))
    assert 0 < abs(moved - expected).max() < 1e-4 * abs(expected).max()
    assert rough.losses()[0] == pytest.approx(fine.task.loss(rough.values[:, 0]), rel=1e-12)


def test_cores_and_groups_change_no_bit(monkeypatch):
    recipe = Recipe(
        hidden=(16, 16), activations=("tanh",) * 2, rate=3, momentum=0.9, seeds=7, epochs=20, bits=32
    )
    together = Trainer(recipe, load(Cloud("spiral")))
    monkeypatch.setattr("xor_tui.model.training.trainer.GROUP_VALUES", 14_000)
    apart = Trainer(recipe, together.data, cores=3)
    for trainer in (together, apart):
        trainer.advance(20)
    assert (together.values == apart.values).all() and together.curve() == apart.curve()


def test_the_held_out_loss_is_that_of_the_rows_kept_back():
    cloud = Cloud("moons", 40, hold_out=0.25)
    result, data = Train(cloud, epochs="100").perform(), load(cloud)
    kept_back = list(zip(data.points[30:].tolist(), data.labels[30:]))
    loss = plain_loss(flattened(result.network), (2, 1), "tanh", "sigmoid", "cross-entropy", kept_back)
    assert result.held_out_curve[-1] == (100, pytest.approx(loss, rel=1e-3))
    assert [epoch for epoch, _ in result.held_out_curve] == [epoch for epoch, _ in result.curve]
    seen = Train(cloud, result.network, epochs="5", trained_on=(Cloud("moons", 40),))
    assert seen.perform().held_out_curve == ()


@pytest.mark.parametrize("most_filmed", [10**7, 0])
@pytest.mark.parametrize(("data", "hidden"), [("xor", ("2",)), (Cloud("spiral", hold_out=0.2), ("16", "16"))])
def test_a_replay_has_the_very_weights_of_the_batch(monkeypatch, most_filmed, data, hidden):
    monkeypatch.setattr("xor_tui.model.training.trainer.MOST_FILMED", most_filmed)
    experiment = Train(data, hidden=hidden, rate="3", epochs="130", seed="5", seeds="12")
    live = TrainingSession("bench", experiment)
    live.advance(60)
    middle = live.look(14)
    live.advance(70)
    replay = live.replay(14)
    assert (replay.epochs[0], replay.epochs[-1]) == (0, 130)
    for seen, place in ((middle, replay.epochs.index(60)), (live.look(14), -1)):
        again = replay.at(place).outcome
        assert (again.network, again.tally, again.held_out) == (seen.network, seen.tally, seen.held_out)
        assert [again.loss, dict(again.curve)[seen.epoch]] == pytest.approx([seen.loss] * 2, rel=1e-3)


def test_identity_networks_never_count_as_solved():
    trainer = Trainer(Recipe(activations=("identity",), seeds=300), load("corners"))
    trainer.advance(2000)
    assert trainer.correct().max() <= 3
    assert (trainer.solved_at == -1).all()


def test_standardising_is_folded_into_the_weights():
    cloud = load(Cloud("blobs", 100))
    data = Dataset(cloud.points * [1000, 0.01] + [5000, 7], cloud.labels, cloud.columns)
    trainer = Trainer(Recipe(standardise=True, epochs=100), data)
    trainer.advance(100)
    assert (classify(trainer.network(0), data) == data.labels).all()


def test_memory_does_not_grow_with_epochs():
    trainer = Trainer(Recipe(epochs=20_000), load("corners"))
    trainer.advance(20_000)
    assert len(trainer.curve()) <= 65


def test_a_large_job_is_refused_on_a_shared_server():
    Recipe(seeds=1000, hidden=(16,)).check_size(4, 2, SHARED_SERVER)
    with pytest.raises(Refusal, match="limit"):
        Recipe(seeds=1000).check_size(100_000, 2, SHARED_SERVER)


def test_wilson_interval():
    # By hand: (5 + 1.9207 ± 1.96·sqrt(2.5 + 0.9604)) / 13.8415
    assert wilson_interval(5, 10) == pytest.approx((0.2366, 0.7634), abs=1e-4)
