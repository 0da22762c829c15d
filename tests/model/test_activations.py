"""Each activation is written twice, for arrays and exactly."""

from fractions import Fraction
from math import exp
from types import SimpleNamespace

import numpy as np
import pytest

from xor_tui.model.activations import ACTIVATIONS

PRIMITIVES = SimpleNamespace(step=lambda z: int(z > 0), logistic=lambda z: 1 / (1 + exp(-z)))


@pytest.mark.parametrize("name", [*ACTIVATIONS])
def test_both_forms_agree_even_at_the_kink(name):
    activation, z = ACTIVATIONS[name], np.array([-1.5, 0, 0.25])
    h = activation.forward(np, z.copy())
    slopes = np.broadcast_to(activation.slope(np, z, h), 3).astype(float)
    for at, value, slope in zip(map(Fraction, z), h, slopes):
        exact = activation.exact(PRIMITIVES, at)
        assert [value, slope] == pytest.approx([exact, activation.exact_slope(PRIMITIVES, at, exact)])
