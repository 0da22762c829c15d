"""From --data, --network and their flags to a source of data and a network."""

from argparse import Namespace
from pathlib import Path

from xor_tui.cli.output import tell
from xor_tui.data.loading import open_file
from xor_tui.data.source import MOST_ROWS, NAMES, Cloud, CsvFile, Source, built_in, column_list, input_names
from xor_tui.errors import Refusal, quoted
from xor_tui.model.network import Network
from xor_tui.model.numbers import parse, parse_whole
lazy from xor_tui.data.networks.cut import doubt_about_cut, with_cut
lazy from xor_tui.data.networks.foreign import NeedsActivation, NeedsOrder, NeedsOrientation, Stated
lazy from xor_tui.data.networks.network_file import read_network

CLOUD_FLAGS = ("points", "noise", "data_seed")
NETWORK_FLAGS = ("rows", "order", "cut")
FILE_FLAGS = ("label", "columns", "positive", "negative")


def refuse_flags(options: Namespace, names: tuple[str, ...], reason: str) -> None:
    for name in names:
        if getattr(options, name) is not None:
            raise Refusal(f"--{name.replace('_', '-')} {reason}.")


def network_of(options: Namespace, source: Source, *, will_train: bool = False) -> Network:
    stated = Stated(options.activation or "", options.rows or "", options.order or "")
    try:
        loaded = read_network(options.network, len(input_names(source)), stated)
        loaded = loaded if options.cut is None else with_cut(loaded, options.cut)
    except NeedsActivation as need:
        how = "as in --activation relu, or with a name for each layer: relu,linear"
        raise Refusal(f"{need} Add --activation, {how}.") from need
    except NeedsOrientation as need:
        raise Refusal(f"{need} Add --rows units (PyTorch) or --rows inputs (Keras, scikit-learn).") from need
    except NeedsOrder as need:
        raise Refusal(
            f"{need} Add --order, with their names from first to last and commas between."
        ) from need
    for note in loaded.notes:
        tell(note)
    if options.cut is None and (doubt := doubt_about_cut(loaded, source)):
        if will_train and not loaded.is_output_assumed:
            raise Refusal(f"{doubt} Add --cut 0.5 to train it towards 0 and 1, or --cut 0 for -1 and 1.")
        output = ", and name the output last in --activation: linear" * loaded.is_output_assumed
        tell(f"{doubt} What follows is cut at 0. Add --cut 0.5{output}.")
    return loaded.network


def source_of(options: Namespace) -> Source:
    name = "corners" if options.data is None else options.data
    found = built_in(name)
    if not isinstance(found, Cloud):
        refuse_flags(options, CLOUD_FLAGS, "is for a cloud: xor-cloud, circle, moons, spiral or blobs")
    if isinstance(found, str):
        refuse_flags(options, ("hold_out",), "is for a cloud or a CSV file")
    hold_out = float(parse(options.hold_out or "0"))
    if found:
        refuse_flags(options, FILE_FLAGS, "is for a CSV file")
    if isinstance(found, Cloud):
        return Cloud(
            found.name,
            parse_whole(options.points or str(found.points), "--points", 4, MOST_ROWS),
            float(parse(options.noise or str(found.noise))),
            parse_whole(options.data_seed or "0", "--data-seed", 0, 2**32 - 1),
            hold_out,
        )
    if found:
        return found
    if not name or not Path(name).exists():
        raise Refusal(f"{quoted(name, 200)} is neither a file nor built-in data. Use {NAMES}, or a CSV file.")
    columns = column_list(options.columns or "")
    file = open_file(
        CsvFile(
            name,
            options.label or "",
            columns,
            options.positive or "",
            options.negative or "",
            hold_out=hold_out,
        )
    )
    tell(f"{Path(name).name}: {file.summary}")
    return file
