#!/usr/bin/env python3
"""Runs par-embed as its users do. corpus/embedded.c checks what the embedded text means.

usage: check_embed.py PAR_EMBED INCLUDE_FOLDER LIBRARY COMPILER...
"""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PAR_EMBED, INCLUDE, LIBRARY = (Path(name).absolute() for name in sys.argv[1:4])
COMPILER = sys.argv[4:]
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Wredundant-decls", "-Werror"]

FILES = {
    "config.h": "#ifndef GAIN\n#define GAIN 2\n#endif\n",
    "gain.h": '#pragma once\n#include "config.h"\nstatic inline int gain(int x) { return GAIN * x; }\n',
    "step.c": '#include "gain.h"\nint step(int x) { return gain(x) + 1; }\n',
}
MAIN = """#include "embedded.h"
#include <stdio.h>
PAR_FUNCTION(int, f, (int x), { return %s; });
PAR_FUNCTION(int, unrelated, (int x), { return x; });
int main(void) {
    if (par_compile_check(unrelated)) return 77;
    printf("%%d %%s", f(3), par_status_name((par_status)par_compile_check(f)));
}
"""


def run(*words):
    return subprocess.run([str(word) for word in words], capture_output=True, text=True)


class Embed(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="embed $é ")
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, "/")
        os.chdir(folder.name)
        self.write(FILES)

    def write(self, files):
        for name, text in files.items():
            Path(name).write_text(text)

    def succeeds(self, done):
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def embed(self, *files, flags=(), output="embedded.h"):
        return run(PAR_EMBED, *files, "-o", output, "--", *COMPILER, *flags)

    def compile(self, *words, value="step(x)", before=""):
        self.write({"main.c": before + MAIN % value})
        return run(*COMPILER, *STRICT, f"-I{INCLUDE}", *words, "main.c", "-xnone", LIBRARY,
                   f"-Wl,-rpath,{LIBRARY.parent}", "-lm")

    def program_says(self, output, *errors):
        done = run("./a.out")
        if "PAR_ERROR_UNAVAILABLE" in done.stderr:
            self.skipTest("there is no NVRTC")
        self.assertEqual(done.stdout, output, done.stderr)
        for words in errors:
            self.assertIn(words, done.stderr)

    def test_a_changed_source_is_refused_and_an_absent_one_is_not(self):
        self.succeeds(self.embed("gain.h", "step.c"))
        self.succeeds(self.compile("step.c"))
        self.program_says("7 PAR_OK")
        for name, text in FILES.items():
            self.write({name: text.replace("n", "N", 1)})
            self.program_says("7 PAR_ERROR_COMPILE", f"{name} has changed", "run par-embed again")
            os.remove(name)
        self.program_says("7 PAR_OK")

    def test_the_depfile_names_every_file_that_was_read(self):
        self.succeeds(run(PAR_EMBED, "step.c", "-o", "embedded.h", "--", *COMPILER, "-MMD", "-MF", "stray", "-c"))
        rule = Path("embedded.h.d").read_text().splitlines()[0]
        folder = str(Path.cwd()).replace(" ", "\\ ").replace("$", "$$")
        self.assertEqual(rule, f"embedded.h: {folder}/config.h {folder}/gain.h {folder}/step.c")
        self.assertEqual(set(os.listdir()), {*FILES, "embedded.h", "embedded.h.d"})

    def test_only_the_listed_files_are_taken(self):
        self.succeeds(self.embed("step.c"))
        self.succeeds(self.compile("step.c"))
        self.program_says("7 PAR_ERROR_COMPILE", "at step.c:2, `gain` has no definition")

    def test_flags_reach_the_preprocessor_and_must_match(self):
        self.succeeds(self.embed("gain.h", flags=["-DGAIN=5"]))
        self.assertIn("the macro GAIN was different", self.compile(value="gain(x)").stderr)
        self.succeeds(self.compile("-DGAIN=5", value="gain(x)"))
        self.program_says("15 PAR_OK")

    def test_two_headers_may_share_a_file(self):
        self.write({"pair.h": "#pragma once\ntypedef struct { int a, b; } pair;\n",
                    "make.c": '#include "pair.h"\npair make(int x) { return (pair){x, 1}; }\n',
                    "sum.c": '#include "pair.h"\nint sum(pair p) { return p.a + p.b; }\n'})
        self.succeeds(self.embed("pair.h", "make.c", output="other.h"))
        self.succeeds(self.embed("pair.h", "sum.c"))
        self.succeeds(self.compile("make.c", "sum.c", value="sum(make(x))", before='#include "other.h"\n'))
        self.program_says("4 PAR_OK")

    def test_packing_is_noticed(self):
        self.write({"wire.h": "#pragma pack(push, 1)\nstruct wire { char c; int n; };\n#pragma pack(pop)\n"
                              "struct plain { char c; int n; };\n"})
        self.succeeds(self.embed("wire.h"))
        self.succeeds(self.compile(value="x + (int)sizeof(struct plain)"))
        self.program_says("11 PAR_OK")
        self.succeeds(self.compile(value="x + (int)sizeof(struct wire)"))
        self.program_says("8 PAR_ERROR_COMPILE", "#pragma pack")

    def test_headers_serve_cxx_too(self):
        self.write({"twice.hpp": "#include <cmath>\nnamespace m {\ntemplate <class T, int n = 2> T times(T x) {\n"
                                 "    return n * std::abs(x);\n}\n}\n"})
        self.succeeds(self.embed("gain.h"))
        self.assertIn("run par-embed with -x c++", self.compile("-xc++", value="gain(x)").stderr)
        self.succeeds(self.embed("gain.h", "twice.hpp", flags=["-x", "c++"]))
        self.succeeds(self.compile("-xc++", "-std=c++17", value="m::times(gain(x))"))
        self.program_says("12 PAR_OK")

    def test_mistakes_are_named_and_lose_nothing(self):
        self.write({"embedded.h": "old", "lost.c": '#include "nowhere.h"\n', "a.cpp": "",
                    "own.c": '#define GAIN 3\n#include "gain.h"\n'})
        for words, done in {
            "nowhere.c is no file": self.embed("nowhere.c"),
            "such as -I": self.embed("lost.c"),
            "C++ source file": self.embed("a.cpp"),
            "something else as C++": self.embed("step.c", flags=["-xc++"]),
            "own.c sees another `gain`": self.embed("gain.h", "own.c"),
            "config.h is an input": self.embed("gain.h", output="config.h"),
            "No such file": self.embed("gain.h", output="nowhere/embedded.h"),
            "cannot run no-compiler": run(PAR_EMBED, "gain.h", "-o", "embedded.h", "--", "no-compiler"),
        }.items():
            self.assertEqual(done.returncode, 1, words)
            self.assertIn(words, done.stderr.splitlines()[-1])
        for name, text in {**FILES, "embedded.h": "old"}.items():
            self.assertEqual(Path(name).read_text(), text)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
