"""What two logs have in common. These are facts: students who worked side by side share words too."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache

from xor_tui.classroom.grading.students import Student
from xor_tui.log.format import Log
from xor_tui.model.numbers import counted
from xor_tui.text import listed

LONG_ANSWER = 80  # characters
MOST_NAMED = 3
MOST_GROUPS = 5


def note_likeness(students: list[Student]) -> None:
    _note(students, lambda log: (run.id for run in log.runs), "It shares {} with {}.", "run")
    _note(students, lambda log: (each.id for each in log.answers), "It shares {} with {}.", "recorded answer")
    _note(students, _long_answers, "It has {} in the same words as {}.", "long answer")


def _long_answers(log: Log) -> Iterable[str]:
    texts = {*log.texts.values(), *(run.prediction for run in log.runs)}
    return (words for words in map(_words, texts) if len(words) >= LONG_ANSWER)


@lru_cache(maxsize=4096)
def _words(text: str) -> str:
    return " ".join(text.casefold().split())


def _note(
    students: list[Student], parts: Callable[[Log], Iterable[Hashable]], sentence: str, noun: str
) -> None:
    holders: defaultdict[Hashable, list[Student]] = defaultdict(list)
    for student in students:
        for part in set(parts(student.log)) if student.log else ():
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
                student.problems.append(sentence.format(counted(count, noun), listed(names)))
