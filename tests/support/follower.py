"""A student who follows the lab with Enter, the arrows and typing alone, and knows the solutions."""

from tests.support.drive import right_keys
from xor_tui.lab import moments
from xor_tui.lab.questions import Choosing, Filling, Solving


class Follower:
    def __init__(self, student, look=lambda: None, errs=False):
        """`look` is called at every screen. One who `errs` first gets each question wrong."""
        self.student, self.lab, self.look, self.errs = student, student.lab, look, errs
        self.keys = []  # all but typed answers, with the Enter that ends each
        self._missed = set()

    async def press(self, *names):
        self.keys += names
        await self.student.press(*names)

    async def say(self, text):
        await self.student.paste(text)
        await self.student.press("enter")

    @property
    def footer(self):
        return self.student.screen.splitlines()[-1]

    async def finish_lesson(self):
        """Through the recap and the check-out, to the ways on."""
        for _ in range(400):
            self.look()
            if isinstance(self.lab.moment, moments.Onward):
                return
            await self.take_turn()
        raise AssertionError(f"it goes round in circles:\n{self.student.screen}")

    async def take_turn(self):
        if self.student.app.screen is not self.student.app.navigator.main:
            await self.press("enter")
            return
        match moment := self.lab.moment:
            case Choosing() | Filling() | Solving():
                await self._answer(moment)
            case moments.Trying() if self.lab.now.run_goal:
                await self._set_next_solution()
            case moments.Predicting() | moments.Composing():
                await self.say("I think so, because of the weights")
            case moments.Guessing(asked):
                await self.say(", ".join(["1"] * asked.size))
            case moments.Picking(field):
                await self._pick(field.choices.index(field.answer))
            case _:
                await self.press("enter")

    async def _pick(self, place):
        await self.student.press(*["down"] * (place + 1), "enter")

    async def _answer(self, question):
        keys, name = (
            right_keys(question),
            question.line.id if isinstance(question, Filling) else getattr(question, "asked", None),
        )
        is_wrong = self.errs and (name is None or (self.lab.now.step.id, name) not in self._missed)
        self._missed.add((self.lab.now.step.id, name))
        if not keys.endswith("\n"):
            await self._pick(int(keys == "1") if is_wrong else int(keys) - 1)
        elif is_wrong and isinstance(question, Solving):
            await self.say(question.case.form.write(tuple(1 - each for each in question.case.solution)))
        else:
            await self.say("7" if is_wrong else keys.strip())

    async def _set_next_solution(self):
        now = self.lab.now
        wanted = now.lesson.reference(now.step) | now.step.solution[len(now.runs)]
        changes = [
            each for each in now.controls if each.knob.accept(wanted.get(each.name, each.value)) != each.value
        ]
        for control in changes:
            await self._move_to(control.knob.label)
            await self.student.paste(wanted[control.name])
            if "set it, and go on" in self.footer:
                await self.student.press("enter")
                return
            await self.student.press("enter")
        self.look()
        await self.press("enter")

    async def _move_to(self, label):
        for key in ["down"] * 12 + ["up"] * 12:
            if f"›{label} " in self.student.screen:
                return
            await self.press(key)
        raise AssertionError(f"no setting {label}:\n{self.student.screen}")
