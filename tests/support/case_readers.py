"""Each kind of case, worked as a student would: from its printed words alone, with none of the lab's code.

A reader gives the answer under the names that it is asked by, and all that each figure should hold.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import product
from math import ceil, floor

NUMBER = r"-?\d+(?:\.\d+)?"
FUNCTIONS = {
    "F": Fraction,
    "ReLU": lambda z: max(z, 0),
    "Step": lambda z: int(z > 0),
    "Identity": lambda z: z,
}
BITS = {"00": (0, 0), "01": (0, 1), "10": (1, 0), "11": (1, 1)}
CORNERS = {"A": ((-1, -1), 0), "B": ((1, 1), 0), "C": ((-1, 1), 1), "D": ((1, -1), 1)}
GATES = {"AND": "0001", "NAND": "1110", "OR": "0111", "XOR": "0110", "XNOR": "1001"}
HIDDEN = ("h1", "h2")
READERS = {}


@dataclass
class Reading:
    """A figure is a dict of a Sketch's fields; its `curve` is a function, and `titled` the title's number."""

    answer: dict | None = None
    sketch: dict | None = None
    solved: dict | None = None
    told: list = field(default_factory=list)  # what the working must say, besides the key's numbers
    # Where many answers are right: whether one is, the figure for it, and some to try.
    is_right: Callable | None = None
    tried: Callable | None = None
    trials: list = field(default_factory=list)


@cache
def _compiled(formula):
    return compile(re.sub(r"\d+\.\d+", r"F('\g<0>')", formula.replace("·", "*")), "formula", "eval")


def evaluated(formula, **values):
    return eval(_compiled(formula), FUNCTIONS, values)


class Words:
    def __init__(self, text):
        self.text = text

    def all(self, phrase):
        """In a phrase, # stands for a number, @ for a name, and … for the rest of a line."""
        pattern = re.escape(phrase).replace(r"\#", f"({NUMBER})").replace("@", r"(\w+)").replace("…", "(.+)")
        kinds = [Fraction if each == "#" else str for each in re.findall("[#@…]", phrase)]
        found = [
            [kind(part) for kind, part in zip(kinds, each.groups())]
            for each in re.finditer(pattern, self.text)
        ]
        assert found, f"{phrase!r} is not in:\n{self.text}"
        return found

    def say(self, phrase):
        parts = self.all(phrase)[0]
        return parts[0] if len(parts) == 1 else parts

    def run(self, **values):
        """Every line that is a formula for something not given, in order."""
        for name, formula in re.findall(r"(?m)^(h\d|x3|score|miss|slope) = (.*?)\.?$", self.text):
            if name not in values:
                values[name] = evaluated(formula, **values)
        return values

    def line(self, name="score", over=("x1", "x2"), **fixed):
        return line_of(lambda x, y: self.run(**dict(zip(over, (x, y))), **fixed)[name])

    def unit(self, name):
        formula = self.say(f"{name} = Step(…)")
        return line_of(lambda x, y: evaluated(formula, x1=x, x2=y))

    def places(self):
        return {name: (x, y) for name, x, y in self.all("@ (#, #)")}

    def matrix(self):
        rows = [[Fraction(each) for each in row.split()] for (row,) in self.all("[…]")]
        return lambda at: tuple(dot(row, at) for row in rows)


def dot(line, at):
    return line[0] * at[0] + line[1] * at[1] + sum(line[2:])


def line_of(score):
    line = score(1, 0) - score(0, 0), score(0, 1) - score(0, 0), score(0, 0)
    assert score(3, -5) == dot(line, (3, -5))
    return line


def table(outputs):
    return {name: (at, int(label)) for (name, at), label in zip(BITS.items(), GATES.get(outputs, outputs))}


def moved(dots, move):
    return {name: (move(at), label) for name, (at, label) in dots.items()}


def parts(line, dots):
    return all((dot(line, at) > 0) == label for at, label in dots.values())


def ends(line_with, dots):
    """Of the range of values, in halves, with which a line gets every dot right."""
    *weights, at_0 = line_with(0)
    sign = line_with(1)[2] - at_0
    works = [half / 2 for half in range(-80, 81) if parts((*weights, at_0 + sign * half / 2), dots)]
    return floor(works[0]), ceil(works[-1])


