"""The grammar of the commands for a class."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any


def add_class_commands(add: Callable[..., argparse.ArgumentParser]) -> None:
    roster: dict[str, Any] = {
        "type": Path,
        "metavar": "FILE",
        "help": "a CSV file, as Canvas or Moodle exports it",
    }
    assign = add(
        "assign",
        "classroom.assign:assign",
        "make a class folder, and add or change an assignment",
        'class neuron mine.toml --title "Lab 1" --due 2027-02-01T17:00',
    )
    seats = add(
        "seats",
        "classroom.seats:seats",
        "turn a folder of public keys into authorized_keys lines",
        "keys/ --class class --write ~/.ssh/authorized_keys",
    )
    board = add(
        "board", "classroom.board:board", "watch a class live, and take a vote", "class --projector", "ascii"
    )
    collect = add(
        "collect",
        "classroom.collect:collect",
        "check a class's logs, and give points",
        "class --csv grades.csv",
        "json",
    )
    mark = add(
        "mark", "classroom.board:mark", "mark a class's writing, question by question", "class", "ascii"
    )
    give = add("return", "classroom.collect:give", "give each student their points and comments", "class")
    hand_in = add(
        "hand-in",
        "classroom.hand_in:hand_in",
        "put a copy of your log in the instructor's folder",
        "/srv/xor-hand-in",
        "log",
    )
    seat = add("seat", "classroom.seat:seat", "what sshd runs for one seat", "ID")

    for command in (assign, board, mark, give):
        command.add_argument("folder", type=Path, metavar="DIR", help="the class folder")
    assign.add_argument("lessons", metavar="LESSON", nargs="*", help="names or TOML files, in order")
    assign.add_argument("--roster", **roster)
    assign.add_argument("--title", default="", help="a new title adds an assignment; a known one changes it")
    for flag in ("--opens", "--due"):
        assign.add_argument(flag, metavar="TIME", help="a date, a time such as 2027-02-01T17:00, or none")
    assign.add_argument(
        "--extend", action="append", default=[], metavar="LOGIN=TIME", help="one student's due time"
    )
    assign.add_argument(
        "--hold-answers",
        action=argparse.BooleanOptionalAction,
        help="show model answers only once work is returned",
    )
    assign.add_argument("--rename", default="", metavar="TITLE", help="give it another title")
    assign.add_argument("--remove", action="store_true", help="take it away, with its marks; the logs stay")
    assign.add_argument(
        "--writing-points",
        type=int,
        choices=range(1, 10),
        metavar="N",
        help="for a written answer, 1 to 9 (2)",
    )
    for command in (seats, hand_in):
        command.add_argument("folder", type=Path, metavar="FOLDER")
    seats.add_argument("--class", dest="home", type=Path, metavar="DIR", help="the class that they belong to")
    seats.add_argument(
        "--write", type=Path, metavar="FILE", help="keep this class's block of authorized_keys"
    )
    mark.add_argument("--student", default="", metavar="LOGIN", help="open one student's work and points")
    board.add_argument("--projector", action="store_true", help="only the vote, large, with no names")
    board.add_argument("--plain", action="store_true", default=argparse.SUPPRESS, help="print it once")
    collect.add_argument(
        "paths",
        metavar="PATH",
        nargs="+",
        type=Path,
        help="a class folder, logs, or folders to search for them",
    )
    for command in (collect, mark, give):
        command.add_argument("--assignment", default="", metavar="TITLE", help="only this one")
        command.add_argument("--roster", **roster)
        command.add_argument(
            "--lesson",
            dest="masters",
            action="append",
            metavar="NAME|FILE",
            help="the master copy of a lesson to grade, in place of the assignment; may be repeated",
        )
    collect.add_argument("--csv", type=Path, metavar="FILE", help="also write a gradebook")
    collect.add_argument(
        "--lms", choices=("canvas", "moodle"), help="grades to import there: in the --csv file, or printed"
    )
    collect.add_argument("--reports", type=Path, metavar="DIR", help="also write everyone's report")
    collect.add_argument(
        "--force", action="store_true", help="replace the files that are written, if they exist"
    )
    seat.add_argument("id", metavar="ID")
    seat.add_argument("--staff", action="store_true", help="open board and mark, as ID")
    seat.add_argument("--home", type=Path, metavar="FOLDER", help="keep the log under FOLDER/seats")
