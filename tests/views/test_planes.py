"""Planes, curves and bars, read back from what is drawn."""

import re
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.drive import cli
from tests.support.plot_reading import COLOUR, LOOKS, Reading, ablation, network, text_of
from xor_tui.charset import Charset
from xor_tui.data.loading import load
from xor_tui.data.source import Cloud, CsvFile
from xor_tui.model.view import View
from xor_tui.plots.bars import Bars
from xor_tui.plots.look import Look
from xor_tui.plots.palette import look_of_terminal, style_of
from xor_tui.text import line_width
from xor_tui.views.pictures.closeups import data_plane
from xor_tui.views.pictures.curves import loss_curve
from xor_tui.views.pictures.histogram import histogram
from xor_tui.views.pictures.planes import plane

INPUTS = View("inputs")
LETTERS, MARKING = Look("braille", 16), Look("braille", 256, marks_wrong=True)
SIZES = [(40, 11), (56, 13), (100, 36)]
# Class 1 is where x1 - 2·x2 > 0.5: only the row 10. Nothing about it is symmetrical.
SLANTED = network(([[1, -2]], [-0.5], "step"))
ONLY_10 = "0010"
COUNTING = network(([[1, 1, 1]] * 3, [-0.5, -1.5, -2.5], "step"), ([[1, -1, 1]], [-0.5], "step"))


def read(figure, size=(56, 13), look=COLOUR):
    return Reading(figure.draw(*size, look))


@pytest.mark.parametrize("size", SIZES)
def test_points_lie_at_their_coordinates_on_one_scale(size):
    plot = read(plane(SLANTED, ONLY_10, INPUTS), size)
    assert [plot.letter_at(*place) for place in ((0, 0), (0, 1), (1, 0), (1, 1))] == list("OOXO")
    assert plot.cell_size[1] == pytest.approx(2 * plot.cell_size[0])
    for name in ("00", "01", "10", "11"):
        (written,) = plot.find(name)
        assert (abs(written - list(map(int, name))) <= plot.cell_size * (3.1, 1.1)).all()
    assert any("└" in row and row.endswith(" x1") for row in plot.text.splitlines())


@pytest.mark.parametrize("size", SIZES)
def test_the_line_the_shades_and_the_captions_agree_with_the_weights(size):
    plot = read(plane(SLANTED, ONLY_10, INPUTS), size)
    assert abs(plot.dots() @ (1, -2) - 0.5).max() / 5**0.5 < plot.cell_size[0] * 0.6
    shades = plot.shades()
    scores = shades[:, :2] @ (1, -2) - 0.5
    clear = abs(scores) > 2.5 * plot.cell_size[1]
    assert (np.sign(shades[clear, 2]) == np.sign(scores[clear])).all()
    assert set(shades[:, 2]) >= {-3, -2, -1, 1, 2}
    assert np.corrcoef(scores, shades[:, 2])[0, 1] > 0.9
    (zero,), (one,) = plot.find("class 0"), plot.find("class 1")
    assert zero @ (1, -2) < 0.5 < one @ (1, -2)


def test_without_colour_only_class_1_is_shaded():
    plot = read(plane(SLANTED, ONLY_10, INPUTS), look=Look())
    shaded = np.array(plot.find("[░▒]"))
    assert len(shaded) > 50 and (shaded @ (1, -2) > 0.5).all()


def test_a_bent_boundary_is_drawn_where_the_score_is_0():
    plot = read(plane(ablation(), "corners", INPUTS), (100, 36))
    across = plot.dots() @ (1, -1)  # the score is |x1 - x2| - 1
    assert abs(abs(across) - 1).max() < plot.cell_size[0] and across.min() < 0 < across.max()


@pytest.mark.parametrize("size", [(40, 11), (26, 13)])
@pytest.mark.parametrize(
    ("net", "data"),
    [
        (network(([[1, 1]], [-0.5], "step")), "or"),
        (network(([[-1, -1]], [1.5], "step")), "nand"),
        (ablation(threshold=0), "corners"),
    ],
)
def test_a_boundary_past_a_corner_is_more_than_a_stub(net, data, size):
    plot = read(plane(net, data, View()), size)
    assert np.ptp(plot.dots()[:, 1]) / plot.cell_size[1] >= 4


