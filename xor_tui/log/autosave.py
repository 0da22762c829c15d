"""The log in memory, and the thread that keeps the file up with it."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from datetime import UTC, datetime

from xor_tui.errors import LabError, Refusal
from xor_tui.experiments.run import Run
from xor_tui.lessons.schema import Lesson
from xor_tui.log.format import MOST_CHARACTERS, MOST_RUNS, SAVED, Log, UnreadableLog
from xor_tui.log.merge import merge, merge_text
from xor_tui.log.store import Store

TYPING_SECONDS = 0.5  # letters gather this long before they are written
RETRY_SECONDS = 2.0


class Journal:
    def __init__(self, store: Store | None = None, log: Log | None = None) -> None:
        """Without a store nothing is saved."""
        self.store = store
        self.log = log or (store and store.read_if_changed()) or Log()
        self.revision = 0  # moves with every change except a letter in a text that was not blank
        self.problem = ""  # why the last save failed
        self.notice = ""
        self.saved_runs = len(self.log.runs)
        self.on_save: Callable[[], object] = lambda: None
        self._base = self.log.copy()
        self._edits = self._saved_edits = 0
        self._memory, self._file = threading.RLock(), threading.Lock()
        self._pending, self._urgent = threading.Event(), threading.Event()
        self._closed = False

    @classmethod
    def from_last_good_copy(cls, store: Store) -> "Journal":
        """Go on beside an unreadable log, from its last good copy if it has one."""
        copy = store.last_good_copy() or Log()
        store.move_on()
        journal = cls(store, copy)
        journal._edits += 1
        journal.save()
        return journal

    def get(self, key: str, default: str = "") -> str:
        return self.log.state.get(key) or default

    def text(self, key: str) -> str:
        return self.log.texts.get(key, "")

    def take_notice(self) -> str:
        """What the student has yet to be told about the log, once."""
        notice, self.notice = self.notice, ""
        return notice

    def together(self) -> AbstractContextManager[object]:
        """Changes made inside reach the file in one save."""
        return self._memory

    def put(self, values: dict[str, str]) -> None:
        with self._memory:
            self.log.state = self.log.state | values
            self._changed()

    def write(self, key: str, text: str, was: str | None = None) -> None:
        """Replace a text. `was` is what the writer last saw: another process may have added to it."""
        before = self.text(key)
        if len(text) > max(MOST_CHARACTERS, len(before)):
            raise Refusal(
                f"A field holds {MOST_CHARACTERS:,} characters. That was not added; the rest is kept."
            )
        text = text.encode("utf-8", "replace").decode()  # an argument may hold bytes that are not text
        with self._memory:
            self.log.texts = self.log.texts | {
                key: text if was is None else merge_text(was, text, self.text(key))
            }
            self._changed(visibly=was is None or not (before.strip() and text.strip()))

    def check_room(self) -> None:
        if len(self.log.runs) >= MOST_RUNS:
            raise Refusal(
                f"This log is at its limit of {MOST_RUNS:,} runs. All are kept; go on with --log FILE."
            )

    def add(self, run: Run) -> None:
        with self._memory:
            self.log.runs = [*self.log.runs, run]
            self._changed(urgently=True)

    def keep(self, lesson: Lesson) -> None:
        """Store a lesson in the log, so the log stands on its own."""
        if self.log.lessons.get(lesson.id) != lesson:
            with self._memory:
                self.log.lessons = self.log.lessons | {lesson.id: lesson}
                self._changed()

    def _changed(self, *, visibly: bool = True, urgently: bool = False) -> None:
        self._edits += 1
        self.revision += visibly
        if urgently:
            self._urgent.set()
        self._pending.set()

    def save_in_background(self) -> None:
        threading.Thread(target=self._keep_saving, name="saver", daemon=True).start()

    def _keep_saving(self) -> None:
        while self._pending.wait() and not self._closed:
            self._urgent.wait(RETRY_SECONDS if self.problem else TYPING_SECONDS)
            self._pending.clear()
            self._urgent.clear()
            if not self.save():
                self._pending.set()

    @property
    def is_saved(self) -> bool:
        return self._edits == self._saved_edits

    def save(self, *, with_copy: bool = False) -> bool:
        """Take in what other processes saved, and write if anything here is new."""
        if self.store is None:
            return True
        with self._file:
            try:
                if self.is_saved and not (with_copy and self._edits):
                    self._take_in(self.store)
                else:
                    self._write(self.store, with_copy)
                self.problem = ""
            except TimeoutError:
                self.problem = "another process holds the log's lock"
            except (OSError, LabError) as error:
                self.problem = (getattr(error, "strerror", None) or str(error)).rstrip(".")
        self.on_save()
        return self.is_saved or not self.problem

    def catch_up(self) -> None:
        """Take in another process's work now, unless a save is about to. Nearly always just a `stat`."""
        if self.store and self._file.acquire(blocking=False):
            try:
                with suppress(OSError, LabError):  # the next save reports it
                    self._take_in(self.store)
            finally:
                self._file.release()

    def _take_in(self, store: Store) -> None:
        try:
            theirs = store.read_if_changed()
        except UnreadableLog as error:
            store.move_on()
            self.notice = f"The log {error}. It is kept; your work goes on in {store.path.name}."
            with self._memory:
                self._changed(urgently=True)
            self._base = Log()
            self._take_in(store)
            return
        if theirs:
            with self._memory:
                self.log, self._base = merge(self._base, self.log, theirs), theirs
                self.revision += 1
                self.saved_runs = len(theirs.runs)

    def _write(self, store: Store, with_copy: bool) -> None:
        locked_path = store.path
        with store.locked():
            self._take_in(store)
            if store.path == locked_path:
                with self._memory:
                    snapshot, edits = self.log.copy(), self._edits
                snapshot.state[SAVED] = datetime.now(UTC).isoformat(timespec="microseconds")
                content = store.write(snapshot)
                with_copy |= not self._saved_edits or len(snapshot.runs) > self.saved_runs
                self._base, self._saved_edits, self.saved_runs = snapshot, edits, len(snapshot.runs)
                self.problem = ""
                self.on_save()
                if with_copy:
                    with suppress(OSError):  # the log itself is safe
                        store.keep_copy(content)
                return
        self._write(store, with_copy=True)

    def close(self) -> bool:
        """Save what is left. False if that failed."""
        self._closed, self.on_save = True, lambda: None
        self._pending.set()
        return self.save(with_copy=True)
