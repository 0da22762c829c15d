"""What a student wrote. The lab cannot judge prose, so nothing here is marked."""

from xor_tui.lab.course import Course
from xor_tui.lessons.goals import WritingField
from xor_tui.lessons.schema import NEXT_TEST
from xor_tui.lessons.standing import of_kind
from xor_tui.model.numbers import counted
from xor_tui.views.documents.blocks import Block, Heading, Para, Quote
from xor_tui.views.report.comparisons import next_tests

EARLIER = "Written for an earlier version of the lesson"


def _fields(course: Course) -> dict[str, WritingField]:
    """By title; those about the whole lesson come first."""
    steps = enumerate(course.lesson.steps, 1)
    asked = {
        f"Step {number}, {each.label}": each for number, step in steps for each in course.questions(step)
    }
    return {each.label: each for each in course.explanation} | asked


def _submitted(course: Course, key: str) -> list[str]:
    return list(dict.fromkeys(each.given for each in of_kind(course.answers, "written", key)))


def own_words(course: Course, full: bool) -> list[Block]:
    fields, blocks, missing = _fields(course), list[Block](), []
    for title, field in fields.items():
        if texts := _submitted(course, field.key):
            blocks += _answered(course, title, field, texts, full)
        elif any(step.wants_text(field.id) for step in course.lesson.steps):
            missing.append(title)
        if field.id == NEXT_TEST:
            blocks += next_tests(course)
    known = {field.key for field in fields.values()}
    for each in course.answers:
        if each.kind == "written" and each.asked not in known:
            blocks += [Para(f"{EARLIER}: {each.asked.partition('/')[2]}", "bold"), Quote(each.given)]
    if missing:
        blocks.append(Para(f"Not submitted: {'; '.join(missing)}."))
    if not full and (titles := _drafts(course)):
        blocks.append(
            Para(f"The full report has unsubmitted drafts: {'; '.join(title for title, _ in titles)}.")
        )
    return blocks


def _answered(course: Course, title: str, field: WritingField, texts: list[str], full: bool) -> list[Block]:
    title, prompt = title if title.endswith((".", "?")) else f"{title}.", field.prompt.strip()
    blocks: list[Block] = [Para(f"{title} {prompt}", "" if "\n" in prompt else "bold"), Quote(texts[0])]
    for text in texts[1:]:
        blocks += [Para("Submitted later:"), Quote(text)]
    if (ticks := course.ticks(field.key)) is not None:  # so the model answer has been shown
        blocks += [Para(f"The model answer: {field.answer}")] if full and field.answer else []
        blocks += [Para(_ticked(ticks, field.points))] if ticks else []
    if (thought := course.text(course.second_thought_key(field.key))).strip():
        blocks += [Para("A second thought:"), Quote(thought)]
    return blocks


def _ticked(ticks: tuple[bool, ...], points: tuple[str, ...]) -> str:
    told = f"By my own ticks, I made {sum(ticks)} of the model answer's {counted(len(ticks), 'point')}."
    pairs = list(zip(points, ticks)) if len(points) == len(ticks) else []  # or the lesson has changed
    for title, wanted in (("Made", True), ("Not made", False)):
        if named := [f"“{point}”" for point, tick in pairs if tick == wanted]:
            told += f" {title}: {' '.join(named)}"
    return told


def _drafts(course: Course) -> list[tuple[str, str]]:
    """The title and text of all that was typed and never submitted."""
    fields, steps = _fields(course), enumerate(course.lesson.steps, 1)
    titles = {field.key: title for title, field in fields.items()}
    titles |= {course.draft_key(step): f"Step {number}, a prediction not yet run" for number, step in steps}
    titles |= {key: f"{EARLIER}: {key.partition('/')[2]}" for key in course.other_texts()}
    return [
        (title, course.text(key))
        for key, title in titles.items()
        if course.text(key).strip() not in ("", *map(str.strip, _submitted(course, key)))
    ]


def drafts(course: Course) -> list[Block]:
    blocks: list[Block] = [
        each for title, text in _drafts(course) for each in (Para(title, "bold"), Quote(text))
    ]
    return [Heading("Drafts, not submitted", 3), *blocks] if blocks else []
