"""`xor-tui seats` and `xor-tui seat`."""

import os
from argparse import Namespace

from xor_tui.classroom import seat as seating
from xor_tui.cli.output import tell
from xor_tui.model.numbers import counted


def seats(options: Namespace) -> None:
    from xor_tui.classroom.public_keys import authorized_keys

    lines = authorized_keys(options.folder)
    print("\n".join(lines))
    tell(f"{counted(len(lines), 'key')}. The logs will be in {seating.seats_folder()}")


def seat(options: Namespace) -> int:
    request = seating.request(os.environ.get("SSH_ORIGINAL_COMMAND", ""))
    log = seating.take(options.id, is_brief=request.is_report)
    if request.is_report:
        from xor_tui.cli.report import report

        report(Namespace(log=log, lesson=request.lesson, name=None, output=None), may_be_new=True)
        return 0
    from xor_tui.cli.open_lab import open_lab

    return open_lab(
        Namespace(log=log, lesson=request.lesson, plain=request.is_plain, ascii=request.is_ascii),
        is_seat=True,
    )
