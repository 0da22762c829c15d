"""The bench: a workspace whose knobs reach every part of the network, the data and the training."""

from functools import cached_property, lru_cache
from typing import override

import msgspec
from msgspec.structs import replace

from xor_tui.data.source import Cloud, Source, built_in, checked_source, input_names, source_name
from xor_tui.errors import Refusal
from xor_tui.experiments.apply import Apply
from xor_tui.experiments.guesses import Guessable
from xor_tui.experiments.kind import Subject
from xor_tui.experiments.kinds import Experiment
from xor_tui.experiments.run import Run
from xor_tui.experiments.train import OPTIONS, Train, as_training
from xor_tui.lab.compare import weight_name
from xor_tui.lab.workspace import Workspace
from xor_tui.lessons.knobs import Control, Knob
from xor_tui.model.network import Network, activation_name, feature_parts
from xor_tui.model.numbers import exact, from_float, parse
lazy from xor_tui.experiments.default_recipes import usual_training
lazy from xor_tui.model import editing
lazy from xor_tui.model.view import View

FEATURES = {
    "none": (),
    "x1*x2": ("x1*x2",),
    "squares": ("x1*x1", "x2*x2"),
    "both": ("x1*x2", "x1*x1", "x2*x2"),
    "sines": ("sin(4*x1)", "sin(4*x2)"),
    "all": ("x1*x2", "x1*x1", "x2*x2", "sin(4*x1)", "sin(4*x2)"),
}
FOLLOW_THE_DATA = ("rate", "momentum", "epochs")
CLOUD = {"points": "points", "noise": "noise", "data_seed": "seed", "hold_out": "hold_out"}


@lru_cache(maxsize=4)
def _stored(text: str) -> Apply | None:
    try:
        return msgspec.json.decode(text, type=Apply).ready()
    except msgspec.DecodeError, Refusal:
        return None


def _with_settings_of(old: Source, new: Source) -> Source:
    """One cloud's settings carry over to the next, except a noise that was only its usual one."""
    if not (isinstance(old, Cloud) and isinstance(new, Cloud)):
        return new
    is_usual = Cloud(old.name, noise=old.noise) == built_in(old.name)
    return replace(old, name=new.name, noise=new.noise if is_usual else old.noise)


def _design(network: Network) -> tuple[object, ...]:
    return network.features, *((len(layer.weights), layer.activation) for layer in network.hidden)


