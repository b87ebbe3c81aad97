"""Writes seeded loop nests twice, plainly and respelled, and requires the same remarks for both.

The respelled program compares each nest with its serial run.
"""

import argparse
import difflib
import re
import subprocess
import sys
from pathlib import Path

from cases import Dice

HELPERS = """#include "check.h"
#define AT(x, row, column) x[(row) * n + (column)]
#define INDEX(row, column) ((row) * n + (column))
#define EACH(index, first) for (int index = first; index < n; index++)
static inline int flat(int row, int column, int n) { return row * n + column; }
static inline int twice(int row, int column, int n) { return flat(row, 0, n) + column; }
template <typename T> T &at(T *x, int row, int column, int n) { return x[row * n + column]; }
static inline double *rowOf(double *x, int row, int n) { return x + row * n; }
"""
PLAIN = "{x}[({r}) * n + {c}]"
ELEMENTS = [
    PLAIN,
    "{x}[{c} + n * ({r})]",
    "{x}[({r}) /* [{r}] */ * n + {c}]",
    "AT({x}, {r}, {c})",
    "{x}[INDEX({r}, {c})]",
    "{x}[flat({r}, {c}, n)]",
    "{x}[twice({r}, {c}, n)]",
    "at({x}, {r}, {c}, n)",
    "rowOf({x}, {r}, n)[{c}]",
    "(*({x} + ({r}) * n + {c}))",
    "({x} + ({r}) * n)[{c}]",
    "(&{x}[({r}) * n])[{c}]",
]
# `a(r, c)` is an element, and `loop(i, first)` the head of a loop. Each has a line to itself.
NESTS = [
    "loop(i, 0)|loop(j, 0) {|double s = 0;|loop(k, 0)|s += a(i, k) * b(k, j);|c(i, j) = s;|}",
    "loop(i, 0)|loop(k, 0)|loop(j, 0)|c(i, j) += a(i, k) * b(k, j);",
    "loop(i, 1)|loop(j, 1)|c(i, j) = a(i - 1, j) + a(i, j - 1) + a(i, j);",
    "loop(i, 0)|loop(j, 0)|c(i, j) = a(j, i);",
    "loop(j, 0)|loop(i, 0)|c(i, j) = a(i, j) + b(i, j);",
    "loop(i, 0)|loop(j, 0)|c(0, i) += a(i, j) * b(0, j);",
    "loop(i, 0) {|double s = 0;|loop(j, 0)|s += a(j, i);|c(0, i) = s;|}",
    "loop(i, 0) {|double s = 0;|loop(j, 0)|s += a(0, i) * a(0, j) + b(0, j);|c(0, i) = s;|}",
    "loop(i, 1)|loop(j, 0)|c(i, j) = c(i - 1, j) + a(i, j);",
    "loop(i, 1)|loop(j, 1)|c(i, j) = c(i - 1, j) - c(i, j - 1);",
    "loop(i, 0)|b(0, i) = 2 * a(0, i);|loop(k, 0)|c(0, k) = b(0, k) + 1;",
]


def function(seed: int, is_plain: bool) -> str:
    nest = NESTS[seed % len(NESTS)].replace("|", "\n")
    dice = Dice(f"spellings {seed}")
    qualifier = dice.pick("", "__restrict ")
    names = dict(zip("ijk", dice.sample(["i", "j", "k", "row", "x", "i2"], 3)))
    forms = [PLAIN] if is_plain else dice.sample(ELEMENTS, dice.pick(1, 2, 4))
    heads = ["for (int {0} = {1}; {0} < n; {0}++)"]
    if not is_plain:
        heads += ["EACH({0}, {1})", "for (int {0} = {1}; n > {0}; {0} += 1) /* for (;;) */"]
        nest = re.sub(r"\b[ijk]\b", lambda index: names[index[0]], nest)
    nest = re.sub(r"loop\((\w+), (\d)\)", lambda m: dice.choice(heads).format(m[1], m[2]), nest)
    nest = re.sub(
        r"\b([abc])\(([^,]*), ([^)]*)\)",
        lambda m: dice.choice(forms).format(x=m[1], r=m[2], c=m[3]),
        nest,
    )
    arrays = ", ".join(f"double *{qualifier}{name}" for name in "abc")
    return (
        f"static void nest{seed}(int size, {arrays}) {{\n"
        f"int n = size < 40 ? size : 40;\n#pragma acc kernels\n{{\n{nest}\n}}\n}}\n"
    )


def remarks(path: Path, seeds: range, is_plain: bool) -> list[str]:
    calls = "".join(f"COMPARE(nest{seed});\n" for seed in seeds)
    functions = "".join(function(seed, is_plain) for seed in seeds)
    path.write_text(f"{HELPERS}{functions}int main() {{\n{calls}return finish();\n}}\n")
    checks = Path(__file__).parent.parent / "Execution"
    command = ["acc2cuda", str(path), f"-I{checks}", "-Minfo=accel", "-o", "/dev/null"]
    said = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    # These quote the program's own spelling of an element, or the names in a test.
    return re.sub(r"'[^']*' (?=is kept)|(?<=parallel if )[^'].*", "", said).splitlines()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int, help="the seed of the first nest")
    parser.add_argument("count", type=int, help="the number of nests")
    parser.add_argument("output", type=Path, help="the C++ file for the respelled program")
    given = parser.parse_args()
    seeds = range(given.first, given.first + given.count)
    plain = remarks(given.output, seeds, is_plain=True)
    respelled = remarks(given.output, seeds, is_plain=False)
    sys.stdout.writelines(f"{line}\n" for line in difflib.unified_diff(plain, respelled, n=0))
    return 0 if plain and plain == respelled else 1


if __name__ == "__main__":
    sys.exit(main())
