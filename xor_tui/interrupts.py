"""Signals: Ctrl+C as a request to stop at a good place, and what to say when the processor limit strikes."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

OUT_OF_TIME = "This session was ended at its limit of processor time. Connect again to go on from here."


@contextmanager
def noting_interrupts() -> Iterator[Callable[[], bool]]:
    noted: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, _: noted.append(number))
    try:
        yield lambda: bool(noted)
    finally:
        signal.signal(signal.SIGINT, usual)
