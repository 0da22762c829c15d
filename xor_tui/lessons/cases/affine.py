"""Cases about affine scores: a weighted sum plus a constant."""

from dataclasses import replace
from fractions import Fraction

from xor_tui.lessons.cases.case import (
    INPUTS,
    RANGE,
    Case,
    Dice,
    Sketch,
    Values,
    dots_of,
    formula,
    numbers,
    substituted,
    value_at,
)
from xor_tui.model.algebra import factor, linear, parse_linear, signed_sum
from xor_tui.model.numbers import show, show_vector

CORNERS = Sketch("The corners", dots_of("corners"))
DIAGONALS = replace(CORNERS, joins=(((-1, -1), (1, 1)), ((-1, 1), (1, -1))), marks=(("M", (0, 0)),))
_THREE = numbers("w1", "w2", "b")
ONE_MAP = replace(
    _THREE, read=lambda typed: parse_linear(typed, INPUTS) if "x" in typed.lower() else _THREE.read(typed)
)


def _as_one_line(line: Values) -> Sketch:
    return replace(CORNERS, title="Still one line", score=line)


def three_corners(dice: Dice) -> Case:
    side = dice.pick((-1, 1))
    first, second = dice.shuffled(range(1, 10))[:2]
    weights = side * first, -side * second
    sums = {dot.name: value_at(weights, dot.at) for dot in CORNERS.dots}
    low, high = sorted(sums.values())[2:]
    alone, middle = "D" if side > 0 else "C", Fraction(low + high, 2)
    return Case(
        f"score = {formula(weights)} - t\nThe corners are A (-1, -1), B (1, 1), C (-1, 1) and D (1, -1). "
        f"If only {alone} is above 0, three are right.",
        "Which t do that? Give the two ends of the range.",
        RANGE,
        (low, high),
        f"Before t, the sums are {', '.join(f'{show(total)} for {name}' for name, total in sums.items())}.\n"
        f"From t = {low} up to just below {high}, only {alone} is above t.",
        CORNERS,
        replace(CORNERS, title=f"With t = {show(middle)}", score=(*weights, -middle)),
    )


def midpoint(dice: Dice) -> Case:
    at_a, at_c = -dice.between(1, 9), dice.between(1, 12)
    at_b = -2 * dice.between(1, 4) + at_a % 2
    middle = (at_a + at_b) // 2
    at_d = 2 * middle - at_c
    line = Fraction(at_b - at_c, 2), Fraction(at_c - at_a, 2), middle
    return Case(
        f"A score is a weighted sum of x1 and x2, plus a constant. It gets three corners right: "
        f"A scores {at_a}, B {at_b} and C {at_c}.",
        "What must it be at the centre M, and so at D?",
        numbers("score of M", "score of D"),
        (middle, at_d),
        f"M is midway between A and B:\nM = ({at_a} + {factor(at_b)}) / 2 = {middle}.\n"
        f"It is also midway between C and D:\nD = 2·{factor(middle)} - {at_c} = {at_d}.\n"
        "D is class 1, so it is wrong.",
        DIAGONALS,
        replace(DIAGONALS, title="That score", score=line),
    )


def collapse(dice: Dice) -> Case:
    units = [tuple(dice.signed(1, 4) for _ in range(3)) for _ in range(2)]
    output = dice.between(2, 3), dice.signed(1, 3), dice.signed(1, 5)
    on_x1, on_x2, biases = zip(*units)
    line = value_at(output[:2], on_x1), value_at(output[:2], on_x2), value_at(output, biases)
    return Case(
        f"Two layers, with Identity between:\nh1 = {formula(units[0])}\nh2 = {formula(units[1])}\n"
        f"score = {formula(output, ('h1', 'h2'))}",
        "Write the score as w1·x1 + w2·x2 + b.",
        ONE_MAP,
        line,
        f"w1 = {substituted(output[:2], on_x1)}\nw2 = {substituted(output[:2], on_x2)}\n"
        f"b = {substituted(output, biases)}",
        solved=_as_one_line(line),
        slips={(*line[:2], output[2]): "The constants inside h1 and h2 reach the score too."},
    )


def bend(dice: Dice) -> Case:
    slope, kink = dice.between(2, 5), dice.signed(1, 3)
    left = kink - dice.between(1, 5)
    right = left + 2 * dice.between((kink - left) // 2 + 1, 6)
    middle, unit = (left + right) // 2, (slope, -slope * kink)

    def at(x: int) -> Values:
        return x, max(0, value_at(unit, (x,)))

    def worked(x: int) -> str:
        return f"f({x}) = ReLU({show(value_at(unit, (x,)))}) = {show(at(x)[1])}"

    mean, curve = Fraction(at(right)[1], 2), (at(left), at(kink), at(right))
    return Case(
        f"f(x) = ReLU({formula(unit, ('x',))})\nReLU(z) = max(0, z).",
        f"Test it on x = {left} and x = {right}. What is f midway between them, and what is the mean of "
        "f at the two?",
        numbers("f midway", "mean of f"),
        (at(middle)[1], mean),
        f"Midway, {worked(middle)}.\n{worked(left)}\n{worked(right)}\n"
        f"Their mean is {show(mean)}. The two differ, so f is not affine.",
        solved=Sketch(
            "The bend",
            axes=("x", "f"),
            joins=((at(left), at(right)),),
            marks=(("midway", at(middle)), ("mean", (middle, mean))),
            curve=curve,
        ),
        slips={(mean, mean): "They would be equal for a straight line. Work out f midway by itself."},
    )


def third_input(dice: Dice) -> Case:
    w1, w2, w3, b = (dice.signed(least, 6) for least in (1, 1, 2, 1))
    mix = 1, dice.pick((-2, -1, 1, 2, 3))
    line = w1 + w3, w2 + w3 * mix[1], b
    return Case(
        f"A neuron has a third input,\nx3 = {formula(mix)}.\n"
        f"score = {linear((w1, w2, w3), (*INPUTS, 'x3'), b)}",
        "Write the same score without x3, as w1·x1 + w2·x2 + b.",
        ONE_MAP,
        line,
        f"{w3}·x3 is {formula((w3, w3 * mix[1]))}, so\n"
        f"w1 = {signed_sum([str(w1), str(w3)])} = {line[0]}\n"
        f"w2 = {signed_sum([str(w2), str(w3 * mix[1])])} = {line[1]}\n"
        f"and b stays: {show_vector(line)}. It is a plain neuron again.",
        solved=_as_one_line(line),
    )
