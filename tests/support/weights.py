"""Weights in files, as other libraries leave them."""

import json
from pathlib import Path

import numpy as np

from xor_tui.data.loading import load
from xor_tui.data.networks.foreign import Stated
from xor_tui.data.networks.network_file import read_network
from xor_tui.data.source import Cloud

MOONS = load(Cloud("moons", 40))
XOR = {"0.weight": [[1, 1], [1, 1]], "0.bias": [0, -1], "2.weight": [[1, -2]], "2.bias": [0]}


def read(path, *stated):
    return read_network(path, 2, Stated(*stated))


def as_json(content, **options):
    Path("net.json").write_text(json.dumps(content, default=np.ndarray.tolist, **options))
    return Path("net.json")


def as_npz(*arrays, save=np.savez, **named):
    save("net.npz", *arrays, **named)
    return Path("net.npz")
