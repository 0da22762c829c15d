"""Blocks as one HTML page that needs nothing else: no script, and nothing fetched."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape
from itertools import groupby

from xor_tui.plots.svg import INKS, LOOK, SHADE_COLOURS, to_svg
from xor_tui.plots.wiring_svg import KEY, Wired, wiring_svg
from xor_tui.text import Line, Span, one_line, plain, visible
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
h4 { margin: 1.6em 0 .5em; font-size: 1.05em }
p, blockquote { white-space: pre-wrap }
blockquote { margin: .5rem 0; padding: .3rem 1rem; border-left: 4px solid #8a3fb5; background: #f9f6fb }
pre { background: #f6f6f6; padding: .6rem; line-height: 1.2; white-space: pre-wrap }
.table { overflow-x: auto; margin: .5rem 0 }
p:has(+ blockquote) { margin-bottom: 0 }
table { border-collapse: collapse; overflow-wrap: normal; font-variant-numeric: tabular-nums }
th, td { text-align: left; padding: .2rem .7rem; border-bottom: 1px solid #ddd }
figure { margin: 1rem 0; break-inside: avoid }
svg { max-width: 100%; height: auto }
.panels { display: flex; flex-wrap: wrap; align-items: start }
.panels svg:not(:only-child) { flex: 1 1 30%; width: 30%; max-width: 50% }
.gallery { display: grid; grid-template-columns: repeat(3, 1fr); gap: 0 1rem; font-size: .85em }
.gallery figure { margin: .4rem 0 }
.gallery .key, .gallery pre { font-size: .75em }
.dotted { stroke-dasharray: 5 3 }
.edge ~ text, .thin + .trail ~ text { paint-order: stroke; stroke: #fff; stroke-width: 5px }
.key { font: .8em monospace; margin: 0; print-color-adjust: exact }
.dim { color: #555 }
.bold, .title, .good, .changed, .wrong, .miss, figcaption { font-weight: bold }
@page { margin: 16mm }
@media print {
  body { font-size: 10pt; max-width: none; margin: 0; padding: 0 }
  h1, h2, h3, h4, h2 + p, p:has(+ blockquote, + .table), pre:has(+ p),
  h4 + blockquote, h4 + p + blockquote { break-after: avoid }
  tr, pre, blockquote, table:not(:has(tr:nth-child(9))) { break-inside: avoid }
  .gallery + h2 { break-before: page }
  .table { overflow: visible; font-size: 8.5pt }
  td:last-child { overflow-wrap: anywhere }
  th, td { padding: .15rem .4rem }
  .panels svg { max-height: 75mm }
}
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


def _key(figure: Figure) -> Line:
    """SVG draws a cloud's rows as letters, as a terminal with few colours does, and not as half cells."""
    key = figure.key(LOOK)
    return figure.key(replace(LOOK, colours=16)) if any("half" in style for _, style in key) else key


def _figure(figure: Figure) -> str:
    if isinstance(figure.picture, Wired):
        drawing = wiring_svg(figure.picture.wired(), figure.title) + _tag("p", KEY, "key")
    elif panels := to_svg(figure.picture, figure.title):
        drawing = f'<div class="panels">{panels}</div>'
        drawing += f'<p class="key">{"".join(_tag("span", *span) for span in _key(figure))}</p>'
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
            return f'<div class="table"><table><thead>{_row("th", header)}</thead>\n{body}</table></div>'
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
    body = []
    for is_gallery, group in groupby(blocks, lambda block: isinstance(block, Figure) and not block.words):
        parts = list(map(_block, group))
        body += ['<div class="gallery">', *parts, "</div>"] if is_gallery and parts[1:] else parts
    return "\n".join([*head, *body, "</body>\n</html>\n"])
