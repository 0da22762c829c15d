"""The report as one HTML page."""

import re
from html.parser import HTMLParser
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.drive import cli
from tests.support.paths import FIXTURES
from tests.support.plot_reading import network
from xor_tui.classroom.seats.restrictions import request
from xor_tui.data.source import CsvFile
from xor_tui.errors import Refusal
from xor_tui.model.view import View
from xor_tui.plots.svg import to_svg
from xor_tui.text import one_line, visible
from xor_tui.views.documents.blocks import Bullets, Figure, Heading, Para, Pre, Quote, Table
from xor_tui.views.documents.html import to_html
from xor_tui.views.pictures.histogram import histogram
from xor_tui.views.pictures.planes import plane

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
    html, markdown = (cli("report", "--log", str(log), *flags).stdout for flags in (["--format", "html"], []))
    tags = Page(html).tags
    assert not {name for tag in tags for name in tag} & {"script", "link", "img", "a", "src", "href"}
    assert sum(tag[0] == "svg" for tag in tags) >= markdown.count("└") > 5
    assert sum(tag[0] == "h4" for tag in tags) == markdown.count("\n#### ")
    cli("report", "--log", str(log), "-o", str(tmp_path / "mine.html"))
    assert (tmp_path / "mine.html").read_text(encoding="utf-8") == html


def test_a_seat_can_fetch_it(monkeypatch):
    assert request("xor-tui report --format html").is_html and not request("report").is_html
    with pytest.raises(Refusal, match="report html"):
        request("html")
    monkeypatch.setenv("SSH_ORIGINAL_COMMAND", "report html")
    assert cli("seat", "ada").stdout.startswith("<!DOCTYPE html>")
