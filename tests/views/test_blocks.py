"""Blocks as lines of text."""

from xor_tui.views.documents.blocks import Table, to_text

TABLE = Table(["point", "score", "class"], [["A", "-1", "0"], ["C", "", "1"]])


def test_a_value_stands_under_its_heading():
    assert to_text([TABLE], 19).splitlines() == ["point  score  class", "A      -1     0", "C             1"]


def test_in_a_table_too_wide_for_the_page_a_value_follows_its_heading():
    assert " ".join(to_text([TABLE], 18).split()) == "- point A; score -1; class 0 - point C; class 1"
