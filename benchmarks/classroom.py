"""`collect` for a term, and the board over 300 seats, whose saves one process replays."""

import fcntl
import multiprocessing
import random
import time
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from itertools import batched
from pathlib import Path
from statistics import median

from msgspec.structs import replace

from benchmarks.figures import XOR_TUI, Row, make_log, timed
from benchmarks.terminal import Terminal
from tests.support.classes import LESSON
from xor_tui.authoring.playthrough import solve_in
from xor_tui.classroom.assigning import assign
from xor_tui.classroom.folder import ClassFolder
from xor_tui.classroom.grading.mark_book import digest
from xor_tui.classroom.grading.term import read_class
from xor_tui.classroom.roster import seat_id
from xor_tui.files import replace_file
from xor_tui.lab.lab import Lab
from xor_tui.lessons.loader import TEACHING_ORDER, built_in, parse_lesson
from xor_tui.log.format import decode, encode, new_id
from xor_tui.log.journal import Journal
from xor_tui.log.store import Store

SEATS, RUNS, VOTERS = 300, 20, 10
SAVES_A_SECOND = 200  # a third of the class is typing at any moment, and saves twice a second
NEWS_A_SECOND = 15  # each student makes a run, or gives an answer, every 20 seconds
LETTERS = [chr(code) for code in range(0x430, 0x460)]


def _work(paths: list[Path]) -> None:
    dice = random.Random(0)
    labs = {path: (Lab(Journal(log=decode(path.read_bytes()))), {}) for path in paths}
    start = time.perf_counter()
    for count in range(10**9):
        time.sleep(max(0, start + count / SAVES_A_SECOND - time.perf_counter()))
        lab, lines = labs[path := dice.choice(paths)]
        lab.journal.write("ablation/explanation/observations", "word " * (1 + count % 50))
        if dice.random() < NEWS_A_SECOND / SAVES_A_SECOND:
            lab.answer("hint")
        replace_file(path, encode(lab.journal.log, lines), durable=False)


def _echo(folder: Path, name: str) -> float:
    """A real seat's median milliseconds from key to echo."""
    with Terminal(
        [*XOR_TUI, "seat", name, "--home", str(folder)], env={"SSH_ORIGINAL_COMMAND": "ablation"}
    ) as seat:
        seat.wait_to_show("Prediction")
        seat.idle(2)
        return median(seat.press(letter, quiet=0.1).first_ms for letter in LETTERS)


def _choice_delays(board: Terminal, paths: list[Path]) -> Iterator[float]:
    for count, path in enumerate(paths, 1):
        lab = Lab(Journal(Store(path)), parse_lesson(LESSON))
        lab.journal.save_in_background()
        lab.go_to(step := next(step for step in lab.lesson.steps if step.claims))
        board.idle(random.Random(count).random())
        start = time.perf_counter()
        lab.answer("choice", step.claims[0].id, step.claims[0].options[0].id)
        board.wait_to_show(f"HELD · {count} of")
        yield time.perf_counter() - start
        lab.journal.close()


def _collect_rows(folder: Path) -> Iterator[Row]:
    """Each student has solved every lesson, a quarter of them late, and all their writing is marked."""
    lab = Lab(Journal())
    for name in TEACHING_ORDER:
        lab.open_lesson(built_in(name))
        solve_in(lab)
    due, commands = datetime.now(UTC), []
    for count, groups in [
        (30, [TEACHING_ORDER]),
        (300, [TEACHING_ORDER]),
        (300, batched(TEACHING_ORDER, 1, strict=True)),
    ]:
        room = ClassFolder(folder / f"term-{len(commands)}")
        for number, lessons in enumerate(groups):
            assign(room, list(lessons), f"Lab {number}", due=due)
        for number in range(count):
            path = room.path / "seats" / seat_id(f"student-{number}") / "log.json"
            path.parent.mkdir(parents=True)
            time = (due + timedelta(hours=-1 if number % 4 else 1)).isoformat()
            runs = [replace(each, id=new_id(), time=time) for each in lab.log.runs]
            answers = [replace(each, id=new_id(), time=time) for each in lab.log.answers]
            path.write_bytes(encode(replace(lab.log, id=new_id(), runs=runs, answers=answers), {}))
        term = read_class([room.path], room)
        for grades in term.grades:
            for written in (each for question in grades.questions for each in question if grades.worth(each)):
                term.marks.put(
                    grades.place(written.student, written.key), "points", "1", digest(written.text)
                )
        term.marks.journal.close()
        commands.append([*XOR_TUI, "collect", room.path])
    few, many, split = timed(commands, 3)
    yield Row("`collect`, 300 students, every lesson", f"{many:,.0f} ms", many / few, "30 students", 12)
    yield Row(f"the same in {len(TEACHING_ORDER)} assignments", f"{split:,.0f} ms", split / many, "one", 2)


def rows(folder: Path) -> Iterator[Row]:
    yield from _collect_rows(folder)
    room = ClassFolder(folder / "room")
    (folder / "majority.toml").write_text(LESSON)
    assign(room, [str(folder / "majority.toml"), "ablation"])
    paths = [room.path / "seats" / seat_id(f"student-{number}") / "log.json" for number in range(SEATS)]
    with ExitStack() as stack:
        for number, path in enumerate(paths):
            path.parent.mkdir(parents=True)
            make_log(path, 0 if number < VOTERS else RUNS, number)
            fcntl.flock(stack.enter_context(path.with_name("session-0.lock").open("w")), fcntl.LOCK_EX)
        board = stack.enter_context(Terminal([*XOR_TUI, "board", str(room.path)], (160, 45)))
        yield Row("board, 300 seats: first screen", f"{board.wait_for('connected'):,.0f} ms")
        board.idle(1)
        quiet = board.idle(5)[1] / 5000
        yield Row("board, 300 seats at rest", f"{quiet:.1%} of a core", quiet / 0.1, "a tenth", 1)
        working = multiprocessing.Process(target=_work, args=[paths[VOTERS:]], daemon=True)
        working.start()
        stack.callback(working.kill)
        board.idle(3)
        busy = board.idle(10)[1] / 10_000
        yield Row("board, 300 seats at work", f"{busy:.1%} of a core", busy / 0.1, "a tenth", 1)
        while "majority 2:" not in board.text():
            board.press("left")
        board.type("left", "right", "h")
        board.wait_to_show("HELD · 0 of")
        longest = max(_choice_delays(board, paths[:VOTERS]))
        yield Row("board, 300 seats: a choice shows, at worst", f"{longest:.2f} s", longest / 2, "2 s", 1)
        watched = _echo(room.path, "watched")
        board.kill()
        alone = _echo(room.path, "alone")
        yield Row(
            "a seat's key to echo under the board", f"{watched:.1f} ms", watched / alone, "no board", 1.1
        )
