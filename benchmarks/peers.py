"""The same training in JAX, PyTorch or scikit-learn, as a script of its own.

usage: peers.py LIBRARY FILE HIDDEN SEEDS EPOCHS RATE MOMENTUM

Tanh units, cross-entropy and the whole data per update, at each library's default precision. It prints
the median accuracy.
"""

import sys
from itertools import pairwise

import numpy as np


def drawn(widths, seeds):
    dice = np.random.default_rng(0)
    layers = [
        (dice.normal(0, (2 / arriving) ** 0.5, (seeds, arriving, units)), np.zeros((seeds, 1, units)))
        for arriving, units in pairwise(widths)
    ]
    return [part.astype(np.float32) for layer in layers for part in layer]


def scores(tanh, weights, values):
    for matrix, bias in zip(weights[:-2:2], weights[1:-2:2]):
        values = tanh(values @ matrix + bias)
    return (values @ weights[-2] + weights[-1])[..., 0]


def with_jax(points, labels, widths, seeds, epochs, rate, momentum):
    import jax
    import jax.numpy as jnp

    def loss(weights):
        score = scores(jnp.tanh, weights, points)
        return jnp.mean(jax.nn.softplus(score) - labels * score)

    def epoch(_, state):
        weights, velocity = state
        steps = [-rate * slope for slope in jax.grad(loss)(weights)]
        if momentum:
            velocity = steps = [momentum * last + step for last, step in zip(velocity, steps)]
        return [weight + step for weight, step in zip(weights, steps)], velocity

    def train(weights):
        weights, _ = jax.lax.fori_loop(0, epochs, epoch, (weights, [0 * each for each in weights]))
        return scores(jnp.tanh, weights, points)

    points, labels, starts = jnp.asarray(points), jnp.asarray(labels), drawn(widths, seeds)
    compiled = jax.jit(jax.vmap(train) if seeds > 1 else train)
    return lambda: np.asarray(compiled(starts if seeds > 1 else [each[0] for each in starts]))


def with_torch(points, labels, widths, seeds, epochs, rate, momentum):
    import torch

    points, labels = torch.tensor(points).float(), torch.tensor(labels).float().expand(seeds, -1)

    def train():
        weights = [torch.tensor(each, requires_grad=True) for each in drawn(widths, seeds)]
        optimizer = torch.optim.SGD(weights, rate, momentum)
        for _ in range(epochs):
            optimizer.zero_grad()
            score = scores(torch.tanh, weights, points)
            (torch.nn.functional.binary_cross_entropy_with_logits(score, labels) * seeds).backward()
            optimizer.step()
        return scores(torch.tanh, weights, points).detach().numpy()

    return train


def with_sklearn(points, labels, widths, seeds, epochs, rate, momentum):
    from sklearn.neural_network import MLPClassifier

    model = MLPClassifier(
        widths[1:-1],
        "tanh",
        solver="sgd",
        alpha=0,
        batch_size=len(points),
        learning_rate_init=rate,
        momentum=momentum,
        nesterovs_momentum=False,
        shuffle=False,
        max_iter=epochs,
        n_iter_no_change=epochs,
    )
    return lambda: np.array([model.fit(points, labels).predict(points) for _ in range(seeds)])


if __name__ == "__main__":
    library, file, hidden, seeds, epochs, rate, momentum = sys.argv[1:]
    table = np.loadtxt(file, delimiter=",", skiprows=1)
    widths = [table.shape[1] - 1, *map(int, hidden.split(",")), 1]
    prepare = {"JAX": with_jax, "PyTorch": with_torch, "scikit-learn": with_sklearn}[library]
    train = prepare(
        table[:, :-1], table[:, -1], widths, int(seeds), int(epochs), float(rate), float(momentum)
    )
    print(np.median(((train() > 0) == table[:, -1]).mean(axis=-1)))
