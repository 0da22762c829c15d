"""Keys in order.

Textual hands a key to the focused widget's queue without waiting, so on a laggy link a Ctrl+R or a Tab
would overtake the letters typed before it. The gate lets one through, and waits for all that it causes.
"""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from typing import Any

from textual.app import App
from textual.events import Callback
from textual.message_pump import MessagePump

FRAME_FIRST_SECONDS = 0.003
BLOCKED_SECONDS = 3  # an ending waits this long for a key behind a link that takes no output,
HUNG_SECONDS = 60  # and this long for any other: a busy server can take seconds over one


class Gate:
    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self._turns: asyncio.Queue[Callable[[], Awaitable[object]]] = asyncio.Queue()
        self._is_passing = True
        self._holds: list[Awaitable[object]] = []
        self._passed = 0

    def queue(self, turn: Callable[[], Awaitable[object]]) -> None:
        """A turn gives True if it did all its work itself, and left none in any widget's queue."""
        self._turns.put_nowait(turn)

    def wait_for_pending_keys(self, is_link_blocked: Callable[[], bool]) -> None:
        """From another thread. Each key that passes starts the wait anew."""
        typed, passed, stalled = threading.Event(), self._passed, 0.0

        async def turn(rounds: int = 3) -> None:
            if rounds and not self._turns.empty():  # the end of a long burst was still being read
                self.queue(lambda: turn(rounds - 1))
            else:
                typed.set()

        is_running = self._app.call_later(self.queue, turn)
        while is_running and not typed.wait(BLOCKED_SECONDS):
            stalled = stalled + BLOCKED_SECONDS if passed == self._passed else 0
            passed, is_running = self._passed, self._app.is_running
            if stalled >= HUNG_SECONDS or (stalled and is_link_blocked()):
                return

    def hold_for(self, opening: Awaitable[object]) -> None:
        """The next key is meant for something that is not there yet."""
        self._holds.append(opening)
        self.queue(lambda: asyncio.sleep(0))

    @property
    def is_busy(self) -> bool:
        return self._is_passing or not self._turns.empty()

    async def keep(self) -> None:
        await self._settled()
        while True:
            self._is_passing = False
            turn = await self._turns.get()
            self._is_passing = True
            if self._holds:
                await self._settled()
            is_over = await turn()
            self._passed += 1
            if not is_over:
                await self._let_it_be_drawn()
                await self._settled()

    async def _let_it_be_drawn(self) -> None:
        """Waiting on each queue takes time too, so unless a key is in line, the frame goes first."""
        if self._turns.empty():
            await asyncio.sleep(FRAME_FIRST_SECONDS)

    async def _settled(self) -> None:
        app, rounds = self._app, 2  # a key bubbles up to its binding, whose action may post messages again
        while rounds and app.screen_stack:
            for node in (app.focused or app.screen).ancestors_with_self:
                await _drained(node)
            rounds -= 1
            while self._holds:
                await self._holds.pop(0)
                rounds = 2


async def _drained(node: MessagePump) -> None:
    reached = asyncio.get_running_loop().create_future()
    if node.is_running and node.post_message(Callback(lambda: reached.set_result(None))):
        # A widget that is removed meanwhile ends its task, and never gets to the call.
        ends = [reached] if isinstance(node, App) else [reached, node.task]
        await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
