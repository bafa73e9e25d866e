"""A small gomoku robot: it opens in the middle, and answers beside each stone.

It plays badly and never sees a five, but it shows every step that firmware takes.
"""

from link import Link, text, unsigned

Cell = tuple[int, int]

POLL_UNTIL, DRIVE, SET_SENSOR, READ_SENSOR = 2, 5, 10, 11
TOUCHED, ARRIVED = 0, 3
AIM, GAVE_UP = 0, 3
TOUCH_SENSOR, COLOUR_SENSOR = b"\1\1", b"\2\0\0"
COLOURS = ["black", "blue", "green", "yellow", "red", "white"]
NEVER = 2**64 - 1
STROKE = 350


class Robot:
    def __init__(self) -> None:
        self.link = Link()
        settings = self.link.settings()
        self.build = settings["set"]["build"]
        self.power: int = settings["options"].get("power", 80)
        self.axes = [self.build["x"], self.build["y"]]
        self.at: list[int] = [axis["start"] for axis in self.axes]
        size = range(1, self.build["size"] + 1)
        self.free = [(x, y) for y in size for x in size]
        self.link.call(bytes([SET_SENSOR, self.sensor("button")]) + TOUCH_SENSOR)
        self.link.call(bytes([SET_SENSOR, self.sensor("colour")]) + COLOUR_SENSOR)

    def sensor(self, name: str) -> int:
        return int(self.build[name][1]) - 1

    def wait_until(self, *condition: int) -> None:
        every = unsigned(0) + unsigned(1_000_000)
        self.link.call(bytes([POLL_UNTIL, *condition]) + every + unsigned(NEVER))

    def turn(self, counts: dict[str, float]) -> None:
        """Turns some motors at once, each by so many counts."""
        for motor, count in counts.items():
            power = self.power if count > 0 else 256 - self.power
            order = [DRIVE, "ABC".index(motor), power, 1, 0, 1]
            self.link.call(bytes(order) + unsigned(round(abs(count))))
        for motor in counts:
            self.wait_until(ARRIVED, "ABC".index(motor))

    def go(self, place: list[int]) -> None:
        counts = {}
        for axis, old, new in zip(self.axes, self.at, place, strict=True):
            if new != old:
                way = -1 if axis["reversed"] else 1
                counts[axis["motor"]] = way * (new - old) * axis["counts_per_cell"]
        self.turn(counts)
        self.at = place

    def has_stone(self, cell: Cell) -> bool:
        self.go([n - axis["sensor_offset"] for n, axis in zip(cell, self.axes)])
        reading = self.link.call(bytes([READ_SENSOR, self.sensor("colour")]))
        _valid, _raw, code = reading.unsigned(), reading.unsigned(), reading.signed()
        return code == COLOURS.index(self.build["human_colour"]) + 1

    def free_cells_from(self, x: int, y: int) -> list[Cell]:
        return sorted(self.free, key=lambda cell: max(abs(cell[0] - x), abs(cell[1] - y)))

    def drop(self, cell: Cell) -> None:
        self.link.note(bytes([AIM]) + text(chr(ord("a") + cell[0] - 1) + str(cell[1])))
        self.go(list(cell))
        self.turn({self.build["dropper"]: STROKE})
        self.turn({self.build["dropper"]: -STROKE})
        self.free.remove(cell)

    def play(self) -> None:
        move = (self.build["size"] // 2,) * 2
        while True:
            self.drop(move)
            self.go([move[0], 0])
            self.wait_until(TOUCHED, self.sensor("button"), True)
            stone = next(filter(self.has_stone, self.free_cells_from(*move)), None)
            if stone is None:
                self.link.note(bytes([GAVE_UP]) + text("no new stone"))
                self.link.exit()
            self.free.remove(stone)
            move = self.free_cells_from(*stone)[0]


if __name__ == "__main__":
    Robot().play()
