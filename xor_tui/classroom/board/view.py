"""The board as styled lines: the students, the steps that they are on, and the vote."""

from collections.abc import Iterator

from xor_tui.classroom.board.board import Board, BoardRow, Split, Topic
from xor_tui.lessons.claims import Choice
from xor_tui.plots.bars import bar
from xor_tui.text import USER, Line, Span, fit, one_line, wrap

NUMBERS = ("minutes", "failed", "hints")
STATE_WIDTH = 11
NAME_WIDTHS = (22, 30)
MOST_CLAIM_LINES = 3


def counts(board: Board, rows: list[BoardRow]) -> Line:
    watched = [row.watched for row in rows if row.watched]
    stuck = sum(each.is_stuck for each in watched)
    line = [(f"{sum(each.is_connected for each in watched)} of {len(rows)} connected", "")]
    return [*line, (" · ", "dim"), (f"{stuck} stuck", "wrong")] if stuck else line


def title(board: Board) -> str:
    titles = (each.title or ", ".join(each.lessons) for each in board.assignments)
    return one_line(next(titles, board.folder.path.name))


def _state(row: BoardRow) -> Span:
    watched = row.watched
    if not watched:
        return "absent", "dim"
    if watched.student.problems:
        return "unreadable", "wrong"
    if watched.is_stuck:
        return "! stuck", "wrong"
    if not watched.is_connected:
        away = "away" if watched.source.kind == "seat" else "handed in"
        return (away if watched.place else "absent"), "dim"
    return ("met", "good") if watched.place and watched.place.step.is_met else ("working", "")


def _columns(state: Span, name: Span, step: Line, numbers: list[Span], width: int) -> Line:
    name_width = NAME_WIDTHS[width >= 100]
    right = [(text.rjust(len(head) + 1), style) for (text, style), head in zip(numbers, NUMBERS)]
    room = width - STATE_WIDTH - name_width - 2 - sum(len(head) + 1 for head in NUMBERS)
    return [*fit([state], STATE_WIDTH), *fit([name], name_width), (" ", ""), *fit(step, room), *right]


def heads(width: int) -> Line:
    return _columns(
        ("", ""), ("student", "dim"), [("step", "dim")], [(each, "dim") for each in NUMBERS], width
    )


def student_line(row: BoardRow, width: int) -> Line:
    watched = row.watched
    is_here = bool(watched and watched.is_connected)
    name = row.name, USER if is_here else f"{USER} dim"
    if not (watched and (place := watched.place)):
        return _columns(_state(row), name, [], [], width)
    style = "" if is_here else "dim"
    step = [(f"{place.lesson.id} {place.number}", style), (f" {one_line(place.step.step.title)}", "dim")]
    numbers = [watched.minutes if is_here else "", place.step.failed_tries or "", place.step.hints or ""]
    return _columns(_state(row), name, step, [(str(each), style) for each in numbers], width)


def step_lines(board: Board, width: int) -> Iterator[Line]:
    crowds = board.crowds
    most = max(crowds.values(), default=1)
    for lesson in board.lessons:
        if not any(name == lesson.id for name, _ in crowds):
            continue
        yield [(one_line(lesson.title), "bold")]
        for number, step in enumerate(lesson.steps, 1):
            count = crowds[lesson.id, number]
            label = fit([(f"{number} {one_line(step.title)}", "" if count else "dim")], width // 2)
            yield [*label, (f"{count or '':>4} ", ""), *bar(count / most, width - width // 2 - 5, "goal")]


def steps_in_a_line(board: Board) -> Line:
    line: Line = []
    crowds = board.crowds
    for lesson in board.lessons:
        steps = sorted((number, count) for (name, number), count in crowds.items() if name == lesson.id)
        if steps:
            line.append((f"{'   ' if line else ''}{lesson.id}: ", "dim"))
        for place, (number, count) in enumerate(steps):
            line += [(", " if place else "", "dim"), (str(count), "bold"), (f" on step {number}", "dim")]
    return line


def vote_title(board: Board, topic: Topic) -> str:
    return f"{topic.lesson.id} {topic.number}: {one_line(topic.claim.label)}"


def vote_state(board: Board, topic: Topic, split: Split) -> Line:
    held = board.held if board.held and board.held.claim == topic.key else None
    first, again = split.first.total(), split.again.total()
    if not held:
        return [(f"{first} chose" + (f", {again} chose again" if again else ""), "dim")]
    done = split.by_round[held.round]
    verb = "have chosen again" if held.round > 1 else "have chosen"
    return [("HELD", "wrong"), (f" · {done} of {done + board.awaited(topic, held.round)} {verb}", "")]


def claim_lines(topic: Topic, width: int, style: str = "") -> list[Line]:
    """The author's line breaks are kept: they set a formula apart."""
    return [line for row in topic.claim.text.splitlines() if row.strip() for line in wrap(row, width, style)]


def option_style(board: Board, topic: Topic, option: Choice) -> str:
    if not board.is_revealed(topic):
        return ""
    return "good" if option.right else "dim"


def option_text(board: Board, topic: Topic, option: Choice) -> str:
    return ("RIGHT: " if board.is_revealed(topic) and option.right else "") + one_line(option.text)


def vote_lines(board: Board, topic: Topic, width: int, *, is_roomy: bool) -> list[Line]:
    """With room, each text is whole and has its bar below it."""
    split = board.split(topic)
    latest = split.again or split.first
    asked = claim_lines(topic, width)
    lines = [*asked, []] if is_roomy else asked[-MOST_CLAIM_LINES:]  # the question comes last
    for number, option in enumerate(topic.claim.options, 1):
        style, words = option_style(board, topic, option), option_text(board, topic, option)
        count = (
            f"{split.first[option.id]} → {split.again[option.id]}" if split.again else f"{latest[option.id]}"
        )
        share = latest[option.id] / (latest.total() or 1)
        tally = (f"{count:>{9 if split.again else 3}} ", "bold")
        if is_roomy:
            wrapped = wrap(words, width - 2, style)
            lines += [[("  " if at else f"{number} ", "key"), *line] for at, line in enumerate(wrapped)]
            lines.append(
                [("  ", ""), *bar(share, width - 3 - len(tally[0]), style or "goal"), (" ", ""), tally]
            )
        else:
            label = fit([(words, style)], width - 15 - len(tally[0]))
            lines.append([(f"{number} ", "key"), *label, (" ", ""), tally, *bar(share, 12, style or "goal")])
    return [*lines, *([[]] if is_roomy else []), vote_state(board, topic, split)]


def printed(board: Board, width: int, *, is_projector: bool) -> list[Line]:
    """For --plain. The projector's has no names."""
    rows, topic = board.rows, board.topic
    lines = [[(f"{title(board)}: ", ""), *counts(board, rows)]]
    if not is_projector:
        lines += [steps_in_a_line(board), [], heads(width), *(student_line(row, width) for row in rows)]
    if topic:
        split = board.split(topic)
        lines += [[], [(vote_title(board, topic), "")], *claim_lines(topic, width)]
        for number, option in enumerate(topic.claim.options, 1):
            again = f", then {split.again[option.id]}" if split.again else ""
            lines += wrap(f"{number}. {one_line(option.text)} ({split.first[option.id]}{again})", width)
        lines.append(vote_state(board, topic, split))
    return lines
