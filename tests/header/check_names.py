#!/usr/bin/env python3
"""Usage: check_names.py INCLUDE_FOLDER FILE COMPILER [OPTION...]

Any word that the headers use could be a name of the user's, unless the language or the library reserves it. FILE must
compile with every such word defined as a macro, and the macros must come through unchanged. Each word must also do as
the name of a PAR_FUNCTION, and so must the end of each of the library's own names."""
import re
import subprocess
import sys
from pathlib import Path

LANGUAGE = """alignof auto bool break case char class const constexpr decltype default define defined do double elif
    else endif enum error extern false float for if ifdef ifndef include inline int long namespace nullptr operator
    pragma return short signed sizeof static static_assert static_cast struct switch template true typedef typename
    undef union unsigned using void volatile while continue this new delete explicit friend noexcept private public
    reinterpret_cast const_cast not and or xor try catch throw asm register restrict typeof goto alignas typeid NULL
    INT64_C UINT64_C offsetof std iterator_category maybe_unused main""".split()
# Clang expands macros in its own pragmas.
PRAGMAS = "contract fast fp off pop push".split()


def words_in(folder):
    text = "\n".join(path.read_text() for path in folder.rglob("*.h*"))
    text = re.sub(r'/\*.*?\*/|//[^\n]*|"(?:[^"\\]|\\.)*"|#include <.*?>|\bstd::\w+', " ", text, flags=re.S)
    return set(re.findall(r"\b[A-Za-z]\w*", text))


def is_free(word):
    return word not in LANGUAGE and not re.search(r"^(par_|PAR_|PARALLEL_|USING_)|(_|_p|_t)$", word)


def compiles(command, source):
    return subprocess.run([*command, "-fsyntax-only", "-"], input=source, text=True, check=False).returncode == 0


def with_macros(words, body):
    names = sorted(word for word in words if is_free(word) and word not in PRAGMAS)
    headers = "".join(f"#include <{name}>\n" for name in ["iterator", "math.h", "typeinfo", "utility"])
    standard = f"#ifdef __cplusplus\n{headers}#endif\n"
    before = "".join(f"#define {name} (7 + 7)\n" for name in names)
    after = "".join(f'#if {name} != 14\n#error "{name} was lost"\n#endif\n' for name in names)
    return standard + before + body + after


def as_functions(words):
    ends = {word.split("_", k)[-1] for word in words if word.startswith("par_") for k in (2, 3)}
    # A function's routines are named after it. <math.h> and the compilers have some of these words for themselves.
    names = sorted(name for name in ends if name and not name.startswith("par_") and name[0].isalpha())
    taken = LANGUAGE + ["abs", "sqrt", "remove", "free", "index", "signal", "y0", "y1"]
    return "#include <parallel.h>\n" + "".join(f"PAR_FUNCTION(int, {name}, (int x), {{ return x; }});\n"
                                               for name in names if name not in taken and not name.endswith("_p"))


def main():
    folder, body, command = Path(sys.argv[1]), Path(sys.argv[2]).read_text(), sys.argv[3:]
    command += ["-O1", f"-I{folder}"]
    words = words_in(folder)
    assert {"count", "type", "par_vector_loops"} <= words
    words |= {"unused", "aligned", "target", "flatten", "always_inline", "noinline", "constructor", "visibility"}
    return 0 if compiles(command, with_macros(words, body)) and compiles(command, as_functions(words)) else 1


if __name__ == "__main__":
    sys.exit(main())
