#!/usr/bin/env python3
"""Writes a header that shows existing C files to the GPU.

Functions below its #include see the types, constants and helpers of those
files, as if they stood in a PAR_CODE. The CPU runs the files themselves.
"""
from __future__ import annotations

import argparse
import os
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import groupby
from pathlib import Path
from typing import Iterator, NoReturn

USAGE = "par-embed FILE... -o HEADER [--depfile FILE] [-- [COMPILER] FLAG...]"
EPILOG = """After -- come the compiler (by default $CC, or cc) and the flags
with which you compile these files. For a C++ file to include the header, list
only headers, and add -x c++."""


def fail(message: str) -> NoReturn:
    sys.exit(f"par-embed: {message}")


def decode(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


# ---- Preprocessing ----

TOKEN = re.compile(r"""(\s*)(
    (?:u8|[LuU])?(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')
  | \.?\d(?:[eEpP][+-]|'\w|[\w.])*
  | (?:[\w$]|\\[uU])+
  | -> | \.\.\. | \S)""", re.VERBOSE)
LINE_MARKER = re.compile(r'# (\d+) "((?:\\.|[^"\\])*)"([ \d]*)$')
PACK_PRAGMA = re.compile(r"#\s*pragma\s+pack\s*\((.*)\)")
DEPTH_CHANGE = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


@dataclass
class Token:
    text: str
    spaced: bool  # white space comes before it
    file: Path
    line: int
    packed: bool  # under #pragma pack

    @property
    def is_word(self) -> bool:
        return re.fullmatch(r"(?!\d)[\w$\\]+", self.text) is not None


@dataclass
class Unit:
    """A translation unit, preprocessed."""
    tokens: list[Token] = field(default_factory=list)
    user_files: set[Path] = field(default_factory=set)  # no system headers


def unquote(name: str) -> str:
    return decode(encode(name).decode("unicode_escape").encode("latin-1"))


def follow_pack_pragma(arguments: str, stack: list[bool]) -> None:
    """The top of the stack says whether structs are packed."""
    if "push" in arguments:
        stack.append(stack[-1])
    if "pop" in arguments and len(stack) > 1:
        stack.pop()
    if re.search(r"\b\d", arguments) or not arguments.strip():
        stack[-1] = bool(arguments.strip())


def read_preprocessed(text: str) -> Unit:
    unit, file, line, packing = Unit(), Path(), 0, [False]
    for content in text.split("\n"):
        line += 1
        if marker := LINE_MARKER.match(content):
            name, flags = unquote(marker[2]), marker[3].split()
            file, line = Path(name).resolve(), int(marker[1]) - 1
            if "1" in flags and "3" not in flags and file.is_file():
                unit.user_files.add(file)
        elif pragma := PACK_PRAGMA.match(content):
            follow_pack_pragma(pragma[1], packing)
        elif not content.startswith("#"):
            unit.tokens += (Token(word, bool(space), file, line, packing[-1])
                            for space, word in TOKEN.findall(" " + content))
    return unit


class Compiler:
    def __init__(self, words: list[str]) -> None:
        if not words or words[0].startswith("-"):
            words = shlex.split(os.environ.get("CC") or "cc") + words
        # These would write files, or leave out the line markers.
        self.command = [
            word for before, word in zip([""] + words, words)
            if word not in ("-c", "-P", "-o") and not word.startswith("-M")
            and before not in ("-o", "-MF", "-MT", "-MQ")]
        text = " ".join(self.command)
        self.is_cxx = re.search(r" -x ?c\+\+| -std=\w+\+\+", text) is not None
        self.defined_macros = set(re.findall(r" -[DU] ?(\w+)", text))

    def preprocess(self, files: list[Path], more: str = "") -> Unit:
        text = "".join(f'#include "{file}"\n' for file in files) + more
        language = "c++" if self.is_cxx else "c"
        try:
            done = subprocess.run(
                [*self.command, "-E", "-x", language, "-"],
                input=encode(text), stdout=subprocess.PIPE)
        except OSError as error:
            fail(f"cannot run {self.command[0]}: {error.strerror}; "
                 "name your compiler after --")
        if done.returncode:
            fail(f"cannot preprocess {', '.join(f.name for f in files)}; "
                 "give the flags that it needs, such as -I, after --")
        return read_preprocessed(decode(done.stdout))


# ---- Declarations ----

TAG_WORDS = {"struct", "union", "enum"}
ATTRIBUTE_WORDS = {"__attribute__", "__attribute", "__asm__", "__asm", "asm"}
# Words whose parentheses hold no parameters.
OPERATOR_WORDS = ATTRIBUTE_WORDS | set("""_Alignas alignas _Atomic typeof
    __typeof__ __typeof typeof_unqual _Static_assert static_assert""".split())
KEYWORDS = TAG_WORDS | OPERATOR_WORDS | set("""void char short int long float
    double signed unsigned _Bool bool const volatile restrict __restrict
    __restrict__ static extern register inline _Noreturn""".split())


class Declaration:
    """A top-level declaration, or a function's definition."""

    def __init__(self, tokens: list[Token], body: int | None) -> None:
        self.tokens = tokens
        self.body = body  # where a function's starts
        self.head_end = len(tokens) if body is None else body
        self.file, self.line = tokens[0].file, tokens[0].line

    def text(self, end: int | None = None) -> str:
        return "".join(" " * token.spaced + token.text
                       for token in self.tokens[:end]).strip()

    def identity(self) -> tuple[Path, int, str]:
        return self.file, self.line, " ".join(t.text for t in self.tokens)

    def at(self, i: int) -> str:
        return self.tokens[i].text if 0 <= i < len(self.tokens) else ""

    def after(self, i: int) -> int:
        """The position after token i, or after the brackets that it opens."""
        depth = 0
        while i < len(self.tokens):
            depth += DEPTH_CHANGE.get(self.at(i), 0)
            i += 1
            if depth <= 0:
                break
        return i

    def level(self, start: int, end: int) -> Iterator[int]:
        """The positions in a range that are in none of its brackets."""
        while start < end:
            yield start
            start = self.after(start)

    def past_attributes(self, i: int) -> int:
        while self.at(i) in ATTRIBUTE_WORDS or self.at(i) == self.at(i + 1) == "[":
            i = self.after(i + (self.at(i) != "["))
        return i

    def declarators(self, start: int, end: int) -> Iterator[int]:
        """The positions of the names that some declarations declare."""
        in_value = False
        for i in self.level(start, end):
            word, following = self.at(i), self.at(self.past_attributes(i + 1))
            if word in ("=", ":", ",", ";"):
                in_value = word in ("=", ":") and not self.is_enum_colon(i)
            elif in_value or self.at(i - 1) in TAG_WORDS | OPERATOR_WORDS:
                continue
            elif word == "(" and self.at(i + 1) == "*":
                yield from self.declarators(i + 1, self.after(i) - 1)
            elif (self.tokens[i].is_word and word not in KEYWORDS
                  and following in tuple("()[=:,;")
                  and (self.at(i + 1), self.at(i + 2)) != ("(", "*")):
                yield i

    def is_enum_colon(self, i: int) -> bool:
        return self.at(i) == ":" and "enum" in (self.at(i - 1), self.at(i - 2))

    def tagged_types(self, end: int) -> Iterator[tuple[str, int | None, int | None]]:
        """Each struct, union or enum: its keyword, and the positions of its
        tag and its opening brace."""
        for i in range(end):
            if self.at(i) not in TAG_WORDS:
                continue
            at = self.past_attributes(i + 1)
            tag = at if at < end and self.tokens[at].is_word else None
            at += tag is not None
            if self.is_enum_colon(at):
                at += 1
                while at < end and self.tokens[at].is_word:
                    at += 1
            yield self.at(i), tag, at if self.at(at) == "{" else None

    def specifiers(self) -> set[str]:
        return {self.at(i) for i in self.level(0, self.head_end)}

    def names(self) -> set[str]:
        """Its types, objects and functions."""
        return {self.at(i) for i in self.declarators(0, self.head_end)}

    def enumerators(self) -> set[str]:
        return {self.at(i)
                for keyword, _, brace in self.tagged_types(self.head_end)
                if keyword == "enum" and brace is not None
                for i in self.level(brace + 1, self.after(brace) - 1)
                if self.at(i - 1) in ("{", ",")}

    def tags(self, only_defined: bool) -> set[str]:
        return {self.at(tag) for _, tag, brace in self.tagged_types(self.head_end)
                if tag is not None and (brace is not None or not only_defined)}

    def members(self) -> set[int]:
        """The positions of the words that name members."""
        found = {i for i in range(len(self.tokens))
                 if self.at(i - 1) in (".", "->")}
        for keyword, _, brace in self.tagged_types(len(self.tokens)):
            if keyword != "enum" and brace is not None:
                found.update(self.declarators(brace + 1, self.after(brace)))
        for i in range(len(self.tokens)):
            if self.at(i) == "__builtin_offsetof":
                found.update(k + 1 for k in self.level(i + 2, self.after(i + 1))
                             if self.at(k) == ",")
        return found

    def rename(self, names: set[str], tags: set[str], suffix: str) -> None:
        members = self.members()
        tag_positions = {tag for _, tag, _ in self.tagged_types(len(self.tokens))}
        for i, token in enumerate(self.tokens):
            if i not in members and token.text in (tags if i in tag_positions else names):
                token.text += suffix


def declarations_in(unit: Unit, files: set[Path]) -> Iterator[Declaration]:
    """Those that start in the files, with what is included in mid-bracket."""
    tokens: list[Token] = []
    depth, has_parameters, has_value, body = 0, False, False, None
    for token in unit.tokens:
        if token.file not in (unit.user_files if depth else files):
            continue
        if depth == 0:
            before = tokens[-1].text if tokens else ""
            has_value |= token.text == "="
            has_parameters |= token.text == "(" and before not in OPERATOR_WORDS
            if token.text == "{" and has_parameters and not has_value:
                body = len(tokens)
        tokens.append(token)
        depth += DEPTH_CHANGE.get(token.text, 0)
        if depth == 0 and (token.text == ";" or body is not None):
            yield Declaration(tokens, body)
            tokens, has_parameters, has_value, body = [], False, False, None
    if tokens:
        yield Declaration(tokens, None)


# ---- What the files define ----

MACRO_MARK = "par_macro_"
CONDITION = re.compile(r"^\s*#\s*(?:el)?if(?:n?def)?\b((?:\\\n|.)*)", re.M)
# parallel.h includes these, so they precede whatever is below the header.
STANDARD_HEADERS = "".join(f"#include <{name}.h>\n"
                           for name in ("stdbool", "stddef", "stdint"))


def deciding_macros(compiler: Compiler, files: set[Path]) -> list[str]:
    """Those that the files test, or get from the command line."""
    names: set[str] = set()
    for file in files:
        text = re.sub(r"(?s)/\*.*?\*/|//[^\n]*", " ", decode(file.read_bytes()))
        names |= compiler.defined_macros & set(re.findall(r"\w+", text))
        for condition in CONDITION.findall(text):
            names.update(re.findall(r"\b[A-Za-z]\w*", condition, re.ASCII))
    return sorted(names - {"defined"})


class Embedding:
    def __init__(self, compiler: Compiler, files: list[Path]) -> None:
        self.compiler, self.files = compiler, set(files)
        self.headers = [file for file in files if file.suffix != ".c"]
        unit = compiler.preprocess(self.headers, STANDARD_HEADERS)
        self.inputs = set(unit.user_files)
        self.visible_words = {token.text for token in unit.tokens} | KEYWORDS
        self.shared = list(declarations_in(unit, set(self.headers)))
        self.macros = self.expand(deciding_macros(compiler, unit.user_files))
        self.private: dict[Path, list[Declaration]] = {}
        self.prototypes: list[str] = []
        for file in files:
            if file.suffix == ".c":
                self.add_source(file)

    def expand(self, macros: list[str]) -> dict[str, str]:
        """Each macro's expansion after the headers, as a string literal."""
        text = (f"{STANDARD_HEADERS}#define PAR_QUOTE_(...) #__VA_ARGS__\n"
                "#define PAR_EXPANSION_(...) PAR_QUOTE_(__VA_ARGS__)\n")
        text += "".join(f"{MACRO_MARK} PAR_EXPANSION_({m})\n" for m in macros)
        tokens = self.compiler.preprocess(self.headers, text).tokens
        return dict(zip(macros, (
            value.text for mark, value in zip(tokens, tokens[1:])
            if mark.text == MACRO_MARK)))

    def add_source(self, file: Path) -> None:
        unit = self.compiler.preprocess([file])
        self.inputs |= unit.user_files
        known = {d.identity() for d in self.shared}
        seen = list(declarations_in(unit, {file, *self.headers}))
        shared = [d for d in seen if d.identity() in known]
        own = [d for d in seen if d.identity() not in known]
        self.check_agreement(file, own, shared)

        # The GPU sees all files as one, so what is a file's own gets a suffix.
        names: set[str] = set()
        tags: set[str] = set()
        for d in own:
            if d.specifiers() & {"static", "typedef", "constexpr"}:
                names |= d.names()
            names |= d.enumerators()
            tags |= d.tags(only_defined=True)
        for d in shared:
            names -= d.names()
            tags -= d.tags(only_defined=False)

        declared = {name for d in self.shared for name in d.names()}
        for d in own:
            if d.body is not None and not d.names() & (names | declared | {"main"}):
                self.add_prototype(d, names | tags)
        twins = sum(other.name == file.name for other in self.private)
        suffix = "_in_" + re.sub(r"\W", "_", file.name) + str(twins or "")
        for d in own:
            d.rename(names, tags, suffix)
        self.private[file] = [d for d in own if "main" not in d.names()]

    def check_agreement(self, file: Path, own: list[Declaration],
                        shared: list[Declaration]) -> None:
        """The file may see more of a header than others do, but no other
        definition of a type or a constant."""
        seen = {d.identity() for d in shared}
        unseen = {(d.file, name) for d in self.shared if d.identity() not in seen
                  for name in d.names() | d.enumerators() | d.tags(True)}
        for d in own:
            for name in sorted(d.names() | d.enumerators() | d.tags(True)):
                if (d.file, name) in unseen:
                    fail(f"{d.file}:{d.line}: {file.name} sees another `{name}` "
                         "than the headers give alone; define the macros "
                         "that decide it after --")

    def add_prototype(self, function: Declaration, private: set[str]) -> None:
        """It is left out if it needs a type that the headers do not have."""
        head = range(function.head_end)
        names = function.names() | {
            function.at(i) for i in head
            if function.at(i + 1) in tuple(",)[")
            and function.at(i - 1) not in TAG_WORDS | {"(", ","}}
        words = {function.at(i) for i in head if function.tokens[i].is_word}
        if all(word in self.visible_words - private or word.startswith("__")
               for word in words - names):
            text = function.text(function.head_end)
            self.prototypes.append(re.sub(r"\binline ", "", text) + ";")


# ---- Output ----

def fingerprint(data: bytes) -> str:
    """128-bit FNV-1a, as in backend_cuda/jit/hash.h."""
    value = 0x6c62272e07bb014262b821756295c58d
    for byte in data:
        value = (value ^ byte) * (1 << 88 | 0x13b) & (1 << 128) - 1
    return f"{value:032x}"


def quote(text: str) -> str:
    return '"' + "".join(
        "\\" + chr(byte) if chr(byte) in '"\\?' else
        chr(byte) if 32 <= byte < 127 else f"\\{byte:03o}"
        for byte in encode(text)) + '"'


def mark_of(file: Path) -> str:
    return "PAR_HAS_EMBEDDED_" + sha256(encode(str(file))).hexdigest()[:16].upper()


def table_rows(embedding: Embedding) -> Iterator[str]:
    for file in sorted(embedding.inputs):
        digest = fingerprint(file.read_bytes())
        yield f'    PAR_FINGERPRINT_({quote(str(file))}, "{digest}")'
    # A file that an earlier header has embedded is not embedded again.
    groups = [(file, list(run)) for file, run
              in groupby(embedding.shared, lambda d: d.file)]
    for file, declarations in groups + list(embedding.private.items()):
        yield f"#ifndef {mark_of(file)}"
        for d in declarations:
            packed = any(token.packed for token in d.tokens)
            yield (f"    PAR_EMBEDDED_({quote(d.file.name)}, {d.line}, "
                   f"{int(packed)}, {quote(d.text())})")
        yield "#endif"


def header_lines(embedding: Embedding, output: Path) -> Iterator[str]:
    guard, is_cxx = mark_of(output), embedding.compiler.is_cxx
    yield "/* Written by par-embed. Edit the files that it was made from. */"
    yield f"#ifndef {guard}\n#define {guard}\n"
    if is_cxx:
        yield '#ifndef __cplusplus\n#error "this header is for C++; run par-embed without -x c++"'
    else:
        yield '#ifdef __cplusplus\n#error "this header is for C; include it in a C file, or run par-embed with -x c++"'
    yield "#endif\n"
    for header in embedding.headers:
        yield f'#include "{os.path.relpath(header, output.parent)}"'
    yield "\n#include <parallel/embed.h>\n"
    for name, expansion in embedding.macros.items():
        yield f'PAR_EXPECT_MACRO_({name}, "{name}", {expansion})'
    yield from embedding.prototypes
    yield f"\nPAR_BEGIN_EMBEDDING_({guard.lower()})"
    yield from table_rows(embedding)
    yield f"PAR_END_EMBEDDING_({guard.lower()})\n"
    for file in sorted(embedding.files):
        yield f"#define {mark_of(file)}"
    yield "\n#endif"


def depfile_lines(target: str, inputs: set[Path]) -> Iterator[str]:
    """Each input is a target too, so that Make survives its removal."""
    def escape(name: object) -> str:
        return re.sub(r"([ #])", r"\\\1", str(name)).replace("$", "$$")

    names = [escape(file) for file in sorted(inputs)]
    yield f"{escape(target)}: {' '.join(names)}"
    yield from (f"{name}:" for name in names)


def write(path: Path, lines: Iterator[str]) -> None:
    """The file appears whole or not at all."""
    data = encode("\n".join(lines) + "\n")
    draft = path.with_name(f"{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def check_files(files: list[Path], outputs: list[Path], is_cxx: bool) -> None:
    for file in files:
        if not file.is_file():
            fail(f"{file} is no file; list headers and .c files")
        if file.suffix in (".cc", ".cpp", ".cxx", ".C"):
            fail(f"{file.name} is a C++ source file; move its helpers to a "
                 "header, and list that")
        if file.suffix == ".c" and is_cxx:
            fail(f"{file.name} would mean something else as C++; leave out "
                 "-x c++, and define the functions that use it in a C file")
    for output in outputs:
        if output in files:
            fail(f"{output.name} is an input; write to another file")


def main() -> None:
    words = sys.argv[1:]
    end = words.index("--") if "--" in words else len(words)
    parser = argparse.ArgumentParser("par-embed", USAGE, __doc__, EPILOG)
    parser.add_argument("files", nargs="+", metavar="FILE",
                        help="a header or a .c file")
    parser.add_argument("-o", required=True, metavar="HEADER",
                        help="the header to write")
    parser.add_argument("--depfile", metavar="FILE",
                        help="where to list the files read (default: HEADER.d)")
    options = parser.parse_intermixed_args(words[:end])
    files = list(dict.fromkeys(Path(name).resolve() for name in options.files))
    output = Path(options.o).resolve()
    depfile = Path(options.depfile or options.o + ".d").resolve()
    compiler = Compiler(words[end + 1:])
    check_files(files, [output, depfile], compiler.is_cxx)
    try:
        embedding = Embedding(compiler, files)
        check_files(sorted(embedding.inputs), [output, depfile], False)
        write(depfile, depfile_lines(options.o, embedding.inputs))
        write(output, header_lines(embedding, output))
    except OSError as error:
        fail(f"{error.filename}: {error.strerror}")


if __name__ == "__main__":
    main()
