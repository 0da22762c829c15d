"""The seam to the views that need numpy and plotext. Each is imported at its first use."""

from importlib import import_module
from typing import TYPE_CHECKING

from xor_tui.experiments import numeric
from xor_tui.model.network import Layer, Network, checked
from xor_tui.model.view import View
from xor_tui.plots.look import Look

MODULES = {
    name: f"xor_tui.views.{name}"
    for name in ("closeups", "curves", "diagram", "fold", "histogram", "planes", "proofs", "sketches")
}


def preload() -> None:
    """Import what the first run needs, and draw once unseen: plotext and numpy are slow at first use."""
    network = checked(Network((Layer((("1", "2"), ("3", "4")), (), "relu"), Layer((("1", "-1"),)))))
    import_module(MODULES["planes"]).plane(network, "xor", View()).draw(30, 10, Look("braille", 256))


if TYPE_CHECKING:
    from xor_tui.views import closeups, curves, diagram, fold, histogram, planes, proofs, sketches

    __all__ = [
        "closeups",
        "curves",
        "diagram",
        "fold",
        "histogram",
        "planes",
        "preload",
        "proofs",
        "sketches",
    ]
else:
    __getattr__ = numeric.importer(MODULES)
