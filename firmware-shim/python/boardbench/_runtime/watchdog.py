"""Keeps the simulator waiting while a debugger has paused the program, but not while it hangs."""

from __future__ import annotations

import _thread
import sys
import traceback
from time import sleep

from . import failures
from .debuggers import PauseDetector
from .link import Link

#: How often the watchdog checks the program within one timeout.
_CHECKS = 5


def start(link: Link, timeout: float) -> None:
    def run_untraced() -> None:
        # An IDE pauses every thread that it can trace, and Python traces nothing within a profile
        # function. The return from here calls it.
        sys.setprofile(lambda *_: _watch(link, timeout))

    # A program may wait for every thread that `threading` knows.
    _thread.start_new_thread(run_untraced, ())


def _watch(link: Link, timeout: float) -> None:
    detector, frames, checks = PauseDetector(), link.frames, 0
    while checks < _CHECKS:
        sleep(timeout / _CHECKS)
        is_paused = detector.is_paused()
        is_busy = link.frames == frames and not link.is_waiting
        frames = link.frames
        checks = checks + 1 if is_busy and not is_paused else 0
        if is_busy or is_paused:
            link.hold()
    frame = sys._current_frames().get(link.thread)
    where = failures.place(traceback.walk_stack(frame)) if frame else ""
    if len(sys._current_frames()) > 2:
        where += "; no other thread can use the machine until this one waits"
    link.fail(
        f"the program has neither used the machine nor slept for {timeout:g} s of real time"
        f"{where}; if it is only slow, raise `firmware.timeout`"
    )
