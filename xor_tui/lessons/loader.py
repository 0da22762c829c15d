"""Finding and reading lessons."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from xor_tui.errors import Refusal, quoted
from xor_tui.files import read_text
from xor_tui.lessons.rules import mistakes
from xor_tui.lessons.schema import Lesson

TEACHING_ORDER = ("neuron", "hidden-layer", "ablation", "depth", "parity", "training")
FIRST = "ablation"
BENCH = "bench"
BUILT_IN = (*TEACHING_ORDER, BENCH)
FOLDER = Path(__file__).parent
MOST_MEGABYTES = 1


@cache
def built_in(name: str) -> Lesson:
    return parse_lesson((FOLDER / f"{name}.toml").read_text("utf-8"))


def find_lesson(name_or_path: str) -> Lesson:
    if name_or_path.lower() in BUILT_IN:
        return built_in(name_or_path.lower())
    path = Path(name_or_path)
    if not path.suffix and len(path.parts) < 2 and not path.exists():
        raise Refusal(
            f"There is no lesson {quoted(name_or_path)}. Use {', '.join(BUILT_IN)}, or a TOML file."
        )
    return read_lesson(path)


def read_lesson(path: Path) -> Lesson:
    text = read_text(path, MOST_MEGABYTES)
    try:
        lesson = parse_lesson(text)
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal}") from refusal
    problems = list(mistakes(lesson))
    if lesson.id in BUILT_IN and lesson != built_in(lesson.id):
        problems.insert(0, f"id: {quoted(lesson.id)} belongs to a built-in lesson. Choose another.")
    if problems:
        raise Refusal("\n".join(f"{path}: {problem}" for problem in problems))
    return lesson if lesson.id in BUILT_IN else replace(lesson, path=str(path.absolute()))


def parse_lesson(text: str) -> Lesson:
    try:
        content = _numbers_as_text(tomllib.loads(text, parse_float=lambda number: number.replace("_", "")))
        return replace(msgspec.convert(content, Lesson, strict=False), variant=0, path="", is_copy=False)
    except msgspec.ValidationError as error:
        raise Refusal(_in_authors_words(str(error), content)) from error
    except (ValueError, RecursionError) as error:
        raise Refusal(f"this is not valid TOML: {error}.") from error


def _numbers_as_text(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _numbers_as_text(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_numbers_as_text(each) for each in value]
    return str(value) if type(value) is int else value


def _in_authors_words(message: str, content: dict[str, Any]) -> str:
    problem, _, place = message.partition(" - at `$.")
    place = re.sub(r"\[(\d+)\]", lambda index: f" {int(index[1]) + 1}", place.rstrip("`"))
    for table, kind in (
        ("knobs", Lesson.__annotations__["knobs"]),
        ("experiments", Lesson.__annotations__["experiments"]),
    ):
        if place.startswith(f"{table}[...]"):  # msgspec leaves the key out
            place = place.replace("[...]", "." + _first_bad_key(content[table], kind), 1)
    fixes = {
        "unknown field": "Check its spelling against the lesson guide, or remove it.",
        "missing required": "Add it.",
        "Invalid": "The lesson guide lists the values allowed here.",
    }
    fix = next((fix for sign, fix in fixes.items() if sign in problem), "Write a value of that type.")
    place = (
        place.replace("steps ", "step ").replace(".goals ", ", goal ").replace(".questions ", ", question ")
    )
    problem = problem.replace("Object missing required", "it is missing the required")
    problem = problem.replace("Object contains unknown", "it contains the unknown").replace(
        "`object`", "`table`"
    )
    return f"{place or 'at the top'}: {problem}. {fix}"


def _first_bad_key(table: dict[str, Any], kind: Any) -> str:
    for key, value in table.items():
        try:
            msgspec.convert({key: value}, kind, strict=False)
        except msgspec.ValidationError:
            return key
    return "?"
