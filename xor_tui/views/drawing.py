"""The seam to the views that need numpy and plotext. Each is imported at its first use."""

from importlib import import_module
from typing import TYPE_CHECKING

from xor_tui.experiments import numeric

MODULES = {
    name: f"xor_tui.views.{name}"
    for name in ("closeups", "curves", "diagram", "fold", "histogram", "planes", "proofs")
}


def preload() -> None:
    """Import now what the first run needs, so that it need not wait."""
    for module in (numeric.MODULES["loading"], numeric.MODULES["evaluate"], MODULES["planes"]):
        import_module(module)


if TYPE_CHECKING:
    from xor_tui.views import closeups, curves, diagram, fold, histogram, planes, proofs

    __all__ = ["closeups", "curves", "diagram", "fold", "histogram", "planes", "preload", "proofs"]
else:
    __getattr__ = numeric.importer(MODULES)
