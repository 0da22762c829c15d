"""Cases about products of inputs, and about counting."""

from xor_tui.lessons.cases.case import Case, Dice, Sketch, dots_of, formula, numbers, substituted
from xor_tui.model.algebra import linear, signed_sum
from xor_tui.text import listed


def product(dice: Dice) -> Case:
    b = -dice.between(1, 4)
    line = (dice.between(1, 9) - b, dice.between(1, 9) - b, b)
    return Case(
        f"The inputs are 0 or 1, and a score above 0 is class 1.\nscore = {formula(line)} + w·x1·x2",
        "What does 11 score while w is 0? What is the largest w that makes this XOR?",
        numbers("score of 11", "w"),
        (sum(line), -sum(line)),
        f"x1·x2 is 0 except on 11, so w moves that row alone.\n11: {substituted(line, (1, 1))}\n"
        f"It must not be above 0, so w <= {-sum(line)}.",
        Sketch("While w is 0", dots_of("xor"), score=line),
    )


def order(dice: Dice) -> Case:
    inputs, some = dice.between(7, 30), dice.between(2, 5)
    chosen = listed([f"x{each}" for each in sorted(dice.shuffled(range(1, 8))[:some])])
    least = dice.between(2, inputs - 1)
    functions = dice.shuffled(
        [
            (f"parity of all {inputs}", inputs, f"parity of {inputs} bits"),
            (f"parity of {chosen}", some, f"parity of {some} bits; the rest do not matter"),
            (f"at least {least} inputs are 1", 1, f"add them, and subtract {least - 1}"),
        ]
    )
    rows = list(zip("abc", functions))
    return Case(
        f"Three functions of {inputs} inputs:\n"
        + "\n".join(f"{name}) {text}" for name, (text, _, _) in rows),
        "What is the least order of each?",
        numbers("a", "b", "c"),
        tuple(needs for _, needs, _ in functions),
        "\n".join(f"{name}) order {needs}: {why}." for name, (_, needs, why) in rows),
        slips={
            tuple(inputs if needs == 1 else needs for _, needs, _ in functions): (
                "A count needs every input, but no product of them."
            )
        },
    )


def count(dice: Dice) -> Case:
    size, weight = dice.between(6, 9), dice.between(3, 9)
    ones, bias = dice.between(2, size - 1), -dice.between(1, weight - 1)
    bits = "".join(dice.shuffled("1" * ones + "0" * (size - ones)))
    terms = [weight * (-1) ** unit for unit in range(ones)]
    start = linear((weight, -weight, weight), ("h1", "h2", "h3"))
    return Case(
        f"{size} hidden units count {size} inputs: h1 is 1 when at least one input is 1, h2 when at least "
        f"two are, and so on.\nscore = {start} - ... - {-bias}",
        f"The input is {bits}. How many units are 1, and what is the score?",
        numbers("units", "score"),
        (ones, sum(terms) + bias),
        f"It has {ones} ones, so h1 to h{ones} are 1.\n"
        f"{signed_sum([*map(str, terms), str(bias)])} = {sum(terms) + bias}\n"
        f"That is {'above 0: odd' if ones % 2 else 'not above 0: even'}. One hidden layer computes parity.",
    )
