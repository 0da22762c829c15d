"""Cases about a hidden layer of two units."""

from dataclasses import replace
from fractions import Fraction

from xor_tui.lessons.cases.case import (
    RANGE,
    Case,
    Dice,
    Dot,
    Rational,
    Sketch,
    Values,
    dots_of,
    first_miss,
    formula,
    numbers,
    signs,
    substituted,
    value_at,
)
from xor_tui.model.numbers import show, show_vector

HIDDEN = ("h1", "h2")
RELU = "ReLU(z) = max(0, z)."
type TwoByTwo = tuple[Values, Values]


def _stepped(units: TwoByTwo, dots: tuple[Dot, ...]) -> tuple[Dot, ...]:
    return tuple(dot._replace(at=tuple(int(value_at(unit, dot.at) > 0) for unit in units)) for dot in dots)


def land(dice: Dice) -> Case:
    def unit() -> Values:
        weights = dice.signed(2, 5), dice.signed(2, 5)
        sums = sorted({0, *weights, sum(weights)})
        return (*weights, -dice.pick(sums[:-1]) - dice.between(0, 1))

    units, dots = (unit(), unit()), dots_of("xor")
    landed = _stepped(units, dots)
    rows = (
        f"{dot.name}: sums {', '.join(show(value_at(each, dot.at)) for each in units)}, "
        f"so h = {show_vector(there.at)}"
        for dot, there in zip(dots, landed)
    )
    lines = tuple(zip(HIDDEN, units))
    return Case(
        f"h1 = Step({formula(units[0])})\nh2 = Step({formula(units[1])})\nStep(z) is 1 for z > 0, else 0.",
        "Where do 00, 01, 10 and 11 land? Type the four points (h1, h2) in that order.",
        replace(
            signs("four points", 8, "0", "1"),
            write=lambda bits: " ".join(map(show_vector, zip(bits[::2], bits[1::2]))),
        ),
        tuple(value for dot in landed for value in dot.at),
        "\n".join(rows),
        Sketch("Where each unit's sum is 0", dots, lines=lines),
        Sketch("Where they land", landed, HIDDEN),
    )


def repair(dice: Dice) -> Case:
    first = (dice.between(2, 6), dice.between(2, 6), -1)
    second = tuple(dice.shuffled([dice.between(6, 19), dice.between(2, 4)]))
    v1 = dice.between(2, 5)
    output, dots = (v1, -v1 - dice.between(1, 4)), dots_of("xor")
    b, c = -max(second) - 1, -1

    def landed(mine: Values) -> tuple[Dot, ...]:
        return _stepped((first, (*second, mine[0])), dots)

    def fault(mine: Values) -> str:
        miss = first_miss((*output, mine[1]), landed(mine))
        places = ", ".join(f"{dot.name} at {show_vector(dot.at)}" for dot in landed(mine))
        return miss and f"Your b puts {places}. {miss}"

    return Case(
        f"This network computed XOR on 0 and 1, until it lost two biases.\nh1 = Step({formula(first)})\n"
        f"h2 = Step({formula(second)} + b)\nscore = {formula(output, HIDDEN)} + c",
        "Repair it: find a b and a c.",
        numbers("b", "c"),
        (b, c),
        f"h1 is OR, so h2 must be AND:\n{-sum(second)} < b <= {-max(second)}.\n"
        f"Then only h = (1, 0) may pass:\n{-v1} < c <= 0.",
        Sketch("XOR, and h1's line", dots, lines=(("h1", first),)),
        fault=fault,
        tried=lambda mine: Sketch("Your hidden points", landed(mine), HIDDEN, (*output, mine[1])),
    )


def _matrix_text(matrix: TwoByTwo) -> str:
    width = max(len(show(each)) for row in matrix for each in row)
    rows = (" ".join(show(each).rjust(width) for each in row) for row in matrix)
    return "W = [{}]\n    [{}]".format(*rows)


def _relu(matrix: TwoByTwo, point: Values) -> Values:
    return tuple(max(0, value_at(row, point)) for row in matrix)


def _forward(dice: Dice, is_relu: bool) -> Case:
    """One coordinate of Wx is negative, so the activation always matters."""
    matrix = (dice.between(1, 4), -dice.between(1, 4)), (-dice.between(1, 4), dice.between(1, 4))
    side, threshold = dice.pick((-1, 1)), dice.between(1, 4)
    point = side * dice.between(1, 3), -side * dice.between(2, 3)
    before, cut = tuple(value_at(row, point) for row in matrix), _relu(matrix, point)
    hidden, other = (cut, before) if is_relu else (before, cut)
    name, rule = ("ReLU", RELU) if is_relu else ("Identity", "Identity(z) = z.")
    slip = "That is Wx. ReLU then turns its negative coordinate into 0."
    return Case(
        f"{_matrix_text(matrix)}\nh = {name}(Wx), and {rule}\nscore = h1 + h2 - {threshold}",
        f"Send x = {show_vector(point)} through.",
        numbers("h1", "h2", "score"),
        (*hidden, sum(hidden) - threshold),
        f"Wx: {substituted(matrix[0], point)}\n    {substituted(matrix[1], point)}\n"
        f"h = {name}{show_vector(before)} = {show_vector(hidden)}\n"
        f"score = {substituted((1, 1, -threshold), hidden)}",
        solved=Sketch(
            f"What {name} does to Wx",
            axes=HIDDEN,
            score=(1, 1, -threshold),
            joins=((before, cut),) if is_relu else (),
            marks=(("Wx", before), ("h", cut)) if is_relu else (("h = Wx", before), ("with ReLU", cut)),
        ),
        slips={
            (*other, sum(other) - threshold): slip if is_relu else "That is ReLU. Identity keeps a negative."
        },
    )


