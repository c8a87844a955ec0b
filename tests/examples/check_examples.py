#!/usr/bin/env python3
"""Runs the examples, and compares their output with the same work in Python.

usage: check_examples.py FOLDER BACKEND...

It exits with 77 if none of the backends is available.
"""

import collections
import itertools
import math
import os
import random
import re
import statistics
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

FOLDER = Path(sys.argv[1]).resolve()
BACKENDS = sys.argv[2:]


def random_bits(i, seed):
    c, k = [i, 0, 0, 0], [seed, 0]
    for _ in range(10):
        p, q = 0xD2511F53 * c[0], 0xCD9E8D57 * c[2]
        c = [q >> 32 ^ c[1] ^ k[0], q % 2**32,
             p >> 32 ^ c[3] ^ k[1], p % 2**32]
        k = [(k[0] + 0x9E3779B9) % 2**32, (k[1] + 0xBB67AE85) % 2**32]
    return c[1] << 32 | c[0]


def uniform(i, seed):
    return (random_bits(i, seed) >> 11) / 2**53


def single(x):
    return struct.unpack("f", struct.pack("f", x))[0]


def run(name, *arguments):
    return subprocess.run(
        [FOLDER / name, *map(str, arguments)], capture_output=True, text=True,
        env={**os.environ, "PAR_FALLBACK": "never"})


def stencil(grid, radius, fn):
    def clamp(i, n):
        return min(max(i, 0), n - 1)

    height, width = len(grid), len(grid[0])
    near = range(-radius, radius + 1)
    return [[fn([[grid[clamp(y + dy, height)][clamp(x + dx, width)]
                  for dx in near] for dy in near])
             for x in range(width)] for y in range(height)]


