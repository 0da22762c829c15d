"""Runs each command in a fork of one process that has the libraries loaded. See `commands.cli`.

A request is a line of JSON on standard input, and its answer is a line with the exit status.
"""

import gc
import json
import os
import signal
import sys
from importlib import import_module

from xor_tui.cli.main import main

PRELOADED = ["numpy.random", "plotext", "mpmath", "highspy", "filelock", "xor_tui.lab.lab"]


def become(arguments, env, cwd, streams, seconds):
    for number, path in enumerate(streams):
        opened = os.open(path, os.O_RDWR | os.O_CREAT)
        os.dup2(opened, number)
        os.close(opened)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv[1:] = arguments
    signal.alarm(seconds)


if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as `main` does, and threads do not survive a fork
    for name in PRELOADED:
        import_module(name)
    gc.freeze()
    while request := sys.stdin.buffer.readline():
        if not (child := os.fork()):
            become(**json.loads(request))
            sys.exit(main())
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
