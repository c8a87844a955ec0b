#!/usr/bin/env python3
"""Checks par-bench's results, filters and messages, and the plot of its CSV.

usage: check_bench.py PAR-BENCH PLOT.PY
"""

import csv
import os
import pty
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

BENCH, PLOT = (Path(path).resolve() for path in sys.argv[1:3])
SVG = "{http://www.w3.org/2000/svg}"


def run(*command):
    return subprocess.run(command, capture_output=True, text=True)


class Bench(unittest.TestCase):
    def sweep(self, options):
        done = run(BENCH, "--time=0", "--csv=-", *options.split())
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return list(csv.DictReader(done.stdout.splitlines()))

    def plot(self, content):
        with tempfile.TemporaryDirectory() as folder:
            source, picture = Path(folder, "a.csv"), Path(folder, "a.svg")
            source.write_text(content)
            done = run(sys.executable, PLOT, source)
            return done.stderr or ElementTree.parse(picture)

    def test_every_case_verifies_on_every_type(self):
        names = run(BENCH, "--list").stdout.split()[::2]
        rows = self.sweep("-t all -n 1,2,255,10007 -b serial,auto")
        self.assertEqual({row["algorithm"] for row in rows}, set(names))
        self.assertEqual(len(rows), len(names) * 4 * 4 * 2)

    def test_filters_and_rates(self):
        rows = self.sweep("-a scan,sum -t uint64_t -n 2^4..1k,1e3 -b SERIAL")
        self.assertEqual(
            [(row["algorithm"], int(row["elements"])) for row in rows],
            [(name, n) for n in (16, 64, 256, 1024, 1000)
             for name in ("sum", "inclusive_scan", "scan_from", "exclusive_scan")])
        for row in rows:
            moved = float(row["gb_per_second"]) * 1e9 * float(row["seconds"])
            each = 8 if row["algorithm"] == "sum" else 16
            self.assertAlmostEqual(moved / each / int(row["elements"]), 1, 2)

    def test_mistakes_name_their_remedy(self):
        for options, remedy in (("-a bogosort", "--list"),
                                ("-t half", "float, double"),
                                ("-b abacus", "serial, multi_core"),
                                ("-m tape", "device, host"),
                                ("-n 0", "from 1 to"),
                                ("-n 1.5", "from 1 to"),
                                ("-n 1,000", "commas only between"),
                                ("-n 2^9..2^3", "smaller size first"),
                                ("--fast", "--help"),
                                ("sort", "-a sort")):
            done = run(BENCH, *options.split())
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn(remedy, done.stderr)

    def test_progress_is_shown_on_a_terminal(self):
        screen, terminal = pty.openpty()
        subprocess.run([BENCH, "-afill", "-n9", "-bserial", "--time=0"],
                       stdout=subprocess.DEVNULL, stderr=terminal, check=True)
        os.write(terminal, b"\n")
        with open(screen, "rb") as shown:
            self.assertIn(b"[2/2] fill, float, 9, serial", shown.readline())
        os.close(terminal)

    def test_plot_has_a_dot_for_each_result(self):
        done = run(BENCH, "-acopy,sum", "-n2^4..2^8", "-bserial,auto",
                   "--time=0", "--csv=-")
        picture = self.plot(done.stdout)
        self.assertEqual(len(picture.findall(SVG + "g")), 2)
        self.assertEqual(len(picture.findall(f".//{SVG}circle")), 2 * 3 * 2)
        self.assertIn("line 14", self.plot(done.stdout + "sum,reduce\n"))
        self.assertIn("no column", self.plot("name;time\n"))

    def test_plot_of_ratios_gives_the_mean_and_the_worst(self):
        with tempfile.TemporaryDirectory() as folder:
            source, picture = Path(folder, "cpu.txt"), Path(folder, "a.svg")
            command = (sys.executable, PLOT.with_name("plot_ratios.py"),
                       source, "-o", picture)
            source.write_text("a/2^4  1 us one core  8 us  8.00 >= 0.9 met\n"
                              "b<c  2 us loop  1 us  0.50 >= 0.9  MISSED\n"
                              "no_target  1 us loop  3 us  3.00\n")
            self.assertEqual(run(*command).stderr, "")
            words = list(ElementTree.parse(picture).getroot().itertext())
            self.assertIn("cpu: geometric mean 2.00", words)
            self.assertIn("0.50 b<c", words)
            source.write_text("nothing\n")
            self.assertIn("no ratio", run(*command).stderr)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
