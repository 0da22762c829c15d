"""Networks into and out of the bench."""

from functools import partial
from pathlib import Path

from xor_tui.actions.documents import save_as
from xor_tui.actions.ui import Option, Ui
from xor_tui.data.source import input_names
from xor_tui.errors import Refusal
from xor_tui.files import user_path
from xor_tui.lab.bench import Bench
from xor_tui.model.network import ACTIVATIONS
from xor_tui.views.documents.blocks import Bullets, Pre
lazy from xor_tui.data.networks.cut import doubt_about_cut, with_cut
lazy from xor_tui.data.networks.foreign import (
    ORIENTATIONS,
    Loaded,
    NeedsActivation,
    NeedsOrder,
    NeedsOrientation,
    Stated,
)
lazy from xor_tui.data.networks.network_file import network_text, read_network
lazy from xor_tui.data.networks.script import numpy_script


def bench_of(ui: Ui) -> Bench:
    if isinstance(workspace := ui.lab.now.workspace, Bench):
        return workspace
    raise Refusal("That works on the bench.")


def _hand_over(ui: Ui, what: str, name: str, text: str) -> None:
    if ui.lab.is_seat:
        ui.page(name, [Pre(text.splitlines())])
    else:
        save_as(ui, what, name, lambda: text)


def save_network(ui: Ui) -> None:
    _hand_over(ui, "the network", "network.json", network_text(bench_of(ui).state.network))


def export_script(ui: Ui) -> None:
    _hand_over(ui, "the script", "network.py", numpy_script(bench_of(ui).state.network))


def load_network(ui: Ui) -> None:
    ui.ask("The network file to load:", lambda typed: _read(ui, regular_file(typed), Stated()))


def _read(ui: Ui, path: Path, stated: Stated) -> None:
    """Ask for whatever the file leaves open, and try again."""

    def again(field: str, typed: str) -> None:
        _read(ui, path, stated._replace(**{field: typed.strip()}))

    data = bench_of(ui).state.data
    try:
        loaded = read_network(path, len(input_names(data)), stated)
    except NeedsOrientation:
        ways = [
            Option(told[0].upper() + told[1:], partial(again, "orientation", way))
            for way, told in ORIENTATIONS.items()
        ]
        ui.choose("Which way round are its square matrices?", ways)
    except NeedsOrder as need:
        ui.ask(f"{need} Their names from first to last, with commas between:", partial(again, "order"))
    except NeedsActivation as need:
        question = f"{need} Type one for them all, or one for each layer ({', '.join(ACTIVATIONS)}):"
        ui.ask(question, partial(again, "activation"))
    else:
        ui.work(lambda: doubt_about_cut(loaded, data), partial(_settle_cut, ui, path, stated, loaded))


def _settle_cut(ui: Ui, path: Path, stated: Stated, loaded: Loaded, doubt: str) -> None:
    if doubt and loaded.is_output_assumed:
        linear = stated._replace(output="identity")
        outputs = [
            Option("Linear", partial(_read, ui, path, linear)),
            Option("Sigmoid", partial(_use, ui, path, loaded)),
        ]
        ui.choose("What is its output?", outputs, doubt)
    elif doubt or (stated.activation and loaded.network.layers[-1].activation == "identity"):
        question = f"{doubt} Class 1 is an output above:".strip()
        ui.ask(question, lambda typed: _use(ui, path, with_cut(loaded, typed)), "0.5" if doubt else "0")
    else:
        _use(ui, path, loaded)


def _use(ui: Ui, path: Path, loaded: Loaded) -> None:
    with ui.lab.changing():
        bench_of(ui).use_network(loaded.network)
    if loaded.notes:
        ui.page(f"Loaded {path.name}", [Bullets(loaded.notes)])
    else:
        ui.say(f"Loaded {path.name}.")


def regular_file(typed: str) -> Path:
    path = user_path(typed)
    if not path.is_file():
        raise Refusal(f"There is no file {path}.")
    return path
