"""A small class to test with: a lesson of the instructor's own, rosters, and students at work."""

import json
import shutil
from pathlib import Path

from tests.support.drive import cli, cli_json, record
from xor_tui.classroom.assigning import assign
from xor_tui.classroom.folder import ClassFolder
from xor_tui.classroom.grading.marking_queue import Marking
from xor_tui.classroom.grading.term import read_class
from xor_tui.classroom.roster import seat_id
from xor_tui.lab.lab import Lab
from xor_tui.log.journal import Journal
from xor_tui.log.store import Store

LESSON = """
format = 1
id = "majority"
title = "Majority vote"
summary = "One neuron that follows two voters out of three."

[knobs.t]
label = "Threshold t"
default = 0
step = 0.5

[experiments.main]
kind = "network"
data = "00010111"
network.layers = [{ weights = [[1, 1, 1]], bias = ["-t"], activation = "step" }]

[[steps]]
id = "vote"
title = "Count the votes"
task = "Find a threshold that gives class 1 when at least two inputs are 1."
text = "The neuron adds its inputs, and answers 1 when the sum is above t."
hint = "Which sums must pass, and which must not?"
solution = [{ t = 1.5 }]
goals = [{ kind = "run", text = "Get 100%.", accuracy_at_least = 100 }]

[[steps.questions]]
id = "range"
label = "The range"
text = "Which thresholds work?"
answer = "From 1 to just under 2."

[[steps]]
id = "tie"
title = "A tie"
task = "What does a threshold of 2 do?"
text = "A score of 0 is class 0."
hint = "Two votes then score 0."
solution = [{ t = 2 }]
goals = [{ kind = "run", text = "Run t = 2.", settings = { t = 2 } }]

[[steps.claims]]
id = "two"
label = "Two votes"
text = "With t = 2, do two votes win?"
show = { settings = { t = 2 } }
options = [
  { id = "yes", text = "They win", misconception = "A tie passes", reply = "A score of 0 is class 0." },
  { id = "no", text = "They lose", right = true, reply = "Their score is 0." },
]
"""
REQUIRED = LESSON.replace("= 100 }]", '= 100 }, { kind = "written", text = "Say.", fields = ["range"] }]')
RANGE = "majority/steps/vote/answers/range"
CLAIM = "majority/tie/two"
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (101),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Ångström, Zoë",501,S-01,zoe,Lab 1,9.00,90.00
"Brook, Ann",502,S-02,ann,Lab 1,,
"Cole, Bo",503,S-03,bo@example.edu,Lab 2,7.50,75.00
"Student, Test",599,,4f1c0a9e5b7d4c3a8e2f6b1d9c7a5e3f0b2d4c6e,Lab 1 and Lab 2,,
"""
MOODLE = """"First name","Last name","ID number",Institution,Department,"Email address","Course total (Real)"
Zoë,Ångström,S-01,,,zoe@example.edu,-
Ann,Brook,S-02,,,ann@example.edu,12.00
Bo,Cole,,,,Bo@example.edu,-
"""


def make_class(roster=CANVAS, path="class", lesson=LESSON):
    Path("majority.toml").write_text(lesson)
    Path("roster.csv").write_text(roster, "utf-8")
    folder = assigned("majority.toml", path=path)
    shutil.copy("roster.csv", folder.roster_path)
    return ClassFolder(folder.path)


def assigned(*lessons, title="", path="class", **changes):
    assign(ClassFolder(Path(path)), list(lessons), title, **changes)
    return ClassFolder(Path(path))


def term(title="", path="class"):
    return read_class([Path(path)], ClassFolder(Path(path)), title=title)


def marker(title="", login="", name="lab", path="class"):
    marking = Marking(term(title, path), login)
    marking.marks.marker = name
    return marking


def points(title="", path="class"):
    """Each student's total, and what their late work would add."""
    [grades] = term(title, path).grades
    return {
        each.name: (grades.points(each).total, grades.late_points(each)) for each in grades.work if each.log
    }


def lab_at(path, seed=""):
    folder = ClassFolder(Path("class"))
    lesson = folder.lesson(folder.assignments[0].lessons[0])
    return Lab(Journal(Store(Path(path))), lesson, seed=seed)


def seat_path(login):
    return Path("class/seats", seat_id(login), "log.json")


def seated(login, t="1.5", words="", choice="", name=""):
    lab = lab_at(seat_path(login), seed=seat_id(login))
    lab.write("name", name)
    record(lab, f"{login} predicts", t=t)
    if words:
        lab.submit(RANGE, words)
    if choice:
        lab.go_to(lab.lesson.steps[1])
        lab.answer("choice", "two", choice)
    lab.journal.save()
    return lab


def edit(path, change):
    log = json.loads(Path(path).read_text("utf-8"))
    change(log)
    Path(path).write_text(json.dumps(log), "utf-8")


def rows(*arguments):
    return {each["name"]: each for each in cli_json("collect", *arguments)["students"]}


def overview(*arguments):
    return " ".join(cli("collect", *arguments).stdout.split())
