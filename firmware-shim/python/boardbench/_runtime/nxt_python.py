"""Connects an unmodified nxt-python script to the simulated brick, and to nothing else."""

from __future__ import annotations

import atexit
import builtins
import importlib
import io
import sys
import types
from collections import deque
from collections.abc import Iterator
from typing import Any, BinaryIO

from . import clocks, debuggers, threads
from .line import Line, Reply
from .scheduler import Scheduler
from .session import Session

#: nxt-python's backends, and the class of each one's connection.
_BACKENDS = {
    "usb": "USBSock",
    "bluetooth": "BluetoothSock",
    "devfile": "DevFileSock",
    "socket": "SocketSock",
}
#: A line whose round trip takes this many seconds or more passes for Bluetooth.
_BLUETOOTH_ROUND_TRIP = 0.01
#: The brick handles one telegram in this many nanoseconds, so they cannot be sent any faster.
_TELEGRAM_TIME = 1_000_000


def install(session: Session) -> None:
    line = Line(session.link)
    scheduler = Scheduler(line)
    clocks.install(scheduler)
    threads.install(scheduler)
    sys.stdout = output = _DebugStream(line, scheduler)
    atexit.register(output.flush)
    vars(builtins)["input"] = _input
    try:
        locator = importlib.import_module("nxt.locator")
    except ModuleNotFoundError as error:
        if error.name not in ("nxt", "nxt.locator"):
            raise
        session.link.fail(
            f"{sys.executable} has no nxt-python; install it with `pip install nxt-python`,"
            " or name another Python in `firmware.python`"
        )
    if not hasattr(locator, "find"):
        session.link.fail(f"{sys.executable} has an nxt-python before version 3; upgrade it")
    is_bluetooth = session.settings["round_trip"] >= _BLUETOOTH_ROUND_TRIP

    def new_socket(*_: object, **__: object) -> _Socket:
        return _Socket(line, scheduler, is_bluetooth)

    def find_bricks(**_: object) -> Iterator[Any]:
        yield new_socket().connect()

    def find(*, find_all: bool = False, **_: object) -> Any:
        """Whatever name, address or backend the script asks for, this is its brick."""
        return find_bricks() if find_all else next(find_bricks())

    vars(locator)["find"] = find
    backend = types.SimpleNamespace(find=find_bricks)
    for name, socket_class in _BACKENDS.items():
        module = sys.modules[f"nxt.backend.{name}"] = types.ModuleType(f"nxt.backend.{name}")
        vars(module).update(get_backend=lambda: backend, Backend=lambda *_: backend)
        vars(module)[socket_class] = new_socket
        setattr(importlib.import_module("nxt.backend"), name, module)


def _input(prompt: object = "", /) -> str:
    """A prompt is for the person, who does not see the debug stream."""
    print(prompt, end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()
    if not answer:
        raise EOFError("EOF when reading a line")
    return answer.removesuffix("\n")


class _Socket:
    """A connection as nxt-python's `Brick` uses it."""

    def __init__(self, line: Line, scheduler: Scheduler, is_bluetooth: bool) -> None:
        self._line, self._scheduler = line, scheduler
        self._replies: deque[Reply] = deque()
        #: nxt-python chooses the size of a file's pieces and a motor's tolerance by these.
        self.bsize, self.type = (118, "bluetooth") if is_bluetooth else (60, "usb")

    def __str__(self) -> str:
        return f"Simulated ({self.type})"

    def connect(self) -> Any:
        return importlib.import_module("nxt.brick").Brick(self)

    def close(self) -> None:
        """There is nothing to release."""

    def send(self, telegram: bytes) -> None:
        if not self._scheduler.has_thread():
            raise RuntimeError("only a thread from `threading` may use the simulated brick")
        reply = self._line.send(self._scheduler.now, bytes(telegram))
        if reply is None:
            self._scheduler.sleep(_TELEGRAM_TIME)
        else:
            self._replies.append(reply)

    def recv(self) -> bytes | None:
        reply = self._replies.popleft()
        self._scheduler.wait(reply.has_come)
        return reply.telegram


class _DebugStream(io.TextIOBase):
    """Standard output, which goes to the run's debug stream a line at a time."""

    encoding = "utf-8"

    def __init__(self, line: Line, scheduler: Scheduler) -> None:
        self._line, self._scheduler, self._unsent = line, scheduler, ""

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    @property
    def buffer(self) -> BinaryIO:
        return sys.stderr.buffer

    def reconfigure(self, **_: object) -> None:
        """Its encoding and buffering are fixed."""

    def write(self, text: str, /) -> int:
        if not self._is_from_the_script():
            sys.stderr.write(text)
            sys.stderr.flush()
        else:
            self._unsent += text
            if "\n" in text:
                self.flush()
        return len(text)

    def flush(self) -> None:
        if self._unsent and self._is_from_the_script():
            text, self._unsent = self._unsent, ""
            self._line.print(self._scheduler.now, text)
            self._scheduler.yield_turn()

    def _is_from_the_script(self) -> bool:
        return self._scheduler.is_caller_scheduled() and not debuggers.is_at_prompt()
