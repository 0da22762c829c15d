"""The peer for many starts: 1,000 seeds of 2-2-1 for 2,000 epochs, with jit and vmap.

It prints the seconds that the compiled loop takes with --loop. --single uses JAX's default 32-bit floats.
"""

import sys
import time

import jax
import jax.numpy as jnp

jax.config.update("jax_enable_x64", "--single" not in sys.argv)
POINTS = jnp.array([[-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [1.0, -1.0]])
TARGETS = jnp.array([0.0, 0.0, 1.0, 1.0])


def loss(weights):
    first, first_bias, second, second_bias = weights
    score = jnp.tanh(POINTS @ first + first_bias) @ second + second_bias
    return jnp.mean(jax.nn.softplus(score) - TARGETS * score)


def train(key):
    def epoch(_, weights):
        return jax.tree.map(lambda weight, slope: weight - 0.5 * slope, weights, jax.grad(loss)(weights))

    drawn = jax.random.normal(key, (3, 2))
    return loss(jax.lax.fori_loop(0, 2000, epoch, (drawn[:2], jnp.zeros(2), drawn[2], jnp.zeros(()))))


train_all, keys = jax.jit(jax.vmap(train)), jax.random.split(jax.random.key(0), 1000)
times = []
for _ in range(6 if "--loop" in sys.argv else 1):
    start = time.perf_counter()
    train_all(keys).block_until_ready()
    times.append(time.perf_counter() - start)
print(min(times))
