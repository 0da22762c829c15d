"""Signals: Ctrl+C as a request to stop at a good place, and the ones that end the lab."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

OUT_OF_TIME = "This session was ended at its limit of processor time. Connect again to go on from here."


class Ending:
    """Only the first signal calls `end`: a second must not cut the last save short."""

    def __init__(self, end: Callable[[int], object], notify: Callable[[str], object]) -> None:
        self._end, self._notify = end, notify
        self.begun = threading.Lock()  # an ordinary ending takes it too, and signals then do nothing

    def listen(self, *others: str) -> None:
        for name in ("SIGHUP", "SIGTERM", "SIGXCPU", "SIGBREAK", *others):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), self.on_signal)

    def on_signal(self, number: int, _: object = None) -> None:
        if self.begun.acquire(blocking=False):
            if signal.Signals(number).name == "SIGXCPU":
                self._notify(OUT_OF_TIME)
            self._end(number)


@contextmanager
def noting_interrupts() -> Iterator[Callable[[], bool]]:
    noted: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, _: noted.append(number))
    try:
        yield lambda: bool(noted)
    finally:
        signal.signal(signal.SIGINT, usual)
