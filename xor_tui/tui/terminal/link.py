"""How much is still on its way to the terminal.

SSH buffers far more than a slow link carries in a second, so a write that succeeds says nothing. The
terminal is asked to confirm what it has drawn; until it does, the link is taken to be slow.

On a server, tmux, screen and mosh answer for the terminal. The link beyond them then goes unmeasured.
"""

import time
from collections import deque

STATUS_QUERY = "\x1b[5n"
MOST_QUEUED = 4500  # bytes: a seventh of a second at 256 kbit/s
ASSUMED_SPEED = 30_000  # bytes a second
LEAST_SPEED = 3000  # once the terminal is known to answer; it only keeps a lost answer from stalling


class Link:
    def __init__(self) -> None:
        self._sent = self._asked = 0
        self._arrived, self._since = 0.0, time.monotonic()
        self._speed = ASSUMED_SPEED
        self._queries: deque[int] = deque(maxlen=1000)

    @property
    def room(self) -> int:
        """How many more bytes can go without keeping a key's answer waiting."""
        now = time.monotonic()
        self._arrived = min(self._sent, self._arrived + (now - self._since) * self._speed)
        self._since = now
        return MOST_QUEUED - self._sent + int(self._arrived)

    @property
    def has_unasked(self) -> bool:
        """Whether something was sent that no answer will confirm."""
        return self._sent > self._asked

    def note_sent(self, size: int, *, with_query: bool) -> None:
        self._sent += size
        if with_query:
            self._asked = self._sent
            self._queries.append(self._sent)

    def note_answer(self) -> None:
        if self._queries:
            self._arrived, self._speed = max(self._arrived, self._queries.popleft()), LEAST_SPEED
