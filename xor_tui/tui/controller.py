"""What a widget may ask for: the lab, its look, background work, and doing things safely."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable

from textual.screen import Screen

from xor_tui.actions.ui import Ui, do_nothing
from xor_tui.charset import Charset
from xor_tui.errors import failure_of
from xor_tui.lab.lab import Lab
from xor_tui.log.draft import Draft
from xor_tui.plots.look import Look
from xor_tui.text import Span
from xor_tui.tui.jobs import Jobs
from xor_tui.tui.painter import Painter


class Controller(Painter, ABC):
    def __init__(self, lab: Lab, charset: Charset, look: Look, jobs: Jobs) -> None:
        super().__init__(charset, look)
        self.lab, self.jobs = lab, jobs
        self.message: Span | None = None  # until the next key
        self.is_working = False
        self._drafts: dict[str, Draft] = {}

    @property
    @abstractmethod
    def ui(self) -> Ui: ...

    @property
    @abstractmethod
    def has_room_for_a_frame(self) -> bool: ...

    @abstractmethod
    def open_menu(self) -> None: ...

    @abstractmethod
    def hold_keys_for(self, opening: Awaitable[object]) -> None: ...

    @abstractmethod
    def command(self, name: str) -> None: ...

    @abstractmethod
    def open(self, screen: Screen[None]) -> None: ...

    @abstractmethod
    def refused(self, error: Exception, *, may_move_focus: bool) -> None: ...

    @abstractmethod
    def follow(self) -> None:
        """Bring the screens up to date with the lab."""

    @abstractmethod
    def follow_letter(self) -> None:
        """The little of `follow` that a letter in a text needs."""

    def say(self, text: str, style: str = "good") -> None:
        self.message = text, style

    def attempt(
        self, act: Callable[[], object], *, may_move_focus: bool = True, is_edit: bool = False
    ) -> None:
        """Do something, say why if it fails, and show what has changed. No failure ends the lab."""
        revision = self.lab.saving.revision

        def follow() -> None:
            is_letter = is_edit and revision == self.lab.saving.revision
            (self.follow_letter if is_letter else self.follow)()

        for part in (act, follow):
            if failure := failure_of(part):
                self.refused(failure, may_move_focus=may_move_focus)

    def redraw(self) -> None:
        self.attempt(do_nothing)

    def draft(self, key: str) -> Draft:
        """One for each text, so that its undo outlives the widget that shows it."""
        if key not in self._drafts:
            self._drafts[key] = self.lab.draft(key)
        return self._drafts[key]
