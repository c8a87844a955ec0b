#!/usr/bin/env python3
"""Describes the toolkit of an nvcc: find_toolkit.py NVCC

It prints four lines: the folder of the headers, that of the libraries, the version, and the GPUs that it compiles for.
It asks nvcc, whose own path proves nothing: it may be a wrapper, and each packager has its own layout.
If that toolkit cannot build the library, it fails with the cause and the remedy.
"""
import re
import shlex
import subprocess
import sys
from pathlib import Path

OLDEST = (12, 4)
HEADERS = ["cuda.h", "nvrtc.h", "cub/version.cuh"]
RUNTIME = "libcudart_static.a"


def run(nvcc: str, *arguments: str) -> tuple[str, str]:
    done = subprocess.run([nvcc, *arguments], capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        lines = [line.strip() for line in done.stderr.splitlines() if line.strip() and not line.startswith("#")]
        cause = next((line for line in lines if "error" in line), lines[-1] if lines else "no message")
        sys.exit(f"{nvcc} failed ({cause}); install the whole CUDA Toolkit, and a GCC that it supports")
    return done.stdout, done.stderr


def main() -> None:
    nvcc = sys.argv[1]
    release = re.search(r"release ((\d+)\.(\d+))", run(nvcc, "--version")[0])
    if not release or (int(release[2]), int(release[3])) < OLDEST:
        found = f"CUDA {release[1]}" if release else "of no known version"
        sys.exit(f"{nvcc} is {found}; put the nvcc of CUDA {OLDEST[0]}.{OLDEST[1]} or later first on the PATH")

    code, settings = run(nvcc, "--verbose", "-E", "-x", "cu", "-include", ",".join(HEADERS), "/dev/null")
    headers = re.findall(r'^# 1 "(.*)/cuda\.h"', code, re.MULTILINE)[0]
    flags = shlex.split(" ".join(re.findall(r"^#\$ LIBRARIES=(.*)", settings, re.MULTILINE)))
    folders = [Path(flag[2:]).resolve() for flag in flags if flag.startswith("-L")]
    libraries = next((folder for folder in folders if (folder / RUNTIME).is_file()), None)
    if not libraries:
        sys.exit(f"{nvcc} has no {RUNTIME} in {' or '.join(map(str, folders))}; install the whole CUDA Toolkit")
    architectures = re.findall(r"sm_(\d+)", run(nvcc, "--list-gpu-code")[0])
    print(Path(headers).resolve(), libraries, release[1], " ".join(architectures), sep="\n")


if __name__ == "__main__":
    main()
