"""What the main screen asks of each of its parts."""

from collections.abc import Sequence

type Keys = Sequence[tuple[str, str]]  # each key's name, and what it does


class Panel:
    topic = ""  # its help
    caption = ""
    enter = ""  # what Enter does here, if not what it does for the moment
    keys: Keys = ()

    def follow(self) -> None:
        """Bring what is shown up to date with the lab."""

    def settle(self) -> None:
        """Before the focus leaves or a command runs: take what was typed, or refuse it."""

    def watch_has_focus(self, _: bool) -> None:
        """The title shows the focus, so Textual need not work out the widget's styles again."""
