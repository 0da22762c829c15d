"""A class folder: the assignment, the roster, the instructor's own lessons, and the students' logs."""

import os
import stat
from functools import cached_property
from pathlib import Path
from typing import Annotated

import msgspec

from xor_tui.errors import Refusal
from xor_tui.files import read_bytes, read_text, replace_file
from xor_tui.lessons.loader import BUILT_IN, built_in, find_lesson, read_lesson
from xor_tui.lessons.schema import Lesson

SEATS = "seats"
OWN = "instructor"  # all that only the instructor writes
MOST_POINTS = 9  # a key each


class Assignment(msgspec.Struct, forbid_unknown_fields=True):
    lessons: list[str] = msgspec.field(default_factory=list)
    title: str = ""  # the grade's column in Canvas or Moodle
    writing_points: Annotated[int, msgspec.Meta(ge=1, le=MOST_POINTS)] = 2


def is_drop_box(folder: Path) -> bool:
    return bool(folder.stat().st_mode & stat.S_IWOTH)


class ClassFolder:
    def __init__(self, path: Path) -> None:
        """`path` may also be the folder of seats inside it."""
        self.path = (path.parent if path.name == SEATS else path).resolve()
        self.own = self.path / OWN
        self.roster_path = self.own / "roster.csv"
        self.marks_path = self.own / "marks.json"
        self.returned_path = self.own / "returned"
        self.hold_path = self.own / "hold.json"

    @classmethod
    def at(cls, path: Path) -> ClassFolder:
        if not path.is_dir():
            raise Refusal(f"There is no folder {path}. Make a class with: xor-tui assign {path} LESSON")
        folder = cls(path)
        if os.path.lexists(folder.own) and not folder.is_set_up:
            raise Refusal(f"{folder.own} was not made by the owner of the class. Remove it, and try again.")
        return folder

    @property
    def is_set_up(self) -> bool:
        """Anyone can put things in a hand-in folder, so there only its owner's count."""
        if not self.own.is_dir():
            return False
        return not is_drop_box(self.path) or self.own.lstat().st_uid in (0, self.path.stat().st_uid)

    def set_up(self) -> None:
        self.own.mkdir(mode=0o700, exist_ok=True)
        self.at(self.path)

    @cached_property
    def assignment(self) -> Assignment:
        path = self.own / "assignment.json"
        if not (self.is_set_up and path.exists()):
            return Assignment()
        try:
            return msgspec.json.decode(read_text(path, 1), type=Assignment)
        except msgspec.DecodeError as error:
            raise Refusal(f"{path} is damaged ({error}). Delete it, and run xor-tui assign again.") from error

    def _lesson_path(self, name: str) -> Path:
        return self.own / "lessons" / f"{name}.toml"

    @cached_property
    def assigned(self) -> list[Lesson]:
        names = self.assignment.lessons
        return [
            built_in(name) if name in BUILT_IN else read_lesson(self._lesson_path(name)) for name in names
        ]

    @cached_property
    def masters(self) -> dict[str, Lesson]:
        """The instructor's own lessons, those of earlier assignments included."""
        files = sorted(self.own.glob("lessons/*.toml")) if self.is_set_up else []
        return {lesson.id: lesson for lesson in map(read_lesson, files)}

    def assign(self, names: list[str], roster: Path | None, title: str | None, points: int | None) -> None:
        """Change what is given, and keep the rest. A lesson that was assigned before needs no file."""
        kept = {name for name in names if name in self.masters}
        lessons = {name: self.masters[name] if name in kept else find_lesson(name) for name in names}
        before = self.assignment
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.set_up()
        for name, lesson in lessons.items():
            if lesson.id not in BUILT_IN and name not in kept:
                self._lesson_path(lesson.id).parent.mkdir(mode=0o700, exist_ok=True)
                replace_file(self._lesson_path(lesson.id), read_bytes(Path(name), 1))
        if roster:
            replace_file(self.roster_path, roster.read_bytes())
        self.assignment = Assignment(
            list(dict.fromkeys(lesson.id for lesson in lessons.values())) or before.lessons,
            before.title if title is None else title,
            points or before.writing_points,
        )
        content = msgspec.json.format(msgspec.json.encode(self.assignment))
        replace_file(self.own / "assignment.json", content + b"\n")
