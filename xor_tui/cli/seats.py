"""`xor-tui seats`."""

import os
from argparse import Namespace

from xor_tui.classroom.public_keys import authorized_keys
from xor_tui.cli.output import tell
from xor_tui.log.store import home
from xor_tui.model.numbers import counted


def seats(options: Namespace) -> None:
    folder = home().absolute()
    # sshd passes neither variable on, so the lines themselves must name a folder that one of them chose.
    is_chosen = os.environ.get("XOR_TUI_HOME") or os.environ.get("XDG_DATA_HOME")
    lines = authorized_keys(options.folder, folder if is_chosen else None)
    print("\n".join(lines))
    tell(f"{counted(len(lines), 'key')}. The logs will be in {folder / 'seats'}")
