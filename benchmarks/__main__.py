"""Time everything, and print one Markdown table: python -m benchmarks [SECTION...]"""

import compileall
import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import xor_tui

SECTIONS = ("screen", "pictures", "commands", "training", "load", "classroom")

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the product sets it, for every program timed
compileall.compile_dir(Path(xor_tui.__file__).parent, quiet=1)
print("| What | Measured | Ratio | Target |\n|---|---|---|---|")
for section in sys.argv[1:] or SECTIONS:
    with tempfile.TemporaryDirectory() as folder:
        for row in import_module(f"benchmarks.{section}").rows(Path(folder)):
            print(row, flush=True)
