"""Who is in the class: a CSV file as Canvas or Moodle exports it, or a plain list with a header."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from xor_tui.errors import Refusal
from xor_tui.files import decode, read_bytes
from xor_tui.text import one_line
lazy from xor_tui.data.tables.rows import split_rows

MOST_MEGABYTES = 20
COLUMNS = {
    "whole": ("student", "name", "fullname", "studentname"),
    "first": ("firstname", "givenname"),
    "last": ("lastname", "surname", "familyname"),
    "id": ("id",),
    "number": ("sisuserid", "idnumber", "studentid", "sisid"),
    "login": ("sisloginid", "loginid", "username", "login", "account"),
    "email": ("emailaddress", "email"),
    "section": ("section",),
}
# Canvas's row of maximum points, and the student that its Student View makes.
NOT_STUDENTS = ("pointspossible", "studenttest", "teststudent")


@dataclass(frozen=True)
class Person:
    first: str
    last: str = ""  # empty where the roster does not part the two
    canvas_id: str = ""
    number: str = ""  # the school's own id
    login: str = ""
    email: str = ""
    section: str = ""

    @property
    def name(self) -> str:
        return f"{self.first} {self.last}".strip()

    @property
    def ids(self) -> tuple[str, ...]:
        return self.login, self.email, self.number, self.canvas_id


def squashed(text: str) -> str:
    """A name without its case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def seat_id(file_name: str) -> str:
    """From a key file's name alone, so that a student with a new key keeps their seat."""
    name = unicodedata.normalize("NFKD", re.sub(r"(\.pub|\.txt)+$", "", file_name.casefold()))
    slug = "-".join(re.findall(r"[a-z0-9]+", name.encode("ascii", "ignore").decode()))[:30] or "seat"
    return f"{slug}-{hashlib.sha256(name.encode('utf-8', 'replace')).hexdigest()[:8]}"


def seat_name(seat: str) -> str:
    return re.sub(r"-[0-9a-f]{8}$", "", seat)


class Roster:
    def __init__(self, people: list[Person]) -> None:
        self.people = people
        # An id outranks the start of an address, and that outranks a name.
        self._tiers: list[defaultdict[str, set[Person]]] = [defaultdict(set) for _ in range(3)]
        for person in people:
            addresses = [each.partition("@")[0] for each in (person.login, person.email)]
            first, _, last = (person.first, "", person.last) if person.last else person.first.rpartition(" ")
            names = [person.name, f"{last} {first}".strip()]
            for tier, labels in zip(self._tiers, (person.ids, addresses, names)):
                for label in filter(squashed, labels):
                    seat = seat_id(label)
                    for key in (seat, squashed(label), squashed(seat_name(seat))):
                        tier[key].add(person)

    def _only(self, key: str) -> Person | None:
        found = next((tier[key] for tier in self._tiers if key in tier), set())
        return next(iter(found)) if len(found) == 1 and key not in ("", "seat") else None

    def named(self, label: str) -> Person | None:
        """The one person whom a login, an address, an id or a name stands for."""
        return self._only(seat_id(label)) or self._only(squashed(label))

    def seated(self, seat: str) -> Person | None:
        return self._only(seat) or self._only(squashed(seat_name(seat)))


def read_roster(path: Path) -> Roster:
    text = decode(read_bytes(path, MOST_MEGABYTES), path)
    try:
        people = list(dict.fromkeys(_people(text)))
    except Refusal as error:
        raise Refusal(f"The roster {path} cannot be used: {str(error).rstrip('.')}.") from error
    if not people:
        raise Refusal(f"The roster {path} lists no student.")
    return Roster(people)


def _places(header: list[str]) -> dict[str, int]:
    names = [squashed(cell) for cell in header]
    return {
        column: names.index(found)
        for column, spellings in COLUMNS.items()
        if (found := next((each for each in spellings if each in names), ""))
    }


def _known(header: list[str]) -> int:
    """How many columns it names, if one of them says who a student is."""
    places = _places(header)
    return len(places) if places.keys() & {"whole", "last", "login", "email"} else 0


def _people(text: str) -> Iterator[Person]:
    _, rows = split_rows(text, _known)
    if not (rows and _known(header := rows[0].cells)):
        raise Refusal(
            "no row names its columns. It needs Student, Name, or First name and Last name, and may have "
            "Login, Email and ID number"
        )
    places = _places(header)
    is_canvas = {"id", "section"} <= places.keys()
    for line, row in rows[1:]:
        if any(row[len(header) :]):
            raise Refusal(f"line {line} has more cells than the header. Quote each name")
        cells = dict.fromkeys(COLUMNS, "") | {
            column: one_line(row[place]) for column, place in places.items() if place < len(row)
        }
        for column in ("id", "number"):  # as a data frame writes whole numbers
            cells[column] = re.sub(r"^(\d+)\.0$", r"\1", cells[column])
        last, comma, first = cells["whole"].partition(",")
        if cells["first"] or cells["last"]:
            first, last = cells["first"], cells["last"]
        elif not comma:
            first, last = cells["whole"] or cells["login"] or cells["email"], ""
        canvas_id, number = (
            (cells["id"], cells["number"]) if is_canvas else ("", cells["number"] or cells["id"])
        )
        person = Person(
            first.strip(), last.strip(), canvas_id, number, cells["login"], cells["email"], cells["section"]
        )
        is_extra = squashed(person.name) in NOT_STUDENTS and not (number or person.email)
        if squashed(person.name + person.login + person.email) and row != header and not is_extra:
            yield person
