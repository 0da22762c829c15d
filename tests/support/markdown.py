"""Markdown as GitHub reads it: by its own parser, cmark-gfm, or else by one that needs no compiler."""

import os

from markdown_it import MarkdownIt

try:
    from cmarkgfm import github_flavored_markdown_to_html as to_page
except ImportError:
    assert not os.environ.get("XOR_TUI_NEEDS_CMARK"), "the `github` extra is missing"
    _parser = MarkdownIt("gfm-like")
    # GitHub makes no link of x.y, of //x.y, or of a mailto: with no whole address.
    _parser.linkify.set({"fuzzy_link": False}).add("//", None).add("mailto:", {"validate": lambda *_: 0})
    for _rule in ("html_inline", "html_block"):
        _parser.add_render_rule(_rule, lambda *_: "<!-- raw HTML omitted -->")
    to_page = _parser.render
