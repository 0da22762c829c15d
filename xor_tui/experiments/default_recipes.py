"""A recipe that learns each kind of data. The lessons keep narrower networks, on purpose."""

from msgspec.structs import replace

from xor_tui.data.source import Cloud, CsvFile, Source, input_names
from xor_tui.experiments.train import Train

ADAM_RATE = "0.02"
_CLOUDS = {
    "xor-cloud": Train(hidden=("8",)),
    "circle": Train(hidden=("8",)),
    "moons": Train(hidden=("8",)),
    "spiral": Train(hidden=("16", "16"), rate="0.1", momentum="0.9", epochs="5000"),
    "blobs": Train(),
}


def usual_training(data: Source, optimizer: str = "gd", *, is_fresh: bool = True) -> Train:
    """Given weights get the plain defaults."""
    if not is_fresh:
        usual = Train()
    elif isinstance(data, CsvFile):
        usual = Train(hidden=("16",), rate="0.1", momentum="0.9")
    elif isinstance(data, Cloud):
        usual = _CLOUDS[data.name]
    elif (bits := len(input_names(data))) <= 2:
        usual = Train(hidden=("4",))
    elif bits <= 4:
        usual = Train(hidden=(str(4 * bits),), momentum="0.9")
    else:
        usual = Train(hidden=("32", "16"), rate="0.1", momentum="0.9", epochs="4000")
    if optimizer == "adam":
        usual = replace(usual, rate=ADAM_RATE, momentum="0")
    # Three times as quick on many rows. A table keeps to 64, as the lessons do, and so do given weights.
    has_many_rows = is_fresh and not isinstance(data, str)
    return replace(usual, data=data, optimizer=optimizer, bits=32 if has_many_rows else 64)
