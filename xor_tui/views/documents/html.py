"""Blocks as one HTML page that needs nothing else: no script, and nothing fetched."""

from collections.abc import Sequence
from html import escape

from xor_tui.plots.svg import INKS, LOOK, SHADE_COLOURS, to_svg
from xor_tui.text import Span, one_line, plain, visible
from xor_tui.views.documents.blocks import (
    FIGURE_SIZE,
    Block,
    Bullets,
    Figure,
    Heading,
    Para,
    Pre,
    Quote,
    Table,
)

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c1c1c; background: #fff;
  max-width: 58rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h2 { border-bottom: 1px solid #ccc; margin-top: 2.5rem }
h4 { margin: 2rem 0 .5rem; font-size: 1.05rem }
p, blockquote { white-space: pre-wrap }
blockquote { margin: .5rem 0; padding: .3rem 1rem; border-left: 4px solid #5fafff; background: #f4f8fd }
pre { background: #f6f6f6; padding: .6rem; line-height: 1.2 }
pre, .table { overflow-x: auto }
table { border-collapse: collapse; overflow-wrap: normal; font-variant-numeric: tabular-nums }
th, td { text-align: left; padding: .2rem .7rem; border-bottom: 1px solid #ddd }
figure { margin: 1rem 0; break-inside: avoid }
svg { max-width: 100%; height: auto }
.key { font: 13px monospace; margin: 0; print-color-adjust: exact }
.dim { color: #555 }
.bold, .title, .good, .changed, .wrong, .miss, figcaption { font-weight: bold }
.changed, .wrong { color: #b34700 }
.good { color: #005faf }
"""
_COLOURS = [f".{name} {{ color: {colour} }}" for name, colour in INKS.items()] + [
    f"span.on{level} {{ background: {colour} }}" for level, colour in SHADE_COLOURS.items()
]


def _tag(name: str, text: str, style: str = "") -> str:
    kind = f' class="{escape(style)}"' if style else ""
    return f"<{name}{kind}>{escape(visible(text))}</{name}>"


def _row(name: str, cells: list[Span]) -> str:
    return f"<tr>{''.join(_tag(name, *cell) for cell in cells)}</tr>"


def _pre(lines: Sequence[str]) -> str:
    return _tag("pre", "\n" + "\n".join(lines))  # a parser drops the first line break


def _figure(figure: Figure) -> str:
    if drawing := to_svg(figure.picture, figure.title):
        drawing += f'<p class="key">{"".join(_tag("span", *span) for span in figure.key(LOOK))}</p>'
    else:
        drawing = _pre([plain(line) for line in figure.lines(*FIGURE_SIZE)[1:]])
    words = _tag("p", figure.words) if figure.words else ""
    return f"<figure>{_tag('figcaption', one_line(figure.title))}{drawing}{words}</figure>"


def _block(block: Block) -> str:
    match block:
        case Heading():
            return _tag(f"h{block.level}", one_line(block.text))
        case Para():
            return _tag("p", block.text, block.style)
        case Quote():
            return _tag("blockquote", block.text)
        case Bullets():
            return f"<ul>{''.join(_tag('li', one_line(item)) for item in block.items)}</ul>"
        case Pre():
            return _pre(block.lines)
        case Table():
            header, *rows = block.cells()
            body = "\n".join(_row("td", row) for row in rows)
            return f'<div class="table"><table>{_row("th", header)}\n{body}</table></div>'
        case Figure():
            return _figure(block)


def to_html(blocks: Sequence[Block]) -> str:
    title = next((block.text for block in blocks if isinstance(block, Heading)), "xor-tui")
    head = [
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        _tag("title", one_line(title)),
        f"<style>{_STYLE}{' '.join(_COLOURS)}\n</style>\n</head>\n<body>",
    ]
    return "\n".join([*head, *map(_block, blocks), "</body>\n</html>\n"])
