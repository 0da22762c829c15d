"""What plotext draws for us: axes, points, and lines in braille."""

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
NUDGE = 1e-4  # what lies between two cells goes the same way as a line through it

_FIRST_MARKER = ord("A")
_NO_LABEL = "_"  # plotext fails on a blank one
_the_figure = threading.Lock()  # plotext has one, for all threads
plotext.terminal.limit(False, False)


def _cleared(width: int, height: int) -> Any:
    _set_up_bare.cache_clear()
    plotext.figure.clear.data()
    plotext.figure.clear.settings()
    return plotext.figure.plot_size(width, height)


@lru_cache(maxsize=1)  # the figure keeps its last settings, which cost more than a few points do
def _set_up_bare(width: int, height: int) -> None:
    figure = _cleared(width, height).axes(False)
    for name, dots in zip("xy", (DOTS * (width, height)).tolist()):
        figure.ruler(name).alignment(lim="edge").lim(0, dots).ticks([])


def _bare(width: int, height: int) -> Any:
    """An empty figure without axes, whose scales count braille dots from its lower left corner."""
    _set_up_bare(width, height)
    plotext.figure.clear.data()
    return plotext.figure


def _signal(figure: Any, dots: Array, height: int, marker: str) -> Any:
    """`dots` count from the upper left corner."""
    signal = figure.signal(dots[:, 0].tolist(), (DOTS[1] * height - dots[:, 1]).tolist(), marker=marker)
    # plotext would ask each point for its colour, to choose the next signal's. That is half of its time.
    signal._get_unique_pixels = list
    return signal


def _codes(figure: Any, width: int) -> Array:
    """The code of the character in each cell."""
    text = figure.build().string(colorless=True).replace("\n", "")
    return np.frombuffer(text.encode("utf-32-le"), dtype="<i4").reshape(-1, width)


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


def scatter(positions: Array, kinds: Array, width: int, height: int) -> Array:
    """The kind of the last point in each cell, or a negative number. `positions` are (column, row)."""
    points = np.column_stack([positions + 0.5 - NUDGE, kinds])[::-1]
    # Each point costs plotext time, and one to a cell is all that can be seen.
    seen = np.unique(np.floor(points[:, :2]) @ (1, 2**15), return_index=True)[1]
    return _scatter(points[seen].tobytes(), width, height)


@lru_cache(maxsize=32)
def _scatter(packed: bytes, width: int, height: int) -> Array:
    points = np.frombuffer(packed).reshape(-1, 3)
    with _the_figure:
        figure = _bare(width, height)
        for kind in set(points[:, 2].tolist()):
            dots = points[points[:, 2] == kind, :2] * DOTS
            figure.draw(_signal(figure, dots, height, chr(_FIRST_MARKER + int(kind))))
        return _codes(figure, width) - _FIRST_MARKER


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
    with _the_figure:
        figure = _bare(width, height)
        signal = _signal(figure, ends[is_new] + 0.5, height, "braille")
        for index in np.flatnonzero(is_joined[is_new]).tolist():
            signal.line(index)
        figure.draw(signal)
        return np.asarray((_codes(figure, width) - BRAILLE).clip(0).astype(np.uint32))
