"""The run log's format (docs/formats.md describes it)."""

import os
from datetime import datetime
from functools import lru_cache

import msgspec
from msgspec import Struct, field

from xor_tui.errors import Refusal
from xor_tui.experiments.kinds import Apply, Train, ready
from xor_tui.experiments.run import Run
from xor_tui.lessons.rules import mistakes
from xor_tui.lessons.schema import Lesson
from xor_tui.model.network import checked

FORMAT = "xor-tui log"
VERSION = 1
SAVED = "saved"  # the key, in `state`, of the time of the last save
MOST_RUNS = 10_000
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
    lessons: dict[str, Lesson] = field(default_factory=dict)
    runs: list[Run] = field(default_factory=list)

    def copy(self) -> "Log":
        return Log(self.id, dict(self.texts), dict(self.state), dict(self.lessons), list(self.runs))


class _Envelope(Struct):
    format: str
    version: int


class _Stored(_Envelope, forbid_unknown_fields=True):
    id: str
    texts: dict[str, str]
    state: dict[str, str]
    lessons: dict[str, msgspec.Raw]
    runs: list[Run]


class UnreadableLog(Refusal):
    """Its message completes "The log ..."."""


def decode(content: bytes) -> Log:
    content = content.removeprefix(b"\xef\xbb\xbf")  # as Notepad saves it
    try:
        envelope = msgspec.json.decode(content, type=_Envelope)
        if envelope.version > VERSION:
            raise UnreadableLog(
                f"was written by a newer xor-tui (log version {envelope.version}; this reads {VERSION})"
            )
        if (envelope.format, envelope.version) != (FORMAT, VERSION):
            raise UnreadableLog("is not an xor-tui log")
        stored = msgspec.json.decode(content, type=_Stored)
        lessons = {name: _lesson(name, bytes(raw)) for name, raw in stored.lessons.items()}
        for run in stored.runs:
            _check_run(run, lessons)
    except UnreadableLog:
        raise
    except (msgspec.DecodeError, ValueError, RecursionError, Refusal) as error:
        raise UnreadableLog(f"is damaged ({str(error).rstrip('.')})") from error
    return Log(stored.id, stored.texts, stored.state, lessons, stored.runs)


@lru_cache(maxsize=32)
def _lesson(name: str, content: bytes) -> Lesson:
    lesson = msgspec.json.decode(content, type=Lesson)
    if problem := next(mistakes(lesson), None) or (lesson.id != name and "its id is wrong"):
        raise Refusal(f"lesson {name}: {problem}")
    return lesson


def _check_run(run: Run, lessons: dict[str, Lesson]) -> None:
    outcome, trained = run.outcome, run.outcome.trained
    is_sound = (
        run.lesson in lessons
        and 0 <= outcome.correct <= outcome.total
        and ready(run.experiment) == run.experiment
    )
    is_sound &= bool(outcome.total) == isinstance(run.experiment, Apply | Train)
    is_sound &= bool(trained) == isinstance(run.experiment, Train)
    if isinstance(run.experiment, Train):
        recipe = run.experiment.recipe
        is_sound &= (
            trained is not None
            and len(trained.correct) == len(trained.solved_at) == recipe.seeds
            and all(0 <= epoch <= recipe.epochs and 0 <= loss < 1e300 for epoch, loss in trained.curve)
            and all(0 <= epoch <= recipe.epochs for epoch in trained.solved_at if epoch)
            and (trained.network is None or checked(trained.network) == trained.network)
        )
    if not is_sound:
        raise Refusal(f"run {run.id} does not hold together")


def encode(log: Log, run_lines: dict[str, bytes]) -> bytes:
    """A text, a setting, a lesson or a run to a line. Runs never change, so `run_lines` keeps theirs."""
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
    return b"".join([head, *tables, b'"runs": [\n  ', runs, b"\n]}\n"])
