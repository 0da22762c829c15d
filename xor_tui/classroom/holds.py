"""Holding a claim, through one file. The board keeps touching it, so a hold ends when the board is gone."""

import os
import time
from contextlib import suppress
from pathlib import Path

import msgspec

from xor_tui.files import replace_file
from xor_tui.lab.hold import Hold

LASTS_SECONDS = 8


class Held(msgspec.Struct, frozen=True):
    claim: str
    round: int


class HoldFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._mine: Held | None = None

    def current(self) -> Held | None:
        with suppress(OSError, msgspec.DecodeError):
            if abs(time.time() - self.path.stat().st_mtime) <= LASTS_SECONDS:
                return msgspec.json.decode(self.path.read_bytes(), type=Held)
        return None

    def hold_on(self, claim: str) -> Hold:
        """For a seat."""
        held = self.current()
        return Hold(True, held.round) if held and held.claim == claim else Hold()

    def begin(self, held: Held) -> None:
        replace_file(self.path, msgspec.json.encode(held), durable=False, mode=0o644)
        self._mine = held

    def renew(self) -> None:
        """Unless it has run out, or another board has changed it."""
        if self._mine and self.current() == self._mine:
            with suppress(FileNotFoundError):
                os.utime(self.path)
        else:
            self._mine = None

    def end(self) -> None:
        self.path.unlink(missing_ok=True)
        self._mine = None

    def close(self) -> None:
        if self._mine and self.current() == self._mine:
            self.end()
