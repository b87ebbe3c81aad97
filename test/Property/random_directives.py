"""Prints a C program of random parallel nests, each compared with its text without directives.

Every iteration stores only to cells that it owns, so each nest is valid under the levels,
reductions, privates and data clauses that it states.
"""

import dataclasses
import random

from seeds import read_seeds

LEVELS = ["gang", "worker", "vector"]
INDICES = ["i", "j", "k"]
# The clause's argument, and the update that goes with it.
REDUCTIONS = {
    "+:sum": "sum += {value};",
    "max:top": "top = fmax(top, {value});",
    "^:bits": "bits ^= (int){value} + 40;",
    "&&:all": "all = all && {value} != 15;",
    "+:bins": "bins[({index}) % 5] += {value};",
    "min:c[20:n + 1]": "c[20 + ({index}) % (n + 1)] = fmin(c[20 + ({index}) % (n + 1)], {value});",
    "+:both": "both.low += {value}; both.high -= 1;",
}
PROLOGUE = """#include "check.h"
#include <math.h>

typedef struct { double low; int high; } Both;

#pragma acc routine vector
static double rowSum(const double *row, int n) {
  double sum = 0;
#pragma acc loop vector reduction(+:sum)
  for (int i = 0; i < n; i++)
    sum += row[i];
  return sum;
}

static void check(Case *parallel, Case *serial, int seed) {
  for (int n = 0; n < 14; n += 1 + n * 2) {
    double *actual = resultsOf(parallel, n), *expected = resultsOf(serial, n);
    int i = 0;
    while (i < 3 * CAPACITY && actual[i] == expected[i])
      i++;
    if (i < 3 * CAPACITY) {
      printf("seed %d, n = %d: cell %d is %g, not %g\\n", seed, n, i, actual[i], expected[i]);
      failures++;
    }
    free(actual);
    free(expected);
  }
}
"""


@dataclasses.dataclass(frozen=True)
class Place:
    """What the statements at one depth of a nest may use."""

    indices: tuple[str, ...] = ()
    free_levels: tuple[str, ...] = tuple(LEVELS)
    reductions: tuple[tuple[str, str], ...] = ()
    values: tuple[str, ...] = ("scale",)

    def cell(self, *inner: str) -> str:
        """The element of b that belongs to this iteration, or to one inside it."""
        indices = [*self.indices, *inner]
        offset = " + ".join(f"({index}) * {16**power}" for power, index in enumerate(indices))
        return f"b[{5000 * (3 - len(indices))} + {offset}]"


