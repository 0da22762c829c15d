"""The entry point. Each command's code is imported only when it is called."""

import gc
import os
import sys
from importlib import import_module

from xor_tui.cli.arguments import parser
from xor_tui.errors import LabError, unexpected
lazy from xor_tui.cli.output import tell  # --help and --version need none of what it imports


def main(arguments: list[str] | None = None) -> int:
    # A BLAS thread per core, per student, would swamp a shared server and gain nothing at these sizes.
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    options = parser().parse_args(arguments)
    module, _, function = options.handler.partition(":")
    try:
        gc.disable()  # importing makes no garbage
        handler = getattr(import_module(f"xor_tui.cli.{module}"), function)
        gc.freeze()
        gc.enable()
        status: int = handler(options) or 0
        gc.freeze()  # or Python walks everything once more as it exits
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
        return 1
    except KeyboardInterrupt:
        return _fail("Interrupted.", 1)
    except LabError as error:
        return _fail(str(error), error.exit_status)
    except (OSError, MemoryError) as error:
        return _fail(str(error) or "Out of memory.", 1)
    except Exception as error:
        return _fail(unexpected(error), 1)
    return status


def _fail(message: str, status: int) -> int:
    tell(f"xor-tui: {message}")
    return status
