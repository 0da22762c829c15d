"""A drawn plot read back the way a student reads it: through its ticks, knowing nothing of the code."""

import re
from itertools import pairwise

import numpy as np
from hypothesis import strategies as st

from xor_tui.data.source import Cloud
from xor_tui.model.network import Layer, Network, checked
from xor_tui.plots.look import Look

COLOUR = Look("braille", 256)
LOOKS = [Look(dots, colours) for dots in ("braille", "blocks", "ascii") for colours in (256, 16, 0)]

_DOTS = ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3))  # Unicode's numbering
_NUMBER = r"-?[\d.]+(?:e-?\d+)?"


def network(*layers, features=()):
    """Each layer is its weights, its biases and its activation."""
    made = (
        Layer(tuple(tuple(map(str, row)) for row in weights), tuple(map(str, bias)), activation)
        for weights, bias, activation in layers
    )
    return checked(Network(tuple(made), features))


def ablation(activation="relu", s=1, threshold=1):
    return network(([[1, -s], [-s, 1]], [0, 0], activation), ([[1, 1]], [-threshold], "step"))


@st.composite
def networks(draw):
    """A network of any shape, with data that it fits."""
    source, inputs = draw(
        st.sampled_from([("corners", 2), ("parity-3", 3), ("01", 1), (Cloud("moons", 30, hold_out=0.3), 2)])
    )
    features = draw(st.sampled_from([(), ("x1*x1",)]))
    widths = [inputs + len(features), *draw(st.lists(st.sampled_from([1, 2, 3, 11]), max_size=3)), 1]
    random = np.random.default_rng(draw(st.integers(0, 999)))
    values = draw(st.sampled_from([[0], [-1, 0, 1], [-2.5, 0.125, 1.5, 3], [1e15, -1e-30, 1]]))
    activation = draw(st.sampled_from(["relu", "step", "identity", "abs"] + ["tanh"] * (max(values) < 9)))
    layers = [
        (random.choice(values, (units, arriving)).tolist(), random.choice(values, units).tolist(), activation)
        for arriving, units in pairwise(widths)
    ]
    return network(*layers, features=features), source


def cells_of(lines):
    return [[(letter, style.split()) for text, style in line for letter in text] for line in lines]


def text_of(lines):
    return "\n".join("".join(text for text, _ in line) for line in lines)


def dots_of(cells, style):
    """The (column, row) of each braille dot of a style, where whole numbers are the middles of cells."""
    return [
        (column - 0.25 + across / 2, row - 0.375 + down / 4)
        for row, line in enumerate(cells)
        for column, (letter, styles) in enumerate(line)
        if "\u2800" < letter <= "\u28ff" and style in styles
        for bit, (across, down) in enumerate(_DOTS)
        if ord(letter) >> bit & 1
    ]


class Reading:
    def __init__(self, lines, columns=slice(None)):
        cells = [line[columns] for line in cells_of(lines)]
        texts = ["".join(letter for letter, _ in line) for line in cells]
        bottom = next(row for row, text in enumerate(texts) if "└" in text)
        self.left = texts[bottom].index("└") + 1
        top = next(row for row, text in enumerate(texts) if text[self.left - 1 : self.left] in ("│", "┤"))
        self.cells = [line[self.left :] for line in cells[top:bottom]]
        self.text = "\n".join(texts)
        self.rows = [text[self.left :] for text in texts[top:bottom]]
        self.up_ticks = {
            row: float(text[: self.left - 1]) for row, text in enumerate(texts[top:bottom]) if "┤" in text
        }
        if "┬" in texts[bottom]:
            self.across_ticks = {
                column - self.left: float(label[0])
                for label in re.finditer(_NUMBER, texts[bottom + 1])
                for column in range(*label.span())
                if texts[bottom][column : column + 1] == "┬"
            }
        else:  # the numbers stand on the axis
            self.across_ticks = {
                sum(label.span()) // 2 - self.left: float(label[0])
                for label in re.finditer(f"(?<=[ └]){_NUMBER}", texts[bottom])
            }
        self._across = np.polyfit(*zip(*self.across_ticks.items()), 1)
        self._up = np.polyfit(*zip(*self.up_ticks.items()), 1)
        self.cell_size = np.array([self._across[0], -self._up[0]])

    def place(self, column, row):
        return np.array([np.polyval(self._across, column), np.polyval(self._up, row)])

    def cell(self, x, y):
        return round((x - self._across[1]) / self._across[0]), round((y - self._up[1]) / self._up[0])

    def letter_at(self, x, y):
        column, row = self.cell(x, y)
        assert column >= 0 and row >= 0
        return self.rows[row][column]

    def find(self, pattern):
        """The place of the first character of each match."""
        return [
            self.place(match.start(), row)
            for row, text in enumerate(self.rows)
            for match in re.finditer(pattern, text)
        ]

    def dots(self, style="line"):
        return np.array([self.place(*dot) for dot in dots_of(self.cells, style)])

    def shades(self):
        """The place and shade of each painted half of a cell that holds no letter."""
        found = []
        for row, line in enumerate(self.cells):
            for column, (letter, styles) in enumerate(line):
                for inked, shift in (("▀", -0.25), ("▄", 0.25)):
                    prefix = "half" if letter == inked else "on"
                    levels = [int(name.removeprefix(prefix)) for name in styles if name.startswith(prefix)]
                    if letter in " ▀▄" and levels:
                        found.append((*self.place(column, row + shift), levels[0]))
        return np.array(found)
