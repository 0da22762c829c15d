"""Who is in the class: a CSV file as Canvas or Moodle exports it, or a plain list with a header."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from xor_tui.errors import Refusal
from xor_tui.files import decode, read_bytes, read_text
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
NAMING = {"whole", "last", "login", "email"}  # a roster needs one of these
INVISIBLE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff]"
)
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
    cells: dict[str, str] = field(default_factory=dict, compare=False)  # the whole row, by column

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
    def __init__(self, people: list[Person], points_possible: dict[str, str]) -> None:
        """`points_possible` has every column, with what Canvas says that it is out of."""
        self.people, self.points_possible = people, points_possible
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

    def column_for(self, title: str) -> str:
        """Canvas adds its own number, as in "Lab 1 (4411)"."""
        own = (
            each for each in self.points_possible if re.fullmatch(rf"(?i){re.escape(title)} \(\d+\)", each)
        )
        return next(own, title)

    def seated(self, seat: str) -> Person | None:
        return self._only(seat) or self._only(squashed(seat_name(seat)))


def read_roster(path: Path) -> Roster:
    try:  # seats read it too, and guessing an encoding would cost each of them more than 20 MiB
        text = read_text(path, MOST_MEGABYTES)
    except Refusal:
        text = decode(read_bytes(path, MOST_MEGABYTES), path)
    try:
        header, rows = _table(text)
        people = list(dict.fromkeys(_people(header, rows)))
    except Refusal as error:
        raise Refusal(f"The roster {path} cannot be used: {str(error).rstrip('.')}.") from error
    if not people:
        raise Refusal(f"The roster {path} lists no student.")
    most = next((row for row in rows if NOT_STUDENTS[0] in map(squashed, row)), [])
    return Roster(people, dict.fromkeys(header, "") | dict(zip(header, most)))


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
    return len(places) if places.keys() & NAMING else 0


def _table(text: str) -> tuple[list[str], list[list[str]]]:
    text = INVISIBLE.sub("", text)
    rows = split_rows(text, _known)[1]
    if not (rows and _known(rows[0].cells)):
        rows = split_rows(text)[1]
    header, *cells = [list(map(one_line, row.cells)) for row in rows] or [[]]
    for (line, _), row in zip(rows[1:], cells):
        if any(row[len(header) :]):
            raise Refusal(f"line {line} has more cells than the header. Quote each name")
    return header, cells


def _translated_places(header: list[str], rows: list[list[str]]) -> dict[str, int]:
    """Canvas keeps its SIS columns in English. Moodle starts with the two names, and has an address."""
    places = _places(header)
    if header[1:2] == ["ID"] and "SIS Login ID" in header:
        return {"whole": 0, "section": places["login"] + 1} | places
    if places.keys() & {"whole", "last"} or not rows or any("@" in cell for cell in header):
        return places
    addresses = [at for at, cell in enumerate(rows[0]) if re.fullmatch(r"\S+@\S+", cell)]
    if not addresses or addresses[0] < 2 or {0, 1} & set(places.values()):
        return places
    return {"first": 0, "last": 1, "email": addresses[-1]} | places


def _people(header: list[str], rows: list[list[str]]) -> Iterator[Person]:
    places = _translated_places(header, rows)
    if not places.keys() & NAMING:
        raise Refusal(
            "no row names its columns. It needs Student, Name, or First name and Last name, and may have "
            "Login, Email and ID number"
        )
    is_canvas = {"id", "section"} <= places.keys()
    for row in rows:
        cells = dict.fromkeys(COLUMNS, "") | {
            column: row[place] for column, place in places.items() if place < len(row)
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
        rest = cells["login"], cells["email"], cells["section"], dict(zip(header, row))
        person = Person(first.strip(), last.strip(), canvas_id, number, *rest)
        is_extra = squashed(person.name) in NOT_STUDENTS and not (number or person.email)
        is_extra |= is_canvas and not any(person.ids) and not person.section  # that row, translated
        if squashed(person.name + person.login + person.email) and row != header and not is_extra:
            yield person
