"""Whatever a reader is fed, it gives a result or a refusal, within a cap on time and memory.

What is sound must be read, so a reader that refuses everything fails each of these.
"""

import json
import tracemalloc
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.cli.test_commands import REFERENCE
from tests.lessons.test_lesson_files import EXAMPLE
from tests.log.test_saving import FIXTURE
from xor_tui.authoring.playthrough import solve
from xor_tui.classroom.grading.overview import overview
from xor_tui.classroom.grading.term import read_class
from xor_tui.data.loading import open_file
from xor_tui.data.networks.network_file import read_network
from xor_tui.data.source import CsvFile
from xor_tui.errors import Refusal
from xor_tui.experiments.apply import Apply
from xor_tui.experiments.perform import perform
from xor_tui.lab.lab import Lab
from xor_tui.lessons.loader import read_lesson
from xor_tui.log.format import Log, decode, encode
from xor_tui.log.journal import Journal
from xor_tui.views.documents.markdown import to_markdown
from xor_tui.views.report.whole import report

ODD = st.sampled_from(
    [
        None,
        True,
        0,
        -1,
        3,
        10**30,
        1e300,
        "",
        "0",
        "-1",
        "1e999",
        "1e15",
        "1/0",
        "x1*x9",
        "relu",
        "xor",
        "t",
        "\x1b",
        [],
        [[]],
        ["1"],
        {},
    ]
)
fuzz = settings(deadline=20_000, suppress_health_check=[HealthCheck.function_scoped_fixture])


@contextmanager
def result_or_refusal():
    tracemalloc.start()
    try:
        with suppress(Refusal):
            yield
        assert tracemalloc.get_traced_memory()[1] < 300e6
    finally:
        tracemalloc.stop()


def mutate(content, data):
    """Replace or remove one value, at any depth."""
    dice = data.draw(st.randoms(use_true_random=True))
    while True:
        key = dice.choice(list(content) if isinstance(content, dict) else range(len(content)))
        if not (isinstance(content[key], dict | list) and content[key] and dice.random() < 0.9):
            break
        content = content[key]
    if dice.random() < 0.2:
        del content[key]
    else:
        content[key] = data.draw(ODD)


@settings(fuzz, max_examples=150)
@given(st.data())
def test_logs(data):
    log = json.loads(FIXTURE.read_text("utf-8"))
    run = data.draw(st.sampled_from(log["runs"]))
    log |= {"runs": [run], "lessons": {run["lesson"]: log["lessons"][run["lesson"]]}}
    log["texts"]["name"] = name = data.draw(st.text())
    sound = decode(json.dumps(log).encode())
    assert ([each.id for each in sound.runs], sound.texts["name"]) == ([run["id"]], name)
    mutate(data.draw(st.sampled_from([log, run, run, log["state"]])), data)
    Path("log.json").write_text(json.dumps(log))
    assert "1 log;" in to_markdown(overview(read_class([Path("log.json")], None)))
    with result_or_refusal():
        opened = decode(Path("log.json").read_bytes())
        assert Lab(Journal(log=opened)).now.controls
        to_markdown(report(opened))


@settings(fuzz, max_examples=150)
@given(st.data())
def test_networks(data):
    network = json.loads(REFERENCE)
    Path("net.json").write_text(json.dumps(network, indent=data.draw(st.none() | st.integers(0, 4))))
    assert len(read_network(Path("net.json")).network.layers) == len(network["layers"])
    mutate(network, data)
    Path("net.json").write_text(json.dumps(network))
    with result_or_refusal():
        assert perform(Apply(read_network(Path("net.json")).network).ready()).tally.total == 4


@settings(fuzz, max_examples=150)
@given(st.integers(0, EXAMPLE.count("\n") - 1), ODD)
def test_lessons(place, value):
    lines = EXAMPLE.splitlines()
    Path("lesson.toml").write_text("\n".join([*lines, f"# {json.dumps(value)}"]))
    assert len(read_lesson(Path("lesson.toml")).steps) == EXAMPLE.count("[[steps]]")
    lines[place] = f"{lines[place].partition('=')[0]}= {json.dumps(value)}" if value is not None else ""
    Path("lesson.toml").write_text("\n".join(lines))
    with result_or_refusal():
        assert solve(read_lesson(Path("lesson.toml")))


@fuzz
@given(
    st.binary(max_size=200)
    | st.sampled_from([b"[" * 100_000, b"a = " + b"[" * 5000, b"1," * 100_000, b"9" * 100_000])
)
def test_any_bytes(content):
    path = Path("anything")
    for read, sound in (
        (read_network, REFERENCE),
        (read_lesson, EXAMPLE),
        (lambda path: decode(path.read_bytes()), encode(Log(), {}).decode()),
        (lambda path: open_file(CsvFile(str(path))), "a,b,label\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n"),
    ):
        path.write_text(sound, "utf-8")
        assert read(path)
        path.write_bytes(content)
        with result_or_refusal():
            assert read(path)


@pytest.mark.parametrize(
    ("read", "text"), [(read_network, REFERENCE), (read_lesson, EXAMPLE)], ids=["json", "toml"]
)
def test_json_and_toml_are_utf_8(read, text):
    path = Path("file")
    path.write_text(text, "utf-8")
    clean = read(path)
    path.write_text(text, "utf-8-sig", newline="\r\n")
    assert read(path) == clean
    for content in (text.encode("utf-16"), text.encode("utf-16-le"), f"{text}é".encode("cp1252")):
        path.write_bytes(content)
        with pytest.raises(Refusal, match="Save it as UTF-8"):
            read(path)
