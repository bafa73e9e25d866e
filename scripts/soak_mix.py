"""The random scenarios of the soak, each as the tables of a scenario file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

Table = dict[str, Any]
ROBOTC = Path(__file__).resolve().parent.parent / "scenarios/gantry/robotc/_program.toml"
AXES = ["x", "y"]
BUTTONS = ["up", "down", "left", "right", "set", "reset"]
SWITCHES = ["x_pin", "y_pin", "button"]
DURATIONS = ["50 ms", "0.3 s", "1 s", "4 s", "15 s", "10 min"]
# Columns, rows, and how many in a row win.
SMALL_BOARDS = [(3, 3, 3), (4, 3, 3), (4, 4, 3), (4, 4, 4), (5, 4, 4), (5, 5, 3), (6, 5, 4)]


def gantry_faults(columns: int, rows: int) -> list[Table]:
    """Every kind of fault that the gantry has."""
    knocks = [f"{sign}{size} mm" for sign in ("", "-") for size in (3, 8, 16, 32, 80)]
    return [
        {"kind": "hopper-jam", "stall": [False, True]},
        {"kind": "empty-hopper"},
        {"kind": "double-drop"},
        {"kind": "loose-ball"},
        {"kind": "missing-pin", "axis": AXES, "pin": list(range(1, min(columns, rows) + 1))},
        {"kind": "stuck-touch", "sensor": SWITCHES},
        {"kind": "dead-touch", "sensor": SWITCHES},
        {"kind": "colour-misread", "colour": ["black", "white", "green", "red", "blue"]},
        {"kind": "ambient-light", "level": [0, 5, 50]},
        {"kind": "gear-skip", "axis": AXES, "teeth": [1, 2, 5]},
        {"kind": "blocked-axis", "axis": AXES},
        {"kind": "carriage-knocked", "axis": AXES, "by": knocks},
        {"kind": "flat-battery", "voltage": ["7.4 V", "6.5 V", "3 V"]},
    ]


CONSOLE_FAULTS: list[Table] = [
    {
        "kind": "dead-led",
        "cell": [f"{column}{row}" for column in "abcdefgh" for row in range(1, 9)],
        "colour": ["red", "green", "both"],
    },
    {"kind": "stuck-address", "line": ["a0", "a1", "a2"], "level": ["low", "high"]},
    {"kind": "stuck-button", "button": BUTTONS},
    {"kind": "chattering-button", "button": BUTTONS, "time": ["10 ms", "157 ms"]},
]


def some_faults(random: Random, kinds: list[Table], turns: int) -> list[Table]:
    """Up to four kinds, which together come one to three times in a game of so many turns."""
    chosen = random.sample(kinds, random.randint(1, 4))
    chance = min(100, 100 * random.choice([1, 1, 2, 3]) / turns / len(chosen))
    timing = {"chance": f"{chance:.2f} %", "within": random.choice(["1 s", "5 s", "12 s"])}
    return [fault | timing | {"lasts": DURATIONS} for fault in chosen]


def gantry(random: Random, program: str, size: str, hopper: str = "statistical") -> Table:
    """A whole game on the gantry. `size` is `small` or `full`."""
    columns, rows, needed = random.choice(SMALL_BOARDS) if size == "small" else (10, 10, 5)
    rules = ["freestyle", "standard"] + ["renju"] * (needed == 5)
    engines = ["casual", "random", "classic", "greedy"]
    return {
        "rig": "gantry",
        "firmware": {"program": program, "set": {"engine": random.choice(engines)}},
        "hardware": {
            "preset": random.choice(["ideal", "nominal", "worn"]),
            "hopper": {"model": hopper, "first_load": random.choice([2, 15])},
        },
        "game": {
            "size": f"{columns}x{rows}",
            "row": needed,
            "rule": random.choice(rules),
            "first": random.choice(["robot", "human"]),
        },
        "human": {"engine": random.choice(engines)},
        "fault": some_faults(random, gantry_faults(columns, rows), columns + needed - 2),
    }


def robotc(random: Random) -> Table:
    """A whole game of the shipped ROBOTC program, which plays freestyle five in a row."""
    scenario = gantry(random, "gomoku.c", "full")
    size, first = random.choice([6, 8, 10]), scenario["game"]["first"]
    return scenario | {
        "extends": str(ROBOTC),
        "firmware": {"set": {"boardSize": size, "robotStarts": first == "robot"}},
        "game": {"size": f"{size}x{size}", "row": 5, "rule": "freestyle", "first": first},
        "fault": some_faults(random, gantry_faults(size, size), 12),
    }


def linked(random: Random) -> Table:
    """`classic` on a host, which steers by the encoders of a brick with LEGO's firmware."""
    scenario = gantry(random, "classic", "small")
    scenario["firmware"]["set"]["positioning"] = "encoder"
    return scenario | {"link": {"round_trip": random.choice(["10 ms", "60 ms"])}}


def console(random: Random, is_whole: bool) -> Table:
    """A whole game on the console, or else one move and its reply."""
    modes = ["human-computer", "computer-human", "human-human", "computer-computer"]
    engine = {"engine": random.choice(["random", "edges", "weights", "casual"])}
    opening = {"moves": [random.choice(["d3", "c4", "f5", "e6"])], "tests": False}
    settings = {
        "scan": random.choice(["row", "dot"]),
        "refresh": random.choice(["timer", "main-loop"]),
    }
    return {
        "rig": "console",
        "firmware": {"set": settings},
        "hardware": {"preset": random.choice(["ideal", "nominal", "worn"])},
        "game": {
            "mode": random.choice(modes) if is_whole else modes[0],
            "level": random.randint(1, 3),
        },
        "human": engine if is_whole else opening,
        "fault": some_faults(random, CONSOLE_FAULTS, 90 if is_whole else 2),
    }


# Each kind of run, with its percentage of the soak.
MIX: dict[str, tuple[int, Callable[[Random], Table]]] = {
    "classic, small boards": (58, partial(gantry, program="classic", size="small")),
    "classic, 10x10": (4, partial(gantry, program="classic", size="full")),
    "classic, over a line": (1, linked),
    "fast, small boards": (12, partial(gantry, program="fast", size="small")),
    "fast, 10x10": (1, partial(gantry, program="fast", size="full")),
    "fast, physical hopper": (1, partial(gantry, program="fast", size="small", hopper="physics")),
    "ROBOTC": (1, robotc),
    "console, whole games": (2, partial(console, is_whole=True)),
    "console, one move each": (20, partial(console, is_whole=False)),
}