def test_a_run_and_its_baseline_share_limits():
    relu, identity = ablation(), ablation("identity")
    first = read(plane(relu, "corners", View(), (identity, "corners")))
    second = read(plane(identity, "corners", View(), (relu, "corners")))
    assert (first.across_ticks, first.up_ticks) == (second.across_ticks, second.up_ticks)
    assert first.letter_at(0, 2) == second.letter_at(-2, 2) == "X"
    assert "A=B" in first.text and "C!" in second.text and "!" not in first.text


@pytest.mark.parametrize("size", [(40, 13), (40, 14), (40, 15), (95, 33)])
def test_a_comparison_has_room_and_a_trail_from_where_each_point_was(size):
    figure = plane(ablation("identity"), "corners", View(), (ablation(), "corners"))
    plot = read(figure, size)
    assert len(plot.rows) >= 12
    assert [plot.letter_at(*place) for place in ((0, 2), (-2, 2), (2, 0), (2, -2), (0, 0))] == list("xXxXO")
    trail = plot.dots("trail")
    of_c, of_d = (trail[abs(trail[:, axis] - 2) < plot.cell_size[axis] / 2] for axis in (1, 0))
    assert of_c[:, 0].min() < -1.4 and of_d[:, 1].min() < -1.2 and len(of_c) > 8 < len(of_d)
    assert "C was at (0, 2). D was at (2, 0)." in figure.words and "A was" not in figure.words
    for place in ((-2, 2), (2, -2), (0, 0)):
        column, row = plot.cell(*place)
        assert np.hypot(*(plot.dots() - place).T).min() > 2.3 * plot.cell_size[0]
        assert 0 < row < len(plot.rows) - 1 and 0 < column < len(plot.rows[0]) - 1


def test_nothing_trails_between_spaces_that_cannot_be_compared():
    other = network(([[1, 2, 1]] * 3, [-0.5, -1.5, -2.5], "relu"), ([[1, -1, 2]], [-0.5], "step"))
    assert " was at" not in plane(COUNTING, "parity-3", View(), (other, "parity-3")).words
    assert " was at" not in plane(ablation(), "corners", View(), (SLANTED, "corners")).words


@pytest.mark.parametrize("size", [(49, 22), (90, 43)])
@pytest.mark.parametrize("name", ["spiral", "moons", "circle"])
def test_a_painted_cloud_is_dots_in_their_ink_on_a_pale_field(name, size):
    cloud = Cloud(name, noise=0.03, hold_out=0.2)
    data, plot = load(cloud), read(plane(SLANTED, cloud, INPUTS), size)
    shades, reach = plot.shades(), plot.cell_size[0] * 0.51
    inks = np.where(data.labels, 1, -1) * np.where(np.arange(len(data)) < data.used, 6, 5)
    dots, field = shades[abs(shades[:, 2]) > 1], shades[abs(shades[:, 2]) <= 1]
    is_on = abs(dots[:, None, :2] - data.points).max(axis=2) < reach  # (dot, row)
    assert is_on.any(axis=0).all() and (is_on & (dots[:, 2:] == inks)).any(axis=1).all()
    scores = field[:, :2] @ (1, -2) - 0.5
    assert (np.sign(scores) == field[:, 2])[abs(scores) > 1e-9].all()


def test_a_cloud_shows_each_class_and_the_held_out_rows_apart():
    blobs = Cloud("blobs", points=60, noise=0, hold_out=0.5)
    plot = read(plane(network(([[1, 1]], [0], "step")), blobs, INPUTS), (100, 36), LETTERS)
    data = load(blobs)
    for pattern, label, rows in (
        ("o", 0, slice(30)),
        ("x", 1, slice(30)),
        ("□", 0, slice(30, 60)),
        (r"\+", 1, slice(30, 60)),
    ):
        wanted = {plot.cell(*place) for place in data.points[rows][data.labels[rows] == label]}
        drawn = {plot.cell(*place) for place in plot.find(pattern)}
        assert len(drawn & wanted) >= max(10, len(drawn) - 1)  # a tie between two cells may go either way


def test_one_wrong_row_among_many_is_drawn():
    rows = [(x / 100, y / 100, int(x > 50)) for x in range(100) for y in range(100)]
    rows[1234] = (0.2, 0.8, 1)
    source = CsvFile("many.csv", columns=("a", "b"), rows=tuple(rows))
    figure = plane(network(([[1, 0]], [-0.505], "step")), source, INPUTS)
    for look in (LETTERS, MARKING):
        plot = read(figure, look=look)
        assert plot.letter_at(0.2, 0.8) == "!" and len(plot.find("!")) == 1
    plot = read(figure)
    ((*stray, _),) = [dot for dot in plot.shades() if dot[2] == 6 and dot[0] < 0.4]
    assert (abs(np.array(stray) - (0.2, 0.8)) <= plot.cell_size[0] * 0.51).all() and "!" not in plot.text


