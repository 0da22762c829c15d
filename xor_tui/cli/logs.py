"""Opening the log for a command, and saying so when it cannot be saved."""

import sys
from contextlib import suppress
from pathlib import Path
lazy import tempfile

from xor_tui.errors import LabError
from xor_tui.files import write_new
from xor_tui.log.format import UnreadableLog, encode
from xor_tui.log.journal import Journal
from xor_tui.log.store import Store
from xor_tui.model.numbers import counted
lazy from xor_tui.cli.output import print_utf8, tell
lazy from xor_tui.views.documents.markdown import to_markdown
lazy from xor_tui.views.report.whole import report


def open_journal(path: Path | None, *, can_ask: bool = False) -> Journal:
    store = Store(path)
    try:
        journal = Journal(store)
    except UnreadableLog as error:
        problem = f"The log {store.path} {error}. It is kept as it is."
        copy = store.last_good_copy()
        offer = (
            f"its last good copy ({counted(len(copy.runs), 'run')})"
            if copy
            else "an empty log (it has no good copy)"
        )
        if not can_ask:
            way_on = f"Open the lab to go on from {offer}, or name another log with --log."
            raise UnreadableLog(f"{problem} {way_on}") from error
        tell(f"{problem}\nGo on in a new file beside it, from {offer}? [Y/n]")
        answer = sys.stdin.readline()
        if not answer or answer.strip().lower() not in ("", "y", "yes"):
            raise UnreadableLog("Nothing was changed.") from error
        return Journal.from_last_good_copy(store)
    if store.left_behind and store.left_behind.exists():
        journal.notify(
            f"{store.left_behind.name} once could not be read, so your work goes on in {store.path.name}."
        )
    if not can_ask and (notice := journal.take_notice()):  # a command has no later place to say it
        tell(notice)
    return journal


def close_journal(journal: Journal, *, may_write_elsewhere: bool = True, after_screen: bool = False) -> int:
    """Save, or else get the work out some other way. Returns the exit status."""
    is_saved = journal.close()
    # On the screen, the next letter typed may have taken a notice away unread.
    if notice := "\n".join(dict.fromkeys(journal.notices)) if after_screen else journal.take_notice():
        with suppress(OSError):  # the terminal may be gone
            tell(notice)
    if is_saved:
        return 0
    tell(f"The log could not be saved: {journal.problem}.")
    if may_write_elsewhere:
        try:
            rescue = Path(tempfile.mkdtemp(prefix="xor-tui-")) / "log.json"
            write_new(rescue, encode(journal.log, {}).decode())
        except OSError, LabError:
            pass
        else:
            tell(f"A full copy is in {rescue}. Move it somewhere safe, and open it with --log.")
            return 1
    tell("Your report follows, so that you can copy it.")
    print_utf8(to_markdown(report(journal.log, full=True)))
    sys.stdout.flush()
    return 1
