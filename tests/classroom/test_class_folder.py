"""Rosters, assigning, and the grades that Canvas and Moodle import."""

import csv
import io
import os
from pathlib import Path

import pytest

from tests.support.classes import CANVAS, LESSON, MOODLE, assigned, make_class, marker, seat_path, seated
from tests.support.drive import cli
from tests.support.paths import FIXTURES
from xor_tui.classroom.roster import read_roster, seat_id
from xor_tui.errors import Refusal
from xor_tui.lessons.loader import built_in

NAMES = ["Zoë Ångström", "Ann Brook", "Bo Cole"]


def roster_of(text, encoding="utf-8"):
    Path("roster.csv").write_bytes(text.encode(encoding))
    return read_roster(Path("roster.csv"))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CANVAS, "utf-8-sig"),
        (CANVAS.replace("\n", "\r\n"), "cp1252"),
        (CANVAS.replace("Manual Posting", "Muted"), "utf-8"),
        (MOODLE, "utf-8"),
        (MOODLE.replace(",", "\t"), "utf-16"),
        ("Lab list;;\n\n" + MOODLE.replace(",", ";").replace("Last name", "Surname") + ";;;;\n", "utf-8"),
        ("LastName,FirstName,ID,SIS Login ID,Section\n    Points Possible,,,,\n"
         "Ångström,Zoë,1,zoe,A\nBrook,Ann,2,ann,A\nCole,Bo,3,bo,A\n", "utf-8"),
        ("name, login\nZoë Ångström, zoe\nAnn Brook, ann\nBo Cole, bo\nBo Cole, bo\n", "utf-8"),
    ],
)  # fmt: skip
def test_a_roster_as_it_is_exported_or_saved(text, encoding):
    roster = roster_of(text, encoding)
    assert [person.name for person in roster.people] == NAMES
    for key_file, name in zip(["Zoë Ångström.pub", "ANN.pub", "cole_bo.pub.txt"], NAMES):
        assert roster.seated(seat_id(key_file)).name == name


@pytest.mark.parametrize(
    ("text", "cause"),
    [("1,2\n3,4\n", "no row names"), ("Name\n", "no student"), ("Name,Login\nCole, Bo,bo\n", "line 2")],
)
def test_a_bad_roster_names_the_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        roster_of(text)


def test_the_header_of_a_roster_settles_its_separator():
    [ann] = roster_of("Name,Section\nAnn Brook,ML 01 | Spring; late\n").people
    assert (ann.name, ann.section) == ("Ann Brook", "ML 01 | Spring; late")


def test_the_row_of_points_is_found_in_any_column_order():
    roster = roster_of('Quiz (7),Student,ID,Section\n10,Points Possible,,\n9,"Brook, Ann",1,A\n')
    assert (len(roster.people), roster.points_possible["Quiz (7)"]) == (1, "10")


def test_a_name_that_two_share_picks_neither():
    roster = roster_of("Name,Login\nSam Lee,slee\nSam Lee,slee2\n李明,lm\n")
    assert roster.named("Sam Lee") is None
    assert roster.named("slee2").login == "slee2"
    assert roster.seated(seat_id("李明.pub")).login == "lm"
    assert roster.seated(seat_id("王芳.pub")) is None


def at_seat(login, command, lines=""):
    environment = os.environ | {"SSH_ORIGINAL_COMMAND": command}
    return " ".join(
        cli("seat", seat_id(login), "--home", "class", lines=lines, env=environment).stdout.split()
    )


@pytest.mark.skipif(os.name != "posix", reason="seats need POSIX")
def test_a_seat_opens_on_the_assignment_then_keeps_its_place_until_the_next():
    Path("mine.toml").write_text(LESSON)
    assert "majority and neuron" in cli("assign", "class", "mine.toml", "neuron").stderr
    Path("mine.toml").unlink()
    first = at_seat("ann", "plain", "lessons depth\n")
    assert "Majority vote, step 1" in first
    assert "Your instructor sees" in first
    second = at_seat("ann", "plain")
    assert "Majority" not in second
    assert "Your instructor sees" not in second
    cli("assign", "class", "parity", "--title", "Lab 2")
    third = at_seat("ann", "plain")
    assert "Assigned: Lab 2 (parity): " in third
    assert built_in("parity").title in third
    assert "Majority vote, step 1" in at_seat("bo", "plain majority")
    assert "just under 2" not in seat_path("ann").read_text("utf-8")


def test_a_lesson_that_its_solution_fails_is_not_assigned():
    Path("mine.toml").write_text(LESSON.replace("t = 1.5", "t = 3"))
    assert "does not meet it" in cli("assign", "class", "mine.toml", status=2).stderr
    assert not Path("class").exists()


