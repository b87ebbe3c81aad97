"""Prints eliminations, anti-diagonals, time loops, edge tests and triangular products.

Their arithmetic is unsigned and not associative, so that any change of order shows. Some are a
small step away from what the passes may take.
"""

import random
from collections.abc import Callable

from seeds import print_comparisons, read_seeds


class Case:
    """Three grids, `u`, `v` and `w`, of `rows` by `columns` cells with a margin of two."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.type = self.pick(["unsigned", "unsigned", "unsigned long"])
        self.is_flat = self.chance(0.6)
        self.in_one_region = self.chance(0.25)
        self.queue = "" if self.in_one_region or self.chance(0.85) else " async(2)"
        self.rows, self.columns = "n", "n"
        self.may_clamp = False
        kinds = [self.elimination, self.crout, self.diagonals, self.time_loop]
        kinds += [self.converging, self.edges, self.triangle]
        self.kind = kinds[seed % len(kinds)]

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def rarely(self, unusual: str, usual: str) -> str:
        return unusual if self.chance(0.1) else usual

    def at(self, grid: str, row: str, column: str) -> str:
        if self.is_flat:
            return f"{grid}[({row} + 2) * pitch + {column} + 2]"
        return f"{grid}[{row} + 2][{column} + 2]"

    def mixed(self, terms: list[str]) -> str:
        value = terms[0]
        for term in terms[1:]:
            value = f"(({value}) * {self.pick([3, 5, 7])} {self.pick('+-^')} {term})"
        return value

    def directive(self, clauses: str = "") -> str:
        if self.in_one_region:
            return f"#pragma acc loop independent {clauses}\n"
        construct = self.pick(["parallel loop", "kernels loop independent"])
        return f"#pragma acc {construct} {clauses}{self.queue}\n"

    def steps(self, header: str, body: str) -> str:
        start = "#pragma acc kernels\n" if self.in_one_region else ""
        return f"{start}for ({header}) {{\n{body}\n}}"

    def elimination(self) -> str:
        def cell(row: str, column: str) -> str:
            return self.at("u", column, row) if by_columns else self.at("u", row, column)

        by_columns = self.chance(0.3)
        parts = []
        for own in self.random.sample([cell("i", "k"), cell("k", "i")], self.pick([0, 1, 1, 2])):
            value = self.mixed([own, self.rarely(cell("k - 1", "k - 1"), cell("k", "k"))])
            parts.append(f"{self.directive()}for (int i = k + 1; i < n; i++) {own} = {value};")
        across = self.pick(["j = k + 1; j < n", "j = k + 1; j <= n", "j = k + 1; j <= i"])
        terms = [cell("i", "j"), cell("i", "k"), self.pick([cell("k", "j"), cell("j", "k")])]
        terms += self.random.sample(["k", "i", self.at("w", "i", "k"), cell("k", "k")], 1)
        store = f"{cell('i', 'j')} = {self.mixed(terms)};"
        if self.chance(0.3):
            store = f"if ({terms[1]} % 3 != 0) {store}"
        nest = f"for (int i = k + 1; i < n; i++) for (int {across}; j++) {store}"
        parts.insert(self.pick([0, len(parts), len(parts)]), self.directive() + nest)
        header = f"int k = {self.pick([0, 0, 3])}; k {self.pick(['< n', '< n - 1', '<= n / 2'])}"
        return self.steps(f"{header}; k++", "\n".join(parts))

    def crout(self) -> str:
        in_place = self.chance(0.4)
        update = self.mixed(["{sum}", "{left} * {up}", self.pick(["k", "{left}"])])
        borders = []
        for skip, (row, column) in enumerate(self.random.sample([("i", "j"), ("j", "i")], 2)):
            own = self.at("u", row, column)
            total = own if in_place else "sum"
            left, up = self.at("u", row, "k"), self.at("u", "k", column)
            value = update.format(sum=total, left=left, up=up) + self.rarely(f" + {own}", "")
            end = self.mixed([total, self.at("u", "i", "i") if skip else self.rarely(own, "1")])
            lines = [
                f"{self.directive()}for (int j = i + {skip}; j < n; j++) {{",
                "" if in_place else f"{self.type} sum = {own};",
                f"for (int k = {self.rarely('1', '0')}; k < i; k++) {total} = {value};",
                "" if in_place and self.chance(0.4) else f"{own} = {end};",
                "}",
            ]
            borders.append("\n".join(lines))
        return self.steps("int i = 0; i < n; i++", "\n".join(borders))

    def diagonals(self) -> str:
        self.columns = self.pick(["n", "n / 2 + 1", "2 * n + 3"])
        offsets = [(-1, 0), (0, -1), (-1, -1), (-2, -1), (0, 0), (1, 0), (0, 2), (-2, 1)]
        near = self.random.sample(offsets[: self.pick([5, 5, 5, 8])], 3)
        terms = [self.at("u", f"i + {y}", f"d - i + {x}") for y, x in near]
        value = self.mixed([*terms, self.at("w", "i", "d - i")])
        first = self.rarely(
            "d < columns ? 0 : d - columns + 2", "d < columns ? 0 : d - columns + 1"
        )
        body = (
            f"const int first = {first}, last = d < rows ? d : rows - 1;\n{self.directive()}"
            f"for (int i = first; i <= last; i++) {self.at('u', 'i', 'd - i')} = {value};"
        )
        end = self.pick(["rows + columns - 1", "rows + columns - 1", "rows", "rows + 9"])
        return self.steps(f"int d = {self.pick([0, 0, 1, 37])}; d < {end}; d++", body)

    def guarded(self, grid: str, down: int, across: int) -> str:
        """A neighbour, with one of the usual ways to stay inside the grid."""
        style = self.pick(
            ["plain", "choice", "choice", "clamp"] if self.may_clamp else ["plain", "choice"]
        )
        tests, places = [], []
        for index, size, offset in (("y", "rows", down), ("x", "columns", across)):
            moved = f"{index} + {offset}"
            if offset < 0:
                options = [f"{moved} >= 0", f"{index} > {-offset - 1}", f"!({index} < {-offset})"]
            else:
                options = [f"{moved} < {size}", f"{size} - {offset} > {index}"]
                options += [f"{index} != {size} - 1", f"{index} <= {size} - 2"] * (offset == 1)
            tests += [self.pick(options)] * (offset != 0)
            clamped = f"({tests[-1]} ? {moved} : {index})" if offset else index
            if offset > 0 and self.chance(0.5):
                clamped = f"LEAST({moved}, {size} - 1)"
            places.append(clamped if style == "clamp" else moved)
        element = self.at(grid, *places)
        return f"({' && '.join(tests)} ? {element} : 9)" if style == "choice" and tests else element

    def stencil(self, extra: str = "") -> Callable[[str, str], str]:
        """Gives the same statement for any two grids."""
        reach = self.pick([1, 1, 1, 2])
        offsets = [(y, x) for y in range(-reach, reach + 1) for x in range(-reach, reach + 1)]
        terms = [self.guarded("OLD", *offset) for offset in self.random.sample(offsets, 3)]
        terms += self.random.sample([self.at("w", "y", "x"), "y", "x", "1"], 1) + [extra] * bool(
            extra
        )
        text = f"{self.at('NEW', 'y', 'x')} = {self.mixed(terms)};"
        return lambda new, old: text.replace("NEW", new).replace("OLD", old)

    def sweep(self, statement: str, clauses: str = "", first: str = "0") -> str:
        return (
            f"{self.directive('collapse(2) ' + clauses)}for (int y = 0; y < rows; y++)\n"
            f"for (int x = {first}; x < columns; x++) {{ {statement} }}\n"
        )

    def shape_grid(self, may_clamp: bool) -> None:
        self.may_clamp = may_clamp
        self.rows, self.columns = self.pick([("n", "n"), ("n / 2", "5 * n + 1"), ("n", "n + 203")])

    def copy_back(self) -> str:
        copy = f"{self.at('u', 'y', 'x')} = {self.at('v', 'y', 'x')};"
        return self.sweep(copy, first=self.rarely("1", "0"))

    def time_loop(self) -> str:
        self.shape_grid(self.chance(0.1))
        # A real GPU joins steps only if the grids do not fit its cache.
        self.columns += " + (n > 131) * 9000"
        form = self.pick(["swap", "copy", "back"])
        self.in_one_region &= form != "swap"
        step = self.stencil(self.rarely("t", ""))
        ends = {
            "swap": "__typeof__(u) spare = u; u = v; v = spare;",
            "copy": self.copy_back(),
            "back": self.sweep((self.stencil() if self.chance(0.1) else step)("u", "v")),
        }
        header = f"int t = 0; t < {self.random.randrange(5, 20)} + n % 3; t++"
        return self.steps(header, self.sweep(step("v", "u")) + ends[form])

    def converging(self) -> str:
        self.shape_grid(True)
        self.in_one_region, self.queue = False, ""
        step = f"{self.stencil('t')('v', 'u')} total += {self.at('v', 'y', 'x')};"
        body = self.sweep(step, "reduction(+ : total)") + self.copy_back()
        look = f"{self.at('w', 'y', 'x')} += {self.at(self.pick('uv'), 'y', 'x')};"
        if self.chance(0.4):
            body += f"if (t == {self.random.randrange(14)}) {{\n{self.sweep(look)}}}"
        header = f"int t = 0; t < {self.random.randrange(11, 18)} && (t < 6 || total % 16); t++"
        return f"unsigned total = 0;\n{self.steps(header, body)}\nc[0] = total;"

    def edges(self) -> str:
        self.shape_grid(True)
        self.in_one_region = False
        own = self.at("v", "y", "x")
        statement = self.stencil()("v", "u") + self.pick(
            [
                "",
                f"if (y == 0 || x == columns - {self.pick([1, 2, 7])}) {own}++; else {own} *= 3;",
                f"int up = y - 1; if (up < 0) up = 0; {own} += {self.at('u', 'up', 'x')};",
                f"int far = x; for (int k = 0; k < 2; k++) {{ {own} += far < 2; far -= 3; }}",
                f"int far = x + 1; if ({own} % 2) far = 0; {own} += far > 1 ? 4 : 5;",
                f"{own} += (x >= 1 && {own} % 2) + (y < 1 || {own} % 3) + (x > y);",
            ]
        )
        return self.sweep(statement, first=self.pick(["0", "0", "1"]))

    def triangle(self) -> str:
        self.in_one_region = False
        across = self.pick(["0; j <= i", "0; j < i", "2; j < i + 2", "i; j < n", "i + 2; j <= n"])
        own = self.pick([self.at("u", "i", "j"), self.at("u", "j", "i")])
        left = self.pick([self.at("v", "i", "k"), self.at("v", "k", "i")])
        up = self.pick([self.at("w", "j", "k"), self.at("w", "k", "j")])
        return (
            f"{self.directive()}for (int i = {self.pick([0, 0, 1])}; i < n; i++)\n"
            f"#pragma acc loop independent\nfor (int j = {across}; j++) {{\n"
            f"{self.type} sum = {self.pick(['i', own])};\n"
            f"for (int k = 0; k < n / 3; k++) sum = {self.mixed(['sum', f'{left} * {up}'])};\n"
            f"{own} = sum + j;\n}}"
        )

    def function(self, name: str) -> str:
        work = self.kind()
        grid = f"{self.type} *" if self.is_flat else f"{self.type} (*)[pitch]"
        lines = [
            f"static void {name}(int n, double *a, double *b, double *c) {{",
            f"const int rows = {self.rows}, columns = {self.columns};",
            f"const int pitch = columns + {self.pick([4, 5, 8])}, count = (rows + 4) * pitch;",
            f"{self.type} *all[3];",
            "for (int g = 0; g < 3; g++) {",
            "all[g] = malloc(count * sizeof **all);",
            "for (int e = 0; e < count; e++) all[g][e] = (e + 1) * 2654435761u >> (g + 3);\n}",
            f"{self.type} *one = all[0], *two = all[1], *three = all[2];",
            f"__typeof__({grid}) u = (void *)one, v = (void *)two, w = (void *)three;",
            "#pragma acc data copy(one[0 : count], two[0 : count], three[0 : count])"
            * (self.kind != self.converging or self.chance(0.5)),
            f"{{\n{work}\n#pragma acc wait\n}}",
            "for (int e = 0; e < count; e++) {",
            "a[e % 9973] += one[e] % 1000003 + 3 * (three[e] % 1009);",
            "b[e % 9973] += two[e] % 1000003;\n}",
            "c[1] = (void *)u == one;",
            "free(one), free(two), free(three);\n}\n",
        ]
        return "\n".join(lines)


def main() -> None:
    seeds = read_seeds(__doc__)
    print("#define CHECK_LARGE_SIZES\n#define LEAST(a, b) ((a) < (b) ? (a) : (b))")
    print_comparisons(seeds, "steps", lambda seed, name: Case(seed).function(name))


if __name__ == "__main__":
    main()
