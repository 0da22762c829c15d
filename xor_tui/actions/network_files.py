"""Networks into and out of the bench."""

from functools import partial
from pathlib import Path

from xor_tui.actions.documents import save_as
from xor_tui.actions.ui import Option, Ui
from xor_tui.data.networks.foreign import ORIENTATIONS, NeedsActivation, NeedsOrientation
from xor_tui.data.networks.network_file import network_text, read_network
from xor_tui.data.networks.script import numpy_script
from xor_tui.data.source import input_names
from xor_tui.errors import Refusal
from xor_tui.files import user_path
from xor_tui.lab.bench import Bench
from xor_tui.model.network import ACTIVATIONS
from xor_tui.views.documents.blocks import Pre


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
    def load(path: Path, activation: str = "", orientation: str = "") -> None:
        inputs = len(input_names(bench_of(ui).state.data))
        try:
            network = read_network(path, inputs, activation, orientation)
        except NeedsOrientation:
            ways = [
                Option(told[0].upper() + told[1:], partial(load, path, activation, way))
                for way, told in ORIENTATIONS.items()
            ]
            ui.choose("Which way round are its square matrices?", ways)
        except NeedsActivation:
            question = f"The activation of its hidden layers ({', '.join(ACTIVATIONS)}):"
            ui.ask(question, lambda typed: load(path, typed.strip(), orientation))
        else:
            with ui.lab.changing():
                bench_of(ui).use_network(network)
            ui.say(f"Loaded {path.name}.")

    ui.ask("The network file to load:", lambda typed: load(regular_file(typed)))


def regular_file(typed: str) -> Path:
    path = user_path(typed)
    if not path.is_file():
        raise Refusal(f"There is no file {path}.")
    return path
