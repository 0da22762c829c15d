"""How one set-up differs from another."""

from dataclasses import dataclass
from functools import lru_cache

from xor_tui.data.source import Cloud, CsvFile, Source, source_name
from xor_tui.errors import Refusal
from xor_tui.experiments.kinds import Experiment
from xor_tui.lessons.schema import Lesson
from xor_tui.model.network import Network, activation_title
from xor_tui.model.numbers import parse, show


@dataclass(frozen=True)
class Change:
    name: str
    label: str
    before: str
    after: str


def labelled(lesson: Lesson, name: str, value: str) -> tuple[str, str]:
    """A setting's label and its value as shown, even if the lesson no longer has that knob."""
    try:
        return lesson.knobs[name].label, lesson.knobs[name].shown(value)
    except KeyError, Refusal:
        return name, value


def setting_changes(lesson: Lesson, before: dict[str, str], after: dict[str, str]) -> list[Change]:
    changes = []
    for name, value in after.items():
        if name in before and before[name] != value:
            label, old = labelled(lesson, name, before[name])
            changes.append(Change(name, label, old, labelled(lesson, name, value)[1]))
    return changes


def experiment_changes(before: Experiment, after: Experiment) -> list[Change]:
    """For the bench, where every entry is a setting."""
    old, new = _entries(before), _entries(after)
    return [
        Change(name, name, _shown(old[name]), _shown(value))
        for name, value in new.items()
        if name in old and old[name] != value
    ]


def _shown(value: str) -> str:
    try:
        return show(parse(value))
    except Refusal:
        return activation_title(value)


def describe_data(data: Source) -> str:
    if isinstance(data, Cloud):
        held_out = f", {data.hold_out * 100:g}% held out" if data.hold_out else ""
        return f"{data.name} ({data.points:,} points, noise {data.noise:g}, seed {data.seed}{held_out})"
    if isinstance(data, CsvFile):
        return (
            f"{source_name(data)} ({', '.join(data.columns)}; {data.label} "
            f"{data.positive}/{data.negative}; {data.sha256[:8]})"
        )
    return data


def weight_name(layer: int, unit: int, source: int | None) -> str:
    return f"layer {layer + 1} unit {unit + 1} " + ("bias" if source is None else f"weight {source + 1}")


@lru_cache(maxsize=16)
def _entries(experiment: Experiment) -> dict[str, str]:
    found = {"data": describe_data(experiment.source)} if experiment.source else {}
    given = experiment.given
    return experiment.choices() | found | (_network_entries(given.network) if given else {})


def _network_entries(network: Network) -> dict[str, str]:
    found = {"shape": network.shape, "features": ", ".join(network.features) or "none"}
    for depth, layer in enumerate(network.layers):
        found[f"layer {depth + 1} activation"] = layer.activation
        for unit, row in enumerate(layer.weights):
            found[f"layer {depth + 1} unit {unit + 1}"] = "off" if unit + 1 in layer.off else "on"
            found |= {weight_name(depth, unit, source): weight for source, weight in enumerate(row)}
            found[weight_name(depth, unit, None)] = layer.bias[unit]
    return found