def sums_told(line, dots):
    return [f"{dot(line, at)} for {name}" for name, (at, _) in dots.items()]


def reads(*kinds):
    return lambda reader: READERS.update(dict.fromkeys(kinds, reader))


def _range_reading(line_with, dots, bare):
    low, high = ends(line_with, dots)
    middle = Fraction(low + high, 2)
    solved = {"dots": bare, "score": line_with(middle), "titled": middle}
    return Reading(
        {"lower end": low, "upper end": high}, {"dots": bare}, solved, sums_told(line_with(0), dots)
    )


@reads("bias")
def _(words):
    gate, alone, row = words.say("compute @: # only for @.")
    dots = table(gate)
    assert [name for name, (_, label) in dots.items() if label == alone] == [row]
    words.say("Every b above some lower end, up to some upper end")
    return _range_reading(lambda b: words.line(b=b), dots, dots)


@reads("three-corners")
def _(words):
    assert words.places() == {name: at for name, (at, _) in CORNERS.items()}
    alone = words.say("If only @ is above 0, three are right")
    assert CORNERS[alone][1]
    dots = {name: (at, name == alone) for name, (at, _) in CORNERS.items()}
    return _range_reading(lambda t: words.line(t=t), dots, CORNERS)


@reads("fourth-corner")
def _(words):
    words.say("score = w1·x1 + w2·x2 + b")
    scores = {BITS[row]: score for score, row in words.all("# on @")}
    assert all((score > 0) == (x != y) for (x, y), score in scores.items())
    line, row = (
        (scores[1, 0] - scores[0, 0], scores[0, 1] - scores[0, 0], scores[0, 0]),
        words.say("score on @?"),
    )
    answer = {"w1": line[0], "w2": line[1], f"score of {row}": dot(line, BITS[row])}
    return Reading(answer, {"dots": table("XOR")}, {"dots": table("XOR"), "score": line})


@reads("truth-table")
def _(words):
    words.say("Find a w2 and a b")
    ones = re.findall(r"\d\d", words.say("answer 1 for …, and 0 for the rest"))
    dots = table("".join(str(int(row in ones)) for row in BITS))
    return Reading(
        sketch={"dots": dots},
        is_right=lambda w2, b: parts(words.line(w2=w2, b=b), dots),
        tried=lambda w2, b: {"dots": dots, "score": words.line(w2=w2, b=b)},
        trials=list(product((-5, 5), range(-30, 31, 3))),
    )


@reads("sigmoid-boundary")
def _(words):
    words.say("where the output is 0.5, passes through (p, 0) and (0, q)")
    words.say("Find p and q")
    formula = words.say("output = Sigmoid(…)\n")
    line = line_of(lambda x, y: evaluated(formula, x1=x, x2=y))
    p, q = Fraction(-line[2], line[0]), Fraction(-line[2], line[1])
    marks = {"p": (p, 0), "q": (0, q), "midway": (p / 2, q / 2)}
    return Reading({"p": p, "q": q, "output": 0.5}, solved={"score": line, "marks": marks})


@reads("separable")
def _(words):
    at, classes = words.places(), words.all("Class #: …")
    dots = {name: (at[name], label) for label, row in classes for name in re.findall("[A-Z]", row)}
    words.say("type w1, w2, b of a score that is above 0 only for class 1")
    joins = [tuple(at[name] for name in pair) for pair in words.say("the point where @ crosses @.")]

    def is_on(point, a, b):
        is_in_line = (point[0] - a[0]) * (b[1] - a[1]) == (point[1] - a[1]) * (b[0] - a[0])
        return is_in_line and min(a, b) <= point <= max(a, b)

    on_both = [point for point in product(range(10), repeat=2) if all(is_on(point, *each) for each in joins)]
    crossing = dict(zip(["crossing"], on_both))
    return Reading(
        sketch={"dots": dots},
        is_right=lambda *mine: parts(mine, dots) if len(mine) == 3 else mine in crossing.values(),
        tried=lambda *mine: (
            {"dots": dots} | ({"score": mine} if mine[2:] else {"joins": joins, "marks": crossing})
        ),
        trials=[*at.values(), *crossing.values(), *product((0, 1), (-1, 0, 1), range(-9, 1, 3))],
    )


