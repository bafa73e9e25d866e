"""Puts `threading` under the scheduler. Its other classes, and `queue`, are built on the lock."""

from __future__ import annotations

import queue
import selectors
import sys
import threading
import time
from _thread import allocate_lock
from collections import deque
from typing import Any

from .clocks import nanoseconds
from .scheduler import Scheduler

_scheduler: Scheduler
_start, _join = threading.Thread.start, threading.Thread.join
_is_alive, _is_set = threading.Thread.is_alive, threading.Event.is_set
_select = selectors.DefaultSelector.select
#: The scheduled threads that have not ended.
_alive: list[threading.Thread] = []


def install(scheduler: Scheduler) -> None:
    global _scheduler
    _scheduler = scheduler
    # With no `_CRLock`, an `RLock` is the one in Python.
    vars(threading).update(Lock=Lock, _allocate_lock=Lock, _CRLock=None, _time=time.monotonic)
    vars(queue).update(time=time.monotonic, SimpleQueue=vars(queue)["_PySimpleQueue"])
    for owner, name, method in [
        (threading.Thread, "start", start),
        (threading.Thread, "join", join),
        (threading.Thread, "is_alive", is_alive),
        (threading.Event, "is_set", is_set),
        (selectors.DefaultSelector, "select", select),
    ]:
        setattr(owner, name, method)
    # Python's own wait for the threads at its exit would keep the turn from them.
    vars(threading)["_register_atexit"](_join_all)


class Lock:
    """A lock that is waited for in simulated time, and is given in the order of asking."""

    def __init__(self) -> None:
        self._real = allocate_lock()
        self._queue: deque[object] = deque()

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if not _scheduler.is_caller_scheduled():
            return self._real.acquire(blocking, timeout)
        _scheduler.yield_to_others()
        if blocking and (self._queue or self._real.locked()):
            ticket = object()
            self._queue.append(ticket)
            try:
                _scheduler.wait(
                    lambda: self._queue[0] is ticket and not self._real.locked(),
                    None if timeout < 0 else nanoseconds(timeout),
                )
            finally:
                self._queue.remove(ticket)
        return self._real.acquire(False)

    def release(self) -> None:
        self._real.release()

    def locked(self) -> bool:
        if _scheduler.is_caller_scheduled():
            _scheduler.yield_to_others()
        return self._real.locked()

    __enter__ = acquire

    def __exit__(self, *_: object) -> None:
        self._real.release()

    def _at_fork_reinit(self) -> None:
        self._real, self._queue = allocate_lock(), deque()


def start(thread: threading.Thread) -> None:
    # A second start must raise its usual error.
    if not _scheduler.is_caller_scheduled() or thread.ident is not None:
        return _start(thread)
    run, task = thread.run, _scheduler.add()

    def run_in_turn() -> None:
        _scheduler.await_turn(task)
        try:
            run()
        except BaseException:  # noqa: BLE001
            # Python would do the same, but only after the thread had given up its turn.
            threading.excepthook(threading.ExceptHookArgs((*sys.exc_info(), thread)))
        finally:
            _alive.remove(thread)
            _scheduler.leave()

    vars(thread)["run"] = run_in_turn
    _alive.append(thread)
    return _scheduler.in_real_time(lambda: _start(thread))


def join(thread: threading.Thread, timeout: float | None = None) -> None:
    if not _scheduler.is_caller_scheduled() or thread is threading.current_thread():
        return _join(thread, timeout)
    if thread in _alive:
        limit = None if timeout is None else nanoseconds(max(timeout, 0))
        _scheduler.yield_turn()
        _scheduler.wait(lambda: thread not in _alive, limit)
    if thread not in _alive:
        _scheduler.in_real_time(lambda: _join(thread, timeout))
    return None


def is_alive(thread: threading.Thread) -> bool:
    if not _scheduler.is_caller_scheduled() or "run" not in vars(thread):
        return _is_alive(thread)
    _scheduler.yield_to_others()
    return thread in _alive


def is_set(event: threading.Event) -> bool:
    if _scheduler.is_caller_scheduled():
        _scheduler.yield_to_others()
    return _is_set(event)


def select(selector: selectors.DefaultSelector, timeout: float | None = None) -> Any:
    """This is where `asyncio` sleeps."""
    if not _scheduler.is_caller_scheduled():
        return _select(selector, timeout)
    limit = None if timeout is None else nanoseconds(max(timeout, 0))
    _scheduler.wait(lambda: bool(_select(selector, 0)), limit)
    return _select(selector, 0)


def _join_all() -> None:
    _scheduler.wait(lambda: all(thread.daemon for thread in _alive))
