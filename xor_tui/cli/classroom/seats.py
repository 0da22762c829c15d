"""`xor-tui seats`."""

import os
from argparse import Namespace
from collections import Counter
from pathlib import Path

from xor_tui.classroom.folder import SEATS, ClassFolder
from xor_tui.classroom.roster import Roster, seat_id, seat_name
from xor_tui.classroom.seats.key_block import write_block
from xor_tui.classroom.seats.public_keys import authorized_keys, key_files
from xor_tui.cli.output import tell
from xor_tui.errors import Refusal
from xor_tui.log.store import home
from xor_tui.model.numbers import counted

STAFF = "staff"


def seats(options: Namespace) -> None:
    folder = ClassFolder.at(options.home) if options.home else ClassFolder(home())
    # sshd passes neither variable on, so the lines themselves must name a folder that one of them chose.
    is_chosen = options.home or os.environ.get("XOR_TUI_HOME") or os.environ.get("XDG_DATA_HOME")
    place = folder.path if is_chosen else None
    seated = {path: seat_id(path.name) for path in key_files(options.folder)}
    staff = key_files(options.folder / STAFF) if (options.folder / STAFF).is_dir() else []
    if not (seated or staff):
        raise Refusal(f"{options.folder} holds no keys.")
    if folder.roster:
        known = _by_roster(seated, folder.roster, folder.path / SEATS)
        seated = known if options.write else seated | known
    lines = authorized_keys(seated, staff, place)
    if options.write:
        write_block(options.write, lines, place)
        if folder.path.exists() and options.write.stat().st_uid != folder.path.stat().st_uid:
            tell(f"{folder.path} and {options.write} have different owners. Both must be the seats' account.")
    else:
        print("\n".join(each.text for each in lines))
        tell("sshd uses only a key's first line. --write FILE checks for others, and replaces old ones.")
    if staff:
        tell(f"Staff, who can watch and mark: {', '.join(seat_name(seat_id(path.name)) for path in staff)}.")
    tell(f"{counted(len(lines), 'key')}. The logs will be in {folder.path / SEATS}")


def _by_roster(seated: dict[Path, str], roster: Roster, seats: Path) -> dict[Path, str]:
    """One seat a student, however their files are named: the one with the most work, if there is any."""
    logs = sorted(seats.glob("*/log.json"), key=lambda log: -log.stat().st_size)
    own = {
        roster.seated(seat): seat for seat in reversed([*(log.parent.name for log in logs), *seated.values()])
    }
    people = {path: roster.seated(seat) for path, seat in seated.items()}
    uses = Counter(people.values())
    if strangers := [path.name for path, person in people.items() if not person]:
        example = next(filter(None, roster.people[0].ids), roster.people[0].name)
        tell(
            f"Not on the roster, so --write gives no seat: {', '.join(strangers)}. "
            f"Name each file as the roster knows its student, as in {example}.pub."
        )
    for person in (each for each in roster.people if uses[each] > 1):
        names = [path.name for path in people if people[path] == person]
        tell(f"One seat for {person.name}: {', '.join(names)}.")
    if waiting := [person.name for person in roster.people if not uses[person]]:
        tell(f"No key yet: {', '.join(waiting)}.")
    return {path: own[person] for path, person in people.items() if person}
