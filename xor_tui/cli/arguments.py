"""The command line's grammar. It imports nothing heavy, so --help is instant."""

import argparse
import re
from pathlib import Path
from typing import Any, NoReturn, override

from xor_tui import __version__
from xor_tui.cli.classroom.arguments import add_class_commands

EXAMPLES = """examples:
  xor-tui                                 open the lab where you left it
  xor-tui --lesson neuron --plain         a lesson as a line-by-line dialogue
  xor-tui run --activation identity --plot
  xor-tui report -o report.md
  xor-tui separable --data xor
  xor-tui train --data moons --hidden 8 --seeds 100
  xor-tui assign class neuron --roster roster.csv
  xor-tui collect class --csv grades.csv"""
DATA = (
    "corners (the default), xor, xnor, and, or, nand, nor, parity-N, a truth table such as 0110, "
    "xor-cloud, circle, moons, spiral, blobs, or a CSV file"
)


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False, **options)
        self._negative_number_matcher = re.compile(r"-[\d.,]")  # so that -1/2 is a value, not a flag

    @override
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")


def _add_shared(command: Parser, *names: str) -> None:
    """Flags that may come before or after the command's name."""
    flags: dict[str, dict[str, Any]] = {
        "log": {
            "type": Path,
            "metavar": "FILE",
            "help": "the run log (default: in $XOR_TUI_HOME, else your data folder)",
        },
        "lesson": {"metavar": "NAME|FILE", "help": "one lesson, by its name or its TOML file"},
        "ascii": {"action": "store_true", "help": "draw with ASCII characters only"},
        "json": {"action": "store_true", "help": "print JSON"},
    }
    for name in names:
        command.add_argument(f"--{name}", default=argparse.SUPPRESS, **flags[name])


def _add_data(command: Parser) -> None:
    command.add_argument("--data", help=DATA)
    command.add_argument(
        "--hold-out",
        metavar="SHARE",
        help="the share of a cloud or file to keep from training and score apart (0)",
    )
    cloud = command.add_argument_group("for a cloud")
    cloud.add_argument("--points", metavar="N", help="how many (200)")
    cloud.add_argument("--noise", metavar="SD", help="the jitter's standard deviation (0.1; spiral 0.03)")
    cloud.add_argument("--data-seed", metavar="K", help="picks the points (0)")
    file = command.add_argument_group("for a CSV file")
    file.add_argument("--label", metavar="COLUMN", help="the label's column (the last)")
    file.add_argument("--columns", metavar="A,B", help="the inputs (every other numeric column)")
    file.add_argument(
        "--positive", metavar="VALUE", help="the label of class 1 (needed unless 0/1, -1/1 or yes/no)"
    )
    file.add_argument("--negative", metavar="VALUE", help="the label of class 0 (all the rest)")


def _add_reading(command: Parser) -> None:
    file = command.add_argument_group("for a --network file")
    file.add_argument(
        "--rows",
        choices=("units", "inputs"),
        help="what the rows of its square matrices are: units (PyTorch) or inputs (Keras)",
    )
    file.add_argument("--order", metavar="A,B", help="its layers' names, from first to last")
    file.add_argument("--cut", metavar="X", help="class 1 is an output above X (a score above 0)")


def _add_training(train: Parser) -> None:
    train.add_argument("--hidden", metavar="4,2", help="the hidden layers' widths, or 0 for none")
    train.add_argument("--activation", metavar="A", help="one for all hidden layers, or one each (tanh)")
    train.add_argument("--features", metavar="F,G", help="extra inputs, such as x1*x2, x1^2 or sin(4*x1)")
    train.add_argument("--network", type=Path, metavar="FILE", help="train on from these weights")
    _add_reading(train)
    train.add_argument("--loss", help="squared (mse) or cross-entropy (cross-entropy for a sigmoid output)")
    train.add_argument("--optimizer", metavar="gd|adam", help="gradient descent (gd or sgd), or Adam (gd)")
    train.add_argument("--rate", metavar="R", help="the learning rate")
    train.add_argument("--momentum", metavar="M", help="the share of the last update that gd carries on")
    train.add_argument("--l1", metavar="X", help="add X times the sum of |weight| to the loss (0)")
    train.add_argument("--l2", metavar="X", help="add X/2 times the sum of weight^2 to the loss (0)")
    train.add_argument("--batch", metavar="B", help="rows per update (all)")
    train.add_argument("--shuffle", action="store_true", help="take the rows in a new order each epoch")
    train.add_argument("--epochs", metavar="E", help="how many times to go through the data")
    train.add_argument("--seed", metavar="K", help="the first seed (0)")
    train.add_argument("--seeds", metavar="N", help="how many starts to train at once (1)")
    train.add_argument(
        "--init-scale", metavar="SD", help="the starting weights' standard deviation (sqrt(2 / inputs))"
    )
    train.add_argument("--no-bias", action="store_true", default=None, help="keep every bias at 0")
    train.add_argument("--no-diagnosis", action="store_true", help="do not look for the cause of a failure")
    train.add_argument("--save", type=Path, metavar="FILE", help="write the network with the lowest loss")


