"""Handing in between separate accounts, so that the instructor can read the work and classmates cannot."""

import getpass
import re
import stat
from pathlib import Path

from xor_tui.errors import Refusal
from xor_tui.files import write_new
from xor_tui.log.format import Log, encode, new_id


def reply_path(handed_in: Path) -> Path:
    return handed_in.with_name(f"{handed_in.stem}-comments.md")


def hand_in(log: Log, folder: Path) -> Path:
    if not folder.is_dir():
        raise Refusal(f"There is no folder {folder}. Ask your instructor for the hand-in folder.")
    # Set-group-id gives the copy the instructor's group; sticky stops classmates from removing it.
    mode = folder.stat().st_mode
    if not (mode & stat.S_ISGID and mode & stat.S_ISVTX) or mode & (stat.S_IROTH | stat.S_IRGRP):
        raise Refusal(
            f"{folder} would not keep your work from classmates. Its owner must run: chmod 3733 {folder}"
        )
    if not (log.runs or log.answers or any(log.texts.values())):
        raise Refusal("Your log is empty, so there is nothing to hand in.")
    account = re.sub(r"[^\w.-]", "_", getpass.getuser())
    path = folder / f"{account}-{new_id()}.json"
    write_new(path, encode(log, {}).decode())
    path.chmod(0o640)
    # The instructor cannot give a file away, so the student makes one that the instructor may write.
    write_new(reply_path(path), "Nothing has been returned yet.\n")
    reply_path(path).chmod(0o660)
    return path
