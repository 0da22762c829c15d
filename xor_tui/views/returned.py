"""An instructor's points and comments, and what an instructor can see."""

from collections.abc import Sequence
from datetime import datetime

from xor_tui.lab.assigned import shown_time
from xor_tui.lab.returned import Returned
from xor_tui.views.documents.blocks import Block, Bullets, Heading, Para, Quote

SEEN_IN_SHORT = "Your instructor sees your progress, choices, hints and all that you write."
SEEN = (
    "Live: whether you are connected, your step, your time on it, your failed tries and your hints.",
    "Afterwards: your runs, choices and check-outs, and all that you write, cleared runs included.",
    "The projector shows how many chose each option. It shows no names, and nothing that you wrote.",
    "No other student can read your work, your points or your comments.",
)


def returned_blocks(returned: Returned, level: int) -> list[Block]:
    got, most = sum(part[1] for part in returned.points), sum(part[2] for part in returned.points)
    parts = ", ".join(f"{name} {own} of {possible}" for name, own, possible in returned.points if possible)
    when = returned.time and f" Returned on {shown_time(datetime.fromisoformat(returned.time))}."
    blocks: list[Block] = [
        Para(f"{returned.title}: {got} of {most} points", "bold"),
        Para(f"{parts.capitalize()}.{when}".lstrip(". ")),
        *map(Para, returned.notes),
    ]
    for remark in returned.remarks:
        title = f"{remark.title} ({remark.points})" if remark.points else remark.title
        blocks += [Heading(title, level), Para(remark.prompt, "dim"), Quote(remark.answer)]
        if remark.comments:
            blocks.append(Bullets(remark.comments))
        if remark.model:
            blocks.append(Para(f"A model answer: {remark.model}"))
    return blocks


def with_returned(report: Sequence[Block], returned: Sequence[Returned]) -> list[Block]:
    """The comments come first, after the report's title and the student's name."""
    if not returned:
        return list(report)
    blocks = [block for each in returned for block in returned_blocks(each, 3)]
    return [*report[:2], Heading("From your instructor", 2), *blocks, *report[2:]]
