"""`xor-tui report`."""

from argparse import Namespace
from collections.abc import Mapping, Sequence

from xor_tui.cli.logs import open_journal
from xor_tui.cli.output import print_utf8, tell
from xor_tui.errors import Refusal
from xor_tui.files import write_new
from xor_tui.lab.assigned import Assigned, open_part
from xor_tui.lab.course import NAME
from xor_tui.lab.library import lesson_files
from xor_tui.lab.returned import returned_to
from xor_tui.lessons.loader import find_lesson
from xor_tui.lessons.schema import Lesson
from xor_tui.views.documents.markdown import to_markdown
from xor_tui.views.report import whole as views
from xor_tui.views.returned import with_returned
lazy from xor_tui.views.documents.html import to_html


def report(
    options: Namespace,
    *,
    may_be_new: bool = False,
    masters: Mapping[str, Lesson] | None = None,
    assignments: Sequence[Assigned] = (),
) -> None:
    """A seat is given its class's `masters`. Anyone else's are looked for where their log last saw them."""
    journal = open_journal(options.log)
    assert journal.store
    if options.log and not may_be_new and not journal.store.is_begun:
        raise Refusal(f"There is no log at {options.log}.")
    if options.name:
        journal.write(NAME, options.name)
        if not journal.close():
            tell(f"The name is in this report, but could not be saved: {journal.problem}.")
    elif not journal.text(NAME):
        tell(
            "The report has no name yet. Give it in the lab's menu"
            + ("." if masters else ", or with --name.")
        )
    only = options.lesson or ""
    masters = dict(lesson_files(journal.log) if masters is None else masters)
    if only and only not in journal.log.lessons:
        named = find_lesson(only)
        only, masters[named.id] = named.id, named
    is_named_html = bool(options.output) and options.output.suffix.lower() in (".html", ".htm")
    is_html = options.format == "html" if options.format else is_named_html
    blocks = views.report(
        open_part(journal.log, assignments),
        only,
        masters,
        brief=options.brief,
        full=options.full,
        illustrated=is_html,
    )
    text = (to_html if is_html else to_markdown)(with_returned(blocks, returned_to(journal)))
    if not options.output or str(options.output) == "-":
        print_utf8(text)
    elif options.output.resolve() in (journal.store.path, journal.store.copy_path):
        raise Refusal("That is the log itself. Choose another name for the report.")
    else:
        write_new(options.output, text, replace=options.force)
        tell(f"Wrote {options.output.absolute()}")
