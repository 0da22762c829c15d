"""Cases about one neuron."""

from dataclasses import replace
from fractions import Fraction
from math import lcm

from xor_tui.errors import Refusal
from xor_tui.lessons.cases.case import (
    RANGE,
    AnswerFormat,
    Case,
    Dice,
    Dot,
    Sketch,
    Values,
    dots_of,
    first_miss,
    formula,
    numbers,
    substituted,
    value_at,
)
from xor_tui.model.algebra import factor
from xor_tui.model.numbers import parse_vector, show, show_vector
from xor_tui.text import listed

BITS = "The inputs are 0 or 1."


def bias(dice: Dice) -> Case:
    gate, sign = dice.pick((("and", 1), ("nand", -1)))
    weights = tuple(sign * each for each in dice.shuffled(range(2, 10))[:2])
    dots = dots_of(gate)
    sums = {dot: value_at(weights, dot.at) for dot in dots}
    one = min((dot for dot in dots if dot.label), key=sums.__getitem__)
    zero = max((dot for dot in dots if not dot.label), key=sums.__getitem__)
    low, high = -sums[one], -sums[zero]
    meaning = "1 only for 11" if gate == "and" else "0 only for 11"
    return Case(
        f"{BITS}\nscore = {formula(weights)} + b\nIt should compute {gate.upper()}: {meaning}.",
        "Which b work? Every b above some lower end, up to some upper end.",
        RANGE,
        (low, high),
        f"Before b, the sums are {', '.join(f'{show(sums[dot])} for {dot.name}' for dot in dots)}.\n"
        f"{one.name} must be above 0, so b > {show(low)}.\n{zero.name} must not be, so b <= {show(high)}.",
        Sketch(gate.upper(), dots),
        Sketch(f"With b = {show(middle := Fraction(low + high, 2))}", dots, score=(*weights, middle)),
        {(-high, -low): "Those are the sums. The bias has to cancel them, so its sign is the other one."},
    )


def fourth_corner(dice: Dice) -> Case:
    b, at_01, at_10 = -dice.between(1, 6), dice.between(1, 9), dice.between(1, 9)
    line = (at_10 - b, at_01 - b, b)
    return Case(
        f"score = w1·x1 + w2·x2 + b\nA neuron meets three demands of XOR. It scores {b} on 00, "
        f"{at_01} on 01 and {at_10} on 10.",
        "Find its weights. What is it then forced to score on 11?",
        numbers("w1", "w2", "score of 11"),
        (*line[:2], sum(line)),
        f"00 gives b = {b}.\n10 gives w1 = {at_10} - {factor(b)} = {line[0]}.\n"
        f"01 gives w2 = {at_01} - {factor(b)} = {line[1]}.\n"
        f"So 11 scores {substituted(line, (1, 1))}: above 0, where XOR needs class 0.",
        Sketch("XOR", dots_of("xor")),
        Sketch("That neuron", dots_of("xor"), score=line),
        {(at_10, at_01, at_10 + at_01 + b): "The scores of 10 and 01 include b. Take it off first."},
    )


def truth_table(dice: Dice) -> Case:
    w1, w2 = dice.signed(11, 29), dice.signed(2, 9)
    sums = sorted([0, w1, w2, w1 + w2])
    b = -Fraction(sum(dice.pick((sums[:2], sums[2:]))), 2)
    table = "".join(str(int(value_at((w1, w2, b), dot.at) > 0)) for dot in dots_of("xor"))
    dots = dots_of(table)
    return Case(
        f"{BITS} A neuron should answer 1 for {listed([dot.name for dot in dots if dot.label])}, "
        f"and 0 for the rest.\nscore = {w1}·x1 + w2·x2 + b",
        "Keep that w1. Find a w2 and a b that work with it.",
        numbers("w2", "b"),
        (w2, b),
        f"One answer is w2 = {w2}, b = {show(b)}:\n"
        + "\n".join(f"{dot.name}: {substituted((w1, w2, b), dot.at)}" for dot in dots),
        Sketch(f"The table {table}", dots),
        fault=lambda mine: first_miss((w1, *mine), dots),
        tried=lambda mine: Sketch("Your neuron", dots, score=(w1, *mine)),
    )


