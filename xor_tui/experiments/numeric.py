"""The seam to numpy. Each module named here is imported at its first use, after the first screen."""

from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

MODULES = {
    "loading": "xor_tui.data.loading",
    "csv_file": "xor_tui.data.csv_file",
    "evaluate": "xor_tui.model.evaluate",
    "boolean": "xor_tui.model.boolean",
    "gradient_step": "xor_tui.model.gradient_step",
    "training": "xor_tui.model.training",
    "proofs": "xor_tui.experiments.proofs",
    "diagnosis": "xor_tui.experiments.diagnosis",
}


def importer(modules: dict[str, str]) -> Callable[[str], ModuleType]:
    """A module's `__getattr__`, which imports the module that an attribute stands for."""

    def imported(name: str) -> ModuleType:
        if name not in modules:
            raise AttributeError(name)
        return import_module(modules[name])

    return imported


if TYPE_CHECKING:
    from xor_tui.data import csv_file, loading
    from xor_tui.experiments import diagnosis, proofs
    from xor_tui.model import boolean, evaluate, gradient_step, training

    __all__ = [
        "boolean",
        "csv_file",
        "diagnosis",
        "evaluate",
        "gradient_step",
        "loading",
        "proofs",
        "training",
    ]
else:
    __getattr__ = importer(MODULES)
