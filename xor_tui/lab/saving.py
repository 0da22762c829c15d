"""All that an interface may know of the log's file, and ask of it. The work itself goes through `Lab`."""

from collections.abc import Callable
from typing import Literal, Protocol


class Saving(Protocol):
    revision: int  # moves with every change but a letter
    problem: str  # why the last save failed
    on_save: Callable[[], object]

    @property
    def status(self) -> Literal["saved", "saving", "failed"]: ...

    def save(self) -> bool: ...

    def catch_up(self) -> None:
        """Take in what another window has saved."""

    def take_notice(self) -> str: ...
