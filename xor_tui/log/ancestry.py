"""Which saves a copy of the log has seen, so that an older copy is never taken for a deletion.

Each window numbers its saves. A copy lists the last save that it has seen of each window (a version
vector), and the save that last changed each entry. A deleted entry keeps its line in that list.
"""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, field

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from xor_tui.log.format import SAVED, Log
from xor_tui.log.merge import merge_text, united

ANCESTRY = "ancestry"  # its key in `state`
type Save = tuple[str, int]  # a window, and its count


class Ancestry(Struct, frozen=True):
    saves: dict[str, int] = {}
    texts: dict[str, Save] = {}
    state: dict[str, Save] = {}

    def has_seen(self, save: Save | None) -> bool:
        return save is None or self.saves.get(save[0], 0) >= save[1]


@dataclass(frozen=True)
class Version:
    """The log as one save left it."""

    log: Log = field(default_factory=Log)
    ancestry: Ancestry = field(default_factory=Ancestry)

    @classmethod
    def of(cls, stored: Log) -> Version:
        log = stored.copy()
        try:
            return cls(log, msgspec.json.decode(log.state.pop(ANCESTRY, ""), type=Ancestry))
        except msgspec.DecodeError:  # it has none, so its content stands for one save of its own
            content = msgspec.json.encode([log.id, log.texts, log.state])
            return cls().followed_by(log, (f"{zlib.crc32(content):08x}", 1))

    @property
    def stored(self) -> Log:
        ancestry = msgspec.json.encode(self.ancestry).decode()
        return replace(self.log, state=self.log.state | {ANCESTRY: ancestry})

    def descends_from(self, other: Version) -> bool:
        return all(map(self.ancestry.has_seen, other.ancestry.saves.items()))

    def followed_by(self, log: Log, save: Save) -> Version:
        def changed(old: dict[str, str], new: dict[str, str]) -> dict[str, Save]:
            return {key: save for key in old | new if old.get(key, "") != new.get(key, "")}

        window, count = save
        return Version(
            log,
            Ancestry(
                self.ancestry.saves | {window: count},
                self.ancestry.texts | changed(self.log.texts, log.texts),
                self.ancestry.state | changed(self.log.state, log.state),
            ),
        )


def join(ours: Version, theirs: Version, save: Save) -> Version:
    """Everything in either that the other has not knowingly replaced. `save` marks what had to be merged."""
    if theirs.descends_from(ours):
        return theirs
    if ours.descends_from(theirs):
        return ours

    def table(name: str, keep_both: Callable[[str, str], str]) -> tuple[dict[str, str], dict[str, Save]]:
        our_values, their_values = getattr(ours.log, name), getattr(theirs.log, name)
        our_saves, their_saves = getattr(ours.ancestry, name), getattr(theirs.ancestry, name)
        values, saves = {}, {}
        for key in our_values | their_values | our_saves | their_saves:
            ours_is_new = not theirs.ancestry.has_seen(our_saves.get(key))
            theirs_is_new = not ours.ancestry.has_seen(their_saves.get(key))
            if ours_is_new == theirs_is_new:
                values[key] = keep_both(our_values.get(key, ""), their_values.get(key, ""))
                is_same_save = key in our_saves and our_saves[key] == their_saves.get(key)
                saves[key] = our_saves[key] if is_same_save else save
            elif ours_is_new:
                values[key], saves[key] = our_values.get(key, ""), our_saves[key]
            else:
                values[key], saves[key] = their_values.get(key, ""), their_saves[key]
        return values, saves

    texts, text_saves = table("texts", lambda mine, other: merge_text("", mine, other))
    # Of two attempt numbers or two times, this is the later; of two settings, either will do.
    state, state_saves = table("state", lambda *values: max(values, key=lambda value: (len(value), value)))
    counts = sorted([*ours.ancestry.saves.items(), *theirs.ancestry.saves.items(), save])
    log = replace(
        theirs.log,
        texts=texts,
        state=state,
        lessons=theirs.log.lessons | ours.log.lessons,
        runs=united(ours.log.runs, theirs.log.runs),
        answers=united(ours.log.answers, theirs.log.answers),
    )
    return Version(log, Ancestry(dict(counts), text_saves, state_saves))


def is_stale_copy(copy: Log, log: Log) -> bool:
    """Without an ancestry, only the clock tells that a copy is behind its log."""
    return ANCESTRY not in copy.state and copy.state.get(SAVED, "") <= log.state.get(SAVED, "")
