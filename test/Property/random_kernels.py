"""Prints a C program of random nests of the kinds that the optimiser restructures.

Operators, layouts, bounds and types vary, and the pointers may overlap. The regions are `kernels`,
so the serial result is the only right one. Every value stays a small whole number.
"""

from collections.abc import Callable

from cases import Dice
from seeds import print_comparisons, read_seeds


class Kernel:
    def __init__(self, seed: int) -> None:
        self.draw = Dice(seed)
        self.declares = self.draw.choice(["int ", "int ", "long ", ""])

    def loop(self, index: str, limit: str) -> str:
        start = self.declares + index
        return self.draw.pick(
            *[f"for ({start} = 0; {index} < {limit}; {index}++)"] * 6,
            f"for ({start} = 1; {index} <= {limit} - 1; {index}++)",
            f"for ({start} = {limit} - 1; {index} >= 0; {index}--)",
            f"for ({start} = 0; {index} < {limit}; {index} += 2)",
        )

    def matrix(self, array: str, row: str, column: str) -> str:
        if self.draw.random() < 0.5:
            row, column = column, row
        return f"{array}[{row} * pitch + {column}{self.draw.pick('', '', ' + 1', ' + shift')}]"

    def fold(self, target: str, value: str) -> str:
        return self.draw.pick(
            f"{target} += {value};",
            f"{target} = {target} - {value};",
            f"{target} = fmax({target}, {value});",
            f"if ({value} < {target}) {target} = {value};",
            f"{target} = {value} - {target};",
        )

    def sweep(self, result: str, term: str, limit: str) -> str:
        """A loop over k that folds `term` into `result`, directly or through a scalar."""
        header = self.loop("k", limit)
        start = self.draw.pick("0", "i % 3", result)
        return self.draw.pick(
            f"{{ T s = {start}; {header} {self.fold('s', term)} {result} = s; }}",
            f"{{ t = {start}; {header} {{ u = {term}; {self.fold('t', 'u')} }} {result} += t; }}",
            f"{{ {result} = {start}; {header} {self.fold(result, term)} {result} *= 2; }}",
            f"{header} {self.fold(result, term)}",
        )

    def contraction(self) -> str:
        left, right = self.matrix("p", "i", "k"), self.matrix(self.draw.pick("p", "q"), "k", "j")
        term = self.draw.pick(f"{left} * {right}", f"({left} + {right} * q[k] + j % 2)")
        result = self.matrix("r", "i", "j")
        rows, columns, depth = (
            self.loop("i", "n"),
            self.loop("j", "m"),
            self.draw.pick("19", "depth"),
        )
        if self.draw.random() < 0.3:
            first = self.draw.pick("", f"{columns} {result} = 1;")
            update = f"{self.loop('k', depth)} {columns} {self.fold(result, term)}"
            return f"{rows} {{ {first} {update} }}"
        return f"{rows} {columns} {self.sweep(result, term, depth)}"

    def rows(self) -> str:
        term = f"{self.matrix('p', 'i', 'k')} * q[k]"
        return (
            f"{self.loop('i', 'n')} {self.sweep('r[i]', term, self.draw.pick('m', 'i', 'depth'))}"
        )

    def pairs(self) -> str:
        other = self.draw.pick("p[k]", "p[3 * k + 1]", "(p[2 * k] + q[k + 1] + p[2 * k + 1])")
        return f"{self.loop('i', '50 * n')} {self.sweep('r[i]', f'{other} * p[i]', 'm')}"

    def elementwise(self) -> str:
        cell = self.draw.pick("i * pitch + j", "j * pitch + i")
        rows, columns = self.loop("i", "n"), self.loop("j", "m")
        nests = []
        for _ in range(self.draw.choice([1, 2, 3])):
            first, second, third = self.draw.sample("pqr", 3)
            other = self.draw.pick(f"{third}[{cell}]", self.matrix(third, "i", "j"))
            store = f"{first}[{cell}] {self.draw.pick('=', '+=')} {second}[{cell}] - {other};"
            nests.append(
                f"{rows} {columns} {{ {store} {self.draw.pick('', '', f'sum += {other};')} }}"
            )
        return "\n".join(nests)

    def streams(self) -> str:
        def element() -> str:
            return (
                f"{self.draw.pick('p', 'q', 'r')}[i{self.draw.pick(*[''] * 8, ' + 1', ' + shift')}]"
            )

        def body() -> str:
            return self.draw.pick(f"{element()} = {element()} + i % 3;", f"sum += {element()};")

        header = self.loop("i", "n * m")
        count = self.draw.choice([1, 2])
        return "\n".join(f"{header} {{ {body()} {body()} }}" for _ in range(count))

    def histogram(self) -> str:
        update = self.draw.pick("r[7 + (int)p[i]]++;", "r[i % 40] -= q[i];")
        return f"{self.loop('i', 'n * m')} {{\n#pragma acc atomic\n{update} }}"

    def function(self, name: str) -> str:
        kinds: list[Callable[[], str]] = [self.contraction] * 3
        kinds += [self.rows, self.pairs, self.elementwise, self.streams]
        nest = self.draw.choice([*kinds, self.histogram])()
        # A histogram over its own keys would leave its bins. Recurrences need a type that wraps.
        overlaps = "atomic" not in nest and self.draw.random() < 0.25
        bases = [self.draw.pick("0", "1") if overlaps else str(part) for part in range(3)]
        pointers = [
            f"*{array} = data + {base} * room + {self.draw.pick('0', '4', '5')}"
            for array, base in zip("pqr", bases, strict=True)
        ]
        wraps = self.draw.pick("unsigned", "unsigned short")
        number = wraps if overlaps else self.draw.pick("float", "float", "double", "int")
        if overlaps:
            # The product of two unsigned shorts would overflow an int.
            nest = nest.replace("fmax(", "(").replace("] * ", "] * 1u * ")
        mapped = "#pragma acc data copy(data[0:3 * room])"
        lines = [
            f"static void {name}(int n, double *a, double *b, double *c) {{",
            f"typedef {number} T;",
            f"n = {'n > 67 ? 21 : n' if overlaps else 'n'};",
            f"const int room = roomFor(n), m = n + {self.draw.pick('0', '1', '6')};",
            f"int pitch = {self.draw.pick('m + 20', '(m + 24) / 4 * 4')}, depth = n % 40;",
            f"int shift = {self.draw.pick('0', '3', 'n')}, i, j, k;",
            "T *data = malloc(3 * room * sizeof(T));",
            "for (i = 0; i < 3 * room; i++) data[i] = (T)(int)a[i];",
            f"T {', '.join(pointers)}, t, u;",
            f"{'unsigned' if overlaps else 'double'} sum = 0;",
            mapped if "atomic" in nest and self.draw.random() < 0.3 else "",
            "for (int pass = 0; pass < 2; pass++) {",
            f"#pragma acc kernels{' copy(r[0:40])' if 'atomic' in nest else ''}"
            + self.draw.choice(["", "", " vector_length(256)", " vector_length(96)"]),
            f"{{\n{nest}\n}}",
            "}",
            "for (i = 0; i < 3 * room; i++) a[i] = data[i];",
            "a[0] += sum;",
            "free(data);\n}\n",
        ]
        return "\n".join(lines)


def main() -> None:
    seeds = read_seeds(__doc__)
    print("#define CHECK_LARGE_SIZES")
    print_comparisons(seeds, "kernel", lambda seed, name: Kernel(seed).function(name))


if __name__ == "__main__":
    main()
