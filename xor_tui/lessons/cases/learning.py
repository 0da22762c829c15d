"""Cases about training."""

from fractions import Fraction

from xor_tui.lessons.cases.case import Case, Dice, Rational, Sketch, Values, numbers, signs
from xor_tui.model.algebra import factor, signed_sum
from xor_tui.model.numbers import show, show_vector

RULE = "new = old - rate·gradient"
TARGETS = (-1, -1, 1, 1)
# A task, a network, whether some weights solve it, and why.
SHAPES = (
    ("XOR", "{n} Tanh units", True, "two are enough"),
    ("XOR", "{n} ReLU units", True, "two are enough"),
    ("XNOR", "{n} Tanh units", True, "XOR with the output flipped"),
    ("OR", "no hidden layer", True, "one line does it"),
    ("AND", "{n} Identity units", True, "one line does it"),
    ("NAND", "no hidden layer", True, "one line does it"),
    ("XOR", "{n} Identity units", False, "they collapse to a line"),
    ("XOR", "{n} Identity layers", False, "they collapse to a line"),
    ("XNOR", "{n} Identity units", False, "they collapse to a line"),
    ("XOR", "no hidden layer", False, "no line does it"),
    ("XNOR", "no hidden layer", False, "no line does it"),
)


def _moved(old: Rational, rate: Fraction, gradient: Rational) -> str:
    return f"{show(old)} - {show(rate)}·{factor(gradient)} = {show(old - rate * gradient)}"


def gradient_step(dice: Dice) -> Case:
    gradient, rate, old = dice.signed(1, 4), Fraction(1, dice.pick((2, 4, 10))), dice.signed(1, 5)
    misses = [gradient + dice.signed(0, 2) for _ in range(3)]
    misses.append(4 * gradient - sum(misses))
    new = old - rate * gradient

    def on_curve(bias: Rational) -> Values:
        return bias, sum(Fraction((miss + bias - old) ** 2, 8) for miss in misses)

    outputs = [miss + target for miss, target in zip(misses, TARGETS)]
    return Case(
        f"outputs: {show_vector(outputs)}\ntargets: {show_vector(TARGETS)}\n"
        f"The output's bias is {old}. Its gradient is the mean of output - target.\n{RULE}",
        f"Take one step at rate {show(rate)}.",
        numbers("gradient", "new bias"),
        (gradient, new),
        f"gradient = ({signed_sum(list(map(str, misses)))}) / 4 = {gradient}\n"
        f"new bias = {_moved(old, rate, gradient)}",
        solved=Sketch(
            "A step downhill",
            axes=("bias", "loss"),
            marks=(("old", on_curve(old)), ("new", on_curve(new))),
            curve=tuple(on_curve(old - gradient * Fraction(place, 10)) for place in range(-3, 24)),
        ),
        slips={(gradient, old + rate * gradient): "That step goes uphill. Subtract the gradient."},
    )


def representable(dice: Dice) -> Case:
    shapes = dice.shuffled(SHAPES)[:6]
    told = (
        f"{name}) {task}, {network.format(n=dice.between(2, 9))}"
        for name, (task, network, _, _) in zip("abcdef", shapes)
    )
    return Case(
        "Six networks failed to learn:\n" + "\n".join(told),
        "For each, do weights exist that solve its task? Type six letters, y or n.",
        signs("y or n, six times", 6, "n", "y"),
        tuple(int(can) for _, _, can, _ in shapes),
        "\n".join(
            f"{name}) {'yes' if can else 'no'}: {why}" for name, (*_, can, why) in zip("abcdef", shapes)
        ),
    )


def twins(dice: Dice) -> Case:
    old, rate = dice.signed(1, 5), Fraction(1, dice.pick((2, 4, 10)))
    gradients = [dice.pick((-1, 1)) * each for each in dice.shuffled(range(1, 9))[:2]]
    new = tuple(old - rate * each for each in gradients)
    return Case(
        f"Every weight of a network starts at {old}. The gradients of h1's two weights are "
        f"{gradients[0]} and {gradients[1]}, and the rate is {show(rate)}.\n{RULE}",
        "What are h2's two weights after the step?",
        numbers("first weight", "second weight"),
        new,
        "h2 computes what h1 does and counts as much, so it gets the same gradients:\n"
        + "\n".join(_moved(old, rate, each) for each in gradients)
        + "\nThe two units are still alike.",
        slips={(old, old): "h2 moves too."},
    )