def exported(lms):
    return list(csv.reader(io.StringIO(cli("collect", "class", "--lms", lms).stdout)))


def test_canvas_gets_its_own_ids_and_a_row_of_points_possible():
    make_class(CANVAS.replace(",501,", ",501.0,") + "---\n")
    seated("zoe", name="=cmd()")
    seated("bo", t="0")
    seated("stranger")
    cli("assign", "class", "--title", "Lab 3")
    assert exported("canvas") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Lab 3"],
        ["Points Possible", "", "", "", "", "2"],
        ["Cole, Bo", "503", "S-03", "bo@example.edu", "Lab 2", "0"],
        ["Ångström, Zoë", "501", "S-01", "zoe", "Lab 1", "1"],
    ]
    assert "not on the roster: stranger" in cli("collect", "class", "--lms", "canvas").stderr


def test_moodle_gets_each_address_as_it_was_spelled():
    make_class(MOODLE)
    seated("bo")
    header, bo = exported("moodle")
    assert header[:5] == ["First name", "Last name", "ID number", "Username", "Email address"]
    assert bo == ["Bo", "Cole", "", "", "Bo@example.edu", "1", ""]
    Path("class/instructor/roster.csv").unlink()
    assert "--roster" in cli("collect", "class", "--lms", "moodle", status=2).stderr


def test_everyones_reports_carry_the_rosters_names_and_replace_nothing():
    make_class()
    seated("ann", name="../Bo Cole")
    seated("bo")
    cli("collect", "class", "--reports", "reports")
    assert sorted(each.name for each in Path("reports").iterdir()) == ["ann.md", "bo.md"]
    text = Path("reports/ann.md").read_text("utf-8")
    assert ("Name: Ann Brook" in text, "ann predicts" in text, "bo predicts" in text) == (True, True, False)
    assert "--force" in cli("collect", "class", "--reports", "reports", status=2).stderr


def test_canvas_gets_its_own_column_and_a_word_about_its_points():
    cli("assign", "class", "ablation", "--title", "Lab 1", "--roster", FIXTURES / "roster-canvas.csv")
    done = cli("collect", "class", "--lms", "canvas")
    assert done.stdout.splitlines()[0].endswith('"Lab 1 (4411)"')
    assert "Lab 1 (4411) has 20.00 points in Canvas" in done.stderr
    make_class(CANVAS, "other")
    assigned(title="Quiz 1", path="other")
    assert "has 10.00 points in Canvas, but 2 here" in cli("collect", "other", "--lms", "canvas").stderr


def test_no_cell_erases_a_grade_and_an_excused_student_stays_excused():
    make_class(CANVAS.replace("7.50", "EX"))
    assigned(title="Lab 1")
    assigned("ablation", title="quiz 1")
    assigned("depth", title="Next week")
    for login in ("ann", "bo", "zoe"):
        lab = seated(login)
    lab.open_lesson(built_in("ablation"))
    lab.answer("hint")
    lab.journal.save()
    header, _, *graded = exported("canvas")
    assert [row[5:] for row in (header, *graded)] == [["Lab 1", "Quiz 1 (101)"], ["1", "EX"], ["1", "0"]]
    assert "(export each with --assignment): Ann Brook." in cli("collect", "class", "--lms", "canvas").stderr
    assert len(cli("collect", "class", "--lms", "canvas", "--assignment", "Lab 1").stdout.splitlines()) == 5


def test_moodle_never_gets_a_backslash_before_a_quote():
    make_class(MOODLE)
    seated("bo", words="so")
    marking = marker()
    marking.add_comment('see \\"this" \\')
    marking.marks.journal.close()
    done = cli("collect", "class", "--lms", "moodle")
    assert ('\\"' in done.stdout, "this" in done.stdout) == (False, True)
    assert "needs a maximum grade of 2" in done.stderr


@pytest.mark.parametrize(
    "text",
    [
        (FIXTURES / "roster-de.csv").read_text("utf-8"),
        "Prénom;Nom de famille;Numéro;Institution;Adresse de courriel\nAnn;Arden;123;;ann@example.edu\n",
        'Teilnehmer,ID,SIS Login ID,Abschnitt\n  Punkte,,,\n"Arden, Ann",7,ann@example.edu,A\n',
        "Name,Email\nAnn\x07 Ar\u202eden,\u200bann@example.edu\x1b\n",
    ],
)
def test_a_roster_is_read_by_its_content_and_without_control_characters(text):
    [ann] = roster_of(text).people
    assert (ann.name, ann.email or ann.login) == ("Ann Arden", "ann@example.edu")
