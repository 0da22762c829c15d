"""What an instructor has returned. It lies beside the log, and only the instructor's command writes it."""

from contextlib import suppress
from pathlib import Path

import msgspec

from xor_tui.errors import Refusal
from xor_tui.files import read_bytes
from xor_tui.log.journal import Journal
from xor_tui.model.network import Frozen

FILE = "returned.json"
MOST_MEGABYTES = 20


class Remark(Frozen, frozen=True):
    title: str
    prompt: str
    answer: str
    points: str
    comments: tuple[str, ...]
    model: str = ""  # the model answer, if it was held until now


class Returned(Frozen, frozen=True):
    time: str
    title: str
    points: tuple[tuple[str, int, int], ...]  # what for, how many, and out of how many
    remarks: tuple[Remark, ...]
    assignment: str = ""  # its id
    notes: tuple[str, ...] = ()  # on an adjustment, late work, and what is still to be marked


def read_returned(path: Path) -> list[Returned]:
    """One for each assignment. Release 0.3 wrote a single one."""
    with suppress(Refusal, msgspec.DecodeError):
        found = msgspec.json.decode(read_bytes(path, MOST_MEGABYTES), type=list[Returned] | Returned)
        return found if isinstance(found, list) else [found]
    return []


def returned_to(journal: Journal) -> list[Returned]:
    return read_returned(journal.store.path.with_name(FILE)) if journal.store else []