@reads("land")
def _(words):
    rows = words.say("Where do @, @, @ and @ land? Type the four points (h1, h2) in that order")
    landed = moved(table("XOR"), lambda at: tuple(map(words.run(x1=at[0], x2=at[1]).get, HIDDEN)))

    def sums(row):
        return ", ".join(str(dot(words.unit(name), BITS[row])) for name in HIDDEN)

    return Reading(
        dict(enumerate(value for row in rows for value in landed[row][0])),
        {"dots": table("XOR"), "lines": {name: words.unit(name) for name in HIDDEN}},
        {"dots": landed, "axes": HIDDEN},
        [f"{row}: sums {sums(row)}, so h = {at}" for row, (at, _) in landed.items()],
    )


@reads("repair")
def _(words):
    dots = table(words.say("computed @ on 0 and 1"))

    def tried(b, c):
        landed = moved(dots, lambda at: tuple(map(words.run(x1=at[0], x2=at[1], b=b, c=c).get, HIDDEN)))
        return {"dots": landed, "axes": HIDDEN, "score": words.line(over=HIDDEN, c=c)}

    second = words.say("h2 = Step(…)")
    of_b = ends(lambda b: line_of(lambda x, y: evaluated(second, x1=x, x2=y, b=b)), table("AND"))
    of_c = ends(lambda c: words.line(over=HIDDEN, c=c), tried(of_b[1], 0)["dots"])
    return Reading(
        told=["{} < b <= {}.".format(*of_b), "{} < c <= {}.".format(*of_c)],
        sketch={"dots": dots, "lines": {"h1": words.unit("h1")}},
        is_right=lambda b, c: parts((figure := tried(b, c))["score"], figure["dots"]),
        tried=tried,
        trials=list(product(range(-24, 0, 2), (-6, -2, 0, 1))),
    )


@reads("relu", "identity")
def _(words):
    before, name = words.matrix()(words.say("x = (#, #)")), words.say("h = @(Wx)")
    rule = words.say(f"{name}(z) = ….")
    hidden, cut = tuple(evaluated(rule, z=z) for z in before), tuple(max(z, 0) for z in before)
    assert hidden == tuple(map(FUNCTIONS[name], before))
    line = words.line(over=HIDDEN)
    solved = {"axes": HIDDEN, "score": line, "marks": {"h = Wx": hidden, "with ReLU": cut}}
    if name == "ReLU":
        solved |= {"marks": {"Wx": before, "h": hidden}, "joins": [(before, hidden)]}
    return Reading({"h1": hidden[0], "h2": hidden[1], "score": dot(line, hidden)}, solved=solved)


@reads("thresholds")
def _(words):
    at, classes = words.places(), words.all("class #: …")
    dots = {name: (at[name], label) for label, row in classes for name in re.findall("[A-Z]", row)}
    low, high = ends(lambda t: words.line(over=HIDDEN, t=t), dots)
    bare, lines = (
        {"dots": dots, "axes": HIDDEN},
        {f"t = {t}": words.line(over=HIDDEN, t=t) for t in (low, high)},
    )
    told = [*sums_told(words.line(over=HIDDEN, t=0), dots), f"t >= {low}.", f"t < {high}."]
    return Reading({"lower end": low, "upper end": high}, bare, bare | {"lines": lines}, told)


@reads("edge")
def _(words):
    *both, x, y = words.say("@ and @ land on h = (#, #)")
    at = dict.fromkeys(both, (x, y)) | {name: (x, y) for name, x, y in words.all("@ on (#, #)")}
    dots = {name: (at[name], label) for name, (_, label) in CORNERS.items()}
    start, asked = words.say("Raise t from #"), words.say("first t that fails, and what do @ and @ score")
    t = next(t for t in range(int(start), 99) if not parts(words.line(over=HIDDEN, t=t), dots))
    line, bare = words.line(over=HIDDEN, t=t), {"dots": dots, "axes": HIDDEN}
    answer = {"t": t} | {f"score of {name}": dot(line, at[name]) for name in asked}
    told = [f"At t = {t} they score {dot(line, at['C'])} and {dot(line, at['D'])},"]
    return Reading(answer, bare, bare | {"score": line, "titled": t}, told)


