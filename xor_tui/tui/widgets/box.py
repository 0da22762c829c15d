"""A container that never scrolls."""

from textual.containers import Vertical
from textual.geometry import Size
from textual.reactive import Reactive


class Box(Vertical):
    # Textual's own lays the screen out a second time whenever a container's size has changed.
    virtual_size = Reactive(Size(0, 0), layout=False, repaint=False)
