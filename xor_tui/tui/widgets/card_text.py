"""A card's words, with its options to choose from or its points to tick."""

from collections.abc import Callable, Sequence
from functools import partial

from textual import events

from xor_tui.actions.ui import Card, Option
from xor_tui.errors import Refusal
from xor_tui.lab.moments import Home, Onward
from xor_tui.text import Line, abridged, fit, width_of, wrap
from xor_tui.tui.controller import Controller
from xor_tui.tui.widgets.lines import Lines
from xor_tui.tui.widgets.panel import Panel
from xor_tui.tui.widgets.writing import typed_text
from xor_tui.views.documents.blocks import Block, Heading, Quote, block_lines
from xor_tui.views.faces.face import Face

DIGITS = "123456789"
MOVES = {"up": -1, "down": 1}
LEAST_QUOTE_ROWS = 5


class CardText(Panel, Lines, can_focus=True):
    topic = "Questions"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, id="asked")
        self.controller = controller
        self.card = Card(partial(Face, "", []))
        self.cursor: int | None = None
        self.has_more = False  # than it has room for
        self._rows: list[int | None] = []  # the option that each line belongs to

    @property
    def _choices(self) -> Sequence[Option]:
        return self.card.options or self.card.points

    def begin(self, card: Card) -> None:
        """A question starts with no option chosen, so that a stray Enter locks nothing."""
        coming = (place for place, each in enumerate(card.options) if each.is_next)
        self.card, self.cursor = card, 0 if card.points else next(coming, None)
        self.scroll_home(animate=False)

    def lay_out(self, face: Face, width: int, room: int, wanted_by_others: int) -> int:
        """Gaps go first, and then what can be spared, before anything has to scroll. Gives the rows used."""
        share = room - wanted_by_others
        for blocks in (face.blocks, face.blocks[face.spare :]):
            pairs = self._lines(blocks, width, room)
            if len(pairs) > share and pairs and not pairs[-1][0]:
                pairs.pop()
            if len(pairs) > share:
                pairs = [pair for pair in pairs if pair[0]]
            if len(pairs) <= share:
                break
        self.has_more = len(pairs) > room
        self._rows = [row for _, row in pairs]
        self.show([line for line, _ in pairs], room)
        if self.cursor in self._rows and self.cursor is not None and len(pairs) > room:
            self.scroll_to(y=max(0, self._rows.index(self.cursor) + 3 - room), animate=False)
        return min(len(pairs), room)

    def _lines(self, blocks: Sequence[Block], width: int, room: int) -> list[tuple[Line, int | None]]:
        lines: list[Line] = []
        for block in blocks:
            own = block_lines(block, width)
            lines += abridged(own, max(LEAST_QUOTE_ROWS, room // 3)) if isinstance(block, Quote) else own
            lines += [[]] * (not isinstance(block, Heading))
        pairs: list[tuple[Line, int | None]] = [(line, None) for line in lines]
        for place, option in enumerate(self._choices):
            pairs += [(line, place) for line in self._option_lines(place, option, width)]
        if self.card.entry:
            pairs += [(line, None) for line in wrap(f"Type {self.card.entry}:", width, "key")]
        return pairs

    def _option_lines(self, place: int, option: Option, width: int) -> list[Line]:
        is_here = place == self.cursor and self.screen.focused is self
        number = f"{DIGITS[place : place + 1]:1} " if self.card.options else ""
        margin, room = f"{'›' if is_here else ' '}{number}", width - 1 - len(number)
        lines = wrap(
            option.label, room - width_of(option.note) - bool(option.note), "cursor" if is_here else ""
        )
        lines = [[(" " * len(margin) if row else margin, "key"), *line] for row, line in enumerate(lines)]
        if option.note:
            widest = max(width_of(each.note) for each in self._choices)
            start = max(width - widest, len(margin) + width_of(lines[0][1][0]) + 1)
            lines[0] = [
                *fit(lines[0], start),
                *((each, "good" if each == "●" else "dim") for each in option.note),
            ]
        return lines

    def on_key(self, event: events.Key) -> None:
        card, key = self.card, event.key
        act: Callable[[], object]
        if key in MOVES and self._choices:
            act = partial(self._move, MOVES[key])
        elif card.options and len(key) == 1 and key in DIGITS[: len(card.options)]:
            act = partial(self._number, DIGITS.index(key))
        elif card.options and typed_text(event):
            act = self._refuse_words
        elif card.points and key in ("space", "left", "right") and self.cursor is not None:
            act = card.points[self.cursor].act
        elif key == "left" and self.controller.lab.way_back:
            act = partial(self.controller.command, "back")
        else:
            return
        event.stop().prevent_default()
        if not self.controller.is_working:
            self.controller.attempt(act)

    def _number(self, place: int) -> None:
        """At a question it only points: it may be part of a typed answer, and a choice is for good."""
        self.cursor = place
        if isinstance(self.controller.lab.moment, Home | Onward):
            self.card.options[place].act()

    def _refuse_words(self) -> None:
        self.begin(self.card)
        raise Refusal("There is nothing to type here. Choose with ↑ and ↓, then Enter.")

    def _move(self, by: int) -> None:
        count = len(self._choices)
        self.cursor = min(by, 0) % count if self.cursor is None else (self.cursor + by) % count

    def on_click(self, event: events.Click) -> None:
        """A click only points at an option, since a choice cannot be taken back."""
        at = event.get_content_offset(self)
        if at and (row := at.y + self.scroll_offset.y) < len(self._rows) and self._rows[row] is not None:
            self.cursor = place = self._rows[row]
            assert place is not None
            self.controller.attempt(
                self.card.points[place].act
            ) if self.card.points else self.controller.redraw()
