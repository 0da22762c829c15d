"""One log on disk, with its lock and its last good copy."""

import os
from contextlib import AbstractContextManager
from pathlib import Path

from xor_tui.errors import Refusal
from xor_tui.files import MEGABYTE, free_name, read_bytes, replace_file
from xor_tui.log.format import MOST_MEGABYTES, Log, decode, encode

LOCK_SECONDS = 2


def home() -> Path:
    if folder := os.environ.get("XOR_TUI_HOME"):
        return Path(folder)
    from platformdirs import user_data_path

    return user_data_path("xor-tui", appauthor=False)


def _stamp(status: os.stat_result) -> tuple[int, ...]:
    return status.st_ino, status.st_mtime_ns, status.st_size


def _recovery_of(path: Path) -> Path:
    return path.with_name(f"{path.stem}-recovered{path.suffix}")


class Store:
    def __init__(self, path: Path | None = None) -> None:
        self.path = Path(os.path.realpath(path or home() / "log.json"))
        self.left_behind: Path | None = None
        while os.path.isfile(_recovery_of(self.path)):  # noqa: PTH113  (never raises, unlike Path.is_file)
            self.move_on()
        self._seen: tuple[int, ...] | None = None
        self._run_lines: dict[str, bytes] = {}

    def _beside(self, suffix: str) -> Path:
        return self.path.with_name(self.path.name + suffix)

    def move_on(self) -> None:
        """Leave an unreadable log exactly as it is, and go on in a file beside it."""
        self.left_behind, self.path, self._seen = self.path, _recovery_of(self.path), None

    def locked(self) -> AbstractContextManager[object]:
        from filelock import FileLock

        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self._beside(".lock"), mode=0o600).acquire(LOCK_SECONDS, poll_interval=0.005)

    def read_if_changed(self) -> Log | None:
        try:
            status = self.path.stat()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise Refusal(f"Cannot read {self.path}: {error.strerror}.") from error
        if not self.path.is_file():
            raise Refusal(f"{self.path} is not a file. Name a log file, such as log.json.")
        if _stamp(status) == self._seen or (not status.st_size and not self._beside(".bak").exists()):
            return None
        log = decode(read_bytes(self.path, MOST_MEGABYTES))
        self._seen = _stamp(status)
        return log

    def last_good_copy(self) -> Log | None:
        try:
            return decode(read_bytes(self._beside(".bak"), MOST_MEGABYTES))
        except Refusal:
            return None

    def write(self, log: Log) -> bytes:
        content = encode(log, self._run_lines)
        if len(content) > MOST_MEGABYTES * MEGABYTE:
            raise Refusal(f"the log has reached its limit of {MOST_MEGABYTES} MB")
        if not self.path.exists() and self._beside(".bak").exists():  # all that is left of a deleted log
            self._beside(".bak").rename(free_name(self._beside(".deleted")))
        replace_file(self.path, content)
        self._seen = _stamp(self.path.stat())
        return content

    def keep_copy(self, content: bytes) -> None:
        replace_file(self._beside(".bak"), content, durable=False)
