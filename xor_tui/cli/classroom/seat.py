"""`xor-tui seat`, which sshd runs. No other command loads the seat code, which needs POSIX."""

import os
from argparse import Namespace
from functools import partial

from xor_tui.classroom.folder import ClassFolder
from xor_tui.classroom.seats import restrictions
from xor_tui.log.store import home
lazy from xor_tui.classroom.seats.seated_lab import seat_assignments, seated_lab
lazy from xor_tui.cli.classroom.board import board, mark
lazy from xor_tui.cli.open_lab import open_lab
lazy from xor_tui.cli.report import report


def seat(options: Namespace) -> int:
    place = options.home or home()
    folder = ClassFolder(place / "seats")
    command = os.environ.get("SSH_ORIGINAL_COMMAND", "")
    if options.staff:
        asked = restrictions.staff_request(command, folder.path)
        return mark(asked, options.id) if asked.command == "mark" else board(asked)
    request = restrictions.request(command, folder.masters)
    log = restrictions.take(place, options.id, is_brief=request.is_report)
    if request.is_report:
        shape = {"format": "html" if request.is_html else "markdown", "brief": False, "full": request.is_full}
        report(
            Namespace(log=log, lesson=request.lesson, name=None, output=None, **shape),
            may_be_new=True,
            masters=folder.masters,
            assignments=seat_assignments(folder, log.parent),
        )
        return 0
    return open_lab(
        Namespace(log=log, lesson=None, plain=request.is_plain, ascii=request.is_ascii),
        partial(seated_lab, folder, options.id, request.lesson, request.is_plain),
        may_start_at_home=not request.lesson,
    )
