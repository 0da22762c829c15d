"""What plotext draws for us: axes, and lines in braille."""

import threading
from functools import lru_cache
from typing import Any

import numpy as np

from xor_tui.errors import LabError
from xor_tui.model.activations import Array
from xor_tui.plots.axes import Frame

try:
    import plotext
except ImportError as error:
    raise LabError(
        "Plots cannot be drawn: plotext was installed without its compiled part. Install a C++ compiler "
        "(on Alpine, apk add g++; on Windows on ARM, use an x64 Python instead), then run: "
        "pip install --force-reinstall --no-cache-dir --no-binary plotext plotext"
    ) from error

BRAILLE = 0x2800
DOTS = np.array([2, 4])  # in a cell, across and down

_NO_LABEL = "_"  # plotext fails on a blank one
_the_figure = threading.Lock()  # plotext has one, for all threads
plotext.terminal.limit(False, False)


def _cleared(width: int, height: int) -> Any:
    plotext.figure.clear()
    plotext.figure.plot_size(width, height)
    return plotext.figure


@lru_cache(maxsize=32)
def empty_axes(frame: Frame) -> list[str]:
    with _the_figure:
        figure = _cleared(frame.gutter + frame.across.cells, frame.up.cells + 2)
        figure.axes(False, axis="x", side="upper")
        figure.axes(False, axis="y", side="right")
        for name, axis, pad in (("x", frame.across, 0), ("y", frame.up, frame.gutter - 1)):
            ticks = dict(axis.ticks) or {0: _NO_LABEL}
            figure.ruler(name).lim(0, axis.cells - 1)
            figure.ruler(name).ticks(list(ticks), [text.rjust(pad) for text in ticks.values()])
        return list(figure.build().string(colorless=True).replace(_NO_LABEL, " ").splitlines())


def braille(pieces: Array, width: int, height: int) -> Array:
    """Each cell's braille dots, as bits. `pieces` are in cells: (piece, end, column and row)."""
    last = DOTS * (width, height) - 1
    # The nudge keeps a line that runs between two rows of dots from wavering across them.
    dots = np.floor((pieces + 0.5) * DOTS - 1e-3).clip(0, last).astype(np.int16)
    return _braille(dots.tobytes(), width, height)


@lru_cache(maxsize=32)
def _braille(packed: bytes, width: int, height: int) -> Array:
    ends = np.frombuffer(packed, dtype=np.int16).reshape(-1, 2)
    gaps = np.concatenate(([1], abs(np.diff(ends, axis=0)).max(axis=1)))
    is_joined = (np.arange(len(ends)) % 2 == 1) & (gaps > 1)  # neighbouring dots need no line between them
    is_new = gaps > 0
    columns, rows = (ends[is_new] + 0.5).T
    with _the_figure:
        figure = _cleared(width, height)
        figure.axes(False)
        for name, dots in zip("xy", (DOTS * (width, height)).tolist()):
            figure.ruler(name).alignment(lim="edge").lim(0, dots).ticks([])
        signal = figure.signal(columns.tolist(), (DOTS[1] * height - rows).tolist(), marker="braille")
        for index in np.flatnonzero(is_joined[is_new]).tolist():
            signal.line(index)
        figure.draw(signal)
        text = figure.build().string(colorless=True).replace("\n", "").replace(" ", chr(BRAILLE))
    return np.asarray(np.frombuffer(text.encode("utf-32-le"), dtype="<u4") - BRAILLE).reshape(height, width)
