"""A controller's end of boardbench's lockstep link, for one call at a time.

It needs only the standard library. docs/lockstep.md describes the bytes.
"""

import json
import sys
import zlib
from typing import Any, NoReturn

VERSION = 1
START, STOP = 0, 1
EXIT, READ_SETTINGS, CALL, WAIT, NOTE = 0, 1, 2, 3, 6


def unsigned(number: int) -> bytes:
    """Seven bits a byte, the lowest first."""
    rest = number >> 7
    return bytes([number & 0x7F | 0x80]) + unsigned(rest) if rest else bytes([number])


def text(words: str) -> bytes:
    return unsigned(len(words.encode())) + words.encode()


class Reader:
    """Takes values from the start of a message."""

    def __init__(self, data: bytes) -> None:
        self.data = data

    def take(self, count: int) -> bytes:
        taken, self.data = self.data[:count], self.data[count:]
        return taken

    def unsigned(self) -> int:
        (byte,) = self.take(1)
        return byte & 0x7F | self.unsigned() << 7 if byte & 0x80 else byte

    def signed(self) -> int:
        number = self.unsigned()
        return number >> 1 ^ -(number & 1)


def cobs_encode(plain: bytes) -> bytes:
    wire = b""
    for block in plain.split(b"\0"):
        while len(block) >= 254:
            wire, block = wire + b"\xff" + block[:254], block[254:]
        wire += bytes([len(block) + 1]) + block
    return wire


def cobs_decode(wire: bytes) -> bytes:
    plain = b""
    while wire:
        length = wire[0]
        plain, wire = plain + wire[1:length], wire[length:]
        if wire and length < 255:
            plain += b"\0"
    return plain


def checksum(plain: bytes) -> bytes:
    return zlib.crc32(plain).to_bytes(4, "little")


class Link:
    """One run, on standard input and output. So print only to standard error."""

    def __init__(self) -> None:
        self.number = -1
        self.answer = b""
        self.listen()

    def listen(self) -> Reader:
        """Gives the next new frame. A repeated one gets the same answer again."""
        while True:
            wire = b""
            while (byte := sys.stdin.buffer.read(1)) != b"\0":
                wire += byte or sys.exit()
            plain = cobs_decode(wire)
            if len(plain) < 6 or checksum(plain[:-4]) != plain[-4:]:
                continue
            if plain[2:-4] == bytes([STOP]):
                sys.exit()
            if plain[1] != self.number:
                self.number = plain[1]
                return Reader(plain[2:-4])
            self.repeat()

    def repeat(self) -> None:
        sys.stdout.buffer.write(self.answer)
        sys.stdout.buffer.flush()

    def exchange(self, messages: bytes) -> Reader:
        plain = bytes([VERSION, self.number]) + messages
        self.answer = b"\0" + cobs_encode(plain + checksum(plain)) + b"\0"
        self.repeat()
        return self.listen()

    def settings(self) -> Any:
        """The scenario's [firmware] table."""
        whole = b""
        while True:
            message = self.exchange(bytes([READ_SETTINGS]) + unsigned(len(whole)))
            message.take(1)
            if not (piece := message.take(message.unsigned())):
                return json.loads(whole)
            whole += piece

    def call(self, request: bytes) -> Reader:
        """Gives what the reply holds, once the call has ended."""
        message = self.exchange(bytes([CALL, 0]) + request + bytes([WAIT]))
        _reply, _call, has_failed, kind = message.take(4)
        if has_failed:
            self.exit(f"the request {request.hex()} gave error {kind}")
        return message

    def note(self, note: bytes) -> None:
        self.exchange(bytes([NOTE]) + note)

    def exit(self, error: str | None = None) -> NoReturn:
        self.exchange(bytes([EXIT]) + (b"\1" + text(error) if error else b"\0"))
        sys.exit()
