"""Cases about slopes, and steps down them."""

from fractions import Fraction

from xor_tui.lessons.cases.case import Case, Dice, Rational, Sketch, numbers, substituted
from xor_tui.model.algebra import factor
from xor_tui.model.numbers import show

RULES = "miss = output - target\nslope = miss·x"
STEP = "new w = w - rate·slope"


def _row(dice: Dice) -> tuple[int, int, int, int]:
    """An input, a weight, the target, and the miss."""
    x, w, miss = dice.between(2, 5), dice.signed(1, 5), dice.signed(1, 6)
    return x, w, w * x - miss, miss


def _slope(x: int, w: Rational, target: int) -> str:
    miss = w * x - target
    return f"miss = {substituted((w, -target), (x,))}\nslope = {substituted((miss,), (x,))}"


def _curve(x: int, target: int, **marks: Rational) -> Sketch:
    bottom = Fraction(target, x)
    reach = max(abs(w - bottom) for w in marks.values())
    points = {w: (w, (w * x - target) ** 2 / Fraction(2)) for w in marks.values()}
    curve = ((bottom + reach * part / 10, (reach * part * x / 10) ** 2 / 2) for part in range(-12, 13))
    named = tuple((name, points[w]) for name, w in marks.items())
    return Sketch("The loss for each w", axes=("w", "loss"), marks=named, curve=tuple(curve))


def slope(dice: Dice) -> Case:
    x, w, target, miss = _row(dice)
    return Case(
        f"output = w·x, with w = {w} and x = {x}.\nThe target is {target}.\n{RULES}",
        "What are the miss and the slope?",
        numbers("miss", "slope"),
        (miss, miss * x),
        f"{_slope(x, w, target)}\nSo downhill is to the {'left' if miss > 0 else 'right'}.",
        solved=_curve(x, target, w=w),
        slips={(-miss, -miss * x): "Take the target from the output, not the other way round."},
    )


def downhill(dice: Dice) -> Case:
    (x, w, target, miss), rate = _row(dice), Fraction(1, dice.pick((10, 20)))
    new = w - rate * miss * x
    return Case(
        f"output = w·x, with w = {w} and x = {x}.\nThe target is {target}.\n{RULES}\n{STEP}",
        f"Take one step at rate {show(rate)}.",
        numbers("slope", "new w"),
        (miss * x, new),
        f"{_slope(x, w, target)}\nnew w = {w} - {show(rate)}·{factor(miss * x)} = {show(new)}",
        solved=_curve(x, target, old=w, new=new),
        slips={(miss * x, 2 * w - new): "That step goes uphill. Subtract rate·slope."},
    )


def landing(dice: Dice) -> Case:
    bottom, away, steepness = dice.signed(1, 9), dice.signed(1, 4), dice.pick((2, 4, 5, 10, 20))
    w, tilt, rate = bottom + away, away * steepness, Fraction(1, steepness)
    return Case(
        f"The loss is lowest at w = {bottom}. Now w = {w}, where the slope is {tilt}.\n{STEP}",
        "Which rate lands on the bottom in one step? Where does twice that rate put w?",
        numbers("rate", "w"),
        (rate, bottom - away),
        f"rate·{factor(tilt)} must be {away}, so the rate is {show(rate)}.\n"
        f"{w} - {show(2 * rate)}·{factor(tilt)} = {bottom - away}\nThat is as far off as before.",
    )


def two_slopes(dice: Dice) -> Case:
    (x, w, target, miss), b = _row(dice), dice.signed(1, 5)
    return Case(
        f"output = w·x + b, with w = {w}, x = {x} and b = {b}. The target is {target + b}.\n"
        "miss = output - target\nA slope is the miss times what goes in: x for w, and 1 for b.",
        "What is the gradient?",
        numbers("slope for w", "slope for b"),
        (miss * x, miss),
        f"output = {substituted((w, b), (x,))}\nmiss = {w * x + b} - {factor(target + b)} = {miss}\n"
        f"for w: {substituted((miss,), (x,))}\nfor b: {substituted((miss,), (1,))}",
    )


def blame(dice: Dice) -> Case:
    x, miss, (first, second) = dice.between(2, 5), dice.signed(1, 4), dice.shuffled(range(2, 7))[:2]
    on = dice.between(0, 1)
    values = [x * dice.between(1, 3) * (unit == on) for unit in (0, 1)]
    back = [(weight, int(unit == on)) for unit, weight in enumerate((first, second))]
    slopes = tuple(miss * weight * is_on * x for weight, is_on in back)
    return Case(
        f"x = {x} goes into two ReLU units, which give h1 = {values[0]} and h2 = {values[1]}.\n"
        f"out = {first}·h1 + {second}·h2, and its miss is {miss}.",
        "Send the miss back. What is the slope for the weight from x to h1? And from x to h2?",
        numbers("x to h1", "x to h2"),
        slopes,
        "miss·weight·(1 if on, 0 if off)·x:\n"
        + "\n".join(f"{miss}·{weight}·{is_on}·{x} = {each}" for (weight, is_on), each in zip(back, slopes)),
        slips={(miss * first * x, miss * second * x): "One unit is off, and passes nothing back."},
    )


def flat(dice: Dice) -> Case:
    x, w, rate = dice.between(2, 5), dice.signed(1, 9), show(Fraction(1, dice.pick((2, 4, 10))))
    output = int(w > 0)
    return Case(
        f"output = Step(w·x), with w = {w} and x = {x}. Step gives 1 above 0, else 0. "
        f"The target is {1 - output}.\nmiss = output - target\n{STEP}",
        f"What is the miss? Where is w after 100 steps at rate {rate}?",
        numbers("miss", "w"),
        (2 * output - 1, w),
        f"Step({w * x}) = {output}, so the miss is {2 * output - 1}. A small change of w leaves the output "
        f"at {output}. So the slope is 0, and w stays at {w}.",
    )
