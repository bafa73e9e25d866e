#!/usr/bin/env python3
"""Plays many games with random faults, and replays each one's moves by rules of its own.

It fails if the simulator panics or hangs, or if a replay disagrees with the run's outcome. The
scenario of each such run is kept, and the command that repeats it is printed.
"""

import argparse
import json
import resource
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

from soak_mix import MIX, Table
from soak_rules import BLACK, DRAW, WHITE, Gomoku, IllegalMove, Othello, cell_of

# The runs of one scenario. They differ in their faults, their noise and the human's moves.
BATCH = 50
# A batch takes a few seconds at most. CPU time does not depend on how busy the machine is.
CPU_SECONDS_MAX = 120
# This catches a hang that uses no CPU.
WALL_SECONDS_MAX = 3600
# The totals so far are printed after this many runs.
REPORT_EVERY = 10_000
NO_RESULT = ("aborted", "gave-up", "unfinished")


def gantry_disagreements(scenario: Table, run: Table) -> Iterator[str]:
    """Replays a game of gomoku, and yields each way in which the run's report differs."""
    game, moves, outcome = scenario["game"], run["moves"], run["outcome"]
    columns, rows = map(int, game["size"].split("x"))
    board = Gomoku(columns, rows, game["row"], game["rule"])
    robot = BLACK if game["first"] == "robot" else WHITE
    sides = [index % 2 for index in range(len(moves))]
    kind = run["violations"][-1]["kind"] if outcome == "aborted" else None
    # The ball that a run was aborted for is on the board, though it may not have been a move.
    is_suspect = kind in ("extra-ball", "missed-five") and moves
    if is_suspect and all(turn["human"] != moves[-1] for turn in run["turns"]):
        sides[-1] = robot
    ends = [board.play(cell_of(move), side) for move, side in zip(moves, sides)]
    end = next((end for end in ends if end is not None), None)
    result = {robot: "robot-win", 1 - robot: "human-win", DRAW: "draw", None: None}[end]

    if outcome not in NO_RESULT and outcome != result:
        yield f"the outcome is {outcome}, and the replay gives {result}"
    if outcome == "unfinished":
        yield "a game against an engine was left unfinished"
    after_the_end = len(ends) - ends.index(end) - 1 if end is not None else 0
    if after_the_end > (kind in ("extra-ball", "missed-five", "missed-stone")):
        yield f"{after_the_end} moves follow the end of the game"
    for turn in run["turns"]:
        if turn["human"] and board.stones.get(cell_of(turn["human"])) != 1 - robot:
            yield f"turn {turn['turn']} credits {turn['human']} to the human"
    proofs = {
        "missed-five": end in (BLACK, WHITE),
        "missed-draw": end == DRAW,
        "false-five": end is None,
        "foul": end == WHITE and robot == BLACK,
    }
    if kind and not proofs.get(kind, True):
        yield f"the violation is {kind}, and the replay gives {result}"


def console_disagreements(run: Table) -> Iterator[str]:
    """Replays a game of Othello, and yields each way in which the run's report differs."""
    board, outcome = Othello(), run["outcome"]
    ends = [board.play(cell_of(move)) for move in run["moves"]]
    end = ends[-1] if ends else None
    result = {BLACK: "red-win", WHITE: "green-win", DRAW: "draw", None: "unfinished"}[end]
    if outcome not in ("aborted", result):
        yield f"the outcome is {outcome}, and the replay gives {result}"
    discs = [run["metrics"].get(f"discs.{colour}") for colour in ("red", "green")]
    if ends and discs != [board.count(BLACK), board.count(WHITE)]:
        yield f"the discs are {discs}, and the replay has {board.count(BLACK), board.count(WHITE)}"


def problems_of(scenario: Table, run: Table) -> list[str]:
    """Everything that is wrong with one run. A violation by the firmware is not."""
    messages = (violation["message"] for violation in run["violations"])
    problems = [message for message in messages if "panicked" in message]
    try:
        if scenario["rig"] == "gantry":
            problems += gantry_disagreements(scenario, run)
        else:
            problems += console_disagreements(run)
    except IllegalMove as error:
        problems.append(f"a move is illegal: {error}")
    return problems


