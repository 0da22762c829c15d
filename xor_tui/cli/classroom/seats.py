"""`xor-tui seats`."""

import os
from argparse import Namespace
from collections import Counter

from xor_tui.classroom.folder import ClassFolder
from xor_tui.classroom.roster import read_roster, seat_name
from xor_tui.classroom.seats.public_keys import authorized_keys
from xor_tui.cli.output import tell
from xor_tui.log.store import home
from xor_tui.model.numbers import counted


def seats(options: Namespace) -> None:
    folder = ClassFolder.at(options.home).path if options.home else home().absolute()
    # sshd passes neither variable on, so the lines themselves must name a folder that one of them chose.
    is_chosen = options.home or os.environ.get("XOR_TUI_HOME") or os.environ.get("XDG_DATA_HOME")
    lines = authorized_keys(options.folder, folder if is_chosen else None)
    print("\n".join(lines))
    if (in_class := ClassFolder(folder)).is_set_up and in_class.roster_path.exists():
        _compare_with_roster(in_class, [line.rpartition(" ")[2] for line in lines])
    tell(f"{counted(len(lines), 'key')}. The logs will be in {folder / 'seats'}")


def _compare_with_roster(folder: ClassFolder, seats: list[str]) -> None:
    roster = read_roster(folder.roster_path)
    seated = {seat: roster.seated(seat) for seat in seats}
    if strangers := [seat_name(seat) for seat, person in seated.items() if not person]:
        tell(f"Not on the roster: {', '.join(strangers)}. Name each key file after its student's login.")
    uses = Counter(seated.values())
    if twice := [person.name for person in roster.people if uses[person] > 1]:
        tell(f"More than one seat: {', '.join(twice)}. Put all of a student's keys into one file.")
    if waiting := [person.name for person in roster.people if not uses[person]]:
        tell(f"No key yet: {', '.join(waiting)}.")
