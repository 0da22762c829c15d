import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.drive import cli, new_lab, record, understand
from tests.support.markdown import to_page
from xor_tui.views.documents.blocks import Bullets, Heading, Para, Pre, Quote, Table
from xor_tui.views.documents.markdown import to_markdown

PIECES = [
    *"|`*_~#>-+=[]()<!&\\:$^ \n",
    "<script>",
    "# ",
    "[/]",
    "```",
    "1. ",
    "&amp;",
    "[a](b)",
    "---",
    "    ",
    "a",
    "5",
    "漢",
    "http://x.y/_",
    "www.x.y",
    "W@x.T",
    "@",
    ".",
    "<!--",
    "[x]",
    "~5",
    "~-5",
]
NASTY = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join).filter(str.strip)


def parsed(markdown):
    """The tags used, and the text left."""
    page = to_page(markdown)
    assert "raw HTML omitted" not in page
    return set(re.findall(r"<(\w+)", page)), html.unescape(re.sub(r"<[^>]*>", "", page))


@pytest.mark.parametrize(
    ("block", "tags"),
    [
        (Quote, {"blockquote", "p", "br"}),
        (Para, {"p", "br"}),
        (lambda text: Para(text, "bold"), {"p", "strong"}),
        (Heading, {"h2"}),
        (lambda text: Bullets([text]), {"ul", "li"}),
        (lambda text: Pre([text]), {"pre", "code"}),
        (lambda text: Table([""], [[text]]), {"table", "thead", "tbody", "tr", "th", "td"}),
    ],
)
@settings(max_examples=400)
@given(text=NASTY)
def test_any_text_stays_text(block, tags, text):
    found, left = parsed(to_markdown([block(text)]))
    assert found <= (tags | {"code"} if "@" in text else tags)
    assert left.split() == text.split()


ADDRESS_PIECES = [*"@@..aa5_-+/:<>=`\\|~( é", "@x.y", "www.", "mailto:", "xmpp:", "https://", "FTP://", "x.y"]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(ADDRESS_PIECES), min_size=2, max_size=7).map("".join).filter(str.strip))
def test_no_address_becomes_a_link(text):
    found, left = parsed(to_markdown([Table([""], [[text]]), Para(text)]))
    assert found <= {"table", "thead", "tbody", "tr", "th", "td", "p", "code"}
    assert left.split() == text.split() * 2


def test_a_matrix_product_reads_well_raw():
    assert to_markdown([Para("It is W@x.T. Or W @ x.")]) == "It is `W@x.T`. Or W @ x.\n"


def test_the_report_has_every_part_and_no_escape_code():
    lab = new_lab()
    lab.write("name", "Zoë | <b>")
    record(lab, "first\x1b[2J `x` <script>", {"h C": "-2,2"})
    record(lab, "second", activation="identity")
    understand(lab)
    lab.write("ablation/explanation/limitations", "# set by hand")
    lab.journal.close()
    report = cli("report", "--full").stdout
    tags, text = parsed(report)
    assert tags <= {
        "h1",
        "h2",
        "h3",
        "h4",
        "p",
        "br",
        "ul",
        "li",
        "strong",
        "blockquote",
        "pre",
        "code",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
    }
    assert "\x1b" not in report
    for part in (
        "Name: Zoë | <b>",
        "first\\x1b[2J `x` <script>",
        "first went wrong at the activation",
        "Changed from run 1: Activation ReLU → Identity. Result: 100% → 50%.",
        "O A=B",
        "Steps met: 1 of 6",
        "# set by hand",
    ):
        assert part in text
    assert "One number cannot be both" not in text


def test_one_lesson_or_all():
    for lesson in ("neuron", "depth"):
        lab = new_lab(lesson=lesson)
        record(lab, f"about {lesson}")
        lab.journal.close()
    assert re.findall(r"> about (\w+)", cli("report").stdout) == ["neuron", "depth"]
    assert re.findall(r"> about (\w+)", cli("report", "--lesson", "depth").stdout) == ["depth"]
