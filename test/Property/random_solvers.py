"""Prints a C program of random regions with scalar arithmetic or calls between them.

Totals feed the arithmetic, and its results feed the next regions. The arrays are present or not,
and a function may get the same array twice.
"""

from cases import Dice
from seeds import print_comparisons, read_seeds

ARRAYS = ["p", "q", "r"]
TOTALS = ["sum", "other"]
REALS = ["ratio", "scale"]


class Solver:
    def __init__(self, seed: int, name: str) -> None:
        self.draw = Dice(seed)
        self.name = name
        self.helpers: list[str] = []
        self.reals = list(REALS)

    def region(self) -> str:
        target, source = self.draw.sample(ARRAYS, 2)
        total, spare = self.draw.sample(TOTALS, 2)
        term = self.draw.pick(spare, "step", f"(unsigned){self.draw.choice(self.reals)}")
        body = self.draw.pick(
            f"{total} += t;", f"{total} += t; {target}[i] += t;", f"{target}[i] = t;"
        )
        clauses = f" reduction(+:{total})" if total in body else ""
        construct = self.draw.pick("kernels", *[f"parallel loop{clauses}"] * 2)
        named = self.draw.pick("", "", f" copy({source}[0:ROOM])")
        limit = self.draw.pick(*["n"] * 5, "end", f"(int)({spare} % 9)")
        return (
            f"#pragma acc {construct}{named}\n"
            f"for (int i = 0; i < {limit}; i++)"
            f" {{ unsigned t = {source}[i] * 3u + {term}; {body} }}"
        )

    def step(self) -> str:
        total, spare = self.draw.sample(TOTALS, 2)
        real, old = self.draw.choice(REALS), self.draw.choice(self.reals)
        if self.draw.random() < 0.15:
            self.reals.append(f"fixed{len(self.reals)}")
            return f"const double {self.reals[-1]} = {total} / 7.0;"
        return self.draw.pick(
            f"{real} = {total} / 3.0;",
            f"{real} = sqrt({old});",
            f"{real} = fabs(-{old} / 5);",
            f"{real} = (float){total} / 2;",
            f"{real} /= 4;",
            f"{total} = 0;",
            f"{total} = {spare} * 3 + 1;",
            f"{total} -= {spare};",
            f"end = n + {self.draw.randint(0, 2)};",
            f"c[2] += {total};",
        )

    def helper(self) -> None:
        qualifier = self.draw.pick("", "", "const ")
        first, second = self.draw.sample(["x", "y", "t"], 2)
        shift = self.draw.pick("", "", "", " + 1")
        self.helpers.append(
            f"static void {self.name}_{len(self.helpers)}"
            f"(int count, unsigned by, {qualifier}unsigned *{first}, unsigned *{second}) {{\n"
            f"#pragma acc kernels {self.draw.pick('', f'copy({second}[0:count])')}\n"
            f"for (int i = 0; i < count; i++) {second}[i] += {first}[i{shift}] * by;\n}}"
        )

    def call(self) -> str:
        if len(self.helpers) < 2:
            self.helper()
        source, target = self.draw.sample(ARRAYS, 2)
        source = self.draw.pick(*[source] * 6, target)
        count = self.draw.pick(*["n"] * 6, "end")
        by = self.draw.pick("3", "sum", "step + 1")
        callee = f"{self.name}_{self.draw.randrange(len(self.helpers))}"
        return f"{callee}({count}, {by}, {source}, {target});"

    def function(self) -> str:
        work = []
        for _ in range(self.draw.randint(3, 5)):
            work.append(self.region())
            work += [self.step() for _ in range(self.draw.randint(0, 3))]
        work += [self.call() for _ in range(self.draw.randint(2, 4))]
        present = self.draw.sample(ARRAYS, self.draw.pick(3, 3, 3, 2))
        lines = [
            *self.helpers,
            f"static void {self.name}(int n, double *a, double *b, double *c) {{",
            "enum { ROOM = 100 };",
            "unsigned *p = malloc(3 * ROOM * sizeof *p), *q = p + ROOM, *r = q + ROOM;",
            "unsigned sum = 1, other = 2;",
            "double ratio = 3, scale = 4;",
            "int end = n;",
            "for (int e = 0; e < 3 * ROOM; e++) p[e] = (unsigned)(int)a[e];",
            "#pragma acc data " + " ".join(f"copy({array}[0:ROOM])" for array in present),
            "for (int step = 0; step < 2; step++) {",
            *work,
            "}",
            "for (int e = 0; e < 3 * ROOM; e++) b[e] = p[e];",
            "c[0] = sum, c[1] = other, c[3] = ratio, c[4] = scale;",
            "free(p);\n}\n",
        ]
        return "\n".join(lines)


def main() -> None:
    seeds = read_seeds(__doc__)
    print("#include <math.h>")
    print_comparisons(seeds, "solver", lambda seed, name: Solver(seed, name).function())


if __name__ == "__main__":
    main()
