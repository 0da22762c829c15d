"""The log in memory, and the thread that keeps the file up with it."""

import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from datetime import UTC, datetime
from typing import Literal

from msgspec.structs import replace

from xor_tui.errors import LabError, Refusal
from xor_tui.experiments.run import Run
from xor_tui.lessons.answer import Answer
from xor_tui.lessons.schema import Lesson
from xor_tui.log.ancestry import Save, Version, join
from xor_tui.log.format import MOST_ANSWERS, MOST_CHARACTERS, MOST_RUNS, SAVED, Log, UnreadableLog, new_id
from xor_tui.log.merge import merge, merge_text, section
from xor_tui.log.store import Found, Store

REST_SECONDS = 0.25  # letters are written once the typing rests this long,
TYPING_SECONDS = 0.5  # or at the latest after this
RETRY_SECONDS = 2.0
WATCH_SECONDS = 3.0  # an idle window looks this often whether its file is still there


class Journal:
    def __init__(self, store: Store | None = None, log: Log | None = None) -> None:
        """Without a store, it starts from `log` and nothing is saved."""
        self.store = store
        self._known = Version()  # all that this window has seen on disk
        self.log = log or self._known.log.copy()
        self.revision = 0  # moves with every change except a letter in a text that was not blank
        self.problem = ""  # why the last save failed
        self.notices: list[str] = []
        self.on_save: Callable[[], object] = lambda: None
        self._window, self._saves = new_id()[:10], 0
        self._loaded: set[str] = set()  # the sections of `state` that this window has shown
        self._unsaved_state: dict[str, str] = {}
        self._edits = self._saved_edits = self._notices_taken = 0
        self._memory, self._file = threading.RLock(), threading.Lock()
        self._pending, self._urgent = threading.Event(), threading.Event()
        self._last_edit = 0.0
        self._closed = False
        if store and (found := store.read_if_changed()):
            self._join(store, found)

    @classmethod
    def from_last_good_copy(cls, store: Store) -> Journal:
        """Go on beside an unreadable log, from its last good copy if it has one."""
        store.move_on()
        journal = cls(store)
        journal._changed()
        journal.save()
        return journal

    def get(self, key: str, default: str = "") -> str:
        """From now on, no other window changes this lesson's settings here."""
        if section(key) not in self._loaded:
            with self._memory:
                self._loaded.add(section(key))
        return self.log.state.get(key) or default

    def text(self, key: str) -> str:
        return self.log.texts.get(key, "")

    def take_notice(self) -> str:
        """What the student has yet to be told about the log, once."""
        untold = self.notices[self._notices_taken :]
        self._notices_taken += len(untold)
        return " ".join(untold)

    def notify(self, notice: str) -> None:
        """The student is told at the next chance, or else at exit."""
        if notice not in self.notices[self._notices_taken :]:
            self.notices.append(notice)

    def together(self) -> AbstractContextManager[object]:
        """Changes made inside reach the file in one save."""
        return self._memory

    def put(self, values: dict[str, str]) -> None:
        with self._memory:
            self.log.state = self.log.state | values
            self._loaded.update(map(section, values))
            self._unsaved_state |= values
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

    def add_answer(self, answer: Answer) -> None:
        if len(self.log.answers) >= MOST_ANSWERS:
            raise Refusal(
                f"This log is at its limit of {MOST_ANSWERS:,} answers. All are kept; go on with --log FILE."
            )
        with self._memory:
            self.log.answers = [*self.log.answers, answer]
            self._changed(urgently=True)

    def keep(self, lesson: Lesson) -> None:
        """Store a lesson in the log, so the log stands on its own."""
        if self.log.lessons.get(lesson.id) != lesson:
            with self._memory:
                self.log.lessons = self.log.lessons | {lesson.id: lesson}
                self._changed()

    def _changed(self, *, visibly: bool = True, urgently: bool = False) -> None:
        self._edits += 1
        self._last_edit = time.monotonic()
        self.revision += visibly
        if urgently:
            self._urgent.set()
        self._pending.set()

    def save_in_background(self) -> None:
        threading.Thread(target=self._keep_saving, name="saver", daemon=True).start()

    def _keep_saving(self) -> None:
        while not self._closed:
            if self._pending.wait(WATCH_SECONDS):
                self._let_letters_gather()
            elif self.status == "saved":
                continue
            self._pending.clear()
            self._urgent.clear()
            if not self._closed and not self.save():
                self._pending.set()

    def _let_letters_gather(self) -> None:
        if self.problem:
            self._urgent.wait(RETRY_SECONDS)
            return
        latest = time.monotonic() + TYPING_SECONDS
        while (left := min(latest, self._last_edit + REST_SECONDS) - time.monotonic()) > 0:
            if self._urgent.wait(left):
                return

    @property
    def is_saved(self) -> bool:
        return self._edits == self._saved_edits

    @property
    def status(self) -> Literal["saved", "saving", "failed"]:
        """It is "saved" only if all that this window holds is in the file now. That costs one `stat`."""
        if self.problem:
            return "failed"
        if self.store is None or (self.is_saved and self.store.is_as_last_seen):
            return "saved"
        return "saving"

    def save(self) -> bool:
        """Take in what other processes saved, and write if the file lacks anything."""
        if self.store is None:
            return True
        with self._file:
            try:
                self._take_in(self.store)
                if not self.is_saved:
                    self._write(self.store)
                self.problem = ""
            except TimeoutError:
                self.problem = "another process holds the log's lock"
            except (OSError, LabError) as error:
                self.problem = (getattr(error, "strerror", None) or str(error)).rstrip(".")
        self.on_save()
        return not self.problem

    def catch_up(self) -> None:
        """Take in another process's work now, unless a save is about to. Nearly always just `stat`."""
        if self.store and self._file.acquire(blocking=False):
            try:
                with suppress(OSError, LabError):  # the next save reports it
                    self._take_in(self.store)
            finally:
                self._file.release()

    def _next_save(self) -> Save:
        self._saves += 1
        return self._window, self._saves

    def _take_in(self, store: Store) -> None:
        try:
            found = store.read_if_changed()
        except UnreadableLog as error:
            store.move_on()
            self.notify(f"The log {error}. It is kept; your work goes on in {store.path.name}.")
            with self._memory:
                self._changed(urgently=True)
            self._take_in(store)
            return
        if found:
            self._join(store, found)

    def _join(self, store: Store, found: Found) -> None:
        known = self._known
        for version in filter(None, [*found.copies, found.log]):
            known = join(known, version, self._next_save())
        with self._memory:
            self.log = merge(self._known.log, self.log, known.log, self._loaded)
            self._known = known
            self.revision += 1
            if (found.log or Version()).descends_from(known):
                return
            self._changed(urgently=True)
        if found.log:
            self.notify(f"{store.path.name} lacked some of your saved work, which has been put back.")
        elif not store.left_behind:
            self.notify(f"{store.path.name} was missing, so your work goes on from its last good copy.")

    def _write(self, store: Store) -> None:
        locked_path = store.path
        with store.locked():
            self._take_in(store)
            if store.path == locked_path:
                self._write_locked(store)
                return
        self._write(store)

    def _write_locked(self, store: Store) -> None:
        with self._memory:
            edits, changes = self._edits, dict(self._unsaved_state)
            saved = {SAVED: datetime.now(UTC).isoformat(timespec="microseconds")}
            # Settings that were only shown here do not replace those that another window chose.
            snapshot = replace(self.log.copy(), state=self._known.log.state | changes | saved)
        version = self._known.followed_by(snapshot, self._next_save())
        store.write(version)
        with self._memory:
            self.log.state = self.log.state | saved
            self._unsaved_state = {
                key: value for key, value in self._unsaved_state.items() if changes.get(key) != value
            }
            self._known, self._saved_edits = version, edits

    def close(self) -> bool:
        """Save what is left. False if that failed."""
        self._closed, self.on_save = True, lambda: None
        self._pending.set()
        if self.store:
            self.store.sweep()
        return self.save()
