"""What two logs have in common. These are facts: students who worked side by side share words too."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache

from xor_tui.classroom.assignment import Assignment
from xor_tui.classroom.grading.students import Student
from xor_tui.classroom.roster import squashed
from xor_tui.lab.assigned import part_of
from xor_tui.log.format import Log
from xor_tui.model.numbers import counted
from xor_tui.text import listed

LONG_ANSWER = 80  # characters
MOST_NAMED = 3
MOST_GROUPS = 5


def note_likeness(students: list[Student], assignment: Assignment | None) -> None:
    """In the work on one of several assignments, under its title; or else in the whole of each log."""
    logs = {student: student.log for student in students if student.log}
    start = f"{assignment.name}: " if assignment else ""
    if assignment:
        logs = {student: part_of(log, assignment.lessons.__contains__) for student, log in logs.items()}
    _note(logs, lambda log: (run.id for run in log.runs), start, "It shares {} with {}.", "run")
    _note(logs, _answer_ids, start, "It shares {} with {}.", "recorded answer")
    _note(logs, _long_answers, start, "It has {} in the same words as {}.", "long answer")


def _answer_ids(log: Log) -> Iterable[str]:
    """The ids of an older log's writing come from its questions, so everyone shares those."""
    return (each.id for each in log.answers if each.kind != "written")


def _long_answers(log: Log) -> Iterable[str]:
    texts = {each.given for each in log.answers if each.kind == "written"} | {
        run.prediction for run in log.runs
    }
    return filter(None, map(_letters, texts))


@lru_cache(maxsize=4096)
def _letters(text: str) -> str:
    return squashed(text) if len(" ".join(text.split())) >= LONG_ANSWER else ""


def _note(
    logs: dict[Student, Log], parts: Callable[[Log], Iterable[Hashable]], start: str, sentence: str, noun: str
) -> None:
    holders: defaultdict[Hashable, list[Student]] = defaultdict(list)
    for student, log in logs.items():
        for part in set(parts(log)):
            holders[part].append(student)
    groups = Counter(tuple(group) for group in holders.values() if len(group) > 1)
    told: Counter[Student] = Counter()
    for group, count in sorted(groups.items(), key=lambda item: (-item[1], [each.name for each in item[0]])):
        for student in group:
            told[student] += 1
            if told[student] <= MOST_GROUPS:
                names = [each.name for each in group[: MOST_NAMED + 1] if each is not student][:MOST_NAMED]
                if more := len(group) - 1 - len(names):
                    names.append(counted(more, "other"))
                student.problems.append(start + sentence.format(counted(count, noun), listed(names)))
