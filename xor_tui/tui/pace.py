"""Telling an Enter that is meant from one that is doubled, or held down."""

import time

READING_SECONDS = 0.7  # longer than a keyboard waits before a held key repeats
GLANCE_SECONDS = 0.25
REPEAT_SECONDS = 0.15


class Pace:
    def __init__(self) -> None:
        self._arrival: float | None = None
        self._last_enter = 0.0

    def note_arrival(self) -> None:
        """Of something new to look at."""
        self._arrival = time.monotonic()

    def note_other_key(self) -> None:
        self._arrival = None

    def is_meant(self, *, would_lose_something: bool) -> bool:
        now, last = time.monotonic(), self._last_enter
        self._last_enter = now
        if self._arrival is None:
            return True
        wait = READING_SECONDS if would_lose_something else GLANCE_SECONDS
        return now - self._arrival >= wait and now - last >= REPEAT_SECONDS
