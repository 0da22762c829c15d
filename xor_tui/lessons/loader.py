"""Finding and reading lessons."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from xor_tui.errors import Refusal, quoted
from xor_tui.files import read_text
from xor_tui.lessons.converting import converted
from xor_tui.lessons.rules import GRADIENT, mistakes
from xor_tui.lessons.schema import Lesson

TEACHING_ORDER = ("neuron", "hidden-layer", "ablation", "depth", "parity", GRADIENT, "training")
FIRST = "ablation"
BENCH = "bench"
BUILT_IN = (*TEACHING_ORDER, BENCH)
BUILT_IN_BY_NAME = frozendict({each.lower(): each for each in BUILT_IN})  # the ids, by what is typed
FOLDER = Path(__file__).with_name("built_in")
MOST_MEGABYTES = 1


@cache
def built_in(name: str) -> Lesson:
    return parse_lesson((FOLDER / f"{name.lower()}.toml").read_text("utf-8"))


def find_lesson(name_or_path: str) -> Lesson:
    if name := BUILT_IN_BY_NAME.get(name_or_path.lower()):
        return built_in(name)
    return read_lesson(_path_of(name_or_path))


def _path_of(name: str) -> Path:
    path = Path(name)
    if not path.suffix and len(path.parts) < 2 and not path.exists():
        raise Refusal(
            f"There is no lesson {quoted(name)}. Use {', '.join(BUILT_IN_BY_NAME)}, or a TOML file."
        )
    return path


def read_lesson(path: Path) -> Lesson:
    lesson, problems = _examined(read_text(path, MOST_MEGABYTES))
    if problems or not lesson:
        raise Refusal("\n".join(f"{path}: {problem}" for problem in problems))
    return lesson if lesson.id in BUILT_IN else replace(lesson, path=str(path.absolute()))


def lesson_and_mistakes(name_or_path: str) -> tuple[Lesson | None, list[str]]:
    """Every mistake that reading can find, and the steps before the first, which can be played."""
    is_built_in = name_or_path.lower() in BUILT_IN_BY_NAME
    path = FOLDER / f"{name_or_path.lower()}.toml" if is_built_in else _path_of(name_or_path)
    lesson, problems = _examined(read_text(path, MOST_MEGABYTES))
    while lesson and lesson.steps and any(mistakes(lesson)):
        lesson = replace(lesson, steps=lesson.steps[:-1])
    return (lesson if lesson and lesson.steps else None), problems


def _examined(text: str) -> tuple[Lesson | None, list[str]]:
    try:
        content = _content(text)
    except Refusal as refusal:
        return None, [str(refusal)]
    lesson, problems = converted(content)
    if not lesson:
        return None, problems
    lesson = replace(lesson, variant=0, path="", is_copy=False)
    if lesson.id in BUILT_IN and lesson != built_in(lesson.id):
        problems.insert(0, f"id: {quoted(lesson.id)} belongs to a built-in lesson. Choose another.")
    return lesson, [*problems, *mistakes(lesson)]


def parse_lesson(text: str) -> Lesson:
    lesson, problems = converted(_content(text))
    if problems or not lesson:
        raise Refusal("\n".join(problems))
    return lesson


def _content(text: str) -> dict[str, Any]:
    try:
        return dict(_numbers_as_text(tomllib.loads(text, parse_float=lambda number: number.replace("_", ""))))
    except (ValueError, RecursionError) as error:
        raise Refusal(f"this is not valid TOML: {error}.") from error


def _numbers_as_text(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _numbers_as_text(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_numbers_as_text(each) for each in value]
    return str(value) if type(value) is int else value
