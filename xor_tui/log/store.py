"""One log on disk, with its lock and its last good copy."""

import errno
import os
import time
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path

lazy from filelock import FileLock, SoftFileLock
lazy from platformdirs import user_data_path

from xor_tui.errors import Refusal
from xor_tui.files import MEGABYTE, SPARE, free_name, read_bytes, replace_file
from xor_tui.log.ancestry import Version, is_stale_copy
from xor_tui.log.format import MOST_MEGABYTES, Log, decode, encode, older_version

LOCK_SECONDS = 2
NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP)
ABANDONED_SECONDS = 3600  # a half-written file of this age was left by a process that was killed
type Stamp = tuple[int, ...]  # changes when its file does; empty if there is no file


def home() -> Path:
    if folder := os.environ.get("XOR_TUI_HOME"):
        return Path(folder)
    return user_data_path("xor-tui", appauthor=False)


def _stamp(status: os.stat_result) -> Stamp:
    return status.st_ino, status.st_mtime_ns, status.st_size


def _stamp_of(path: Path) -> Stamp:
    try:
        return _stamp(path.stat())
    except FileNotFoundError, NotADirectoryError:
        return ()
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from error


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def _recovery_of(path: Path) -> Path:
    return path.with_name(f"{path.stem}-recovered{path.suffix}")


def _is_begun(path: Path) -> bool:
    return any(map(os.path.isfile, (path, _beside(path, ".bak"))))  # never raises, unlike Path.is_file


def _goes_on_elsewhere(path: Path) -> bool:
    """A recovery may have been damaged in its turn, and then deleted."""
    first = _recovery_of(path)
    return _is_begun(first) or _is_begun(_recovery_of(first))


def _content_or_nothing(path: Path) -> bytes:
    with suppress(Refusal):
        return read_bytes(path, MOST_MEGABYTES)
    return b""


def _log_or_none(content: bytes) -> Log | None:
    with suppress(Refusal):
        return decode(content)
    return None


@dataclass(frozen=True)
class Found:
    log: Version | None  # None if the file is missing
    copies: list[Version]  # these may hold work that the file lacks


class Store:
    def __init__(self, path: Path | None = None) -> None:
        self.path = Path(os.path.realpath(path or home() / "log.json"))
        self.left_behind: Path | None = None
        self._unread: list[Path] = []
        self._seen: tuple[Stamp, Stamp] | None = None  # of the log and its copy
        self._is_copy_foreign = False
        self._original = b""  # the file as read, if saving will change its version
        self._run_lines: dict[str, bytes] = {}
        self._follow_recovery()

    @property
    def copy_path(self) -> Path:
        return _beside(self.path, ".bak")

    @property
    def is_begun(self) -> bool:
        return _is_begun(self.path)

    def move_on(self) -> None:
        """Leave an unreadable log exactly as it is, and go on in a file beside it."""
        self._unread += [self.path, self.copy_path]
        self.left_behind, self.path, self._seen = self.path, _recovery_of(self.path), None

    def _follow_recovery(self) -> None:
        while _goes_on_elsewhere(self.path):
            self.move_on()

    def locked(self) -> AbstractContextManager[object]:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            # Its own fallback misses ENOLCK, and prints a warning over the screen.
            lock = FileLock(_beside(self.path, ".lock"), mode=0o600, fallback_to_soft=False)
            return lock.acquire(LOCK_SECONDS, 0.005)
        except OSError as error:
            if error.errno not in NO_LOCKS:
                raise
        # This file system has no locks, as with some NFS homes, so a file's existence stands in.
        marker = _beside(self.path, ".busy")
        with suppress(TimeoutError):
            return SoftFileLock(marker, mode=0o600).acquire(LOCK_SECONDS, 0.005)
        marker.unlink(missing_ok=True)  # its owner was killed
        return SoftFileLock(marker, mode=0o600).acquire(LOCK_SECONDS, 0.005)

    def _stamps(self) -> tuple[Stamp, Stamp]:
        return _stamp_of(self.path), _stamp_of(self.copy_path)

    @property
    def is_as_last_seen(self) -> bool:
        """Whether the log's file is the one that was last read or written here."""
        with suppress(Refusal):
            return self._seen is not None and _stamp_of(self.path) == self._seen[0]
        return False

    def read_if_changed(self) -> Found | None:
        self._follow_recovery()
        stamps = self._stamps()
        if stamps == self._seen:
            return None
        exists, has_copy = map(bool, stamps)
        if exists and not self.path.is_file():
            raise Refusal(f"{self.path} is not a file. Name a log file, such as log.json.")
        # The copy is written last and read first, so that a save under way never shows it ahead.
        copy_content = _content_or_nothing(self.copy_path)
        content = read_bytes(self.path, MOST_MEGABYTES) if exists else b""
        log = decode(content) if content or (exists and has_copy) else None
        source = content or copy_content  # a deleted log goes on from its copy
        self._original = source if older_version(source) else b""

        copies = [_log_or_none(_content_or_nothing(path)) for path in self._unread]
        self._is_copy_foreign = False
        if copy_content and copy_content != content:
            copy = _log_or_none(copy_content)
            self._is_copy_foreign = copy is None or (log is not None and copy.id != log.id)
            if not self._is_copy_foreign:
                copies.append(copy)
        self._seen, self._unread = stamps, []
        useful = [copy for copy in copies if copy and not (log and is_stale_copy(copy, log))]
        return Found(Version.of(log) if log else None, [Version.of(copy) for copy in useful])

    def last_good_copy(self) -> Log | None:
        return _log_or_none(_content_or_nothing(self.copy_path))

    def write(self, version: Version) -> None:
        """The caller holds the lock, and has taken in what was there."""
        content = encode(version.stored, self._run_lines)
        if len(content) > MOST_MEGABYTES * MEGABYTE:
            raise Refusal(f"the log has reached its limit of {MOST_MEGABYTES} MB")
        if self._is_copy_foreign:  # all that is left of a log that another has replaced
            with suppress(FileNotFoundError):
                self.copy_path.rename(free_name(_beside(self.path, ".deleted")))
            self._is_copy_foreign = False
        if self._original:
            kept = _beside(self.path, f".v{older_version(self._original)}")
            if _content_or_nothing(kept) != self._original:
                replace_file(free_name(kept), self._original)
            self._original = b""
        written = _stamp(replace_file(self.path, content))
        self._seen = written, _stamp_of(self.copy_path)
        with suppress(OSError):  # the log itself is safe
            self._seen = written, _stamp(replace_file(self.copy_path, content, durable=False))

    def sweep(self) -> None:
        with suppress(OSError):
            for spare in self.path.parent.glob(SPARE):
                if time.time() - spare.stat().st_mtime > ABANDONED_SECONDS:
                    spare.unlink()
