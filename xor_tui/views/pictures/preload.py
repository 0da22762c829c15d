"""Getting the first picture ready while the student reads the first screen."""

from xor_tui.experiments.apply import Apply
from xor_tui.experiments.perform import perform
from xor_tui.model.network import Layer, Network, checked
from xor_tui.model.view import View
from xor_tui.plots.look import Look
from xor_tui.views.pictures import planes


def preload() -> None:
    """Import what the first run needs, and draw once unseen: plotext and numpy are slow at first use."""
    network = checked(Network((Layer((("1", "2"), ("3", "4")), (), "relu"), Layer((("1", "-1"),)))))
    perform(Apply(network, "xor"))
    planes.plane(network, "xor", View()).draw(30, 10, Look("braille", 256))
