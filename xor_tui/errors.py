"""The errors that users are meant to read."""

import os
from collections.abc import Callable


class LabError(Exception):
    """Something failed, and the message says what in plain words."""

    exit_status = 1


class Refusal(LabError):
    """Input was refused, and nothing was changed."""

    exit_status = 2


def quoted(text: str, limit: int = 30) -> str:
    """A user's text, short enough to sit inside a message."""
    return repr(text if len(text) <= limit else text[: limit - 3] + "...")


def unexpected(error: Exception) -> str:
    """What to tell a user about a fault of the lab's own. Under XOR_TUI_DEBUG it is raised again."""
    if os.environ.get("XOR_TUI_DEBUG"):
        raise error
    return f"Internal error ({type(error).__name__}: {error}). XOR_TUI_DEBUG=1 shows where."


def failure_of(act: Callable[[], object]) -> LabError | OSError | None:
    """Do something that must not end the program. What went wrong is fit to be shown."""
    try:
        act()
    except (LabError, OSError) as error:
        return error
    except Exception as error:
        return LabError(unexpected(error))
    return None