class Bench(Workspace):
    is_bench = True
    has_steps = False
    selectors = ("layer", "unit", "plot", "across", "up")

    @cached_property
    def _example(self) -> Subject:
        start = self._made({}).given
        assert start
        return start

    @cached_property
    def state(self) -> Apply:
        return _stored(self.journal.get(self.course.key("experiment"))) or Apply.of(self._example)

    @property
    def _offered(self) -> dict[str, Network]:
        example = editing.with_inputs(self._example.network, self.state.network.inputs, ())
        layers = (
            replace(
                layer,
                weights=tuple(("0",) * len(row) for row in layer.weights),
                bias=("0",) * len(layer.bias),
            )
            for layer in example.layers
        )
        return {"example": example, "blank": Network(tuple(layers))}

    @property
    def _wants_recipe(self) -> bool:
        """A new cloud needs a network of its own, unless the student has chosen this one's design."""
        network, data, trained_on, is_imported = self.state.given
        if not isinstance(data, Cloud) or is_imported or data.name in {each.name for each in trained_on}:
            return False
        recipes = (usual_training(each).recipe for each in trained_on)
        designs = (((), *zip(each.hidden, each.activations)) for each in recipes)
        return _design(network) in (_design(self._example.network), *designs)

    def _usual(self) -> Train:
        is_fresh = self.value("start") != "these weights"
        return usual_training(self.state.data, self.value("optimizer"), is_fresh=is_fresh)

    @override
    def default(self, name: str) -> str:
        """Until they are set, these knobs follow the data's own recipe."""
        if name == "start" and self._wants_recipe:
            return "recipe"
        if name not in FOLLOW_THE_DATA or (name == "epochs" and self.value("start") == "these weights"):
            return super().default(name)
        return str(getattr(self._usual(), name))

    @override
    def guessables(self, experiment: Experiment) -> list[Guessable]:
        return []

    @override
    def usual_baseline(self) -> Run | None:
        return self.course.runs[-1] if self.course.runs else None

    @property
    @override
    def settings(self) -> dict[str, str]:
        return {}

    @override
    def experiment(self) -> Experiment:
        return self.state

    def _selected(self, name: str, count: int) -> int:
        return min(int(self.value(name)), count) - 1

    @cached_property
    @override
    def view(self) -> View:
        network = self.state.network
        layer = self._selected("layer", len(network.layers))
        units = len(network.layers[layer].weights)
        kind = self.value("plot")
        width = units if kind == "layer" else network.inputs
        return View(
            "inputs" if kind == "regions" else "layer" if kind == "layer" else "unit",
            layer,
            self._selected("unit", units),
            self._selected("across", width),
            self._selected("up", width),
        )

    @override
    def controls(self) -> list[Control]:
        network, data, view = self.state.network, self.state.data, self.view
        layer, is_hidden = network.layers[view.layer], view.layer < len(network.hidden)
        width = len(layer.weights) if view.kind == "layer" else network.inputs

        def control(name: str, value: object = None, most: int = 0) -> Control:
            knob = replace(self.lesson.knobs[name], most=str(most)) if most else self.lesson.knobs[name]
            return Control(name, knob, self.value(name) if value is None else str(value))

        sources = (
            [*input_names(data), *network.features] if not view.layer else [f"h{n + 1}" for n in range(64)]
        )
        weights = [
            Control(
                f"w{place + 1}",
                Knob(f"Weight on {name}", "0", step="0.5", help=self.lesson.knobs["bias"].help),
                weight,
            )
            for place, (name, weight) in enumerate(zip(sources, layer.weights[view.unit]))
        ]
        cloud = CLOUD.items() if isinstance(data, Cloud) else ()
        features = next((name for name, each in FEATURES.items() if each == network.features), "from file")
        return [
            control("data", source_name(data)),
            *(control(name, exact(from_float(getattr(data, field)))) for name, field in cloud),
            control(
                "network", next((name for name, each in self._offered.items() if each == network), "own")
            ),
            control("features", features),
            control("start"),
            *(control(name) for name in OPTIONS if self._matters(name)),
            control("plot"),
            *(
                [control("across", view.across + 1, width), control("up", view.up + 1, width)]
                if width > 2
                else []
            ),
            control("layer", view.layer + 1, len(network.layers)),
            control("activation", layer.activation),
            *(
                [control("units", len(layer.weights)), control("unit", view.unit + 1, len(layer.weights))]
                if is_hidden
                else []
            ),
            *weights,
            control("bias", layer.bias[view.unit]),
            *([control("switch", "off" if view.unit + 1 in layer.off else "on")] if is_hidden else []),
            control("layers", len(network.hidden)),
        ]

    def _matters(self, option: str) -> bool:
        if option in ("seed", "seeds"):
            return self.value("start") != "these weights"
        if option == "momentum":
            return self.value("optimizer") == "gd"
        return option != "shuffle" or self.value("batch") != "0"

    @override
    def entry_of(self, name: str) -> str:
        depth, unit = self.view.layer, self.view.unit
        if name == "bias" or name[1:].isdecimal():
            return weight_name(depth, unit, None if name == "bias" else int(name[1:]) - 1)
        return {
            "activation": f"layer {depth + 1} activation",
            "switch": f"layer {depth + 1} unit {unit + 1}",
        }.get(name, name)

    @override
    def set(self, control: Control, typed: str) -> None:
        name, network, data, view = control.name, self.state.network, self.state.data, self.view
        if name == "data":
            found = built_in(typed) or checked_source(control.knob.accept(typed))
            self.use_data(_with_settings_of(data, found))
            return
        has_slope = name == "activation" and ":" in typed
        value = activation_name(typed) if has_slope else control.knob.accept(typed)
        layer = network.layers[view.layer]
        if name in CLOUD:
            assert isinstance(data, Cloud)
            number = int(value) if control.knob.kind == "count" else float(parse(value))
            self.use_data(msgspec.convert(msgspec.structs.asdict(data) | {CLOUD[name]: number}, Cloud))
        elif name == "network":
            self.take(Subject(self._offered[value], data))
        elif name == "activation":
            self._edit(editing.with_layer(network, view.layer, replace(layer, activation=value)))
        elif name == "switch":
            off = {*layer.off, view.unit + 1} if value == "off" else set(layer.off) - {view.unit + 1}
            self._edit(editing.with_layer(network, view.layer, replace(layer, off=tuple(off))))
        elif name == "units":
            self._edit(editing.with_units(network, view.layer, int(value)))
        elif name == "layers":
            self._edit(editing.with_hidden_layers(network, int(value)))
        elif name == "features":
            if FEATURES[value] and network.inputs < 2:
                raise Refusal("Features need two inputs.")
            self._edit(editing.with_inputs(network, network.inputs, FEATURES[value]))
        elif name == "bias" or name not in self.lesson.knobs:
            source = None if name == "bias" else int(name[1:]) - 1
            self._edit(editing.with_weight(network, view.layer, view.unit, source, value))
        else:
            self._put({name: value})

    @override
    def take(self, subject: Subject) -> None:
        state = msgspec.json.encode(Apply.of(subject).ready()).decode()
        self.journal.put({self.course.key("experiment"): state})

    @override
    def snapshot(self) -> Subject:
        return self.state.given

    def _edit(self, network: Network) -> None:
        """Edited weights still hold something of what they were trained on."""
        self.take(self.state.given._replace(network=network))

    def use_network(self, network: Network) -> None:
        self.take(Subject(network, self.state.data, is_imported=True))

    def use_data(self, data: Source) -> None:
        inputs, network = len(input_names(data)), self.state.network
        features = tuple(each for each in network.features if feature_parts(each).fits(inputs))
        self.take(
            self.state.given._replace(network=editing.with_inputs(network, inputs, features), data=data)
        )

    @override
    def training(self) -> Train:
        network, data, trained_on, is_imported = self.state.given
        options = {name: self.value(name) for name in OPTIONS if self._matters(name)}
        options["loss"] = options["loss"].replace("automatic", "")
        start = self.value("start")
        these = Train(data, network, trained_on=trained_on, is_imported=is_imported)
        if start == "recipe":
            these = replace(self._usual(), features=network.features)
        elif start != "these weights":
            these = replace(these.afresh(), start=start, bits=self._usual().bits)
        return replace(these, **options).ready()

    @override
    def load_reference(self) -> None:
        self.journal.put({self.course.key("experiment"): ""})
        self._put(dict.fromkeys(FOLLOW_THE_DATA, ""))

    @override
    def restore(self, run: Run) -> None:
        if not run.subject:
            raise Refusal("That run left no network to restore.")
        self.take(run.subject)
        if training := as_training(run.experiment):
            options = {name: getattr(training, name) for name in OPTIONS}
            self._put(options | {"start": "these weights" if training.network else training.start})
            self._put({name: "" for name in FOLLOW_THE_DATA if options[name] == self.default(name)})
