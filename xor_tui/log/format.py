"""The run log's format (docs/log.md describes it)."""

import os
from codecs import BOM_UTF8
from datetime import datetime
from functools import lru_cache

import msgspec
from msgspec import Struct, field

from xor_tui.errors import Refusal
from xor_tui.experiments.run import Run
from xor_tui.lessons.answer import Answer
from xor_tui.lessons.loader import BUILT_IN
from xor_tui.lessons.rules import mistakes
from xor_tui.lessons.schema import Lesson
lazy from xor_tui.log import migration

FORMAT = "xor-tui log"
VERSION = 3
SAVED = "saved"  # the key, in `state`, of the time of the last save
SEED = "seed"  # the key, in `state`, of a seat's own seed
MOST_RUNS = 10_000
MOST_ANSWERS = 20_000
MOST_CHARACTERS = 50_000
MOST_MEGABYTES = 500


def new_id() -> str:
    return os.urandom(8).hex()


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


class Log(Struct):
    id: str = field(default_factory=new_id)
    texts: dict[str, str] = field(default_factory=dict)  # what the student wrote
    state: dict[str, str] = field(default_factory=dict)  # where the student is
    lessons: dict[str, Lesson] = field(default_factory=dict)  # an instructor's own, never the built-in ones
    runs: list[Run] = field(default_factory=list)  # only ever added to, and never changed
    answers: list[Answer] = field(default_factory=list)  # likewise

    def copy(self) -> Log:
        tables = dict(self.texts), dict(self.state), dict(self.lessons)
        return Log(self.id, *tables, list(self.runs), list(self.answers))

    @property
    def seed(self) -> str:
        """What makes the student's cases and variants their own."""
        return self.state.get(SEED) or self.id


class _Envelope(Struct):
    format: str
    version: int


class _Stored[StoredRun](_Envelope, forbid_unknown_fields=True):
    id: str
    texts: dict[str, str]
    state: dict[str, str]
    lessons: dict[str, msgspec.Raw]
    runs: list[StoredRun]
    answers: list[Answer] = []


class UnreadableLog(Refusal):
    """Its message completes "The log ..."."""


def older_version(content: bytes) -> int:
    """Of a log that saving would move to a newer version; else 0."""
    try:
        version = msgspec.json.decode(content.removeprefix(BOM_UTF8), type=_Envelope).version
    except msgspec.DecodeError, ValueError, RecursionError:
        return 0
    return version if version < VERSION else 0


def decode(content: bytes) -> Log:
    content = content.removeprefix(BOM_UTF8)  # as Notepad saves it
    try:
        envelope = msgspec.json.decode(content, type=_Envelope)
        if envelope.version > VERSION:
            raise UnreadableLog(
                f"was written by a newer xor-tui (log version {envelope.version}; this reads {VERSION})"
            )
        if envelope.format != FORMAT or envelope.version < 1:
            raise UnreadableLog("is not an xor-tui log")
        log = _version_1(content) if envelope.version == 1 else _since_version_2(content)
        if envelope.version < 3:
            log.answers += migration.submissions(log.texts, log.state.get(SAVED, ""), log.runs)
        return log
    except UnreadableLog:
        raise
    except (msgspec.DecodeError, ValueError, RecursionError, Refusal) as error:
        raise UnreadableLog(f"is damaged ({str(error).rstrip('.')})") from error


def _since_version_2(content: bytes) -> Log:
    stored = msgspec.json.decode(content, type=_Stored[Run])
    lessons = _own(_lessons(stored))
    return _checked(Log(stored.id, stored.texts, stored.state, lessons, stored.runs, stored.answers))


def _version_1(content: bytes) -> Log:
    stored = msgspec.json.decode(content, type=_Stored[migration.OldRun])
    lessons, runs = _lessons(stored), list(map(migration.upgraded_run, stored.runs))
    log = _checked(Log(stored.id, stored.texts, migration.upgraded_state(stored.state), _own(lessons), runs))
    log.state |= migration.credits(lessons, runs, log.texts, log.state)
    return log


def _lessons[StoredRun](stored: _Stored[StoredRun]) -> dict[str, Lesson]:
    return {name: _lesson(name, bytes(raw)) for name, raw in stored.lessons.items()}


def _own(lessons: dict[str, Lesson]) -> dict[str, Lesson]:
    return {name: lesson.for_a_log() for name, lesson in lessons.items() if name not in BUILT_IN}


@lru_cache(maxsize=32)
def _lesson(name: str, content: bytes) -> Lesson:
    lesson = msgspec.json.decode(content, type=Lesson)
    if lesson.variants:
        raise Refusal(f"lesson {name}: a log holds one variant, not a list of them")
    if problem := next(mistakes(lesson), None) or (lesson.id != name and "its id is wrong"):
        raise Refusal(f"lesson {name}: {problem}")
    return lesson


def _checked(log: Log) -> Log:
    for run in log.runs:
        if not ((run.lesson in BUILT_IN or run.lesson in log.lessons) and run.holds_together):
            raise Refusal(f"run {run.id} does not hold together")
    return log


def encode(log: Log, run_lines: dict[str, bytes]) -> bytes:
    """An entry to a line. Runs never change, so `run_lines` keeps theirs."""
    dump = msgspec.json.encode
    for run in log.runs:
        if run.id not in run_lines:
            run_lines[run.id] = dump(run)

    def table(name: bytes, entries: dict[str, str] | dict[str, Lesson]) -> bytes:
        lines = [dump(key) + b": " + dump(value) for key, value in entries.items() if value]
        return b'"%s": {\n  %s\n},\n' % (name, b",\n  ".join(lines))

    head = b'{"format": %s, "version": %d, "id": %s,\n' % (dump(FORMAT), VERSION, dump(log.id))
    runs = b",\n  ".join([run_lines[run.id] for run in log.runs])
    tables = table(b"texts", log.texts), table(b"state", log.state), table(b"lessons", log.lessons)
    answers = b'"answers": [\n  %s\n],\n' % b",\n  ".join(map(dump, log.answers))
    return b"".join([head, *tables, answers, b'"runs": [\n  ', runs, b"\n]}\n"])
