"""A knob: one setting, what may be typed into it, and where the arrows take it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from xor_tui.errors import Refusal, quoted
from xor_tui.lessons.options import choose
from xor_tui.model.network import Frozen, activation_title
from xor_tui.model.numbers import canonical, exact, parse, show


class Knob(Frozen, frozen=True):
    label: str
    default: str
    kind: Literal["number", "count", "choice"] = "number"
    values: tuple[str, ...] = ()  # the choices, or where the arrows stop
    step: str = "1"  # how far an arrow moves a number that has no `values`
    least: str = ""
    most: str = ""
    help: str = ""
    symbol: str = ""  # in formulas, if that is not its name

    def accept(self, typed: str) -> str:
        if self.kind == "choice":
            return choose(typed, self.values, self.label)
        value = parse(typed)
        if self.kind == "count" and value.denominator != 1:
            raise Refusal(f"{self.label} must be a whole number, not {quoted(typed)}.")
        if self.least and value < parse(self.least):
            raise Refusal(f"{self.label} must be at least {self.least}, not {quoted(typed)}.")
        if self.most and value > parse(self.most):
            raise Refusal(f"{self.label} must be at most {self.most}, not {quoted(typed)}.")
        return canonical(typed)

    def moved(self, value: str, direction: int) -> str:
        """The value after one arrow. Choices go round; numbers stop at their ends."""
        if self.kind == "choice":
            place = self.values.index(value) if value in self.values else -1
            return self.values[(place + direction) % len(self.values)]
        now = parse(value)
        stops = sorted(map(parse, self.values))[::direction] or [now + direction * parse(self.step)]
        stop = next((stop for stop in stops if (stop - now) * direction > 0), now)
        try:
            return self.accept(exact(stop))
        except Refusal:
            return value

    def shown(self, value: str) -> str:
        return activation_title(value) if self.kind == "choice" else _shown_number(value)


@lru_cache(maxsize=4096)
def _shown_number(value: str) -> str:
    return show(parse(value))


@dataclass(frozen=True)
class Control:
    """A knob as it stands now."""

    name: str
    knob: Knob
    value: str
    was: str = ""  # the baseline's value, as shown, if it differs