def sigmoid_boundary(dice: Dice) -> Case:
    w1, w2 = (dice.pick((-1, 1)) * each for each in dice.shuffled(range(1, 6))[:2])
    line = (w1, w2, dice.signed(1, 3) * lcm(w1, w2))
    p, q = Fraction(-line[2], w1), Fraction(-line[2], w2)
    middle = (p / 2, q / 2)
    return Case(
        f"output = Sigmoid({formula(line)})\nIts boundary, where the output is 0.5, passes through "
        "(p, 0) and (0, q).",
        "Find p and q. What is the output midway between those two points?",
        numbers("p", "q", "output"),
        (p, q, Fraction(1, 2)),
        f"The output is 0.5 where the score is 0:\n{substituted(line, (p, 0))}\n{substituted(line, (0, q))}\n"
        f"Midway, {substituted(line, middle)} too, so the output is 0.5 there as well: no bend.",
        solved=Sketch("The boundary", score=line, marks=(("p", (p, 0)), ("q", (0, q)), ("midway", middle))),
        slips={(p, q, 0): "Midway it is the score that is 0. The output is Sigmoid(0)."},
    )


def _line_or_point(typed: str) -> Values:
    for size in (3, 2):
        try:
            return parse_vector(typed, size)
        except Refusal:
            continue
    raise Refusal("Type three numbers for a line, or two for a crossing, with commas between.")


def separable(dice: Dice) -> Case:
    x, y = dice.between(2, 7), dice.between(2, 7)
    across, along = dice.pick((((1, 0), (0, 1)), ((0, 1), (1, 0)), ((1, 1), (1, -1)), ((1, -1), (1, 1))))
    is_separable = dice.pick((False, True))
    # The class-1 pair lies on one side of the class-0 pair's segment, or straddles it.
    steps = [(0, -dice.between(1, 3)), (0, dice.between(1, 3))]
    steps += [(1, -1), (2, 1)] if is_separable else [(-dice.between(1, 2), 0), (dice.between(1, 2), 0)]
    dots = tuple(
        Dot(name, (x + out * across[0] + on * along[0], y + out * across[1] + on * along[1]), int(name > "Q"))
        for name, (out, on) in zip("PQRS", steps)
    )
    line = (*across, -value_at(across, (x, y)) - Fraction(1, 2))
    bare = Sketch("The four points", dots)
    joined = replace(bare, joins=((dots[0].at, dots[1].at), (dots[2].at, dots[3].at)))

    def fault(mine: Values) -> str:
        if len(mine) == 3:
            return first_miss(mine, dots)
        if is_separable:
            return "PQ and RS do not cross."
        return "" if mine == (x, y) else f"They do cross, but not at {show_vector(mine)}."

    def tried(mine: Values) -> Sketch:
        if len(mine) == 3:
            return replace(bare, title="Your line", score=mine)
        return joined if is_separable else replace(joined, marks=(("crossing", (x, y)),))

    told = [f"{dot.name} {show_vector(dot.at)}" for dot in dots]
    worked = f"PQ and RS cross at ({x}, {y}). A score would have to be above 0 there, and also not."
    if is_separable:
        scores = ", ".join(f"{dot.name} {show(value_at(line, dot.at))}" for dot in dots)
        worked = f"One line is score = {formula(line)}. It gives {scores}."
    return Case(
        f"Class 0: {listed(told[:2])}\nClass 1: {listed(told[2:])}",
        "Can one line part them? If so, type w1, w2, b of a score that is above 0 only for class 1. "
        "If not, type the point where PQ crosses RS.",
        AnswerFormat("w1, w2, b, or the point", _line_or_point),
        line if is_separable else (x, y),
        worked,
        bare,
        fault=fault,
        tried=tried,
    )
