"""Putting the lab's cards as questions, and only those that a command leads to."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from xor_tui.actions import running, steps
from xor_tui.actions.cards import card_of, unclosed_card
from xor_tui.actions.commands import Command
from xor_tui.actions.ui import Card, Ui
from xor_tui.lab.moments import (
    Comparing,
    Composing,
    Concluded,
    Guessing,
    Home,
    Judged,
    Marked,
    Moment,
    Picking,
    Predicting,
    Seeing,
    Trying,
    Unmarkable,
    is_in_step,
)
from xor_tui.lab.questions import Choosing, Filling, Judging, Solving, Waiting
from xor_tui.plain.prompter import STOP, Prompter, place_of
from xor_tui.views.documents.blocks import (
    Heading,
    Para,
)

QUESTIONS = Choosing, Waiting, Judging, Judged, Filling, Concluded, Solving, Marked, Unmarkable
OTHER_ASKS = Predicting, Guessing, Composing, Picking, Comparing


class Questioner:
    def __init__(self, ui: Ui, lines: Prompter) -> None:
        self.lab, self._ui, self._lines = ui.lab, ui, lines

    def carry_out(self, command: Command) -> None:
        """A command takes only the lines that it asks for, so that a script knows what to send."""
        lab = self.lab
        if command.name == "next" and steps.reviewing(lab):  # a script means the step
            lab.turn_to(None)
        if command.shows_result and not self._has_answered_first():
            return
        command.act(self._ui)
        if command.name == "answer" and isinstance(lab.moment, Composing | Picking):
            self._ui.explain()
        elif command.name == "answer" and isinstance(lab.moment, QUESTIONS):
            self._put_cards(lambda moment: isinstance(moment, QUESTIONS))
            self._lines.advise()
        elif command.name == "reveal":
            self._lines.advise()
        elif command.name in ("next", "check-out", "lessons"):
            self._put_cards(self._is_between_steps)

    def _is_between_steps(self, moment: Moment) -> bool:
        is_unasked_for = (
            isinstance(moment, Solving) and bool(moment.review) and moment.asked == self.lab.lesson.id
        )
        return not (is_in_step(moment) or is_unasked_for)

    def _has_answered_first(self) -> bool:
        lab = self.lab
        while running.has_asked_first(lab):
            if isinstance(moment := lab.moment, Guessing):
                lab.turn_to(replace(moment, runs_after=False))
            if not self._put_card() and isinstance(moment, Waiting):
                return False
            if isinstance(lab.moment, Judged):
                self._put_card()
        return True

    def go(self) -> None:
        """What Enter does on the screen, and then each question that follows."""

        def asks(moment: Moment) -> bool:
            return isinstance(moment, QUESTIONS + OTHER_ASKS) or not is_in_step(moment)

        if not asks(self.lab.moment):
            step = self.lab.now.step
            card_of(self._ui).then("")
            if self.lab.now.step is not step or not asks(self.lab.moment):
                return
        step = self.lab.now.step
        self._put_cards(asks)
        if self.lab.now.step is step and not isinstance(self.lab.moment, Seeing | Trying):
            self._lines.advise()

    def _put_cards(self, belongs: Callable[[Moment], bool]) -> None:
        step = self.lab.now.step
        while self.lab.now.step is step and belongs(self.lab.moment) and self._put_card():
            self.lab.saving.save()

    def _put_card(self) -> bool:
        """Whether another may follow it."""
        lab, moment = self.lab, self.lab.moment
        card = unclosed_card(self._ui)
        if isinstance(moment, Judging):
            lab.go_on()
            return True
        if isinstance(moment, Predicting):
            lab.write(lab.now.draft_key, self._lines.read_answer("Your prediction and reason:").strip())
            card.then("")
            return False
        face = card.face()
        figure = face.figure() if face.figure and not card.at_desk and not isinstance(moment, Home) else None
        if not self._lines.ahead or not card.options:
            self._lines.tell(
                [
                    *[Heading(face.title)] * bool(face.title),
                    *face.blocks[face.spare :],
                    *filter(None, [figure]),
                ]
            )
        if card.is_waiting or isinstance(moment, Unmarkable):
            self._lines.tell([Para("Type answer to look again.")] * card.is_waiting)
            return False
        if card.options:
            self._lines.list_options(card.options)
            self._lines.reply(f"A number ({STOP} leaves):", partial(self._lines.pick, card.options))
        elif card.entry or isinstance(moment, Composing):
            self._lines.reply(f"Type {card.entry or 'your answer'} ({STOP} leaves):", card.then)
        else:
            self._compare(card)
            lab.go_on(may_leave_step=False)
        if lab.moment == moment and not is_in_step(moment):
            lab.turn_to(None)
            return False
        is_trying_out = isinstance(moment, Choosing) and isinstance(lab.moment, Judging)
        return not is_trying_out

    def _compare(self, card: Card) -> None:
        def tick(typed: str) -> None:
            named = {place_of(each, [""] * len(card.points)) for each in typed.replace(",", " ").split()}
            for place in named:
                card.points[place].act()

        if card.points:
            self._lines.list_options(card.points)
            self._lines.ask("The numbers of those to tick (Enter for none):", tick)
        if card.field and (thought := self._lines.read_answer("A second thought (Enter skips):").strip()):
            self.lab.write(card.field.key, f"{self.lab.text(card.field.key)}\n{thought}".strip())
