"""A class as rows: one a student, whatever name they typed and however often they handed in."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path

from xor_tui.classroom.roster import Person, Roster, seat_id, squashed
from xor_tui.classroom.sources import LogSource, find_logs
from xor_tui.errors import Refusal
from xor_tui.files import read_bytes
from xor_tui.lab.course import NAME, Course
from xor_tui.log.format import MOST_MEGABYTES, SAVED, Log, UnreadableLog, decode
from xor_tui.model.numbers import counted
from xor_tui.text import one_line


@dataclass(eq=False)
class Student:
    source: LogSource | None  # None for someone on the roster who has no log
    log: Log | None = None
    person: Person | None = None
    name: str = ""
    courses: list[Course] = field(default_factory=list)  # as checked
    superseded: list[Student] = field(default_factory=list)  # the newest first
    problems: list[str] = field(default_factory=list)
    not_checkable: list[str] = field(default_factory=list)
    has_own_id: bool = True  # no other student began from a copy of the same log

    @property
    def typed_name(self) -> str:
        return one_line(self.log.texts.get(NAME, "")) if self.log else ""

    @property
    def file(self) -> str:
        return str(self.source.path).encode("utf-8", "replace").decode() if self.source else ""

    @property
    def handed_at(self) -> datetime | None:
        return self.source.handed_at if self.source and self.log else None

    @cached_property
    def keys(self) -> list[str]:
        """What marks are filed under, then where else they may be. They outlast a new hand-in or name."""
        source, log, person = self.source, self.log, self.person
        listed = [f"person {next(filter(None, person.ids), person.name)}"] if person else []
        if source and source.kind != "file":
            id = f" {log.id}" if log and not source.is_certain else ""
            return [f"{'seat' if source.kind == 'seat' else 'account'} {source.label}{id}", *listed]
        if not (source and log):
            return listed or [f"file {self.file}"]
        paths = [each.source.path.absolute() for each in (self, *self.superseded) if each.source]
        names = [*(f"{path.parent.name}/{path.name}" for path in paths), self.typed_name or source.label]
        return [f"log {log.id} {name}" for name in names] + [f"log {log.id}"] * self.has_own_id + listed

    def is_called(self, roster: Roster | None, login: str) -> bool:
        if roster and self.person:
            return roster.named(login) == self.person or login == self.name
        labels = (self.name, self.source.name, self.source.label) if self.source else ()
        return seat_id(login) in labels or login.casefold() in map(str.casefold, labels)

    @property
    def is_absent(self) -> bool:
        return not (self.log or self.problems)

    @property
    def runs(self) -> int:
        return sum(len(course.runs) for course in self.courses)


def read_student(source: LogSource) -> Student:
    try:
        if source.kind == "seat" and not source.path.exists():
            return Student(source)
        if not source.path.is_file():
            raise Refusal("It is not a file.")
        return Student(source, decode(read_bytes(source.path, MOST_MEGABYTES)))
    except (Refusal, OSError) as error:
        problem = f"The log {error}." if isinstance(error, UnreadableLog) else str(error)
        return Student(source, problems=[one_line(problem)])


def read_students(paths: list[Path], roster: Roster | None) -> list[Student]:
    unlisted: list[Student] = []

    def note(path: Path, error: OSError) -> None:
        problem = f"It cannot be read: {error.strerror}."
        unlisted.append(Student(LogSource(path, "file", one_line(path.name)), problems=[problem]))

    return identified([*map(read_student, find_logs(paths, note)), *unlisted], roster)


def identified(found: list[Student], roster: Roster | None) -> list[Student]:
    """Named and sorted, without superseded copies, and with a row for each absent student."""
    students = _latest(found, roster)
    if roster:
        _match(students, roster)
        present = {student.person for student in students}
        students += [Student(None, person=person) for person in roster.people if person not in present]
    _name(students)
    ids = Counter(student.log.id for student in students if student.log)
    for student in students:
        student.has_own_id = not student.log or ids[student.log.id] == 1
    return sorted(students, key=lambda student: (student.name.casefold(), student.file))


def _age(student: Student) -> tuple[bool, float, int, str]:
    """In a hand-in folder, by the file's date. Elsewhere by the log's own clock: copying changes dates."""
    if not (student.log and student.source):
        return False, 0, 0, ""
    handed = student.handed_at.timestamp() if student.handed_at else 0
    return True, handed, len(student.log.runs), student.log.state.get(SAVED, "")


def _latest(students: list[Student], roster: Roster | None) -> list[Student]:
    groups: defaultdict[object, list[Student]] = defaultdict(list)
    for student in sorted(students, key=_age, reverse=True):
        source, log = student.source, student.log
        assert source
        if source.is_certain:
            group = groups[source.kind, source.label]
        else:
            owner = source.label if source.kind == "handed in" else roster and source.person_in(roster)
            group = groups[(log.id, owner) if log else source.path]
        is_one_student = source.kind != "file" or (roster and source.person_in(roster))
        newer = next((each for each in group if is_one_student or _is_earlier(student, each)), None)
        if newer:
            _supersede(student, newer)
        else:
            group.append(student)
    return [student for group in groups.values() for student in group]


def _is_earlier(student: Student, other: Student) -> bool:
    """Of two copies of one log. Under one name the newer wins; without, only if nothing would be lost."""
    log, newer = student.log, other.log
    if not (log and newer and {run.id for run in log.runs} <= {run.id for run in newer.runs}):
        return False
    if student.typed_name:
        return squashed(student.typed_name) == squashed(other.typed_name)
    predictions = [run.prediction for run in newer.runs]
    return all(
        any(text in later for later in [newer.texts.get(key, ""), *predictions])
        for key, text in log.texts.items()
    )


def _supersede(older: Student, newer: Student) -> None:
    assert older.source
    newer.superseded.append(older)
    newer.problems += [f"Also from this student, {older.source.path.name}: {each}" for each in older.problems]
    if older.log and newer.log:
        lacking = {run.id for run in older.log.runs} - {run.id for run in newer.log.runs}
        if lacking:
            newer.problems.append(
                f"The superseded {older.source.path.name} has {counted(len(lacking), 'run')} that this lacks."
            )


def _match(students: list[Student], roster: Roster) -> None:
    """By the seat, the owner or the file's name. A typed name counts only where there is nothing else."""
    taken: dict[Person, Student] = {}
    by_typing: defaultdict[Person, list[Student]] = defaultdict(list)
    for student in sorted(
        students, key=lambda each: not (each.log and each.source and each.source.is_certain)
    ):
        assert student.source
        person, typed = student.source.person_in(roster), roster.named(student.typed_name)
        if person and taken.setdefault(person, student) is student:
            student.person = person
            if typed and typed != person:
                student.problems.append(f"The name typed in it is that of {typed.name}.")
        elif person:
            student.problems.append(f"{person.name} also has {taken[person].file}, which is the one graded.")
        elif typed and not student.source.is_certain:
            by_typing[typed].append(student)
        elif student.log:
            student.problems.append("It matches nobody on the roster.")
    for person, claimants in by_typing.items():
        if person not in taken and len(claimants) == 1:
            claimants[0].person = person
            continue
        for student in claimants:
            student.problems.append(
                f"More than one log has the name {person.name}. Name each file after its student's login."
            )


def _name(students: list[Student]) -> None:
    for student in students:
        source = student.source
        if student.person:
            student.name = student.person.name
        elif source:
            student.name = source.name if source.is_certain else student.typed_name or source.name
    uses = Counter(student.name.casefold() for student in students)
    known = {squashed(each.name): each for each in students if each.source and each.source.is_certain}
    for student in students:
        other = known.get(squashed(student.typed_name), student)
        if student.typed_name and other is not student and not student.person:
            student.problems.append(f"The name typed in it is that of {other.name}.")
        if uses[student.name.casefold()] == 1:
            continue
        if student.person:
            student.name += f" ({next(filter(None, student.person.ids), student.person.section)})"
        elif student.source and student.source.kind == "seat":
            student.name = student.source.label
        elif student.log and not student.problems:
            student.problems.append("Another log has the same name.")
