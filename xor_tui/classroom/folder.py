"""A class folder: the assignments, the roster, the instructor's own lessons, and the students' logs."""

import os
import stat
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import msgspec

from xor_tui.classroom.assignment import Assignment
from xor_tui.classroom.roster import Roster, read_roster
from xor_tui.errors import Refusal
from xor_tui.files import read_bytes, read_text, replace_file
from xor_tui.lessons.loader import BUILT_IN, built_in, read_lesson
from xor_tui.lessons.schema import Lesson
from xor_tui.log.format import MOST_MEGABYTES, decode
from xor_tui.log.store import Store

SEATS = "seats"
OWN = "instructor"  # all that only the instructor writes


def is_drop_box(folder: Path) -> bool:
    return bool(folder.stat().st_mode & stat.S_IWOTH)


def follow_owner(path: Path) -> None:
    """Root gives what it has made to the owner of the folder around it."""
    if os.name == "posix" and os.geteuid() == 0:
        with suppress(FileNotFoundError):
            around = path.parent.stat()
            if around.st_uid and not path.lstat().st_uid:
                os.lchown(path, around.st_uid, around.st_gid)


class ClassFolder:
    def __init__(self, path: Path) -> None:
        """`path` may also be the folder of seats inside it."""
        self.path = (path.parent if path.name == SEATS else path).resolve()
        self.own = self.path / OWN
        self.roster_path = self.own / "roster.csv"
        self.marks_path = self.own / "marks.json"
        self.returned_path = self.own / "returned"
        self.hold_path = self.own / "hold.json"
        self.assignments_path = self.own / "assignment.json"
        for each in (self.path, self.own, self.path / SEATS):  # or it would pass for an empty one
            is_closed = os.path.lexists(each) and not os.access(each, os.R_OK | os.X_OK)
            if is_closed and not (each.name == SEATS and is_drop_box(self.path)):
                raise Refusal(f"{each} cannot be read by this account. Who owns it?")

    @classmethod
    def at(cls, path: Path) -> ClassFolder:
        with suppress(FileNotFoundError, NotADirectoryError):
            path.stat()  # is_dir would hide any other cause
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
        self.hand_over()

    def hand_over(self) -> None:
        """What root made, under sudo, goes to the class's account, or the seats could not read it."""
        for path in (self.own, *self.own.rglob("*")):
            follow_owner(path)

    @cached_property
    def roster(self) -> Roster | None:
        return read_roster(self.roster_path) if self.is_set_up and self.roster_path.exists() else None

    @cached_property
    def assignments(self) -> list[Assignment]:
        path = self.assignments_path
        if not (self.is_set_up and path.exists()):
            return []
        try:
            found: list[Assignment] | Assignment = msgspec.json.decode(
                read_text(path, 5), type=list[Assignment] | Assignment
            )
        except msgspec.DecodeError as error:
            raise Refusal(f"{path} is damaged ({error}). Mend it: the marks are filed by its ids.") from error
        if isinstance(found, list):
            return found
        return [found.of(list(map(self.lesson, found.lessons)), self.marked_in_old_format)]

    @cached_property
    def marked_in_old_format(self) -> set[str]:
        """Then, a question counted once anyone had points for it. Those still do."""
        store = Store(self.marks_path)
        for path in (store.path, store.copy_path) if self.is_set_up else ():
            with suppress(Refusal):
                texts = decode(read_bytes(path, MOST_MEGABYTES)).texts
                return {key.partition(" | ")[0] for key in texts if key.endswith(" | points")}
        return set()

    def named(self, title: str) -> Assignment:
        if found := [each for each in self.assignments if each.name == title]:
            return found[0]
        cause = f"There is no assignment called {title}" if title else "Say which assignment is meant"
        raise Refusal(
            f"{cause}. This class has: {'; '.join(each.name for each in self.assignments) or 'none'}."
        )

    def lesson(self, name: str) -> Lesson:
        return (
            built_in(name)
            if name in BUILT_IN
            else self.masters.get(name) or read_lesson(self._lesson_path(name))
        )

    def _lesson_path(self, name: str) -> Path:
        return self.own / "lessons" / f"{name}.toml"

    @cached_property
    def masters(self) -> dict[str, Lesson]:
        """The instructor's own lessons."""
        files = sorted(self.own.glob("lessons/*.toml")) if self.is_set_up else []
        return {lesson.id: lesson for lesson in map(read_lesson, files)}

    def save(self, assignments: list[Assignment], lessons: dict[str, Path]) -> None:
        for path in [each for each in (*reversed(self.path.parents), self.path) if not each.exists()]:
            path.mkdir(mode=0o700)
            follow_owner(path)
        self.set_up()
        for name, path in lessons.items():
            self._lesson_path(name).parent.mkdir(mode=0o700, exist_ok=True)
            replace_file(self._lesson_path(name), read_bytes(path, 1))
        replace_file(self.assignments_path, msgspec.json.format(msgspec.json.encode(assignments)) + b"\n")
        self.hand_over()
        self.assignments = assignments
        vars(self).pop("masters", None)
