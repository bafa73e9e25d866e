#!/usr/bin/env python3
"""Compares the speed and the peak memory of this checkout with those of an earlier commit.

It builds both without the window, and plays the same games with each in turn. It needs GNU time.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
ROUNDS = 5
STATISTICAL = "rig = 'gantry'\nseeds = 40\nhardware.hopper.model = 'statistical'\n"
PHYSICAL = "rig = 'gantry'\nseeds = 10\n"
ROBOTC = "firmware.program = 'scenarios/gantry/robotc/gomoku.c'"
CONSOLE = "rig = 'console'\nseeds = 10\n"
CASES = {
    "classic, statistical hopper": STATISTICAL,
    "classic, physical hopper": PHYSICAL,
    "fast, statistical hopper": STATISTICAL + "firmware.program = 'fast'",
    "fast, physical hopper": PHYSICAL + "firmware.program = 'fast'",
    "our ROBOTC program, statistical hopper": STATISTICAL + ROBOTC,
    "our ROBOTC program, physical hopper": PHYSICAL + ROBOTC,
    "console, a row at a time": CONSOLE + "firmware.set.scan = 'row'",
    "console, a dot at a time": CONSOLE + "firmware.set.scan = 'dot'",
}


class Build(NamedTuple):
    """A binary, and the checkout whose ROBOTC program goes with it."""

    binary: Path
    source: Path


class Cost(NamedTuple):
    """What it took to play one case."""

    simulated_per_cpu_second: float
    peak_megabytes: float


def build(source: Path, target: Path) -> Build:
    """Builds the command from `source`."""
    flags = ["--release", "--locked", "--no-default-features", "--bin", "boardbench"]
    subprocess.run(["cargo", "build", *flags, "--target-dir", target], cwd=source, check=True)
    return Build(target / "release/boardbench", source)


def export(commit: str, folder: Path) -> None:
    """Writes the files of `commit` into `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    files = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    subprocess.run(["tar", "-x"], cwd=folder, input=files, check=True)


def play(player: Build, scenario: str) -> Cost:
    """Plays every seed of `scenario` on one core."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "scenarios").symlink_to(player.source / "scenarios")
        (folder / "games.toml").write_text(scenario, encoding="utf-8")
        # Fresh copies, because how a file sits in the page cache shows in the peak memory.
        binary = shutil.copy(player.binary, folder)
        timer = ["time", "--quiet", "--format", "%U %S %M", "--output", "cost"]
        run = [binary, "run", "games.toml", "--jobs", "1", "--json", "results.json"]
        # A game that fails took its time all the same.
        subprocess.run(timer + run, cwd=folder, stdout=subprocess.DEVNULL, check=False)
        user, system, kilobytes = map(float, (folder / "cost").read_bytes().split())
        runs = json.loads((folder / "results.json").read_bytes())["runs"]
    return Cost(sum(run["sim_time"] for run in runs) / (user + system), kilobytes / 1024)


def median(costs: tuple[Cost, ...]) -> Cost:
    """The median of each column."""
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def main() -> None:
    """Prints a table in Markdown."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit")
    commit = parser.parse_args().commit
    earlier = (TARGET / "commits" / commit).resolve()
    export(commit, earlier / "source")
    builds = [build(earlier / "source", earlier / "target"), build(ROOT, TARGET.resolve())]
    print(f"| games | {commit} | now | ratio | memory then | memory now |\n{'|---' * 6}|")
    for name, scenario in CASES.items():
        # Taking turns keeps a busy moment from falling on one side only.
        rounds = [[play(player, scenario) for player in builds] for _ in range(ROUNDS)]
        (old, old_memory), (new, new_memory) = map(median, zip(*rounds, strict=True))
        print(
            f"| {name} | {old:,.0f} | {new:,.0f} | {new / old:.2f} "
            f"| {old_memory:.1f} MB | {new_memory:.1f} MB |",
            flush=True,
        )


if __name__ == "__main__":
    main()
