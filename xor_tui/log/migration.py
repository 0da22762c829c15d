"""Older logs.

Version 1 held results as the text that was shown, and copies of the built-in lessons. Up to version 2, a
written answer was never submitted: it counted as it stood.
"""

import re
import zlib
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import Struct, field
from msgspec.structs import asdict, replace

from xor_tui.errors import Refusal
from xor_tui.experiments.apply import Apply
from xor_tui.experiments.kinds import Experiment, Outcome
from xor_tui.experiments.run import Plan, Run
from xor_tui.experiments.train import Train
from xor_tui.experiments.values import Vector, written_vector
from xor_tui.lessons.answer import Answer
from xor_tui.lessons.loader import BENCH, BUILT_IN
from xor_tui.lessons.schema import Lesson
from xor_tui.log.record import EARLIER, MARKED, LessonRecord
from xor_tui.model.network import Frozen

# Steps that were once part of another.
SPLIT_OFF = {"training/steps/vary/met": ("training/steps/equal/met", "training/steps/identity/met")}

WRITTEN_KEY = re.compile(r"([^/]+)/(?:explanation|steps/([^/]+)/answers)/[^/]+")


class OldRun(Plan, frozen=True, kw_only=True):
    guesses: dict[str, str] = field(default_factory=dict)  # type: ignore[assignment]
    outcome: msgspec.Raw = field(default_factory=lambda: msgspec.Raw(b"{}"))


class _OldOutcome(Frozen, frozen=True):
    correct: int = 0
    total: int = 0
    facts: dict[str, str] = field(default_factory=dict)
    trained: dict[str, Any] | None = None


_vector = lru_cache(maxsize=4096)(written_vector)


def upgraded_run(old: OldRun) -> Run:
    """Nothing is computed again: a run keeps the result that its student saw."""
    try:
        outcome = _outcome(bytes(old.outcome))
    except (LookupError, ValueError) as error:
        raise ValueError(f"run {old.id} does not hold together") from error
    guesses = {fact: _vector(text) for fact, text in old.guesses.items()}
    fields: dict[str, Any] = asdict(old) | {"guesses": guesses, "outcome": outcome}
    if old.lesson == BENCH and old.experiment.given:
        fields["experiment"] = _imported(old.experiment)
    return Run(**fields, version=1)


def _imported(experiment: Experiment) -> Experiment:
    """Version 1 did not note what the bench's weights had been trained on."""
    return replace(experiment, is_imported=True) if isinstance(experiment, Apply | Train) else experiment


def upgraded_state(state: dict[str, str]) -> dict[str, str]:
    key = f"{BENCH}/experiment"
    try:
        on_bench = msgspec.json.decode(state.get(key, ""), type=Apply)
    except msgspec.DecodeError, Refusal:  # the bench then opens on its reference
        return state
    return state | {key: msgspec.json.encode(_imported(on_bench)).decode()}


@lru_cache(maxsize=4096)
def _outcome(content: bytes) -> Outcome:
    old = msgspec.json.decode(content, type=_OldOutcome)
    facts = {name: _vector(text) for name, text in old.facts.items()}
    fields: dict[str, Any]
    if old.trained is not None:
        fields = old.trained | {"kind": "training", "trained_rows": (old.correct, old.total)}
    elif "tables" in facts:
        fields = {"kind": "grid", "tables": facts["tables"]}
    elif "order" in facts:
        fields = {"kind": "order", "order": int(old.facts["order"])}
    elif "loss" in facts:
        fields = {"kind": "gradient"}
        fields |= {name.replace(" ", "_"): facts[name][0] for name in ("loss", "new loss", "new bias")}
    else:
        fields = _applied(facts, old)
    if "held out" in facts:
        fields["held_out"] = [int(count) for count in old.facts["held out"].split(" of ")]
    outcome: Outcome = msgspec.convert(msgspec.to_builtins(fields), Outcome)
    tally = outcome.tally
    if ((tally.correct, tally.total) if tally else (0, 0)) != (old.correct, old.total):
        return _as_claimed(outcome, old)
    return outcome


def _as_claimed(outcome: Struct, old: _OldOutcome) -> Outcome:
    """An accuracy at odds with its own counts is kept as the counts, so that `collect` finds it."""
    fields = msgspec.to_builtins(outcome) | {"confusion": (old.correct, old.total - old.correct, 0, 0)}
    claimed: Outcome = msgspec.convert(fields, Outcome)
    return claimed


def _applied(facts: dict[str, Vector], old: _OldOutcome) -> dict[str, Any]:
    names = [name.removeprefix("score ") for name in facts if name.startswith("score ")]
    rows = [
        {
            "name": name,
            "score": facts[f"score {name}"][0],
            "predicted": int(old.facts[f"class {name}"]),
            "before": facts.get(f"Wx {name}", ()),
            "hidden": facts.get(f"h {name}", ()),
            "output": facts.get(f"output {name}", [None])[0],
        }
        for name in names
    ]
    return {
        "kind": "network",
        "confusion": [int(count) for count in old.facts["confusion"].split()],
        "rows": rows,
        "collapsed": facts.get("collapsed"),
        "midpoint": facts["midpoint"] + facts["mean"] if "midpoint" in facts else None,
    }


def submissions(texts: dict[str, str], saved: str, runs: list[Run]) -> list[Answer]:
    """Each written answer, as if submitted at the last save. Every window gives it the same id."""
    time = saved or (runs[-1].time if runs else "")
    return [
        Answer(f"{zlib.crc32(key.encode()):016x}", time, field[1], field[2] or "", 1, "written", key, text)
        for key, text in texts.items()
        if text.strip() and (field := WRITTEN_KEY.fullmatch(key))
    ]


def credits(
    lessons: dict[str, Lesson], runs: list[Run], texts: dict[str, str], state: dict[str, str]
) -> dict[str, str]:
    """The state that keeps met what was met under the log's own copies, which held the keys."""
    found: dict[str, str] = {}
    written = submissions(texts, "", runs)
    for name, lesson in lessons.items():
        record = LessonRecord(lesson, runs, texts, state, written)
        for step in filter(record.is_met, lesson.steps):
            found |= record.credit(step, EARLIER if name in BUILT_IN else MARKED)
    for whole in found.keys() & SPLIT_OFF.keys():
        found |= dict.fromkeys(SPLIT_OFF[whole], " ".join(["1", *found[whole].split()[1:]]))
    return found
