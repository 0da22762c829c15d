"""`xor-tui seat`, which sshd runs. No other command loads the seat code, which needs POSIX."""

import os
from argparse import Namespace

from xor_tui.classroom import seat as seating
from xor_tui.log.store import home


def seat(options: Namespace) -> int:
    request = seating.request(os.environ.get("SSH_ORIGINAL_COMMAND", ""))
    log = seating.take(options.home or home(), options.id, is_brief=request.is_report)
    if request.is_report:
        from xor_tui.cli.report import report

        form = "html" if request.is_html else "markdown"
        report(
            Namespace(log=log, lesson=request.lesson, name=None, output=None, format=form), may_be_new=True
        )
        return 0
    from xor_tui.cli.open_lab import open_lab

    return open_lab(
        Namespace(log=log, lesson=request.lesson, plain=request.is_plain, ascii=request.is_ascii),
        is_seat=True,
    )
