"""Tells a debugger's calls from the program's, by looking at the call stacks."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from types import FrameType

from . import streams

#: pdb and its relatives, and the debugger of PyCharm and Visual Studio Code.
_DEBUGGERS = ("bdb", "pdb", "pydevd", "_pydevd_bundle", "_pydev_bundle", "debugpy")
#: These wait for a person or for another process, which do not live in simulated time.
_REAL_TIME = (*_DEBUGGERS, "multiprocessing", "subprocess")
#: The modules through which their calls reach ours.
_INTERMEDIARIES = ("boardbench", "cmd", "logging", "queue", "selectors", "threading")
#: The functions in which those debuggers wait for a person.
_PROMPTS = ("interaction", "do_wait_suspend", "_wait_for_attach", "wait_for_ready_to_run")


def stack(frame: FrameType | None) -> Iterator[FrameType]:
    """A frame and its callers, innermost first."""
    while frame is not None:
        yield frame
        frame = frame.f_back


def package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def needs_real_time() -> bool:
    """Whether this call comes from a debugger, or from code that waits for another process."""
    if sys.modules.keys().isdisjoint(_REAL_TIME):
        return False
    packages = map(package_of, stack(sys._getframe()))
    return next((name for name in packages if name not in _INTERMEDIARIES), "") in _REAL_TIME


def is_at_prompt() -> bool:
    """Whether this thread is running what a person has typed into a debugger."""
    is_loaded = not sys.modules.keys().isdisjoint(_DEBUGGERS)
    return is_loaded and any(map(_is_prompt, stack(sys._getframe())))


class PauseDetector:
    """Finds out whether any thread is waiting for a person. Ask it at intervals."""

    def __init__(self) -> None:
        self._tracers: list[FrameType] = []

    def is_paused(self) -> bool:
        frames = [frame for top in sys._current_frames().values() for frame in stack(top)]
        # An unknown debugger shows as one call of a trace function that lasts.
        earlier, self._tracers = self._tracers, list(filter(_is_tracer, frames))
        return any(_is_prompt(frame) or frame in earlier for frame in frames)


def _is_prompt(frame: FrameType) -> bool:
    if frame.f_code is streams.read_terminal.__code__:
        return True
    return frame.f_code.co_name in _PROMPTS and package_of(frame) in _DEBUGGERS


def _is_tracer(frame: FrameType) -> bool:
    tracer = frame.f_back.f_trace if frame.f_back else None
    return getattr(tracer, "__code__", None) is frame.f_code
