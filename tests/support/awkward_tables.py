"""Seeded tables of the kinds on which a float solver's answer cannot be trusted."""

import numpy as np


def _table(random):
    """Two-decimal measurements. Half the tables are parted by a plane, the rest only roughly."""
    points = random.normal(20, 6, (random.integers(20, 120), random.integers(2, 6))).round(2).clip(0.5)
    scores = (points - 20) @ random.normal(size=points.shape[1])
    scores += random.normal(0, 8 * random.integers(2), len(points))
    return points, scores > np.median(scores)


def outlier(random):
    points, labels = _table(random)
    points[random.integers(len(points)), 0] = 10.0 ** random.integers(8, 16)
    return points, labels


def total(random):
    points, labels = _table(random)
    return np.column_stack([points, points.sum(axis=1)]), labels


def rounded_total(random):
    points, labels = total(random)
    return points.round(2), labels


def shares(random):
    points, labels = _table(random)
    return points / points.sum(axis=1, keepdims=True), labels


def fahrenheit(random):
    points, labels = _table(random)
    return np.column_stack([points, points[:, 0] * 9 / 5 + 32]), labels


def saturated(random):
    points = random.uniform(-1, 1, (random.integers(4, 120), 2)).round(3)
    hidden = np.tanh(points @ random.integers(-20, 21, (2, 2)) + random.integers(-20, 21, 2))
    return hidden, points[:, 0] * points[:, 1] < 0 if random.integers(2) else points[:, 0] > 0


KINDS = (outlier, total, rounded_total, shares, fahrenheit, saturated)
