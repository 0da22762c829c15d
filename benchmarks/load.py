"""Classes through a real sshd on loopback, each seat typing 5 keys a second and running every 20 seconds."""

import os
import select
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from statistics import quantiles

from benchmarks.figures import XOR_TUI, Row
from benchmarks.sshd import SSHD, Server, make_key
from benchmarks.terminal import Terminal, private_mib
from benchmarks.yardstick import HERE
from xor_tui.log.format import decode

CLASS_SIZES, KEYS_A_SECOND, KEYS_A_RUN = (20, 60), 5, 100
LETTERS = [chr(code) for code in range(0x400, 0x4D8) if chr(code).isalpha()][:200]  # each is typed once


@dataclass
class Seat:
    terminal: Terminal
    first_key: float
    next_run: int  # counted in keys
    typed: int = 0
    waiting: dict[bytes, float] = field(default_factory=dict)
    tail: bytes = b""


def _echo_times(seats: list[Seat]) -> list[float]:
    by_descriptor, times = {seat.terminal.fileno(): seat for seat in seats}, []
    end = seats[-1].first_key + len(LETTERS) / KEYS_A_SECOND + 2
    while (now := time.perf_counter()) < end:
        for seat in seats:
            if seat.typed < len(LETTERS) and now >= seat.first_key + seat.typed / KEYS_A_SECOND:
                letter = LETTERS[seat.typed].encode()
                seat.typed += 1
                seat.waiting[letter] = time.perf_counter()
                seat.terminal.send(letter)
            elif seat.typed >= seat.next_run and not seat.waiting:
                seat.terminal.send(b"\x12")
                seat.next_run += KEYS_A_RUN
        for descriptor in select.select(list(by_descriptor), [], [], 0.001)[0]:
            seat, chunk = by_descriptor[descriptor], os.read(descriptor, 1 << 16)
            for letter in [letter for letter in seat.waiting if letter in seat.tail + chunk]:
                times.append(time.perf_counter() - seat.waiting.pop(letter))
            seat.tail = chunk[-1:]
    return times + [2.0] * sum(len(seat.waiting) for seat in seats)


def _class_session(server: Server, keys: list[Path]) -> tuple[float, float]:
    """The 95th percentile from key to echo in ms, and the largest seat's own memory."""
    with ExitStack() as stack:
        terminals = []
        for key in keys:
            terminals.append(stack.enter_context(Terminal([*server.ssh(key, "-t"), "ablation"])))
            terminals[-1].wait_for("Prediction")
        terminals[-1].idle(1)
        start = time.perf_counter()
        seats = [
            Seat(each, start + place / len(keys) / KEYS_A_SECOND, 1 + place * (KEYS_A_RUN - 1) // len(keys))
            for place, each in enumerate(terminals)
        ]
        times = _echo_times(seats)
        memory = max(map(private_mib, server.processes()))
    deadline = time.perf_counter() + 30
    while server.processes() and time.perf_counter() < deadline:
        time.sleep(0.1)
    return quantiles(times, n=20)[-1] * 1e3, memory


def rows(folder: Path) -> Iterator[Row]:
    if not SSHD:
        yield Row("load", "skipped: sshd is not installed")
        return
    for size in CLASS_SIZES:
        yield from _class_rows(folder / str(size), size)


def _class_rows(folder: Path, size: int) -> Iterator[Row]:
    (folder / "public").mkdir(parents=True)
    keys = [folder / f"key-{number}" for number in range(size)]
    for key in keys:
        make_key(key)
        key.with_suffix(".pub").rename(folder / "public" / f"{key.name}.pub")
    server = Server(folder, is_typical=True)
    with server:
        environment = os.environ | {"XOR_TUI_HOME": str(folder / "logs")}
        lines = subprocess.check_output(
            [*XOR_TUI, "seats", folder / "public"], env=environment, stderr=subprocess.DEVNULL
        )
        server.authorized_keys.write_bytes(lines)
        ours, memory = _class_session(server, keys)
        forced = f'restrict,pty,command="{sys.executable} {HERE / "floor.py"}" '
        server.authorized_keys.write_text(
            "".join(forced + path.read_text() for path in (folder / "public").iterdir())
        )
        floor, _ = _class_session(server, keys)
    logs = [decode(path.read_bytes()) for path in folder.glob("logs/seats/*/log.json")]
    whole = sum(
        "".join([*(run.prediction for run in log.runs), *log.texts.values()]) == "".join(LETTERS)
        for log in logs
    )
    yield Row(f"{size} seats: key to echo, 95th percentile", f"{ours:.1f} ms", ours / floor, "floor", 1.3)
    yield Row(f"{size} seats: a seat's own memory", f"{memory:.1f} MiB", memory / 45, "45 MiB", 1)
    yield Row(
        f"{size} seats: logs that hold all that was typed",
        f"{whole} of {size}, with {sum(len(log.runs) for log in logs)} runs",
    )
