"""How much a terminal can draw."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Look:
    """`dots` is the finest kind of character that may be used; "blocks" keeps to the Linux console's font."""

    dots: Literal["braille", "blocks", "ascii"] = "blocks"
    colours: Literal[256, 16, 0] = 0
    marks_wrong: bool = False  # in a painted cloud, where a wrong row is otherwise a dot on the other colour

    @property
    def paints(self) -> bool:
        """Whether a field is drawn in background colours, and not shaded by characters."""
        return self.colours == 256 and self.dots != "ascii"


PLAIN = Look()  # for files and pipes: fonts that lack braille borrow it at another width
