"""Finding a class's logs, reading them, and recomputing their runs."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from xor_tui.data.source import CsvFile
from xor_tui.errors import LabError, Refusal
from xor_tui.experiments.kinds import AnyTemplate, Experiment, fill
from xor_tui.experiments.learned import NothingLearned
from xor_tui.experiments.perform import disputed
from xor_tui.experiments.run import Run
from xor_tui.files import read_bytes
from xor_tui.lab.progress import NAME, Course, courses
from xor_tui.lessons.loader import BUILT_IN
from xor_tui.log.format import MOST_MEGABYTES, SAVED, Log, UnreadableLog, decode
from xor_tui.text import one_line


@dataclass
class Student:
    name: str
    path: Path
    log: Log | None = None
    courses: list[Course] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    not_checkable: list[str] = field(default_factory=list)

    @property
    def runs(self) -> int:
        return sum(len(course.runs) for course in self.courses)


def read_class(paths: list[Path]) -> list[Student]:
    students: list[Student] = []
    files = list(_log_files(paths, students.append))
    if not files and not students:
        raise Refusal("No logs were found: a log's name ends in .json.")
    students += _without_copies([_read(path) for path in files])
    for student in students:
        _check(student)
    return sorted(students, key=lambda student: (student.name.casefold(), student.path))


def _log_files(paths: list[Path], on_unlisted: Callable[[Student], None]) -> Iterator[Path]:
    """Each file once, however many links lead to it."""
    for path in paths:
        if not path.exists():
            raise Refusal(f"There is no file or folder {path}.")
    waiting, seen = paths[::-1], set()
    while waiting:
        path = waiting.pop()
        if (real := os.path.realpath(path)) in seen:
            continue
        seen.add(real)
        try:
            if not path.is_dir():
                yield path
                continue
            inside = (each for each in path.iterdir() if each.suffix.lower() == ".json" or each.is_dir())
            waiting += sorted(inside, reverse=True)
        except OSError as error:
            on_unlisted(Student(path.name, path, problems=[f"It cannot be read: {error.strerror}."]))


def _read(path: Path) -> Student:
    fallback = one_line(
        path.absolute().parent.name if path.stem.partition("-recovered")[0] == "log" else path.stem
    )
    try:
        if not path.is_file():
            raise Refusal("It is not a file.")
        log = decode(read_bytes(path, MOST_MEGABYTES))
    except (Refusal, OSError) as error:
        return Student(
            fallback,
            path,
            problems=[one_line(f"The log {error}." if isinstance(error, UnreadableLog) else str(error))],
        )
    return Student(one_line(log.texts.get(NAME, "")) or fallback, path, log, courses(log))


def _is_superseded(log: Log, newer: Log) -> bool:
    """Under one name the newer wins. Without a name, only if nothing written would be lost."""
    if not {run.id for run in log.runs} <= {run.id for run in newer.runs}:
        return False
    if log.texts.get(NAME):
        return log.texts[NAME] == newer.texts.get(NAME)
    predictions = [run.prediction for run in newer.runs]
    return all(
        any(text in later for later in [newer.texts.get(key, ""), *predictions])
        for key, text in log.texts.items()
    )


def _without_copies(students: list[Student]) -> list[Student]:
    def age(student: Student) -> tuple[int, str]:
        """By the log's own clock: copying a file changes its date."""
        return (len(student.log.runs), student.log.state.get(SAVED, "")) if student.log else (0, "")

    kept: list[Student] = []
    by_id: dict[str, list[Log]] = {}
    for student in sorted(students, key=age, reverse=True):
        if log := student.log:
            others = by_id.setdefault(log.id, [])
            if any(_is_superseded(log, other) for other in others):
                continue
            others.append(log)
        kept.append(student)
    return kept


def _check(student: Student) -> None:
    for course in student.courses:
        for run in course.runs:
            try:
                if mismatch := _mismatch(course, run):
                    student.problems.append(f"{course.lesson.id} run {course.number(run)}: {mismatch}")
            except LabError as reason:
                student.not_checkable.append(f"{course.lesson.id} run {course.number(run)}: {reason}")


def _mismatch(course: Course, run: Run) -> str:
    data, step = run.experiment.source, course.step_of(run)
    if isinstance(data, CsvFile) and not data.rows:  # a path in someone else's log is never opened
        raise LabError("its data file is too large to be in the log.")
    if facts := disputed(run.kind, run.outcome, run.version == 1):
        return f"the recorded result does not match the recomputed one ({', '.join(facts[:3])})."
    if step and run.settings and course.lesson.id in BUILT_IN:
        template = course.lesson.experiments[step.experiment]
        if not _could_make(template, tuple(run.settings.items()), run.experiment):
            if run.version == 1:
                raise LabError("its result is right, but the lesson no longer gives it for those settings.")
            return "its settings do not match its experiment."
    return ""


@lru_cache(maxsize=4096)
def _could_make(template: AnyTemplate, settings: tuple[tuple[str, str], ...], experiment: Experiment) -> bool:
    try:
        return fill(template, dict(settings)).made(()) == experiment
    except NothingLearned:  # the weights are the student's own
        return True
    except Refusal:
        return False
