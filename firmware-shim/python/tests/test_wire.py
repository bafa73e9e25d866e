"""Frames and values, against the bytes in docs/reference/lockstep.md."""

import random

import pytest

from boardbench._runtime import wire


def test_a_frame_has_the_manuals_bytes() -> None:
    frame = bytes.fromhex("00 02 01 01 03 ac 02 05 80 b4 ca 98 00")
    body = b"\0" + wire.unsigned(300) + b"\0"
    assert wire.encode_frame(0, body) == frame
    assert wire.decode_frame(frame[1:-1]) == (1, 0, body)


def test_any_body_comes_back_and_a_damaged_one_does_not() -> None:
    rng = random.Random(1)
    for length in range(wire.BODY_MAX + 1):
        body = bytes(rng.randint(length % 2, 255) for _ in range(length))
        encoded = bytearray(wire.encode_frame(7, body)[1:-1])
        assert 0 not in encoded
        assert wire.decode_frame(bytes(encoded)) == (1, 7, body)
        del encoded[rng.randrange(len(encoded) - 1)]
        assert wire.decode_frame(bytes(encoded)) is None


@pytest.mark.parametrize(("number", "encoded"), [(0, "00"), (-1, "01"), (1, "02"), (-65, "81 01")])
def test_signed_numbers_are_zigzag(number: int, encoded: str) -> None:
    assert wire.signed(number) == bytes.fromhex(encoded)
    assert wire.Reader(bytes.fromhex(encoded)).signed() == number


def test_text_is_split_between_characters() -> None:
    assert [piece.decode() for piece in wire.text_pieces("aé€b", 4)] == ["aé", "€b"]