def parser() -> Parser:
    top = Parser(
        prog="xor-tui",
        description="Predict, experiment, and find out why one neuron cannot compute XOR.",
        epilog=EXAMPLES,
    )
    top.add_argument("--version", action="version", version=f"xor-tui {__version__}")
    top.add_argument(
        "--plain", action="store_true", help="a line-by-line dialogue, for screen readers and scripts"
    )
    _add_shared(top, "lesson", "ascii", "log")
    top.set_defaults(handler="open_lab:open_lab", log=None, lesson=None, ascii=False, json=False)
    commands = top.add_subparsers(title="commands", metavar="COMMAND")

    def add(name: str, handler: str, summary: str, example: str, *shared: str) -> Parser:
        command = commands.add_parser(
            name, help=summary, description=summary, epilog=f"example:\n  xor-tui {name} {example}"
        )
        command.set_defaults(handler=handler)
        _add_shared(command, *shared)
        return command

    run = add(
        "run",
        "run:run",
        "print one run of a network",
        "--activation identity --threshold 1/2",
        "json",
        "log",
        "ascii",
    )
    run.add_argument(
        "--activation", help="relu (the default) or identity; with --network, one that the file lacks"
    )
    run.add_argument("--strength", metavar="S", help="s in W = [[1, -s], [-s, 1]] (1)")
    run.add_argument("--threshold", metavar="T", help="score = h1 + h2 - T (1)")
    run.add_argument(
        "--network", type=Path, metavar="FILE", help="any network, in place of the three flags above"
    )
    _add_reading(run)
    run.add_argument("--plot", action="store_true", help="add the plot")
    run.add_argument("--predict", metavar="TEXT", help="record the run in the log, with this prediction")
    _add_data(run)
    report = add("report", "report:report", "print the report", "-o report.md", "log", "lesson")
    report.add_argument("-o", "--output", type=Path, metavar="FILE", help="write it to a new file")
    report.add_argument("--force", action="store_true", help="replace that file if it exists")
    report.add_argument(
        "--format", choices=("markdown", "html"), help="default: markdown, or html for a FILE.html"
    )
    length = report.add_mutually_exclusive_group()
    length.add_argument("--brief", action="store_true", help="only what was found in each lesson")
    length.add_argument("--full", action="store_true", help="also every answer, draft, table and plot")
    report.add_argument("--name", help="your name; it is kept in the log")
    _add_data(
        add(
            "separable",
            "proofs:separable",
            "find a separating line, or prove there is none",
            "--data xor",
            "json",
            "ascii",
        )
    )
    add(
        "census", "proofs:census", "count the Boolean functions of N inputs by order", "3", "json"
    ).add_argument("inputs", metavar="N", help="1 to 4")
    train = add(
        "train",
        "train:train",
        "train one start or many, by the data's own recipe unless flags say otherwise",
        "--data corners --seeds 1000",
        "json",
        "ascii",
    )
    _add_training(train)
    _add_data(train)
    lessons = add(
        "lessons",
        "lessons:lessons",
        "list the lessons, check one, or print its answer key",
        "--check mine.toml",
        "log",
    )
    lessons.add_argument(
        "--check", metavar="NAME|FILE", nargs="+", help="find mistakes, and play the solutions"
    )
    lessons.add_argument("--key", metavar="NAME|FILE", help="print the answer key, as Markdown")
    train.add_argument("--force", action="store_true", help="replace the file that is written, if it exists")
    add_class_commands(add)
    return top
