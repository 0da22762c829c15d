"""`xor-tui hand-in`."""

from argparse import Namespace

from xor_tui.classroom.hand_in import hand_in as hand_over
from xor_tui.classroom.hand_in import reply_path
from xor_tui.cli.logs import open_journal
from xor_tui.cli.output import tell


def hand_in(options: Namespace) -> None:
    path = hand_over(open_journal(options.log).log, options.folder)
    tell(f"Your instructor can read all of your log, and will write comments into {reply_path(path)}")
    tell(f"Handed in as {path}")
