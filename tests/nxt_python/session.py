"""Drives a virtual brick with nxt-python, as its owner would a real one."""

import sys
import time

import nxt.error
import nxt.locator
import nxt.motor
import nxt.sensor
import nxt.sensor.generic
import pytest

CELL = 225


def connect(**more):
    return nxt.locator.find(backends=["devfile"], filename=sys.argv[1], config=None, **more)


def count_pins(motor, switch, power, pins):
    """Gives the encoder's count at each contact."""
    counts = []
    motor.run(power)
    while len(counts) < pins:
        while switch.is_pressed():
            pass
        time.sleep(0.01)
        while not switch.is_pressed():
            pass
        counts.append(motor.get_tacho().rotation_count)
        time.sleep(0.02)
    motor.brake()
    time.sleep(0.3)
    return counts


brick = connect(name="NXT")
assert brick.get_firmware_version() == ((1, 124), (1, 29))
assert 8480 <= brick.get_battery_level() <= 8500
assert brick.keep_alive() == 600_000
brick.play_tone(440, 100)

x, y, dropper = (brick.get_motor(port) for port in nxt.motor.Port)
x_pin = brick.get_sensor(nxt.sensor.Port.S3, nxt.sensor.generic.Touch)
y_pin = brick.get_sensor(nxt.sensor.Port.S4, nxt.sensor.generic.Touch)
eye = brick.get_sensor(nxt.sensor.Port.S2, nxt.sensor.generic.Color)
assert x_pin.is_pressed() and y_pin.is_pressed()

first, second = count_pins(x, x_pin, -25, 2)
assert abs(first - second - CELL) < 30, (first, second)
count_pins(y, y_pin, 25, 1)

# The ball falls on c1, and the sensor is one cell behind the dropper.
assert eye.get_color() == eye.DetectedColor.WHITE
dropper.turn(40, 400)
dropper.turn(-40, 400)
count_pins(x, x_pin, -25, 1)
assert eye.get_color() == eye.DetectedColor.RED

# A limit is added to the last target, and the motor coasts past it.
before = y.get_tacho().tacho_count
y.weak_turn(40, 350)
time.sleep(2.5)
state = brick.get_output_state(nxt.motor.Port.B)
assert state[5] == nxt.motor.RunState.IDLE and state[6] == 350
assert 400 < state[7] - before < 500, state
y.reset_position(False)
tacho = y.get_tacho()
assert (tacho.rotation_count, tacho.tacho_count) == (0, state[7])

brick.message_write(3, b"hello")
assert brick.message_read(3, 0, False) == (0, b"hello\0")
assert brick.message_read(3, 1, True) == (1, b"hello\0")
with pytest.raises(nxt.error.EmptyMailboxError):
    brick.message_read(3, 0, True)

with brick.open_file("notes.txt", "wb", 100) as file:
    file.write(bytes(range(100)))
assert list(brick.find_files("*.txt")) == [("notes.txt", 100)]
with brick.open_file("notes.txt", "rb") as file:
    assert file.read() == bytes(range(100))
brick.message_write(4, b"until later")
brick.close()

brick = connect()
assert brick.message_read(4, 0, True) == (0, b"until later\0")
assert brick.get_motor(nxt.motor.Port.B).get_tacho().tacho_count == state[7]
brick.stop_program()
with pytest.raises(nxt.error.NoActiveProgramError):
    brick.message_write(0, b"nobody")
brick.start_program("boardbench.rxe")
assert brick.get_current_program_name() == "boardbench.rxe"
print("all held")