def test_a_wide_layer_is_seen_from_where_the_classes_part():
    figure = plane(COUNTING, "parity-3", View())
    plot = read(figure)
    line = plot.dots()[:, 0]
    zeros, ones = np.array(plot.find("O")), np.array(plot.find("X"))
    assert len(zeros) == len(ones) == 2 and zeros[:, 0].max() < line.min() <= line.max() < ones[:, 0].min()
    assert line.mean() == pytest.approx(0.5 / 3**0.5, abs=plot.cell_size[0])
    assert "readout" in plot.text and "direction that the output reads" in figure.words


def test_rounding_noise_does_not_become_an_axis():
    alike = network(([[1, 1, 1]] * 3, [0, 0, 0], "step"), ([[0, 0, 0]], [0], "step"))
    assert "e-1" not in text_of(plane(alike, "parity-3", View()).draw(41, 8))


def test_the_share_of_the_plane_is_told_rightly():
    product = network(([[0, 0, -1]], [0], "step"), features=("x1*x2",))
    assert "about 50%" in plane(product, "corners", INPUTS).words
    assert "about 25%" in plane(ablation(), "corners", INPUTS).words  # two triangles of area 1/2, in 4


def test_scores_that_are_only_rounding_noise_shade_nothing():
    cancelling = network(([[0.1, 0.7], [0.3, 2.1]], [0, 0], "identity"), ([[3, -1]], [0], "step"))
    assert read(plane(cancelling, "corners", INPUTS)).shades()[:, 2].max() < 0


def test_a_saturated_score_is_not_shaded_as_class_0():
    # Sigmoid(50) - Sigmoid(40) is above 0, and floats make it 0.
    saturated = network(([[0, 0], [0, 0]], [50, 40], "sigmoid"), ([[1, -1]], [0], "step"))
    figure = plane(saturated, "or", INPUTS)
    assert not read(figure).shades()[:, 2].any() and "too near 0" in figure.words


def test_columns_in_unlike_units_are_not_flattened():
    rows = tuple((3000 + 100 * n, 30 + n % 7, n % 2) for n in range(30))
    figure = plane(SLANTED, CsvFile("birds.csv", columns=("体重", "bill\x1b"), rows=rows), INPUTS)
    lines = figure.draw(56, 13, LETTERS)
    assert (
        "axes not to scale" in text_of([figure.key()])
        and "体重" in text_of(lines)
        and "\x1b" not in text_of(lines)
    )
    assert sum(bool(re.search("[x!]", row)) for row in text_of(lines).splitlines()) >= 5
    assert max(map(line_width, lines)) == 56


WEIGHT = st.sampled_from(["0", "1", "-1", "0.5", "3", "1e15", "-1e-200", "1/3", "1e-9"])


@settings(max_examples=120, deadline=None, derandomize=True)
@given(
    st.lists(WEIGHT, min_size=13, max_size=13),
    st.integers(1, 3),
    st.sampled_from(["relu", "step", "tanh", "identity"]),
    st.sampled_from([View(), INPUTS, View("unit")]),
    st.sampled_from(["corners", "xor", Cloud("moons", points=40)]),
    st.tuples(st.integers(24, 120), st.integers(5, 40)),
    st.sampled_from(LOOKS),
)
def test_any_network_fits_any_size_in_any_look(weights, units, activation, view, data, size, look):
    hidden = [weights[0:2], weights[2:4], weights[4:6]][:units], weights[6:9][:units], activation
    figure = plane(network(hidden, ([weights[9:12][:units]], weights[12:], "step")), data, view)
    look = replace(look, marks_wrong=True)
    lines = figure.draw(*size, look)
    text = text_of([*lines, figure.key(look)])
    assert len(lines) <= size[1] and max(map(line_width, lines)) <= size[0]
    assert text.isascii() or look.dots != "ascii"
    assert look.dots == "braille" or not re.search("[\u2800-\u28ff]", text)
    assert look.colours or not any(style_of(names, look).color for line in lines for _, names in line)
    is_any_wrong = ", wrong" in figure.words or re.search(r" [1-9]\d* of them wrong", figure.words)
    assert ("!" in text_of(lines)) == bool(is_any_wrong)


