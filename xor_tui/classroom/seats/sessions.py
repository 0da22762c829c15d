"""A seat's sessions. Each holds the lock on one of a few files for as long as it lasts."""

import os
from contextlib import suppress
from pathlib import Path
lazy import fcntl

SESSIONS = 3


def slot_names(kind: str) -> list[str]:
    return [f"{kind}-{number}.lock" for number in range(SESSIONS)]


def connected_since(seat: Path) -> float:
    """When the seat's oldest open session began, or 0."""
    starts = []
    for name in slot_names("session"):
        try:
            descriptor = os.open(f"{seat}/{name}", os.O_RDONLY)
        except OSError:
            break  # slots are made in order
        with suppress(OSError):
            try:
                fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                starts.append(os.fstat(descriptor).st_mtime)
        os.close(descriptor)
    return min(starts, default=0.0)
