#!/usr/bin/env python3
"""Times two builds of the library in turn, on every row of the peer benchmarks, and lists the rows that moved.

Words after -- go to the programs, such as the names of some cases. The exit status is 1 if a row is slower or failed.
"""

import argparse
import os
import statistics
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

LIBRARIES = ("libparallel.so.0", "libpeers-ours.so")
LEAST_SHARE, LEAST_SECONDS = 0.05, 1e-6

Samples = dict[str, list[float]]


def library_in(build: Path, name: str) -> str:
    for folder in (build, build / "bench" / "peers"):
        if (folder / name).exists():
            return str((folder / name).absolute())
    sys.exit(f"{build} has no {name}; bench/README.md says how to make it")


def environment_for(build: Path) -> dict[str, str]:
    return {**os.environ, "LD_PRELOAD": " ".join(library_in(build, name) for name in LIBRARIES)}


def run_once(command: list[str], environment: dict[str, str], samples: Samples) -> bool:
    """Adds each row's time to its samples, and says whether all cases worked."""
    done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True)
    for line in done.stdout.splitlines():
        name, tab, seconds = line.partition("\t")
        if tab:
            samples[name].append(float(seconds))
        elif "FAILED" in line:
            print(line, flush=True)
    return done.returncode == 0


def fill_kernel_cache(command: list[str], environments: list[dict[str, str]]) -> None:
    small = [*command, "--shrink", "8", "--skip", "first_call", "--skip", "capped"]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda environment: run_once(small, environment, defaultdict(list)), environments))


def spelled(seconds: list[float]) -> str:
    return f"{statistics.median(seconds) * 1e6:12.2f} {(max(seconds) / min(seconds) - 1) * 100:5.0f}%"


def report(before: Samples, after: Samples, every_row: bool) -> int:
    """Prints the rows that moved, and returns how many are slower."""
    rows = [name for name in before if name in after]
    slower = faster = 0
    print(f"{'row':44} {'before, us':>12} spread {'after, us':>12} spread  change")
    for name in rows:
        old, new = statistics.median(before[name]), statistics.median(after[name])
        moved = abs(new - old) > max(LEAST_SHARE * old, LEAST_SECONDS)
        slower += moved and new > old
        faster += moved and new < old
        if moved or every_row:
            verdict = "" if not moved else "SLOWER" if new > old else "faster"
            print(f"{name:44} {spelled(before[name])} {spelled(after[name])} {new / old - 1:+7.1%} {verdict}")
    print(f"{len(rows)} rows: {slower} slower, {faster} faster", flush=True)
    return slower


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("before", type=Path, help="a build directory")
    parser.add_argument("after", type=Path, help="another")
    parser.add_argument("programs", type=Path, nargs="+", help="peers-cpu, peers-gpu or both")
    parser.add_argument("--runs", type=int, default=5, help="of each build (5)")
    parser.add_argument("--all", action="store_true", help="also list the rows that did not move")
    end = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parser.parse_args(sys.argv[1:end])
    environments = [environment_for(options.before), environment_for(options.after)]

    all_is_well = True
    for program in options.programs:
        print(f"==== {program.name}", flush=True)
        command = [str(program.resolve()), "--ours", *sys.argv[end + 1:]]
        if "gpu" in program.name:
            fill_kernel_cache(command, environments)
        samples: list[Samples] = [defaultdict(list), defaultdict(list)]
        for run in range(options.runs):
            for side in (run % 2, 1 - run % 2):
                all_is_well &= run_once(command, environments[side], samples[side])
        all_is_well &= report(samples[0], samples[1], options.all) == 0
    return 0 if all_is_well else 1


if __name__ == "__main__":
    sys.exit(main())
