"""What the main screen asks of each of its parts."""

from typing import TYPE_CHECKING

from xor_tui.text import Line
from xor_tui.tui.keys import Key

if TYPE_CHECKING:
    from xor_tui.tui.session import Session


class Panel:
    topic = ""  # its help
    keys: tuple[tuple[str, str], ...] = ()

    def __init__(self, session: "Session") -> None:
        self.session, self.lab = session, session.lab
        self.title = self.note = ""  # set by `lines`

    def lines(self, width: int, height: int, is_focused: bool) -> list[Line]:
        raise NotImplementedError

    def press(self, key: Key) -> bool:
        """Whether the key was used."""
        return False

    def settle(self) -> None:
        """Before the focus leaves or a command runs: take what was typed, or refuse it."""
