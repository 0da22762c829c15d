"""Terminal cells painted as an image. Needs Pillow, pyte and the DejaVu Sans Mono font."""

from typing import NamedTuple

from PIL import Image, ImageColor, ImageDraw, ImageFont

CELL, MARGIN = (9, 18), 8
FONTS = {
    False: ImageFont.truetype("DejaVuSansMono.ttf", 15),
    True: ImageFont.truetype("DejaVuSansMono-Bold.ttf", 15),
}


class Theme(NamedTuple):
    ink: str
    paper: str


DARK, LIGHT = Theme("#d8d8d8", "#16181d"), Theme("#202020", "#fbfbf8")

# The sixteen colours under pyte's names for them, in the shades of the Tango palette.
_NAMES = ("black", "red", "green", "brown", "blue", "magenta", "cyan", "white")
_SIXTEEN = dict(
    zip(
        (*_NAMES, *(f"bright{name}" for name in _NAMES)),
        ("2e3436", "cc0000", "4e9a06", "c4a000", "3465a4", "75507b", "06989a", "d3d7cf",
         "555753", "ef2929", "8ae234", "fce94f", "729fcf", "ad7fa8", "34e2e2", "eeeeec"),
    )
)  # fmt: skip
_BLOCKS = {"▀": (0, 0.5), "▄": (0.5, 1), "█": (0, 1), "▆": (0.25, 1)}  # from top to bottom
_SHADES = {"░": 0.25, "▒": 0.5, "▓": 0.75}
_DOTS = ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3))


def _rgb(name, default):
    return ImageColor.getrgb(default if name == "default" else "#" + _SIXTEEN.get(name, name))


def _mixed(front, back, share):
    return tuple(round(share * one + (1 - share) * other) for one, other in zip(front, back))


def _paint_cell(draw, x, y, cell, theme):
    (width, height), letter = CELL, cell.data
    ink, paper = _rgb(cell.fg, theme.ink), _rgb(cell.bg, theme.paper)
    if cell.italics:  # stands for faint
        ink = _mixed(ink, paper, 0.6)
    if cell.reverse:
        ink, paper = paper, ink
    if letter:  # else the second half of a wide letter
        draw.rectangle((x, y, x + width - 1, y + height - 1), _mixed(ink, paper, _SHADES.get(letter, 0)))
    if letter in _BLOCKS:
        top, bottom = _BLOCKS[letter]
        draw.rectangle((x, y + round(top * height), x + width - 1, y + round(bottom * height) - 1), ink)
    elif "\u2800" <= letter <= "\u28ff":
        for bit, (across, down) in enumerate(_DOTS):
            if ord(letter[0]) >> bit & 1:
                left, top = x + 1 + across * 9 // 2, y + 1 + down * 9 // 2
                draw.rectangle((left, top, left + 1, top + 1), ink)
    elif letter not in _SHADES:
        draw.text((x, y), letter, ink, FONTS[cell.bold])
    if cell.underscore:
        draw.line((x, y + height - 2, x + width, y + height - 2), ink)


def paint(cells, theme=DARK):
    """`cells` are rows of pyte's characters."""
    size = max(map(len, cells)) * CELL[0] + 2 * MARGIN, len(cells) * CELL[1] + 2 * MARGIN
    image = Image.new("RGB", size, theme.paper)
    draw = ImageDraw.Draw(image)
    for row, line in enumerate(cells):
        for column, cell in enumerate(line):
            _paint_cell(draw, MARGIN + column * CELL[0], MARGIN + row * CELL[1], cell, theme)
    return image