@reads("strength")
def _(words):
    matrix, activation, line = words.matrix(), FUNCTIONS[words.say("h = @(Wx)")], words.line(over=HIDDEN)
    assert matrix((1, 0))[1] == matrix((0, 1))[0] == -words.say("s = #")
    dots = moved(CORNERS, lambda at: tuple(map(activation, matrix(at))))
    assert all(CORNERS[name] == (at, words.say("should be class #")) for name, at in words.places().items())
    answer = {f"score of {name}": dot(line, dots[name][0]) for name in words.places()}
    return Reading(answer, solved={"dots": dots, "axes": HIDDEN, "score": line})


@reads("midpoint")
def _(words):
    first, a, second, b, third, c = words.say("three corners right: @ scores #, @ # and @ #")
    scores, asked = {first: a, second: b, third: c}, words.say("at the centre M, and so at @?")
    assert all((score > 0) == CORNERS[name][1] for name, score in scores.items())
    line = (scores["B"] - scores["C"]) / 2, (scores["C"] - scores["A"]) / 2, (scores["A"] + scores["B"]) / 2
    joins = [tuple(CORNERS[name][0] for name in pair) for pair in ("AB", "CD")]
    bare = {"dots": CORNERS, "joins": joins, "marks": {"M": (0, 0)}}
    answer = {"score of M": line[2], f"score of {asked}": dot(line, CORNERS[asked][0])}
    return Reading(answer, bare, bare | {"score": line})


@reads("collapse", "third-input")
def _(words):
    answer = dict(zip(words.say("as @·x1 + @·x2 + @."), words.line()))
    return Reading(answer, solved={"dots": CORNERS, "score": words.line()})


@reads("bend")
def _(words):
    def f(x):
        return evaluated(words.say("f(x) = …"), x=x)

    left, right = words.say("x = # and x = #. What is f midway between them, and what is the mean of f")
    middle, mean = (left + right) / 2, (f(left) + f(right)) / Fraction(2)
    marks = {"midway": (middle, f(middle)), "mean": (middle, mean)}
    solved = {"axes": ("x", "f"), "joins": [((left, f(left)), (right, f(right)))], "marks": marks, "curve": f}
    return Reading({"f midway": f(middle), "mean of f": mean}, solved=solved)


@reads("product")
def _(words):
    row, start = words.say("What does @ score while w is #?")
    dots = table(words.say("largest w that makes this @?"))

    def works(w):
        return all((words.run(x1=x, x2=y, w=w)["score"] > 0) == label for (x, y), label in dots.values())

    line = words.line(w=start)
    answer = {f"score of {row}": dot(line, BITS[row]), "w": next(filter(works, range(0, -40, -1)))}
    return Reading(answer, {"dots": dots, "score": line})


@reads("order")
def _(words):
    """Minsky and Papert: parity has the order of its number of inputs. A count is a plain neuron."""
    inputs, answer = words.say("functions of # inputs"), {}
    for name, function in words.all("@) …"):
        if function.startswith("at least"):
            assert 0 < Words(function).say("at least # inputs are 1") <= inputs
            answer[name] = 1
        else:
            named = set(re.findall(r"x\d", function.removeprefix("parity of")))
            assert named or function == f"parity of all {inputs}"
            answer[name] = len(named) or inputs
    return Reading(answer)


@reads("count")
def _(words):
    bits = words.say("The input is @. How many units are 1, and what is the score?")
    assert words.say("# hidden units count # inputs") == [len(bits)] * 2
    words.say("h1 is 1 when at least one input is 1, h2 when at least two are")
    odd, even, again, bias = words.say("score = #·h1 - #·h2 + #·h3 - ... - #")
    assert odd == even == again
    units = [bits.count("1") >= least for least in range(1, len(bits) + 1)]
    return Reading({"units": sum(units), "score": odd * sum(units[::2]) - even * sum(units[1::2]) - bias})


