"""Runs a script's threads one at a time, in an order that depends only on simulated time."""

from __future__ import annotations

from _thread import allocate_lock, get_ident
from collections.abc import Callable

from . import debuggers
from .line import Line
from .wire import NEVER

#: The nanoseconds that it takes to read a clock or to check on another thread (assumed).
_YIELD_TIME = 20_000
#: How far such calls may take the script ahead of the simulator.
_LEAD_MAX = 1_000_000


class Task:
    """A thread's place in the schedule."""

    def __init__(self) -> None:
        self.deadline = 0
        self.is_ready: Callable[[], bool] | None = None
        #: The thread waits here for its turn.
        self.gate = allocate_lock()
        self.gate.acquire()


class Scheduler:
    """The thread that has the turn keeps it until it waits. Time passes only when all of them do."""

    def __init__(self, line: Line) -> None:
        self.now = 0
        self._line = line
        self._running = Task()
        self._waiting: list[Task] = []
        self._thread: int | None = get_ident()

    def has_thread(self) -> bool:
        return get_ident() == self._thread == self._line.link.thread

    def is_caller_scheduled(self) -> bool:
        return self.has_thread() and not debuggers.needs_real_time()

    def read_clock(self) -> int:
        self.yield_turn()
        return self.now

    def sleep(self, nanoseconds: int) -> None:
        self.wait(None, max(nanoseconds, _YIELD_TIME))

    def yield_turn(self) -> None:
        """Takes a little time and gives other threads a turn, so that a busy wait ends."""
        self.now += _YIELD_TIME
        if self.now - self._line.time >= _LEAD_MAX:
            self._listen(self.now)
        if self._waiting:
            self.wait(None, 0)

    def yield_to_others(self) -> None:
        if self._waiting:
            self.yield_turn()

    def wait(self, is_ready: Callable[[], bool] | None, timeout: int | None = None) -> None:
        """Waits until the condition is true, or for the timeout in nanoseconds."""
        task = self._running
        task.is_ready, task.deadline = is_ready, NEVER if timeout is None else self.now + timeout
        self._waiting.append(task)
        following = self._choose()
        if following is not task:
            self._hand_over(following)
            self.await_turn(task)

    def add(self) -> Task:
        """Makes a place for a new thread, which must call `await_turn` and, at its end, `leave`."""
        self._waiting.append(Task())
        return self._waiting[-1]

    def await_turn(self, task: Task) -> None:
        task.gate.acquire()
        self._thread = self._line.link.thread = get_ident()

    def leave(self) -> None:
        self._hand_over(self._choose())

    def in_real_time(self, work: Callable[[], object]) -> None:
        """Keeps the turn, and lets the work wait for real."""
        self._thread = None
        try:
            work()
        finally:
            self._thread = get_ident()

    def _hand_over(self, task: Task) -> None:
        self._running, self._thread = task, None
        task.gate.release()

    def _choose(self) -> Task:
        while True:
            until = NEVER
            for task in self._waiting:
                if task.deadline <= self.now or (task.is_ready is not None and task.is_ready()):
                    self._waiting.remove(task)
                    return task
                until = min(until, task.deadline)
            self._listen(until)

    def _listen(self, until: int) -> None:
        self._line.listen(until)
        self.now = max(self.now, self._line.time)
