#!/usr/bin/env python3
"""Plots throughput against size from par-bench's CSV, as one SVG."""

import argparse
import csv
import math
import sys
from html import escape
from pathlib import Path

Curve = dict[int, float]  # elements: GB/s
Panel = dict[str, Curve]  # by backend

COLUMNS = 3
WIDTH, HEIGHT = 330, 250
LEFT, RIGHT, TOP, BOTTOM = 56, 16, 30, 42
LEGEND = 30

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = {
    "serial": "#e69f00",
    "multi_core": "#0072b2",
    "auto": "#000000",
    "cuda, device memory": "#009e73",
    "cuda, host memory": "#d55e00",
    "cuda, pinned memory": "#cc79a7",
}
FIELDS = ("algorithm", "type", "elements", "backend", "memory",
          "gb_per_second")


def read(path: Path, panels: dict[str, Panel]) -> None:
    """Adds a file's rows; a later row replaces an earlier one."""
    with path.open(newline="", encoding="utf-8-sig") as file:
        rows = csv.DictReader(file, skipinitialspace=True, restval="")
        for field in FIELDS:
            if field not in (rows.fieldnames or ()):
                raise ValueError(f'its first line has no column "{field}"; '
                                 "use the file that par-bench --csv wrote")
        for row in rows:
            cell = {field: row[field].strip() for field in FIELDS}
            if not any(cell.values()):
                continue
            backend = cell["backend"]
            if backend == "cuda":
                backend += f", {cell['memory']} memory"
            try:
                n, rate = float(cell["elements"]), float(cell["gb_per_second"])
            except ValueError:
                n = rate = math.nan
            if not (1 <= n < math.inf and 0 < rate < math.inf
                    and backend in COLOURS):
                raise ValueError(f"line {rows.line_num} is not a result as "
                                 "par-bench --csv writes them")
            title = f"{cell['algorithm']}, {cell['type']}"
            curve = panels.setdefault(title, {}).setdefault(backend, {})
            curve[int(n)] = rate


def text(x: float, y: float, content: str, anchor: str = "middle",
         extra: str = "") -> str:
    return (f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{extra}>'
            f"{content}</text>")


def line(points: list[tuple[float, float]], colour: str, width: int) -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return (f'<polyline points="{path}" fill="none" stroke="{colour}" '
            f'stroke-width="{width}"/>')


def picture(width: int, height: int, parts: list[str]) -> str:
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" '
        f'height="{height}" viewBox="0 0 {width} {height}" '
        'font-family="sans-serif" font-size="12">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
        *parts, "</svg>\n"])


def span(logarithms: list[float]) -> tuple[int, int]:
    low = math.floor(min(logarithms))
    return low, max(math.ceil(max(logarithms)), low + 1)


def draw_panel(title: str, panel: Panel) -> list[str]:
    points = [point for curve in panel.values() for point in curve.items()]
    x_low, x_high = span([math.log2(n) for n, _ in points])
    y_low, y_high = span([math.log10(rate) for _, rate in points])
    right, bottom = WIDTH - RIGHT, HEIGHT - BOTTOM

    def x_of(log2: float) -> float:
        return LEFT + (right - LEFT) * (log2 - x_low) / (x_high - x_low)

    def y_of(log10: float) -> float:
        return bottom - (bottom - TOP) * (log10 - y_low) / (y_high - y_low)

    middle = (LEFT + right) / 2
    parts = [
        text(middle, TOP - 10, escape(title), extra=' font-weight="bold"'),
        text(middle, HEIGHT - 8, "elements"),
        text(-(TOP + bottom) / 2, 14, "GB/s",
             extra=' transform="rotate(-90)"'),
    ]
    for power in range(x_low, x_high + 1, math.ceil((x_high - x_low) / 8)):
        x = x_of(power)
        label = f'2<tspan dy="-4" font-size="9">{power}</tspan>'
        parts += [line([(x, TOP), (x, bottom)], "#ddd", 1),
                  text(x, bottom + 18, label)]
    for power in range(y_low, y_high + 1):
        y = y_of(power)
        parts += [line([(LEFT, y), (right, y)], "#ddd", 1),
                  text(LEFT - 5, y + 4, f"{10.0 ** power:g}", "end")]
    for backend, curve in panel.items():
        dots = [(x_of(math.log2(n)), y_of(math.log10(rate)))
                for n, rate in sorted(curve.items())]
        parts.append(line(dots, COLOURS[backend], 2))
        parts += [f'<circle cx="{x:.1f}" cy="{y:.1f}" r="2.5" '
                  f'fill="{COLOURS[backend]}"/>' for x, y in dots]
    return parts


def draw(panels: dict[str, Panel]) -> str:
    parts = []
    x = LEFT
    for backend, colour in COLOURS.items():
        if any(backend in panel for panel in panels.values()):
            parts += [line([(x, 16), (x + 20, 16)], colour, 3),
                      text(x + 25, 20, backend, "start")]
            x += 45 + 7 * len(backend)
    for k, (title, panel) in enumerate(panels.items()):
        left, top = k % COLUMNS * WIDTH, LEGEND + k // COLUMNS * HEIGHT
        parts += [f'<g transform="translate({left},{top})">',
                  *draw_panel(title, panel), "</g>"]
    width = max(x, WIDTH * min(len(panels), COLUMNS))
    height = LEGEND + HEIGHT * math.ceil(len(panels) / COLUMNS)
    return picture(width, height, parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=Path, nargs="+",
                        help="what par-bench --csv wrote")
    parser.add_argument("-o", "--output", type=Path,
                        help="by default, the first CSV's name with .svg")
    arguments = parser.parse_args()
    output = arguments.output or arguments.csv[0].with_suffix(".svg")

    panels: dict[str, Panel] = {}
    for path in arguments.csv:
        try:
            read(path, panels)
        except (OSError, ValueError, csv.Error) as error:
            sys.exit(f"{parser.prog}: {path}: {error}")
    if not panels:
        sys.exit(f"{parser.prog}: there are no results to plot")
    try:
        output.write_text(draw(panels), encoding="utf-8")
    except OSError as error:
        sys.exit(f"{parser.prog}: {error}")
    print(f"wrote {output}")


if __name__ == "__main__":
    main()