def relu(dice: Dice) -> Case:
    return _forward(dice, True)


def identity(dice: Dice) -> Case:
    return _forward(dice, False)


def _threshold_lines(*thresholds: Rational) -> tuple[tuple[str, Values], ...]:
    return tuple((f"t = {show(each)}", (1, 1, -each)) for each in thresholds)


def thresholds(dice: Dice) -> Case:
    low = dice.between(2, 8)
    high = low + dice.between(2, 6)
    sums = [
        *dice.shuffled([low, dice.between(0, low - 1)]),
        *dice.shuffled([high, high + dice.between(1, 4)]),
    ]
    splits = [dice.between(0, total) for total in sums]
    dots = tuple(
        dot._replace(at=(h1, total - h1)) for dot, h1, total in zip(dots_of("corners"), splits, sums)
    )
    told = [f"{dot.name} {show_vector(dot.at)}" for dot in dots]
    return Case(
        f"Another network has these h:\nclass 0: {', '.join(told[:2])}\nclass 1: {', '.join(told[2:])}\n"
        "score = h1 + h2 - t",
        "Which thresholds t get all four right? Give the two ends of the range.",
        RANGE,
        (low, high),
        f"h1 + h2 is {', '.join(f'{total} for {dot.name}' for dot, total in zip(dots, sums))}.\n"
        f"Class 0 must not be above t: t >= {low}.\nClass 1 must be above t: t < {high}.",
        Sketch("Hidden space", dots, HIDDEN),
        Sketch("The two ends", dots, HIDDEN, lines=_threshold_lines(low, high)),
    )


def edge(dice: Dice) -> Case:
    at_c, at_d = dice.shuffled(range(3, 15))[:2]
    weights = dice.between(1, 3), dice.between(1, 3)
    places = (0, 0), (0, 0), (0, at_c), (at_d, 0)
    dots = tuple(dot._replace(at=place) for dot, place in zip(dots_of("corners"), places))
    sums = weights[1] * at_c, weights[0] * at_d
    first = min(sums)
    return Case(
        f"A and B land on h = (0, 0), C on (0, {at_c}) and D on ({at_d}, 0).\n"
        f"score = {formula(weights, HIDDEN)} - t",
        "Raise t from 0. Which is the first t that fails, and what do C and D score there?",
        numbers("t", "score of C", "score of D"),
        (first, sums[0] - first, sums[1] - first),
        f"Before t, C has {substituted(weights, places[2])} and D has {substituted(weights, places[3])}.\n"
        f"At t = {first} they score {sums[0] - first} and {sums[1] - first}, and 0 is not above 0.",
        Sketch("Hidden space", dots, HIDDEN),
        Sketch(f"At t = {first}", dots, HIDDEN, (*weights, -first)),
    )


def strength(dice: Dice) -> Case:
    s = Fraction(dice.between(5, 18), 2)
    threshold = dice.between(1, min(6, int(2 * s) - 3))
    matrix = (1, -s), (-s, 1)
    corners = dots_of("corners")
    dots = tuple(dot._replace(at=_relu(matrix, dot.at)) for dot in corners)
    line = (1, 1, -threshold)

    def worked(place: int) -> str:
        before = show_vector(value_at(row, corners[place].at) for row in matrix)
        name, hidden, _ = dots[place]
        return f"{name}: Wx = {before}, h = {show_vector(hidden)}, score {show(value_at(line, hidden))}"

    return Case(
        f"Now s = {show(s)}.\n{_matrix_text(matrix)}\nh = ReLU(Wx)\nscore = h1 + h2 - {threshold}",
        "What do A (-1, -1) and B (1, 1) score? Both should be class 0.",
        numbers("score of A", "score of B"),
        (value_at(line, dots[0].at), -threshold),
        f"{worked(0)}\n{worked(1)}\nA is above 0, so it is wrong in spite of ReLU.",
        solved=Sketch("Hidden space", dots, HIDDEN, line),
        slips={(2 * s - 2 - threshold, 2 - 2 * s - threshold): "B's Wx is negative, and ReLU makes that 0."},
    )
