#!/usr/bin/env python3
"""Turns files into the C table that bundle.h declares: bundle.py OUTPUT FILE..."""
import hashlib
import sys
from pathlib import Path


def literal(line: bytes) -> str:
    plain = (chr(b) if 32 <= b < 127 and chr(b) not in '"\\?' else f"\\{b:03o}" for b in line)
    return '"' + "".join(plain) + '"'


def main() -> None:
    files = [Path(name) for name in sys.argv[2:]]
    texts = [file.read_bytes() for file in files]
    digest = hashlib.sha256(repr([(file.name, text) for file, text in zip(files, texts)]).encode())
    lines = ['#include "backend_cuda/jit/bundle.h"', "const char *const par_bundle_names[] = {"]
    lines += [literal(file.name.encode()) + "," for file in files]
    lines += ["};", "const char *const par_bundle_texts[] = {"]
    for text in texts:
        lines += [literal(line) for line in text.splitlines(keepends=True)] + ['"",']
    lines += ["};", f"const int par_bundle_count = {len(files)};"]
    lines += [f'const char par_bundle_digest[] = "{digest.hexdigest()}";', ""]
    Path(sys.argv[1]).write_text("\n".join(lines), encoding="ascii")


if __name__ == "__main__":
    main()
