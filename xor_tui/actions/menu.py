"""The menu: what fits the moment, then the other commands in groups. Typing finds any of them."""

from collections.abc import Callable
from functools import partial

from xor_tui.actions.commands import Command, offered
from xor_tui.actions.ui import Option, Ui
from xor_tui.lab.lab import Lab
from xor_tui.lab.moments import Seeing, Trying, case_in, is_in_step

MOST_LEADING = 4


def _fitting(lab: Lab) -> list[str]:
    if not is_in_step(lab.moment):
        return ["hint", "comments"] if case_in(lab.moment) else ["comments"]
    if lab.now.workspace.is_bench:
        return ["try", "why", "seed", "train", "run", "undo", "fold"]
    if isinstance(lab.moment, Trying | Seeing):
        return ["hint", "comments", "guide", *(["fold", "details"] if lab.shown else ["guess", "fold"])]
    return ["hint", "comments", "back", "guide", "reveal"]


def menu(ui: Ui, do: Callable[[str], object]) -> list[Option]:
    """`do` carries out a command, by its name."""
    commands = {each.name: each for each in offered(ui.lab)}

    def option(command: Command, *, is_listed: bool = True) -> Option:
        return Option(command.title, partial(do, command.name), command.key.title(), is_listed=is_listed)

    leading = [commands[name] for name in _fitting(ui.lab) if name in commands][:MOST_LEADING]
    groups: dict[str, list[Option]] = {}
    for command in commands.values():
        groups.setdefault(command.group, []).append(option(command))
    last = groups.pop("")
    hidden = [
        option(each, is_listed=False) for each in commands.values() if each.group and each not in leading
    ]
    opening = [Option(f"{name}...", partial(ui.choose, name, options)) for name, options in groups.items()]
    return [*map(option, leading), *hidden, *opening, *last]
