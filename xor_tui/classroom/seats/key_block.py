"""A class's own block of an authorized_keys file. Every other line stays as it is."""

import os
import stat
from pathlib import Path

from xor_tui.classroom.folder import follow_owner
from xor_tui.classroom.seats.public_keys import AuthorizedKey, is_line_for
from xor_tui.errors import Refusal
from xor_tui.files import read_bytes, replace_file


def write_block(path: Path, lines: list[AuthorizedKey], home: Path | None) -> None:
    """The class's lines are known by their command, so those that were once appended move into it too."""
    path = path.resolve()
    name = f"xor-tui seats for {home or 'the default class'}"
    begin, end = f"# BEGIN {name}", f"# END {name}"
    old = read_bytes(path, 20).decode("utf-8", "surrogateescape").split("\n") if path.exists() else []
    others = [line for line in old if line not in (begin, end) and not is_line_for(home, line)]
    taken = {word for line in others if not line.lstrip().startswith("#") for word in line.split()}
    if shadowed := [each.file.name for each in lines if each.key.split()[1] in taken]:
        raise Refusal(
            f"{path} has another line with the key of {', '.join(shadowed)}, and sshd uses only the first. "
            "Remove that line, or ask for a second key. Nothing was changed."
        )
    before = path.stat() if old else None
    if not path.parent.exists():
        path.parent.mkdir(mode=0o700)
        follow_owner(path.parent)
    kept = others[:-1] if others[-1:] == [""] else others
    text = "\n".join([*kept, begin, *(each.text for each in lines), end, ""])
    mode = stat.S_IMODE(before.st_mode) & 0o644 if before else 0o600  # sshd ignores one that others may write
    replace_file(path, text.encode("utf-8", "surrogateescape"), mode=mode)
    if before and os.geteuid() == 0:
        os.chown(path, before.st_uid, before.st_gid)
    else:
        follow_owner(path)
