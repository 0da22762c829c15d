"""What a seat on a shared account may ask for, and how much of the server it may use."""

import fcntl
import os
import re
import resource
import shlex
import signal
import time
from argparse import ArgumentError, ArgumentParser, Namespace
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from xor_tui.classroom.seats.sessions import SESSIONS, slot_names
from xor_tui.errors import LabError, Refusal
from xor_tui.files import MEGABYTE
from xor_tui.lessons.loader import BUILT_IN_BY_NAME
from xor_tui.log.store import NO_LOCKS

NICENESS = 5
LIMITS = {"RLIMIT_CPU": 1800, "RLIMIT_DATA": 1000 * MEGABYTE, "RLIMIT_FSIZE": 20 * MEGABYTE, "RLIMIT_CORE": 0}
GRACE_SECONDS = 10  # between the signal that saves and the one that kills


@dataclass(frozen=True)
class Request:
    is_report: bool
    is_plain: bool
    is_ascii: bool
    lesson: str | None
    is_html: bool
    is_full: bool


def request(command: str, own_lessons: Collection[str] = ()) -> Request:
    """The student's command is matched against fixed words. It is never run, and never used as a path."""
    fillers = ("xor-tui", "--lesson", "--format")
    words = [word.removeprefix("--") for word in command.split() if word not in fillers]
    formats = ("html", "markdown", "full") if "report" in words else ()
    names = BUILT_IN_BY_NAME | {name: name for name in own_lessons}
    lessons = [names[word] for word in words if word in names]
    if len(lessons) > 1 or not set(words) <= {"report", "plain", "ascii", *formats, *names}:
        raise Refusal(
            "This seat opens the lab. It also takes the words report, report html, report full, plain "
            f"and ascii, and one of: {', '.join(names)}."
        )
    lesson = lessons[0] if lessons else None
    return Request(
        "report" in words, "plain" in words, "ascii" in words, lesson, "html" in words, "full" in words
    )


def staff_request(command: str, folder: Path) -> Namespace:
    """A TA's command, as the options of `board` or `mark`. None of them names a file."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("command", nargs="?", choices=("board", "mark"), default="board")
    for flag in ("--projector", "--plain", "--ascii"):
        parser.add_argument(flag, action="store_true")
    for flag in ("--assignment", "--student"):
        parser.add_argument(flag, nargs="+", default=[])  # ssh drops the quotes around a title
    try:
        options = parser.parse_args(shlex.split(command.removeprefix("xor-tui ")))
    except ArgumentError, ValueError:
        raise Refusal(
            "This key opens board [--projector] [--plain], or mark [--assignment TITLE] [--student LOGIN]."
        ) from None
    named = {name: " ".join(getattr(options, name)) for name in ("assignment", "student")}
    return Namespace(**vars(options) | named, folder=folder, roster=None, masters=None, lesson=None)


def take(home: Path, seat_id: str, *, is_brief: bool) -> Path:
    """Bound this process, and give it its log."""
    if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,63}", seat_id):
        raise Refusal("That is not a seat id. Make the authorized_keys lines with: xor-tui seats FOLDER")
    os.umask(0o077)
    folder = home / "seats" / seat_id
    folder.mkdir(parents=True, exist_ok=True)
    os.nice(NICENESS)
    for name, most in LIMITS.items():
        limit, grace = getattr(resource, name), GRACE_SECONDS * (name == "RLIMIT_CPU")
        with suppress(ValueError):  # the administrator's limit is already lower
            resource.setrlimit(limit, (most, most + grace))
    _claim_slot(
        [folder / name for name in slot_names("report" if is_brief else "session")], evict=not is_brief
    )
    return folder / "log.json"


def _claim_slot(slots: list[Path], *, evict: bool) -> None:
    """Dropped connections must not lock a student out, so the oldest session saves and makes way."""
    for attempt in range(50):
        for slot in slots:
            descriptor = os.open(slot, os.O_RDWR | os.O_CREAT, 0o600)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                os.close(descriptor)
            except OSError as error:
                os.close(descriptor)
                if error.errno in NO_LOCKS:
                    return  # sessions cannot be counted here, which is no reason to keep a student out
                raise
            else:
                with suppress(OSError):  # a full disk must not keep a student from their report
                    os.write(descriptor, b"%20d" % os.getpid())
                return  # the lock lasts as long as the process
        if evict and not attempt:
            with suppress(ValueError, OSError):
                os.kill(int(min(slots, key=lambda slot: slot.stat().st_mtime_ns).read_text()), signal.SIGTERM)
        time.sleep(0.1)
    raise LabError(f"This seat already has {SESSIONS} sessions. Close one, and try again.")
