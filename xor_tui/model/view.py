"""Which part of a network is looked at."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class View:
    """What a plot shows. Layers and units count from 0; a layer of -1 is the last hidden one."""

    kind: Literal["inputs", "layer", "unit"] = "layer"
    layer: int = -1
    unit: int = 0
    across: int = 0
    up: int = 1