class Nest:
    """One test case. Every value stays a small whole number, so that any order of sums is exact."""

    def __init__(self, seed: int) -> None:
        self.draw = random.Random(seed)
        self.construct = self.draw.choice(["parallel"] * 4 + ["kernels"] * 2 + ["serial"])
        self.names = 0

    def chance(self, probability: float) -> bool:
        return self.draw.random() < probability

    def name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def value(self, place: Place) -> str:
        subscript = " + ".join(f"{self.draw.randrange(1, 20)} * {i}" for i in place.indices)
        return f"fmod(a[{subscript}] + {self.draw.choice(place.values)}, 17)"

    def header(self, index: str, outer: tuple[str, ...]) -> str:
        first = self.draw.choice(["0", "0", "1", "2"])
        limit = self.draw.choice(["n", "n", "n + 1", "5", *outer])
        return self.draw.choice(
            [
                *[f"for (int {index} = {first}; {index} < {limit}; {index}++)"] * 3,
                f"for (long {index} = {first}; {index} <= {limit}; {index} += 2)",
                f"for (int {index} = {limit}; {index} > {first}; --{index})",
            ]
        )

    def levels(self, place: Place) -> tuple[list[str], tuple[str, ...]]:
        """The clauses of the next loop, and the levels that it leaves."""
        is_outermost = not place.indices
        if not is_outermost and self.chance(0.15):
            return ["seq"], place.free_levels
        taken = [level for level in place.free_levels if level == "gang" or self.chance(0.35)]
        left = tuple(LEVELS[LEVELS.index(taken[-1]) + 1 :]) if taken else place.free_levels
        if taken == ["gang"] and self.chance(0.3):
            taken = []
        elif is_outermost and self.chance(0.2):
            taken[0] = f"gang(static:{self.draw.choice(['*', '1', '3', 'n + 1'])})"
        return [*taken, "independent"], left

    def loop(self, place: Place, extra: tuple[tuple[str, str], ...] = ()) -> str:
        clauses, left = self.levels(place)
        depth = self.draw.randint(1, len(INDICES) - len(place.indices)) if self.chance(0.3) else 1
        indices = tuple(INDICES[len(place.indices) :][:depth])
        if "seq" not in clauses and "gang(" not in clauses[0] and self.chance(0.15):
            clauses.append(f"tile({', '.join(self.draw.choice('*248') for _ in indices)})")
            left = ()
        elif depth > 1:
            clauses.append(f"collapse({depth})")
        reductions = (*place.reductions, *extra)
        clauses += [f"reduction({argument})" for argument, _ in reductions]
        inside = Place((*place.indices, *indices), left, reductions, place.values)
        start = ""
        if self.chance(0.3):
            private = f"t{len(inside.indices)}"
            clauses.append(f"private({private})")
            start = f"{private} = {self.value(inside)};\n"
            inside = dataclasses.replace(inside, values=(*inside.values, private))
        if len(inside.indices) < len(INDICES) and self.chance(0.25):
            start += self.scratch(inside, clauses)
        headers = "\n".join(self.header(index, place.indices) for index in indices)
        directive = f"#pragma acc loop {' '.join(clauses)}"
        return f"{directive}\n{headers} {{\n{start}{self.block(inside)}}}\n"

    def scratch(self, place: Place, clauses: list[str]) -> str:
        """One loop fills a private array, and the next reads it in another order."""
        array = f"work{len(place.indices)}"
        clauses.append(f"private({array}[{self.draw.choice(['0:14', '1:n + 1'])}])")
        index = INDICES[len(place.indices)]
        inner = dataclasses.replace(place, indices=(*place.indices, index))
        return "".join(
            f"#pragma acc loop {' '.join(self.levels(place)[0])}\n"
            f"for (int {index} = 1; {index} <= n; {index}++) {statement};\n"
            for statement in [
                f"{array}[{index}] = {self.value(inner)}",
                f"{inner.cell()} += {array}[n + 1 - {index}]",
            ]
        )

    def statement(self, place: Place) -> str:
        kind = self.draw.randrange(10)
        value = self.value(place)
        can_nest = len(place.indices) < len(INDICES)
        if kind < 2 and can_nest:
            other = place.cell(self.draw.choice(["0", "2", "n"]))
            return f"{self.loop(place)}{place.cell()} += {other};\n"
        if kind < 4 and can_nest:
            total = self.name("total")
            inner = self.loop(place, ((f"+:{total}", f"{total} += {{value}};"),))
            return f"double {total} = {value};\n{inner}{place.cell()} += {total};\n"
        if kind < 5 and "vector" in place.free_levels:
            return f"{place.cell()} -= rowSum(a + {place.indices[-1]}, n);\n"
        if kind < 6:
            return f"#pragma acc atomic\ncounts[{place.indices[-1]} % 3] += (int){value};\n"
        if kind < 9 and place.reductions:
            _, update = self.draw.choice(place.reductions)
            return update.format(value=value, index=" + ".join(place.indices)) + "\n"
        return f"{place.cell()} += {value};\n"

    def block(self, place: Place) -> str:
        text = "".join(self.statement(place) for _ in range(self.draw.randint(1, 3)))
        return f"if ({self.value(place)} != 2) {{\n{text}}}\n" if self.chance(0.2) else text

    def region(self, clauses: str) -> str:
        chosen = self.draw.sample(sorted(REDUCTIONS.items()), self.draw.choice([0, 1, 1, 2, 3]))
        sizes = [
            "num_gangs(3)",
            "num_workers(2)",
            f"vector_length({self.draw.choice([8, 32, 96])})",
        ]
        stated = [size for size in sizes if self.construct != "serial" and self.chance(0.3)]
        if self.construct != "kernels" and self.chance(0.3):
            stated.append("firstprivate(scale)")
        loop = self.loop(Place(reductions=tuple(chosen)))
        head = f"#pragma acc {self.construct}"
        if self.chance(0.5):
            first, rest = loop.removeprefix("#pragma acc").split("\n", 1)
            return f"{head}{first} {clauses} {' '.join(stated)}\n{rest}"
        if self.construct != "kernels":
            stated += [f"reduction({argument})" for argument, _ in chosen]
        return f"{head} {clauses} {' '.join(stated)}\n{{\n{loop}}}\n"

    def body(self) -> str:
        read, changed = "a[0:CAPACITY]", "b[0:CAPACITY]"
        queue = self.draw.choice(["", "", "async", "async(2)"])
        wait = "#pragma acc wait\n" if queue else ""
        before, clauses, after = self.draw.choice(
            [
                ("", f"copyin({read}) copy({changed})", ""),
                (f"#pragma acc data copyin({read}) copy({changed}, sum, bins)\n", "", ""),
                (
                    f"#pragma acc enter data copyin({read}, {changed}) {queue}\n",
                    f"present({read}, {changed})",
                    f"#pragma acc exit data delete({read}) copyout({changed})\n",
                ),
                (
                    f"#pragma acc data create({read}, {changed})\n{{\n"
                    f"#pragma acc update device({read}, {changed}) {queue}\n",
                    "",
                    f"#pragma acc update self({changed})\n}}\n",
                ),
            ]
        )
        return (
            "double sum = 1, top = 2, scale = 3, t1, t2, t3, bins[5] = {4};\n"
            "double *work1 = c + 100, *work2 = c + 200;\n"
            "int bits = 5, all = 1, counts[3] = {6};\nBoth both = {7, 8};\n"
            f"{before}{{\n{self.region(f'{clauses} {queue}')}{wait}}}\n{after}"
            "c[0] = sum, c[1] = top, c[2] = bits, c[3] = all, c[4] = both.low, c[5] = both.high;\n"
            "for (int i = 0; i < 5; i++) c[6 + i] = bins[i] + 1000.0 * counts[i % 3];\n"
            "memset(c + 100, 0, 200 * sizeof *c);\n"
        )


def main() -> None:
    seeds = read_seeds(__doc__)
    print(PROLOGUE)
    for seed in seeds:
        body = Nest(seed).body()
        plain = "\n".join(line for line in body.split("\n") if not line.startswith("#pragma"))
        for name, text in [("parallel", body), ("serial", plain)]:
            print(
                f"static void {name}{seed}(int n, double *a, double *b, double *c) {{\n{text}}}\n"
            )
    calls = (f"check(parallel{seed}, serial{seed}, {seed});" for seed in seeds)
    print("int main(void) {", *calls, "return finish();\n}", sep="\n")


if __name__ == "__main__":
    main()
