#!/usr/bin/env python3
"""Plots the ratios that peer benchmarks printed, worst first, as one SVG."""

import argparse
import math
import re
import statistics
import sys
from html import escape
from pathlib import Path

from plot import line, picture, text

WIDTH, HEIGHT = 495, 300
LEFT, RIGHT, TOP, BOTTOM = 56, 16, 30, 28
FAIR = 0.9
BEHIND, LEVEL = "#d55e00", "#0072b2"
NAMED = 5  # of the worst rows

ROW = re.compile(r"(\S+) .* (\d+\.\d\d) >= ")


def read(path: Path) -> list[tuple[float, str]]:
    """The ratios that have a target, with their rows' names."""
    found = map(ROW.match, path.read_text(encoding="utf-8").splitlines())
    rows = [(max(float(row[2]), 0.01), row[1]) for row in found if row]
    if not rows:
        raise ValueError("it has no ratio with a target; save what a program "
                         "such as wide-cpu prints at full size")
    return sorted(rows)


def draw_panel(title: str, rows: list[tuple[float, str]],
               low: int, high: int) -> list[str]:
    """The axis goes from a ratio of 2^low to one of 2^high."""
    right, bottom = WIDTH - RIGHT, HEIGHT - BOTTOM
    step = (right - LEFT) / len(rows)

    def y_of(ratio: float) -> float:
        share = (math.log2(ratio) - low) / (high - low)
        return bottom - (bottom - TOP) * share

    parts = [
        text((LEFT + right) / 2, TOP - 10, escape(title),
             extra=' font-weight="bold"'),
        text((LEFT + right) / 2, HEIGHT - 8,
             f"{len(rows)} cases; orange is under {FAIR}"),
        text(-(TOP + bottom) / 2, 14, "the best peer's time over ours",
             extra=' transform="rotate(-90)"'),
    ]
    for ratio in (2.0 ** power for power in range(low, high + 1)):
        y = y_of(ratio)
        parts += [line([(LEFT, y), (right, y)], "#ddd", 1),
                  text(LEFT - 5, y + 4, f"{ratio:g}", "end")]
    for k, (ratio, name) in enumerate(rows):
        x = LEFT + (k + 0.5) * step
        parts.append(line([(x, y_of(1)), (x, y_of(ratio))],
                          BEHIND if ratio < FAIR else LEVEL,
                          max(int(step * 0.8), 1)))
        if k < NAMED and ratio < FAIR:
            parts.append(text(LEFT + 8, TOP + 16 + 15 * k,
                              f"{ratio:.2f} {escape(name)}", "start",
                              f' fill="{BEHIND}"'))
    return parts


def draw(panels: dict[str, list[tuple[float, str]]]) -> str:
    powers = [math.log2(ratio) for rows in panels.values()
              for ratio, _ in rows]
    low, high = math.floor(min(*powers, -1)), math.ceil(max(*powers, 1))
    parts = []
    for k, (name, rows) in enumerate(panels.items()):
        mean = statistics.geometric_mean(ratio for ratio, _ in rows)
        title = f"{name}: geometric mean {mean:.2f}"
        parts += [f'<g transform="translate({k * WIDTH},0)">',
                  *draw_panel(title, rows, low, high), "</g>"]
    return picture(WIDTH * len(panels), HEIGHT, parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+",
                        help="a program's output; its name titles a panel")
    parser.add_argument("-o", "--output", type=Path, required=True)
    arguments = parser.parse_args()

    panels = {}
    for path in arguments.results:
        try:
            panels[path.stem] = read(path)
        except (OSError, ValueError) as error:
            sys.exit(f"{parser.prog}: {path}: {error}")
    try:
        arguments.output.write_text(draw(panels), encoding="utf-8")
    except OSError as error:
        sys.exit(f"{parser.prog}: {error}")
    print(f"wrote {arguments.output}")


if __name__ == "__main__":
    main()
