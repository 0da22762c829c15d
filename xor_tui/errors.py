"""The errors that users are meant to read."""


class LabError(Exception):
    """Something failed, and the message says what in plain words."""

    exit_status = 1


class Refusal(LabError):
    """Input was refused, and nothing was changed."""

    exit_status = 2


def quoted(text: str, limit: int = 30) -> str:
    """A user's text, short enough to sit inside a message."""
    return repr(text if len(text) <= limit else text[: limit - 3] + "...")
