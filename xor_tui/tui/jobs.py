"""Work that must not hold up the keyboard. Results come back on the screen's own thread."""

import gc
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from xor_tui.actions.ui import Result
from xor_tui.errors import LabError
from xor_tui.views import drawing

if TYPE_CHECKING:
    from xor_tui.experiments.training_session import TrainingSession


FRAME_SECONDS = 0.08
FRAMES = 80  # one start is slowed to this many, so that it can be watched
KEY_SECONDS = 0.004


class Jobs:
    def __init__(self, post: Callable[[Callable[[], object]], None]) -> None:
        """`post` calls a function on the screen's thread, and then redraws."""
        self._post = post
        self.loaded = threading.Event()
        self._is_loading = False
        self.running = 0
        self.last_key = 0.0
        self._values: dict[str, tuple[object, object, Any]] = {}  # by slot: key, owner, value
        self._busy_slots: set[str] = set()
        self._training: set[TrainingSession] = set()

    def load_libraries(self) -> None:
        """numpy and plotext take as long as Textual itself, so they follow the first screen."""
        if self._is_loading:
            return
        self._is_loading = True

        def load() -> None:
            try:
                with suppress(LabError):  # the plot says what is missing
                    drawing.preload()
                gc.freeze()  # or a full collection walks all that was imported, in the middle of some key
            finally:
                self.loaded.set()

        self._spawn(load, lambda _: None)

    def _spawn(
        self, job: Callable[[], Result], then: Callable[[Result], object], end: Callable[[], object] = bool
    ) -> None:
        def work() -> None:
            try:
                result = job()
                self._post(lambda: finish(lambda: then(result)))
            except Exception as error:
                self._post(partial(finish, partial(_reraise, error)))

        def finish(deliver: Callable[[], object]) -> None:
            self.running -= 1
            end()
            deliver()

        self.running += 1
        threading.Thread(target=work, daemon=True).start()

    def start(
        self, job: Callable[[], Result], then: Callable[[Result], object], end: Callable[[], object] = bool
    ) -> None:
        """`end` is called first, whether the job worked or not."""

        def when_loaded() -> Result:
            self.loaded.wait()
            return job()

        self._spawn(when_loaded, then, end)

    def value(
        self,
        slot: str,
        key: object,
        build: Callable[[], Result],
        *,
        quick: bool = False,
        stale_for: object = None,
    ) -> Result | str | None:
        """What `build` gives, or its refusal's message, or None while it is under way.

        A slot builds one thing at a time, so a held key does not queue up work. With `stale_for`,
        that owner's last value stands in meanwhile.
        """

        def built() -> Result | str:
            try:
                return build()
            except LabError as error:
                return str(error)

        def keep(value: Result | str) -> None:
            self._values[slot] = key, stale_for, value

        is_known = slot in self._values and self._values[slot][0] == key
        if not is_known and quick and self.loaded.is_set():
            keep(built())
        elif not is_known:
            if slot not in self._busy_slots:
                self._busy_slots.add(slot)
                self.start(built, keep, lambda: self._busy_slots.discard(slot))
            if stale_for is None or slot not in self._values or self._values[slot][1] is not stale_for:
                return None
        value: Result | str = self._values[slot][2]
        return value

    def keep_training(self, live: "TrainingSession", rested: Callable[[], object]) -> None:
        """Advance it until it is paused or done."""
        if live in self._training or not live.is_running:
            return
        recipe = live.experiment.recipe
        epochs = recipe.epochs if recipe.seeds > 1 else max(1, round(recipe.epochs / FRAMES))

        def frame() -> None:
            due = time.monotonic() + FRAME_SECONDS

            def is_time() -> bool:
                if (now := time.monotonic()) < self.last_key + KEY_SECONDS:
                    time.sleep(KEY_SECONDS)  # the key's answer goes first
                return now > due or not live.is_running

            live.advance(epochs if live.outcome else 0, is_time)
            self._post(bool)
            while not (is_time() or live.finished):
                time.sleep(0.005)

        def train() -> None:
            while live.is_running and not live.finished:
                frame()

        def stopped(_: None) -> None:
            live.is_running &= not live.finished
            if live.is_running:  # paused and resumed within one frame
                self.keep_training(live, rested)
            else:
                rested()

        self._training.add(live)
        self.start(train, stopped, lambda: self._training.discard(live))


def _reraise(error: Exception) -> None:
    raise error
