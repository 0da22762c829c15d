"""Finding again the files of the lessons that a student's own log names. A log holds no answers."""

from contextlib import suppress
from pathlib import Path

from xor_tui.errors import Refusal
from xor_tui.lessons.loader import read_lesson
from xor_tui.lessons.schema import Lesson
from xor_tui.log.format import Log


def lesson_files(log: Log) -> dict[str, Lesson]:
    """Each is looked for where it was last opened, then in the current folder. Never use it on a hand-in."""
    found: dict[str, Lesson] = {}
    for name, copy in log.lessons.items():
        last = Path(copy.path or f"{name}.toml")
        for path in (last, Path(last.name)):
            with suppress(Refusal, OSError, ValueError):
                if name not in found and path.is_file() and (lesson := read_lesson(path)).id == name:
                    found[name] = lesson
    return found
