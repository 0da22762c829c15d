"""Reading with a size limit, and writing without losing what was there."""

import os
import stat
from contextlib import suppress
from pathlib import Path

lazy from chardet import detect

from xor_tui.errors import LabError, Refusal

MEGABYTE = 1_000_000
SPARE = ".xor-tui-*.tmp"  # what a file is called until it is whole


def user_path(typed: str) -> Path:
    """A path as typed at a prompt, where no shell has expanded `~` or removed quotes."""
    name = typed.strip().strip("\"'")
    if not name or "\0" in name:
        raise Refusal("Type a file name.")
    return Path(os.path.expanduser(name)).absolute()  # noqa: PTH111  (Path.expanduser raises on ~nobody)


def read_bytes(path: Path, megabytes: int) -> bytes:
    limit = megabytes * MEGABYTE
    try:
        with path.open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > limit
            # In pieces: one read(limit) would reserve the whole limit for a small file.
            content = bytearray()
            while not too_large and (piece := file.read(1 << 18)):
                content += piece
                too_large = len(content) > limit
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from error
    if too_large:
        raise Refusal(f"{path} is larger than the limit of {megabytes} MB.")
    return bytes(content)


def decode(content: bytes, path: Path) -> str:
    """The text of a file saved as UTF-8, UTF-16 or Windows-1252."""
    if content.isascii() and b"\0" not in content:  # the detector is slow to load
        return content.decode()
    # One code page only: given two, a lone é is as often read as Cyrillic.
    encodings = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"]
    # All of it: the only accent may be in the last row.
    encoding = detect(content, max_bytes=len(content) + 1, include_encodings=encodings)["encoding"]
    if encoding is None or "\0" in (text := content.decode(encoding, "replace")):
        raise Refusal(f"{path} is not a text file. Save it as plain text (for a table, as CSV) in UTF-8.")
    return text


def read_text(path: Path, megabytes: int) -> str:
    """A JSON or TOML file: both are UTF-8 by definition."""
    return utf8_text(read_bytes(path, megabytes), path)


def utf8_text(content: bytes, path: Path) -> str:
    advice = f"{path} is not UTF-8 text. Save it as UTF-8, and try again."
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Refusal(advice) from error
    if "\0" in text:  # as in UTF-16 with no byte order mark
        raise Refusal(advice)
    return text


def _privately(name: str, flags: int) -> int:
    return os.open(name, flags, 0o600)


def _sync_folder(folder: Path) -> None:
    """A file's new name is on disk only when its folder is."""
    with suppress(OSError):  # Windows cannot open a folder, nor can a student open the hand-in folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def replace_file(path: Path, content: bytes, *, durable: bool = True, mode: int = 0o600) -> os.stat_result:
    """Swap in a new file in one step. Returns its status, whatever has happened to the name since."""
    spare = path.with_name(SPARE.replace("*", os.urandom(8).hex()))
    try:
        with open(spare, "xb", opener=_privately) as file:
            file.write(content)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        with suppress(OSError):  # not every file system has modes
            spare.chmod(mode)
        status = spare.stat()
        spare.replace(path)
    finally:
        spare.unlink(missing_ok=True)
    if durable:
        _sync_folder(path.parent)
    return status


def free_name(path: Path) -> Path:
    """`path`, or the first of name-2, name-3, ... that does not exist."""
    candidate, number = path, 1
    while os.path.lexists(candidate):
        number += 1
        candidate = path.with_name(f"{path.stem}-{number}{path.suffix}")
    return candidate


def write_new(path: Path, text: str, *, replace: bool = False) -> None:
    """Write a file that the user asked for. An existing one goes only with `replace`."""
    content = text.encode("utf-8", "replace")
    try:
        if replace and path.is_file():
            replace_file(path.resolve(), content, mode=stat.S_IMODE(path.stat().st_mode))
            return
        flag = "wb" if replace else "xb"
        with open(path, flag, opener=_privately) as file:
            try:
                file.write(content)
                file.flush()
                if path.is_file():  # not a pipe or a terminal
                    os.fsync(file.fileno())
                    _sync_folder(path.parent)
            except OSError:
                if not replace:
                    path.unlink()  # half a report must not pass for a whole one
                raise
    except FileExistsError as error:
        raise Refusal(f"{path} already exists and was left as it is. Choose another name.") from error
    except OSError as error:
        raise LabError(f"Cannot write {path}: {error.strerror}.") from error