class Examples(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.source = Path(scratch.name) / "in"
        self.result = Path(scratch.name) / "out"

    def outputs(self, name, *arguments):
        """What each backend prints after saying where it ran."""
        for backend in BACKENDS:
            done = run(name, backend, *arguments)
            self.assertEqual(done.returncode, 0, done.stderr)
            first, rest = done.stdout.split("\n", 1)
            self.assertRegex(first, rf"^ran on {backend} in \d+\.\d+ ms")
            yield rest

    def expect_numbers(self, name, size, wanted, tolerance=1e-6):
        for output in self.outputs(name, size):
            got = [float(x) for x in re.findall(r"-?\d+\.?\d*", output)]
            self.assertEqual(len(got), len(wanted), output)
            for x, y in zip(got, wanted):
                self.assertAlmostEqual(x, y, delta=tolerance, msg=output)

    def expect_refusal(self, words, *command):
        done = run(*command)
        self.assertEqual(done.returncode, 1)
        self.assertIn(words, done.stderr)

    def expect_picture(self, name, width, height, pixels, wanted):
        header = b"P6\n%d %d\n255\n" % (width, height)
        self.source.write_bytes(header + bytes(pixels))
        for _ in self.outputs(name, self.source, self.result):
            self.assertEqual(self.result.read_bytes(), header + bytes(wanted))

    def test_sepia(self):
        pixels = [(0, 0, 0), (255, 255, 255), (200, 10, 10), (10, 32, 13)]
        toned = [(0, 0, 0), (255, 255, 239), (88, 78, 61), (31, 28, 22)]
        self.expect_picture("sepia", 2, 2, sum(pixels, ()), sum(toned, ()))

    def test_edges(self):
        def blur(at):
            weights = (1, 4, 6, 4, 1)
            return sum(v * u * x for v, row in zip(weights, at)
                       for u, x in zip(weights, row)) / 256

        def sobel(at):
            sides = list(enumerate((1, 2, 1)))
            across = sum(w * (at[k][2] - at[k][0]) for k, w in sides)
            down = sum(w * (at[2][k] - at[0][k]) for k, w in sides)
            squared = single(single(across**2) + single(down**2))
            return min(int(single(math.sqrt(squared))), 255)

        noise = random.Random(1)
        rows = [[noise.choices(range(256), k=3) for _ in range(37)]
                for _ in range(21)]
        grey = [[(77 * r + 150 * g + 29 * b) // 256 for r, g, b in row]
                for row in rows]
        edges = stencil(stencil(grey, 2, blur), 1, sobel)
        self.expect_picture("edges", 37, 21, sum(sum(rows, []), []),
                            [x for x in sum(edges, []) for _ in range(3)])

    def test_the_drawn_picture_is_the_same_everywhere(self):
        for name in ("sepia", "edges"):
            serial = run(name, "serial").stdout.split("\n", 1)[1]
            self.assertIn("960 x 640 pixels, checksum ", serial)
            self.assertEqual(set(self.outputs(name)), {serial})

    def test_headers_as_image_programs_write_them(self):
        pixels = b"\n #\x00\x80\xff"
        wide = bytes(x for x in pixels for _ in range(2))
        outputs = set()
        for content in (b"P6\n2 1\n255\n" + pixels,
                        b"P6 2\t1 255 " + pixels + b"\n",
                        b"P6\n# by GIMP\n2 # wide\n\n1\n255\n" + pixels,
                        b"P6\r\n2 1\r\n255\r\n" + pixels,
                        b"P6\n2 1\n65535\n" + wide):
            self.source.write_bytes(content)
            outputs.update(self.outputs("sepia", self.source))
        self.assertEqual(len(outputs), 1)

    def test_other_files_are_refused_with_their_cause(self):
        for content, cause in ((b"", "empty"),
                               (b"P3\n1 1\n255\n1 2 3\n", "text PPM"),
                               (b"\x89PNG\r\n", "PNG"),
                               (b"P6\n2 2", "inside its header"),
                               (b"P6\n0 2\n255\n", "width"),
                               (b"P6\n2 2\n255\nabc", "before its last"),
                               (b"P6\n1 1\n9\nabc", "brighter")):
            self.source.write_bytes(content)
            self.expect_refusal(cause, "sepia", "serial", self.source)
        self.expect_refusal("No such file", "sepia", "serial", self.result)
        self.source.write_text("two words", encoding="utf-16")
        self.expect_refusal("UTF-16", "words", "serial", self.source)

    def test_bad_arguments(self):
        self.expect_refusal("usage: nbody", "nbody", "abacus")
        self.expect_refusal("whole number", "nbody", "serial", "-3")

    def test_nbody(self):
        n, dt = 150, 0.1
        bodies = [[uniform(3 * i + k, 1) - 0.5 for k in range(3)]
                  for i in range(n)]
        speeds = [[dt / n * sum((b[k] - a[k])
                                / (math.dist(a, b)**2 + 0.01)**1.5
                                for b in bodies) for k in range(3)]
                  for a in bodies]
        energy = sum(v * v for v in sum(speeds, [])) / 2 / n
        moved = [x + v * dt for x, v in zip(bodies[0], speeds[0])]
        self.expect_numbers("nbody", n, [energy, *moved], 2e-6)

    def test_statistics(self):
        x = [single(1000 + 50 * uniform(i, 1)) for i in range(20001)]
        self.expect_numbers("statistics", len(x), [
            len(x), statistics.fmean(x), statistics.pstdev(x), min(x), max(x)])

    def test_reaction(self):
        side, steps = 40, 25
        cells = [(x, y) for y in range(side) for x in range(side)]
        v = {(x, y): 0.25 * (random_bits(y // 8 * 65536 + x // 8, 1) % 50 == 0)
             for x, y in cells}
        u = {c: 1 - 2 * v[c] for c in cells}
        self.assertTrue(any(v.values()))

        def spread(field, x, y):
            return sum(field[(x + d) % side, y] + field[x, (y + d) % side]
                       for d in (-1, 1)) - 4 * field[x, y]

        for _ in range(steps):
            rate = {c: u[c] * v[c]**2 for c in cells}
            u, v = ({c: u[c] + 0.2 * spread(u, *c) - rate[c]
                     + 0.037 * (1 - u[c]) for c in cells},
                    {c: v[c] + 0.1 * spread(v, *c) + rate[c] - 0.097 * v[c]
                     for c in cells})
        wanted = [level for t in (min(v[c] / 0.35, 1) for c in cells)
                  for level in (15 + 235 * t * t, 35 + 190 * t, 85 + 85 * t)]
        header = b"P6\n%d %d\n255\n" % (side, side)
        checksums = set()
        for output in self.outputs("reaction", side, steps, self.result):
            checksums.add(output)
            picture = self.result.read_bytes()
            self.assertEqual(picture[:-len(wanted)], header)
            for got, level in zip(picture[len(header):], wanted):
                self.assertAlmostEqual(got, level - 0.5, delta=0.51)
        self.assertEqual(len(checksums), 1)

    def test_heat(self):
        inside = list(itertools.product(range(1, 6), repeat=3))
        heat = {c: 100.0 * (c[2] == 0)
                for c in itertools.product(range(7), repeat=3)}
        steps, change = 0, 1
        while change > 1e-5:
            means = {(x, y, z): sum(heat[x + d, y, z] + heat[x, y + d, z]
                                    + heat[x, y, z + d] for d in (-1, 1)) / 6
                     for x, y, z in inside}
            change = max(abs(means[c] - heat[c]) for c in inside)
            heat.update(means)
            steps += 1
        self.assertAlmostEqual(heat[3, 3, 3], 100 / 6, delta=1e-3)
        self.expect_numbers("heat", 5, [steps, heat[3, 3, 3]])

    def test_softmax(self):
        wanted = []
        for row in (35, 36):
            weights = [math.exp(single(200 * uniform(1000 * row + i, 1)))
                       for i in range(1000)]
            for i in sorted(range(1000), key=lambda i: -weights[i])[:3]:
                wanted += [row, i, weights[i] / sum(weights)]
        self.expect_numbers("softmax", 37, wanted, 2e-6)

    def test_option(self):
        for output in self.outputs("option", 200000):
            price, error, exact = map(float, re.findall(r"\d+\.\d+", output))
            self.assertEqual(exact, 10.45058)
            self.assertAlmostEqual(error, 14.72 / 200000**0.5, delta=0.001)
            self.assertAlmostEqual(price, exact, delta=4 * error)

    def test_words(self):
        noise = random.Random(1)
        words = ["a", "an", "and", "A", "caf\u00e9", "x,", "x", "longer"]
        prose = "".join(noise.choice(words) + noise.choice(
            [" ", "  ", "\n", "\r\n", "\t"]) for _ in range(20000)) + "an"
        for text, encoding in ((prose, "utf-8"), ("one one", "utf-8-sig"),
                               ("a\u00a0b", "utf-8"), (" \n", "utf-8"),
                               ("", "utf-8")):
            self.source.write_bytes(text.encode(encoding))
            counts = collections.Counter(sorted(text.split()))
            wanted = [f"{len(text.split())} words, {len(counts)} different"]
            wanted += [f"{n:8} {word}" for word, n in counts.most_common()]
            for output in self.outputs("words", self.source):
                self.assertEqual(output.splitlines(), wanted)

    def test_group_by(self):
        for n in (3, 10001):
            shops = collections.defaultdict(list)
            for i in range(n):
                shops[random_bits(i, 1) % 8].append(random_bits(i, 2) % 100000)
            best = sorted((-(random_bits(i, 2) % 100000), i) for i in range(n))
            self.expect_numbers("group_by", n, [
                x for shop, cents in sorted(shops.items())
                for x in (shop, len(cents), sum(cents), max(cents))
            ] + [x for negated, i in best[:3] for x in (i, -negated)])

    def test_kmeans(self):
        points = [[single(start + (random_bits(i, seed) >> 40) / 2**23)
                   for start, seed in ((i % 5, 1), (i % 5 % 2, 2))]
                  for i in range(3001)]
        centres = points[:5]
        for _ in range(10):
            clusters = [[] for _ in centres]
            for p in points:
                distances = [math.dist(p, c) for c in centres]
                clusters[distances.index(min(distances))].append(p)
            centres = [[single(statistics.fmean(v)) for v in zip(*cluster)]
                       for cluster in clusters]
        self.expect_numbers("kmeans", len(points), [
            x for cluster, centre in zip(clusters, centres)
            for x in (len(cluster), *centre)])

    def test_solver(self):
        # By symmetry a square of side 3 has three unknowns: the corners sag by
        # 11/16, the edges by 14/16 and the middle by 18/16.
        self.expect_numbers("solver", 3, [20, 18 / 16])

    def test_sparse(self):
        n, entries, y = 1500, 0, []
        x = [uniform(i, 3) for i in range(n)]
        for row in range(n):
            start, entries = entries, entries + n // (row + 1) + row % 8 - 1
            y.append(sum(single(uniform(i, 2)) * x[random_bits(i, 1) % n]
                         for i in range(start, entries)))
        self.expect_numbers("sparse", n, [n, entries, math.hypot(*y), y[-1]])

    def test_graph(self):
        n = 1500
        ends = list(itertools.accumulate(
            (n // (v + 1) // 8 + v % 4 + 1 for v in range(n)), initial=0))
        into = [[random_bits(i, 1) % n for i in range(ends[v], ends[v + 1])]
                for v in range(n)]
        levels, frontier, seen = [], {0}, {0}
        while frontier:
            levels.append(len(frontier))
            frontier = {u for v in frontier for u in into[v]} - seen
            seen |= frontier
        links = collections.Counter(itertools.chain(*into))
        rank = [1 / n] * n
        for _ in range(20):
            stranded = sum(rank[v] for v in range(n) if not links[v])
            rank = [(0.15 + 0.85 * stranded) / n
                    + 0.85 * sum(rank[u] / links[u] for u in sources)
                    for sources in into]
        self.expect_numbers(
            "graph", n, [*levels, rank.index(max(rank)), max(rank)])

    def test_particles(self):
        cells = [[] for _ in range(64 * 64)]
        for i in range(10001):
            x, y = (((bits & 0xFFFF) + (bits >> 48)) / 2**17
                    for bits in (random_bits(i, 1), random_bits(i, 2)))
            cells[int(y * 64) * 64 + int(x * 64)].append((x, y))
        fullest = max(cells, key=len)
        self.expect_numbers("particles", 10001, [
            cells.count([]), cells.index(fullest), len(fullest), *fullest[0]])

    def test_porting(self):
        wanted = run("porting/original").stdout
        self.assertEqual(wanted.count("checksum"), 4)
        for backend in BACKENDS:
            ported = run("porting/ported", backend)
            self.assertEqual((ported.stdout, ported.stderr), (wanted, ""))


def is_available(backend):
    return "is absent" not in run("statistics", backend, 1).stderr


if __name__ == "__main__":
    BACKENDS = [backend for backend in BACKENDS if is_available(backend)]
    if not BACKENDS:
        sys.exit(77)
    unittest.main(argv=sys.argv[:1])
