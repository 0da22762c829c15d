"""From a TOML file's tables to a lesson, with every misspelt, missing or mistyped entry named at once."""

import re
from typing import Any

import msgspec

from xor_tui.lessons.schema import Lesson

MOST_REPORTED = 40
FIXES = {
    "unknown field": "Check its spelling against the lesson guide, or remove it.",
    "missing required": "Add it.",
    "Invalid": "The lesson guide lists the values allowed here.",
}
WORDS = {
    "Object missing required": "it is missing the required",
    "Object contains unknown": "it contains the unknown",
    "`object`": "`table`",
}
ONE_OF = ("step", "goal", "question", "claim", "option", "proof", "line", "variant")
type TomlPath = list[str | int]


def converted(content: dict[str, Any]) -> tuple[Lesson | None, list[str]]:
    """msgspec stops at one error, so each is taken out of `content` in turn until none is left.

    There is a lesson only if all that had to go was unknown fields.
    """
    problems: list[str] = []
    removed: list[TomlPath] = []
    is_whole = True
    while len(problems) < MOST_REPORTED:
        try:
            lesson = msgspec.convert(content, Lesson, strict=False)
            return lesson if is_whole else None, problems
        except msgspec.ValidationError as error:
            problem, _, path = str(error).partition(" - at `$")
        place = _place(content, path.rstrip("`"))
        named = re.search(r"(unknown|required) field `(.*)`", problem, re.DOTALL)
        entry = [*place, named[2]] if named else place
        if entry not in removed:  # else it is missing only because it was taken out
            problems.append(_in_authors_words(problem, _as_written(place, removed)))
        is_unknown = bool(named and named[1] == "unknown")
        is_whole &= is_unknown
        if not (faulty := entry if is_unknown else place) or not _remove(content, faulty):
            break
        removed.append(faulty)
    return None, problems


def _place(content: dict[str, Any], path: str) -> TomlPath:
    place: TomlPath = []
    for name, index in re.findall(r"\.(\w+)|\[(\d+|\.\.\.)\]", path):
        if index != "...":
            place.append(name or int(index))
        elif place in (["knobs"], ["experiments"], ["explanation"]):  # msgspec leaves the key out
            place.append(_first_bad_key(content, str(place[0])))
        else:
            break
    return place


def _first_bad_key(content: dict[str, Any], table: str) -> str:
    for key, value in content[table].items():
        try:
            msgspec.convert({key: value}, Lesson.__annotations__[table], strict=False)
        except msgspec.ValidationError:
            return str(key)
    return "?"


def _remove(content: Any, place: TomlPath) -> bool:
    try:
        for part in place[:-1]:
            content = content[part]
        del content[place[-1]]
    except LookupError, TypeError:
        return False
    return True


def _as_written(place: TomlPath, removed: list[TomlPath]) -> TomlPath:
    """A list's entries have moved up by those taken out before them."""
    return [
        part + sum(each[:-1] == place[:depth] for each in removed) if isinstance(part, int) else part
        for depth, part in enumerate(place)
    ]


def _in_authors_words(problem: str, place: TomlPath) -> str:
    where = "".join(f" {part + 1}" if isinstance(part, int) else f".{part}" for part in place)
    where = re.sub(rf"\.({'|'.join(ONE_OF)})s ", r", \1 ", where).lstrip("., ")
    fix = next((fix for sign, fix in FIXES.items() if sign in problem), "Write a value of that type.")
    for theirs, ours in WORDS.items():
        problem = problem.replace(theirs, ours)
    return f"{where or 'at the top'}: {problem}. {fix}"
