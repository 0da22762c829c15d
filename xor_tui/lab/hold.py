"""An instructor's hold on a claim: seats lock their choice, and wait without seeing the answer."""

from collections.abc import Callable
from typing import NamedTuple


class Hold(NamedTuple):
    is_held: bool = False
    round: int = 1  # a higher one has every waiting seat choose again


type HoldOf = Callable[[str], Hold]  # by a claim's key


def never_held(key: str) -> Hold:
    return Hold()
