"""The arrays in an .npz file. Nothing in it is ever unpickled."""

import zlib
from io import BytesIO
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np

from xor_tui.data.networks.arrays import is_extra
from xor_tui.errors import Refusal, quoted
from xor_tui.model.network import MOST_LAYERS, MOST_UNITS

MOST_ARRAYS = 4 * MOST_LAYERS
MOST_VALUES = MOST_UNITS * MOST_UNITS
MOST_ARRAY_BYTES = 16 * MOST_VALUES + 10_000
HOW_TO_SAVE = (
    "Save the weights with json.dump({k: v.tolist() for k, v in model.state_dict().items()}, file), "
    "np.savez(file, **{w.path: w.numpy() for w in model.weights}) or "
    "np.savez(file, *model.coefs_, *model.intercepts_)."
)


def read_arrays(content: bytes) -> dict[str, Any]:
    """Each array by its name, as lists of numbers in text. An extra is not unpacked, and is None."""
    try:
        with ZipFile(BytesIO(content)) as archive:
            members = archive.infolist()
            if not all(member.filename.endswith(".npy") for member in members):
                raise Refusal(f"It holds a whole model, which is never loaded. {HOW_TO_SAVE}")
            if len(members) > MOST_ARRAYS:
                raise Refusal(f"It holds {len(members):,} arrays; the limit is {MOST_LAYERS} layers.")
            arrays = {}
            for member in members:
                with archive.open(member) as file:  # whatever size it claims, no more is unpacked
                    name = member.filename.removesuffix(".npy")
                    arrays[name] = _array(name, BytesIO(file.read(MOST_ARRAY_BYTES)))
            return arrays
    except (BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error) as error:
        raise Refusal("It is damaged or cut short. Save it again.") from error


def _array(name: str, file: BytesIO) -> Any:
    npy = np.lib.format
    read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    shape, _, kind = read_header(file)
    if len(shape) < 2 and (is_extra(name) or kind.kind == "b"):
        return None
    if kind.hasobject:
        raise Refusal(f"{quoted(name)} is a pickle, which could run code and is never loaded. {HOW_TO_SAVE}")
    if len(shape) > 2 or kind.kind not in "fiuU" or kind.itemsize > 400:
        raise Refusal(f"{quoted(name)} is not part of a dense layer, and only those can be read.")
    if max(shape, default=0) > MOST_UNITS:
        raise Refusal(f"{quoted(name)} is {'×'.join(map(str, shape))}; the limit is {MOST_UNITS} units.")
    file.seek(0)
    array = npy.read_array(file, allow_pickle=False)
    return (array.astype(float) if kind.kind == "f" else array).astype(str).tolist()
