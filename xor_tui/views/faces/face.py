"""A moment as words and a picture."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from xor_tui.views.documents.blocks import Block, Figure


@dataclass(frozen=True)
class Face:
    title: str
    blocks: Sequence[Block]
    figure: Callable[[], Figure | None] | None = None  # made when it is drawn, since that takes numpy
    below: Sequence[Block] = ()  # under the settings or the field, where a change of length moves nothing
    spare: int = 0  # this many of the first blocks can go, where there is no room for them
    is_wide: bool = False  # its words need 80 columns, so only a wider window has its figure
    onward: str = ""  # what Enter does, where that hangs on a result