def as_toml(value: object) -> str:
    """Writes a value inline. JSON's texts, numbers and booleans are also TOML's."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {as_toml(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_toml, value)) + "]"
    return json.dumps(value)


def limit_cpu_time() -> None:
    """Has the system end the calling process if it computes for too long."""
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS_MAX, CPU_SECONDS_MAX))


class BatchFailed(Exception):
    """The simulator panicked, hung or refused the scenario."""


def simulate(binary: str, file: Path, seeds: range) -> list[Table]:
    """Returns the runs of a scenario file."""
    flags = ["--seeds", f"{seeds[0]}..{seeds[-1]}", "--jobs", "1", "--json", "-"]
    try:
        done = subprocess.run(
            [binary, "run", str(file), *flags],
            capture_output=True,
            text=True,
            timeout=WALL_SECONDS_MAX,
            preexec_fn=limit_cpu_time,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise BatchFailed("it hung") from error
    # Status 1 only says that the faults got the better of the firmware.
    if done.returncode not in (0, 1) or "panicked" in done.stderr:
        raise BatchFailed(f"status {done.returncode}: {done.stderr[-500:]}{done.stdout[:500]}")
    runs: list[Table] = json.loads(done.stdout)["runs"]
    if [run["seed"] for run in runs] != list(seeds):
        raise BatchFailed("some seeds have no result")
    return runs


def cpu_seconds() -> float:
    """The CPU time of this script and of the simulator so far."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def print_table(totals: dict[str, Counter[str]]) -> None:
    """Prints the counts for each kind of run, and their sums."""
    columns = ["runs", "faults", "finished", *NO_RESULT, "problems", "CPU ms"]
    rows = {name: totals[name] for name in MIX} | {"all": sum(totals.values(), Counter[str]())}
    print(" " * 24 + "".join(f"{column:>11}" for column in columns))
    for name, counts in rows.items():
        print(f"{name:24}" + "".join(f"{counts[column]:11,}" for column in columns), flush=True)


def main() -> int:
    """Runs the soak, and returns the exit status."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100_000, help="100,000 by default")
    parser.add_argument("--seed", type=int, default=1, help="chooses the scenarios")
    parser.add_argument("--binary", default="boardbench", help="by default, the one on the PATH")
    arguments = parser.parse_args()
    if shutil.which(arguments.binary) is None:
        parser.error(f"there is no program {arguments.binary}; build it, and give it as --binary")

    random, folder = Random(arguments.seed), Path(tempfile.mkdtemp(prefix="soak-"))
    kinds = [name for name, (percentage, _) in MIX.items() for _ in range(percentage)]
    random.shuffle(kinds)
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for batch, first in enumerate(range(1, arguments.runs + 1, BATCH)):
        name, file = kinds[batch % len(kinds)], folder / f"batch-{batch}.toml"
        scenario, counts, started = MIX[name][1](random), totals[name], cpu_seconds()
        file.write_text("".join(f"{key} = {as_toml(item)}\n" for key, item in scenario.items()))
        seeds, problems = range(first, min(first + BATCH, arguments.runs + 1)), []
        try:
            for run in simulate(arguments.binary, file, seeds):
                outcome = run["outcome"] if run["outcome"] in NO_RESULT else "finished"
                counts.update({"runs": 1, "faults": run["metrics"]["faults"], outcome: 1})
                problems += [(f"--seed {run['seed']}", why) for why in problems_of(scenario, run)]
        except BatchFailed as error:
            problems.append((f"--seeds {seeds[0]}..{seeds[-1]}", str(error)))
        counts.update({"problems": len(problems), "CPU ms": round(1e3 * (cpu_seconds() - started))})
        for flag, why in problems:
            print(f"{arguments.binary} run {file} {flag}\n    {why}", flush=True)
        if not problems:
            file.unlink()
        if seeds[-1] % REPORT_EVERY == 0:
            print_table(totals)
    if arguments.runs % REPORT_EVERY:
        print_table(totals)
    if any(counts["problems"] for counts in totals.values()):
        return 1
    folder.rmdir()
    return 0


if __name__ == "__main__":
    sys.exit(main())