def test_the_loss_falls_as_it_did_beside_the_held_out_loss():
    trained = SimpleNamespace(correct=(4,), curve=tuple((epoch, 0.8 - epoch / 1000) for epoch in range(601)))
    figure = loss_curve(trained, 1000, held_out=((0, 0.8), (600, 0.6)), at=300)
    plot = read(figure, (70, 14))
    own, held = plot.dots("thin"), plot.dots("goal")
    assert abs(own[:, 1] - (0.8 - own[:, 0] / 1000)).max() < plot.cell_size[1]  # they share cells
    assert abs(held[:, 1] - (0.8 - held[:, 0] / 3000)).max() < plot.cell_size[1] / 2
    assert own[:, 0].max() == pytest.approx(600, abs=plot.cell_size[0])
    (marker,) = plot.find(r"\*")
    assert (abs(marker - (300, 0.5)) <= plot.cell_size * 0.51).all() and "held out" in plot.text


def test_bars_are_as_long_as_their_counts():
    solved_at = (5,) * 40 + (15,) * 20 + (25,) * 10 + (None,) * 30
    trained = SimpleNamespace(causes=(), epoch=50, solved_at=solved_at, correct=(4,) * 70 + (3,) * 30)
    rows = text_of(histogram(trained, 4).draw(53, 7)).splitlines()[1:]
    bars = {row.split()[0]: (row.count("█"), int(row.split()[-1])) for row in rows}
    assert bars == {"0-9": (40, 40), "10-19": (20, 20), "20-29": (10, 10), "unsolved": (30, 30)}


def test_the_confusion_counts_say_which_class_went_wrong(tmp_path):
    path = tmp_path / "always-1.json"
    path.write_text('{"layers": [{"weights": [[0, 0]], "bias": [1], "activation": "step"}]}')
    text = cli("run", "--network", str(path), "--data", "blobs").stdout.lower()
    assert "points right wrong class 0 0 100 class 1 100 0" in " ".join(text.split())


@pytest.mark.parametrize(
    ("term", "charset", "look"),
    [
        ("xterm-256color", Charset(), Look("braille", 256)),
        ("xterm", Charset(), Look("braille", 16)),
        ("linux", Charset(), Look("blocks", 16)),
        ("xterm-256color", Charset(is_ascii=True, has_colour=False), Look("ascii", 0)),
    ],
)
def test_the_look_follows_the_terminal(monkeypatch, term, charset, look):
    monkeypatch.setenv("TERM", term)
    monkeypatch.delenv("COLORTERM", raising=False)
    assert look_of_terminal(charset) == look


def test_plotext_without_its_kernel_is_explained(tmp_path, monkeypatch):
    (tmp_path / "plotext.py").write_text("raise ImportError('plotext cannot draw')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    done = subprocess.run([sys.executable, "-m", "xor_tui", "run", "--plot"], capture_output=True, text=True)
    assert done.returncode == 1 and "apk add g++" in done.stderr and "Traceback" not in done.stderr


def test_wrong_rows_on_one_spot_do_not_read_as_unequal():
    dead = network(([[1, 1], [1, -1]], [-5, -5], "relu"), ([[1, 1]], [0], "step"))
    assert "A=B=C!&D!" in text_of(plane(dead, "corners", View()).draw(60, 20, COLOUR))


@pytest.mark.parametrize("height", [6, 7])
def test_the_corners_fill_a_low_plot(height):
    lines = text_of(data_plane("corners").draw(41, height, COLOUR)).splitlines()
    assert len(lines) == height
    assert "C X" in lines[0] and "X D" in lines[4]


def test_a_bin_of_one_epoch_is_named_by_it():
    trained = SimpleNamespace(solved_at=(0, 2), correct=(4, 4), epoch=9, causes=())
    assert "0: 1; 1: 0; 2: 1;" in histogram(trained, 4).words


@pytest.mark.parametrize("look", LOOKS)
def test_a_bar_of_1_is_seen_and_is_shorter_than_one_of_66(look):
    bars = Bars("x", lambda _: [("a", 675), ("b", 66), ("c", 1), ("d", 0)]).draw(20, 5, look)[1:]
    full, some, one, none = (line[1][0] for line in bars)
    assert (
        (len(full), none) == (13, "") and one in ("▏", ".") and some in ("█▎", "█", "#")
    )  # 13·66/675 = 1.27
