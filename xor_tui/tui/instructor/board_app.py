"""`xor-tui board`: the class live, and its projector view."""

import threading
from collections.abc import Callable
from functools import partial
from typing import override

from textual import events
from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.driver import Driver

from xor_tui.actions.ui import do_nothing
from xor_tui.classroom.board import view
from xor_tui.classroom.board.board import LOOK_SECONDS, Board, Topic
from xor_tui.classroom.board.projector import Illustration, projected
from xor_tui.errors import failure_of
from xor_tui.text import Line, fit
from xor_tui.tui.instructor.class_app import ClassApp, apart
from xor_tui.tui.painter import Painter
from xor_tui.tui.widgets.key_line import KeyLine
from xor_tui.tui.widgets.lines import Lines, entitle
lazy from xor_tui.tui.instructor.claim_picture import illustration

WIDE = 130
SIDE_WIDTH = 56
MARGIN = 2
SCROLLS = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10, "home": -100_000, "end": 100_000}


class BoardApp(ClassApp):
    def __init__(
        self, board: Board, is_projector: bool, painter: Painter, driver: type[Driver] | None
    ) -> None:
        """Started as a projector, it has no key that would show a name."""
        super().__init__(painter, driver)
        self.board, self._may_show_names, self._is_projecting = board, not is_projector, is_projector
        self._first_row = 0
        self._pictures: dict[tuple[str, str], Illustration] = {}
        self._top, self._students, self._steps, self._vote, self._wall = (
            Lines(painter, id=name) for name in ("top", "students", "steps", "vote", "wall")
        )
        self._desk, self._keys = Container(id="desk"), KeyLine(painter)

    @override
    def compose(self) -> ComposeResult:
        yield self._top
        with self._desk:
            yield self._students
            yield Vertical(self._vote, self._steps, id="side")
        yield from (self._wall, self._keys)

    def on_mount(self) -> None:
        self.follow()
        self.set_interval(LOOK_SECONDS, lambda: self.attempt(self.board.look))

    @override
    def follow(self) -> None:
        width, height = max(80, self.size.width), self.size.height
        topic = self.board.topic
        self._desk.display = not self._is_projecting
        self._wall.display = self._is_projecting
        if self._is_projecting:
            self._project(topic, width, height)
        else:
            self._show_desk(topic, width, height)
        self._offer_keys(topic)

    def _show_top(self, left: Line, right: Line, below: Line, width: int) -> None:
        second = fit([(" ", ""), *([self.message] if self.message else below)], width)
        self._top.show([apart(left, right, width), second])

    def _project(self, topic: Topic | None, width: int, height: int) -> None:
        board = self.board
        if not topic:
            self._show_top([(view.title(board), "title")], [], [], width)
            self._wall.show([[("These lessons have no claim to vote on.", "dim")]])
            return
        state = view.vote_state(board, topic, board.split(topic))
        self._show_top([(view.vote_title(board, topic), "dim")], state, [], width)
        beside = self._illustration(topic)
        self._wall.show(projected(board, topic, width - 2 * MARGIN, height - 3, self.painter.look, beside))

    def _illustration(self, topic: Topic) -> Illustration:
        """Made on a thread, since a hold lapses if the board stands still."""
        refuted = self.board.refuted(topic)

        def make() -> None:
            if failure := failure_of(lambda: self._pictures.update({key: illustration(topic, refuted)})):
                self._pictures[key] = Illustration(words=str(failure))
            self.call_later(self.attempt)

        if (key := (topic.key, refuted.id if refuted else "")) not in self._pictures:
            self._pictures[key] = self._pictures.get((topic.key, ""), Illustration())
            threading.Thread(target=make, daemon=True).start()
        return self._pictures[key]

    def _show_desk(self, topic: Topic | None, width: int, height: int) -> None:
        board, rows, is_wide = self.board, self.board.rows, width >= WIDE
        self._desk.set_class(is_wide, "-wide")
        steps = [] if is_wide else view.steps_in_a_line(board)
        self._show_top([(view.title(board), "title")], view.counts(board, rows), steps, width)
        inner = (SIDE_WIDTH if is_wide else width) - 2
        vote = view.vote_lines(board, topic, inner, is_roomy=is_wide) if topic else []
        self._vote.display = bool(topic)
        self._vote.styles.height = len(vote) + (2 if is_wide else 1)
        self._vote.show(vote)
        if topic:
            entitle(self._vote, self.painter, f"Vote · {view.vote_title(board, topic)}")
        if is_wide:
            entitle(self._steps, self.painter, "Steps")
            self._steps.show(list(view.step_lines(board, inner)))
        # Only the rows in sight are drawn, so a large class costs no more than a small one.
        room = max(1, height - 5 - (len(vote) + 1 if topic and not is_wide else 0))
        first = self._first_row = max(0, min(self._first_row, len(rows) - room))
        table_width = width - (SIDE_WIDTH + 1 if is_wide else 0) - 1
        shown = [view.student_line(row, table_width) for row in rows[first : first + room]]
        self._students.show(
            [view.heads(table_width), *shown] if rows else [[("Nobody has come yet.", "dim")]]
        )
        span = f" {first + 1} to {first + len(shown)} of {len(rows)}" if len(rows) > room else ""
        entitle(self._students, self.painter, f"Students{span}")

    def _offer_keys(self, topic: Topic | None) -> None:
        board, keys = self.board, []
        if topic:
            keys += (
                [("h", "release"), ("v", "vote again")] if board.held else [("h", "hold"), ("←→", "claim")]
            )
            keys.append(("a", "hide the answer" if board.is_revealed(topic) else "answer"))
        if self._may_show_names:
            keys.append(("p", "students" if self._is_projecting else "projector"))
        keys.append(("q", "quit"))
        if not (board.held or board.is_following):
            keys.append(("f", "follow the room"))
        self._keys.offer(keys if self._is_projecting else [*keys, ("↑↓", "scroll")])

    def on_key(self, event: events.Key) -> None:
        board = self.board
        acts: dict[str, Callable[[], object]] = {
            "h": board.toggle_hold,
            "v": board.vote_again,
            "a": board.toggle_answer,
            "f": board.follow,
            "left": partial(board.pick, -1),
            "right": partial(board.pick, 1),
            "q": self.exit,
        }
        if event.key == "p" and self._may_show_names:
            self._is_projecting = not self._is_projecting
        self._first_row += SCROLLS.get(event.key, 0)
        self.attempt(acts.get(event.key, do_nothing))
