"""Finding a class's logs, and what the place of each says about whose it is."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Literal
lazy import pwd

from xor_tui.classroom.folder import OWN, SEATS, is_drop_box
from xor_tui.classroom.roster import Person, Roster, seat_name
from xor_tui.errors import Refusal
from xor_tui.log.store import Store
from xor_tui.text import one_line

LOG = "log.json"


@dataclass(frozen=True)
class LogSource:
    """A seat and an owner are facts. A name that `hand-in` gave a file may have been changed since."""

    path: Path
    kind: Literal["seat", "owner", "handed in", "file"]
    label: str

    @property
    def is_certain(self) -> bool:
        return self.kind in ("seat", "owner")

    @property
    def name(self) -> str:
        return seat_name(self.label) if self.kind == "seat" else self.label

    @cached_property
    def handed_at(self) -> datetime | None:
        """Of a file in a hand-in folder. Its owner can set a file's mtime, but not its ctime."""
        if self.kind == "owner":
            return datetime.fromtimestamp(self.path.stat().st_ctime, UTC)
        if self.kind == "handed in" and is_drop_box(self.path.absolute().parent):
            return datetime.fromtimestamp(self.path.stat().st_mtime, UTC)
        return None

    def person_in(self, roster: Roster) -> Person | None:
        if self.kind == "seat":
            return roster.seated(self.label)
        if self.kind != "file":
            return roster.named(self.label)
        # Moodle starts a download's folder with the name, and Canvas its file with the name and the id.
        folder, parts = self.path.absolute().parent.name, self.path.stem.split("_")
        labels = [folder.partition("_")[0] if "_assignsubmission_" in folder else "", self.label]
        labels += [part for part in parts[1:3] if part.isdecimal()][:1] if len(parts) > 3 else []
        return next(filter(None, map(roster.named, [*labels, parts[0]])), None)


def source_of(path: Path) -> LogSource:
    folder = path.absolute().parent
    is_log = path.stem.partition("-recovered")[0] == "log"
    if is_log and folder.parent.name == SEATS:
        return LogSource(path, "seat", one_line(folder.name))
    if account := _owner(path, folder):
        return LogSource(path, "owner", account)
    if handed := re.fullmatch(r"(.+)-[0-9a-f]{16}", path.stem):
        return LogSource(path, "handed in", one_line(handed[1]))
    return LogSource(path, "file", one_line(folder.name if is_log else path.stem))


def _owner(path: Path, folder: Path) -> str:
    """Of a file that someone else put into a hand-in folder."""
    if os.name != "posix" or not is_drop_box(folder):
        return ""
    if (number := path.lstat().st_uid) in (os.geteuid(), folder.stat().st_uid):
        return ""
    try:
        return pwd.getpwuid(number).pw_name
    except KeyError:
        return f"user{number}"


def find_logs(paths: list[Path], on_unlisted: Callable[[Path, OSError], object]) -> Iterator[LogSource]:
    """Each file once, however many links lead to it. A seat counts even if it has no log yet."""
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
                yield source_of(path)
            elif path.absolute().parent.name == SEATS:
                next(path.iterdir(), None)  # a seat that cannot be read must not pass for an empty one
                yield source_of(path / Store(path / LOG).path.name)
            else:
                waiting += sorted(_inside(path), reverse=True)
        except OSError as error:
            on_unlisted(path, error)


def _inside(folder: Path) -> Iterator[Path]:
    is_open = is_drop_box(folder)
    for path in folder.iterdir():
        # In a hand-in folder, a link or a folder would let a student choose what is read, and as whose.
        if is_open and (path.is_symlink() or path.is_dir()) and _owner(path, folder):
            continue
        if path.name != OWN if path.is_dir() else path.suffix.lower() == ".json":
            yield path
