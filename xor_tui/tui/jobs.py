"""Work that must not hold up the keyboard. Results come back on the screen's own thread."""

import gc
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from xor_tui.actions.ui import do_nothing
from xor_tui.errors import LabError
lazy from xor_tui.experiments.training_session import TrainingSession
lazy from xor_tui.views.pictures.preload import preload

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
        self._latest: TrainingSession | None = None

    def load_libraries(self) -> None:
        """numpy and plotext take as long as Textual itself, so they follow the first screen."""
        if self._is_loading:
            return
        self._is_loading = True

        def load() -> None:
            try:
                with suppress(LabError):  # the plot says what is missing
                    preload()
                gc.freeze()  # or a full collection walks all that was imported, in the middle of some key
            finally:
                self.loaded.set()

        self._spawn(load, do_nothing)

    def _spawn[Made](
        self, job: Callable[[], Made], then: Callable[[Made], object], end: Callable[[], object] = do_nothing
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

    def start[Made](
        self, job: Callable[[], Made], then: Callable[[Made], object], end: Callable[[], object] = do_nothing
    ) -> None:
        """`end` is called first, whether the job worked or not."""

        def when_loaded() -> Made:
            self.loaded.wait()
            return job()

        self._spawn(when_loaded, then, end)

    def value[Made](
        self,
        slot: str,
        key: object,
        build: Callable[[], Made],
        *,
        quick: bool = False,
        stale_for: object = None,
    ) -> Made | str | None:
        """What `build` gives, or its refusal's message, or None while it is under way.

        A slot builds one thing at a time, so a held key does not queue up work. With `stale_for`,
        that owner's last value stands in meanwhile.
        """

        def built() -> Made | str:
            try:
                return build()
            except LabError as error:
                return str(error)

        def keep(value: Made | str) -> None:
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
        value: Made | str = self._values[slot][2]
        return value

    def _let_a_key_pass(self) -> None:
        if time.monotonic() < self.last_key + KEY_SECONDS:
            time.sleep(KEY_SECONDS)

    def keep_training(self, session: TrainingSession, rested: Callable[[], object]) -> None:
        """Advance it until it is paused or done. The diagnosis follows the result."""
        self._latest = session
        if session in self._training:
            return

        def is_replaced() -> bool:
            self._let_a_key_pass()
            return self._latest is not session

        if not session.is_running:
            rested()
            if session.finished:
                self.start(lambda: session.diagnose(stop=is_replaced), do_nothing)
            return
        recipe = session.experiment.recipe
        epochs = recipe.epochs if recipe.seeds > 1 else max(1, round(recipe.epochs / FRAMES))

        def frame() -> None:
            due = time.monotonic() + FRAME_SECONDS

            def is_time() -> bool:
                self._let_a_key_pass()
                return time.monotonic() > due or not session.is_running

            session.advance(epochs if session.outcome else 0, is_time)
            self._post(do_nothing)
            while not (is_time() or session.finished):
                time.sleep(0.005)

        def train() -> None:
            while session.is_running:
                frame()

        def stopped(_: None) -> None:
            self.keep_training(session, rested)  # it may have been paused and resumed within one frame

        self._training.add(session)
        self.start(train, stopped, lambda: self._training.discard(session))


def _reraise(error: Exception) -> None:
    raise error
