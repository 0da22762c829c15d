"""The report as one HTML page."""

import re
from html.parser import HTMLParser
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.drive import cli, record
from tests.support.paths import FIXTURES
from tests.support.plot_reading import network
from xor_tui.classroom.seats.restrictions import request
from xor_tui.data.source import Cloud, CsvFile
from xor_tui.errors import Refusal
from xor_tui.lab.lab import Lab
from xor_tui.lessons.loader import built_in
from xor_tui.log.journal import Journal
from xor_tui.model.view import View
from xor_tui.plots.svg import INKS, to_svg
from xor_tui.plots.wiring_svg import wiring_svg
from xor_tui.text import one_line, visible
from xor_tui.views.documents.blocks import Bullets, Figure, Heading, Para, Pre, Quote, Table
from xor_tui.views.documents.html import to_html
from xor_tui.views.pictures.diagram import diagram
from xor_tui.views.pictures.histogram import histogram
from xor_tui.views.pictures.planes import plane
from xor_tui.views.report.whole import report

SLANTED = network(([[1, -2]], [-0.5], "step"))


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.texts = [], {}
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, *(name for name, _ in attributes)))

    def handle_data(self, text):
        self.texts.setdefault(self.lasttag, []).append(text)


def page_saying(text):
    source = CsvFile("t.csv", columns=(text, "b"), rows=((0, 0, 0), (1, 0, 1), (0, 1, 0)))
    blocks = [Heading(text), Para(text), Quote(text), Bullets([text]), Pre([text]), Table([text], [[text]])]
    panel = Figure(text, lambda *_: [[(text, "")]], text)
    return Page(to_html([*blocks, panel, plane(SLANTED, source, View())]))


PIECES = ["<script>", "</svg>", "</pre>", "</title>", '"', "'", "&amp;", "<!--", "<img src=x>", "\x1b", "\n"]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=6).map("".join))
def test_a_users_text_stays_text(text):
    page = page_saying(f"a{text}z")
    assert page.tags == page_saying("plain").tags
    assert page.texts["blockquote"][0] == visible(f"a{text}z")
    assert page.texts["td"][0] == page.texts["li"][0] == one_line(f"a{text}z")


def test_the_svg_reads_back_through_its_ticks():
    svg = ElementTree.fromstring(to_svg(plane(SLANTED, "0010", View()).picture, "A plane"))

    def scale(anchor, coordinate, shift):
        texts = [
            each for each in svg.iter("text") if each.get("text-anchor") == anchor and each.text[0] != "x"
        ]
        return np.polyfit(
            [float(each.get(coordinate)) - shift for each in texts], [float(each.text) for each in texts], 1
        )

    across, up = scale("middle", "x", 0), scale("end", "y", 4.5)

    def places(kind):
        (path,) = (each for each in svg.iter("path") if each.get("class") == kind)
        x, y = np.array(re.findall(r"[ML]([\d.]+) ([\d.]+)", path.get("d")), dtype=float).T
        return np.column_stack([np.polyval(across, x), np.polyval(up, y)])

    assert across[0] == pytest.approx(-up[0])
    assert places("class1") == pytest.approx(np.array([[1, 0]]), abs=0.01)
    assert places("line") @ (1, -2) == pytest.approx([0.5, 0.5], abs=0.01)
    assert (places("on2") @ (1, -2) > 0.5).all() and (places("on-2") @ (1, -2) < 0.5).all()


def test_bars_are_as_long_as_their_counts():
    trained = SimpleNamespace(causes=(), epoch=9, solved_at=(0, 0, 0, 0, None), correct=(4, 4, 4, 4, 3))
    assert re.findall(r'h(\d+)"', to_svg(histogram(trained, 4).picture, "")) == ["400", "100"]


def test_a_whole_log_becomes_one_page_that_needs_nothing_else(tmp_path):
    log = tmp_path / "log.json"
    log.write_bytes((FIXTURES / "log-v1.json").read_bytes())
    html, markdown = (
        cli("report", "--full", "--log", str(log), *flags).stdout for flags in (["--format", "html"], [])
    )
    tags = Page(html).tags
    assert not {name for tag in tags for name in tag} & {"script", "link", "img", "a", "src", "href"}
    assert sum(tag[0] == "svg" for tag in tags) >= markdown.count("└") > 5
    assert sum(tag[0] == "h4" for tag in tags) == markdown.count("\n#### ")
    cli("report", "--full", "--log", str(log), "-o", str(tmp_path / "mine.html"))
    assert (tmp_path / "mine.html").read_text(encoding="utf-8") == html


def test_a_seat_can_fetch_it(monkeypatch):
    assert request("xor-tui report --format html").is_html and not request("report").is_html
    with pytest.raises(Refusal, match="report html"):
        request("html")
    monkeypatch.setenv("SSH_ORIGINAL_COMMAND", "report html")
    assert cli("seat", "ada").stdout.startswith("<!DOCTYPE html>")


def test_a_seat_can_ask_for_the_full_report():
    assert request("report full html").is_full and not request("report").is_full
    with pytest.raises(Refusal, match="report full"):
        request("full")


def test_the_diagram_draws_each_weight_between_its_own_units():
    weighted = network(([[1, -2], [0.5, 4]], [5, -3], "relu"), ([[-1, 2]], [0], "step"))
    svg = ElementTree.fromstring(wiring_svg(diagram(weighted, "corners").picture.wired(), "A network"))
    names = {each.text: (float(each.get("x")), float(each.get("y"))) for each in svg.iter("text")}
    units = {name: names[name] for name in ("x1", "x2", "h1", "h2", "score")}

    def unit_at(x, y):  # a name stands below its map
        return min(units, key=lambda name: abs(units[name][0] - x) + abs(units[name][1] - 20 - y))[:2]

    edges = {}
    for each in (each for each in svg.iter("path") if "edge" in each.get("class")):
        x, y, to_x, to_y = map(float, re.findall(r"[\d.]+", each.get("d")))
        sign = -1 if "dotted" in each.get("class") else 1
        assert each.get("stroke") == INKS["class1" if sign > 0 else "class0"]
        edges[unit_at(x, y), unit_at(to_x, to_y)] = sign * float(each.get("stroke-width"))
    first = [edges[pair] for pair in (("x2", "h1"), ("x1", "h2"), ("x1", "h1"), ("x2", "h2"))]
    assert first[0] < 0 < first[1] < first[2] < -first[0] < first[3]
    assert 0 < -edges["h1", "sc"] < edges["h2", "sc"]
    assert {"1", "-2", "0.5", "4", "-1", "2", "bias 5", "bias -3"} <= names.keys()


def test_the_key_figures_come_first_and_the_fold_has_a_panel_for_each_stage():
    journal = Journal()
    for name in ("neuron", "ablation"):
        record(Lab(journal, built_in(name)))
    first_page, _, ablation = to_html(report(journal.log, illustrated=True)).split("<h2>")
    assert first_page.count("<figure>") == first_page.count("<svg") == 2 and "<pre" not in ablation
    fold = re.findall("<svg.*?</svg>", ablation.partition("The fold")[2])
    assert [re.search('aria-label="(.*?)"', each)[1] for each in fold] == [
        "x, the inputs",
        "Wx",
        "h = ReLU(Wx)",
    ]
    assert ["A=B" in each for each in fold] == [False, True, True]


def test_a_clouds_key_has_the_signs_that_are_drawn():
    key = "".join(Page(to_html([plane(SLANTED, Cloud("spiral"), View())])).texts["span"])
    assert key.startswith("o class 0, x class 1, ! wrong")
