"""The frames and values of the lockstep link, version 1. See docs/reference/lockstep.md."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from enum import IntEnum

VERSION = 1
#: The most bytes of messages in a frame.
BODY_MAX = 500
#: A time that never comes.
NEVER = 2**64 - 1
#: The whole body of the frame that ends a run.
STOP = b"\1"


class ToHost(IntEnum):
    EXIT = 0
    READ_SETTINGS = 1
    CALL = 2
    WAIT = 3
    NOTE = 6
    PINS = 7
    SLEEP = 8
    HOLD = 9


def unsigned(number: int) -> bytes:
    encoded = bytearray()
    while number > 0x7F:
        encoded.append(number & 0x7F | 0x80)
        number >>= 7
    encoded.append(number)
    return bytes(encoded)


def signed(number: int) -> bytes:
    return unsigned(2 * number if number >= 0 else -2 * number - 1)


def blob(data: bytes) -> bytes:
    return unsigned(len(data)) + data


def span(nanoseconds: int) -> bytes:
    seconds, rest = divmod(nanoseconds, 1_000_000_000)
    return unsigned(seconds) + unsigned(rest)


def text_pieces(text: str, bytes_max: int) -> Iterator[bytes]:
    """Encodes a text in pieces that each end on a whole character."""
    encoded, start = text.encode(errors="replace"), 0
    while start < len(encoded):
        piece = encoded[start : start + bytes_max].decode(errors="ignore").encode()
        start += len(piece)
        yield piece


class Reader:
    """Takes values from a frame's messages, in order."""

    def __init__(self, data: bytes) -> None:
        self._data, self._at = data, 0

    def take(self, count: int) -> bytes:
        self._at += count
        return self._data[self._at - count : self._at]

    def byte(self) -> int:
        self._at += 1
        return self._data[self._at - 1]

    def unsigned(self) -> int:
        data, at, number, shift = self._data, self._at, 0, 0
        while data[at] > 0x7F:
            number |= (data[at] & 0x7F) << shift
            at, shift = at + 1, shift + 7
        self._at = at + 1
        return number | data[at] << shift

    def signed(self) -> int:
        number = self.unsigned()
        return number >> 1 ^ -(number & 1)

    def blob(self) -> bytes:
        return self.take(self.unsigned())


def encode_frame(number: int, body: bytes) -> bytes:
    plain = bytes([VERSION, number]) + body
    encoded = bytearray(1)
    for block in (plain + _checksum(plain)).split(b"\0"):
        while len(block) >= 254:
            encoded += b"\xff" + block[:254]
            block = block[254:]
        encoded.append(len(block) + 1)
        encoded += block
    return bytes(encoded) + b"\0"


def decode_frame(encoded: bytes) -> tuple[int, int, bytes] | None:
    """Takes the bytes between two zeros. Returns the version, number and body of a valid frame."""
    plain, at = b"", 0
    while at < len(encoded):
        length = encoded[at]
        plain += encoded[at + 1 : at + length]
        at += length
        if at < len(encoded) and length < 255:
            plain += b"\0"
    if len(plain) < 6 or _checksum(plain[:-4]) != plain[-4:]:
        return None
    return plain[0], plain[1], plain[2:-4]


def _checksum(plain: bytes) -> bytes:
    return zlib.crc32(plain).to_bytes(4, "little")