@reads("gradient-step")
def _(words):
    outputs, targets = words.say("outputs: (#, #, #, #)"), words.say("targets: (#, #, #, #)")
    old, miss = words.say("bias is #. Its gradient is the mean of ….")
    gradient = sum(evaluated(miss, output=a, target=b) for a, b in zip(outputs, targets)) / 4
    new = evaluated(words.say("new = …"), old=old, rate=words.say("one step at rate #"), gradient=gradient)

    def loss(bias):
        return sum((a + bias - old - b) ** 2 / 2 for a, b in zip(outputs, targets)) / 4

    marks = {"old": (old, loss(old)), "new": (new, loss(new))}
    solved = {"axes": ("bias", "loss"), "marks": marks, "curve": loss}
    return Reading({"gradient": gradient, "new bias": new}, solved=solved)


@reads("representable")
def _(words):
    def can(task, network):
        bends = re.fullmatch(r"[2-9] (Tanh|ReLU) units", network)
        assert bends or re.fullmatch(r"\d Identity \w+|no hidden layer", network)
        return bool(bends) or any(parts(line, table(task)) for line in product(range(-2, 4), repeat=3))

    words.say("do weights exist that solve its task?")
    return Reading(dict(enumerate(can(task, network) for _, task, network in words.all("@) @, …"))))


@reads("twins")
def _(words):
    old, rate = words.say("Every weight of a network starts at #"), words.say("the rate is #")
    assert words.say("gradients of @'s") != words.say("What are @'s")
    new = [
        evaluated(words.say("new = …"), old=old, rate=rate, gradient=each)
        for each in words.say("are # and #")
    ]
    return Reading({"first weight": new[0], "second weight": new[1]})


def _one_weight(words):
    (w, x), target = words.say("output = w·x, with w = # and x = #"), words.say("The target is #")

    def loss(w):
        return (w * x - target) ** 2 / 2

    return w, words.run(output=w * x, target=target, x=x), loss


@reads("slope")
def _(words):
    w, values, loss = _one_weight(words)
    assert values["slope"] == (loss(w + 1) - loss(w - 1)) / 2
    solved = {"axes": ("w", "loss"), "marks": {"w": (w, loss(w))}, "curve": loss}
    return Reading({name: values[name] for name in words.say("What are the @ and the @?")}, solved=solved)


@reads("downhill")
def _(words):
    w, values, loss = _one_weight(words)
    new = evaluated(words.say("new w = …"), w=w, rate=words.say("one step at rate #"), slope=values["slope"])
    solved = {"axes": ("w", "loss"), "marks": {"old": (w, loss(w)), "new": (new, loss(new))}, "curve": loss}
    return Reading({"slope": values["slope"], "new w": new}, solved=solved)


@reads("landing")
def _(words):
    bottom, w, slope = words.say("lowest at w = #. Now w = #, where the slope is #")
    rate, rule = (w - bottom) / slope, words.say("new w = …")
    assert evaluated(rule, w=w, rate=rate, slope=slope) == bottom
    words.say("Where does twice that rate put w?")
    return Reading({"rate": rate, "w": evaluated(rule, w=w, rate=2 * rate, slope=slope)})


@reads("two-slopes")
def _(words):
    w, x, b, target = words.say("output = w·x + b, with w = #, x = # and b = #. The target is #")
    words.say("x for w, and 1 for b")
    miss = words.run(output=w * x + b, target=target)["miss"]
    return Reading({"slope for w": miss * x, "slope for b": miss})


@reads("blame")
def _(words):
    x, *hidden = words.say("x = # goes into two ReLU units, which give h1 = # and h2 = #")
    *weights, miss = words.say("out = #·h1 + #·h2, and its miss is #")
    slopes = {name: miss * weight * (h > 0) * x for name, weight, h in zip(HIDDEN, weights, hidden)}
    return Reading({f"x to {name}": slopes[name] for (name,) in words.all("from x to @?")})


@reads("flat")
def _(words):
    (w, x), target = words.say("output = Step(w·x), with w = # and x = #"), words.say("The target is #")
    return Reading({"miss": words.run(output=int(w * x > 0), target=target)["miss"], "w": w})
