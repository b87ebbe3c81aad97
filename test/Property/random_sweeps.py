"""Prints a C program of random line solvers, windows and nests with several parts.

Their loops ask for random levels. The regions are `kernels` and nothing is called independent, so
the serial result is the only right one, also where the pointers overlap. The arithmetic wraps.
"""

from cases import Dice
from seeds import print_comparisons, read_seeds

LEVELS = [
    ("", "", ""),
    ("gang", "vector", ""),
    ("gang", "worker", "vector"),
    ("gang", "worker vector", ""),
    ("gang", "", "vector"),
    ("gang vector", "", ""),
    ("gang", "vector(32)", ""),
]


class Sweep:
    def __init__(self, seed: int) -> None:
        self.draw = Dice(seed)
        self.levels = self.draw.choice(LEVELS)
        self.is_flat = self.draw.random() < 0.5

    def loop(self, depth: int, index: str, limit: str) -> str:
        """Its index stays at least 4 away from the start of each array."""
        level = self.levels[depth]
        start = f"{self.draw.pick('int', 'int', 'long')} {index}"
        return (f"\n#pragma acc loop {level}\n" if level else "") + self.draw.pick(
            *[f"for ({start} = 4; {index} < {limit} + 4; {index}++)"] * 4,
            f"for ({start} = {limit} + 3; {index} >= 4; {index}--)",
            f"for ({start} = 4; {index} < {limit} + 4; {index} += 2)",
        )

    def cell(self, array: str, row: str, column: str, field: int = 0) -> str:
        if self.is_flat:
            return f"{array}f[({row}) * pitch + {column}]"
        return f"{array}[{field}][{row}][{column}]"

    def near(self, index: str) -> str:
        return index + self.draw.pick("", "", " - 1", " - 1", " + 1", " - 2", " + 2")

    def recurrence(self, depth: int) -> str:
        """Statements that use their neighbours along `i`, in any order and in several fields."""
        along_rows = self.draw.random() < 0.5
        is_tidy = self.draw.random() < 0.7

        def element(array: str = "r") -> str:
            place = self.draw.pick(self.near("i"), self.near("i"), "next")
            other = "j" if is_tidy else self.draw.pick(*["j"] * 9, "j - 1")
            row, column = (other, place) if along_rows else (place, other)
            return self.cell(array, row, column, self.draw.choice([0, 0, 1]))

        def statement() -> str:
            value = f"{element()} * 3u + {element('p')}"
            return self.draw.pick(
                *[f"{element()} {self.draw.pick('=', '+=', '^=')} {value};"] * 8,
                f"t = {value};",
                f"{element()} += t;",
                f"t += {element()}++;",
                *([] if is_tidy else [f"t = t % 3 == 0 ? {element()} : t + 1;"] * 2),
                *([] if is_tidy else [f"if (t % 2) {element()} = t;"] * 2),
                f"next = {self.near('i')};",
            )

        body = " ".join(statement() for _ in range(self.draw.randint(2, 5)))
        header = self.loop(depth, "i", self.draw.pick("m", "m", "3"))
        return f"{header} {{ int next = {self.near('i')}; T t = i; {body} }}"

    def stream(self, depth: int) -> str:
        first, second = self.draw.sample("pr", 2)
        value = f"{self.cell(second, 'j', self.near('i'))} + scale"
        return f"{self.loop(depth, 'i', 'm')} {self.cell(first, 'j', 'i')} += {value};"

    def lines(self) -> str:
        return f"{self.loop(0, 'j', 'n')} {self.recurrence(1)}"

    def rows(self) -> str:
        """Sweeps along the rows of both arrays, among other statements of a line."""
        self.levels = self.draw.pick(LEVELS[0], LEVELS[0], LEVELS[5])

        def element(array: str) -> str:
            row = "j" if array == "r" else self.near("j")
            start = "" if array == "r" or is_ahead else "m + 9 - "
            return self.cell(array, row, f"{start}({self.near('i')})")

        def statement() -> str:
            value = f"{element('r')} * 3u + {element('p')} + t"
            return self.draw.pick(
                *[f"{element('r')} {self.draw.pick('=', '=', '+=')} {value};"] * 4,
                f"{element('r')} = {element('p')} + t;",
                f"t = {value};",
                f"if (t % 2) {element('r')} = t;",
            )

        pieces = []
        for _ in range(self.draw.randint(1, 3)):
            is_ahead = self.draw.chance(0.7)
            body = " ".join(statement() for _ in range(self.draw.randint(1, 3)))
            pieces.append(f"{self.loop(1, 'i', 'm')} {{ {body} }}")
            pieces.append(self.draw.pick("", "", f"t += {self.cell('r', 'j', 'm + 3')}++;"))
        start = f"T t = {self.draw.pick('j', self.cell('r', 'j', '4'))};"
        return f"{self.loop(0, 'j', 'n')} {{ {start} {' '.join(pieces)} }}"

    def parts(self) -> str:
        def part() -> str:
            edge = f"{self.cell('r', 'j', '3')} += {self.cell('r', 'j', '5')};"
            return self.draw.pick(*[self.stream(1)] * 4, edge, edge, "scale += 2;")

        body = " ".join(part() for _ in range(self.draw.randint(1, 3)))
        return f"{self.loop(0, 'j', 'n')} {{ T scale = j % 5; {body} {self.stream(1)} }}"

    def volume(self) -> str:
        value = f"{self.cell('p', self.near('j'), self.near('i'), 1)} + k"
        store = self.draw.pick("r[k - 4][j][i]", "r[k - 4][i][j]", "r[0][j][i]")
        loops = [self.loop(0, "k", "2"), self.loop(1, "j", "n"), self.loop(2, "i", "m")]
        return f"{' '.join(loops)} {self.draw.pick(f'{store} += {value};', f'sum += {value};')}"

    def windows(self) -> str:
        self.levels = self.draw.choice([self.levels, LEVELS[2], LEVELS[4]])
        side = self.draw.pick("3", "5", "side", "side")
        term = f"s += {self.cell('p', 'j + u - 4', 'i + v - 4')} * (T)(u + 2 * v);"
        inner = f"{self.loop(2, 'u', side)} for (int v = 4; v < {side} + 4; v++) {term}"
        outer = f"{self.loop(0, 'j', 'n')} {self.loop(1, 'i', 'm')}"
        return f"{outer} {{ T s = 1; {inner} {self.cell('r', 'j', 'i')} = s; }}"

    def function(self, name: str) -> str:
        shapes = [*[self.lines, self.rows] * 3, self.parts, self.volume, self.windows]
        nest = self.draw.choice(shapes)()
        other = self.draw.pick(*["2"] * 5, "0", "1")
        lines = [
            f"static void {name}(int n, double *a, double *b, double *c) {{",
            f"typedef {self.draw.pick('unsigned', 'unsigned long', 'unsigned short')} T;",
            "enum { SIDE = 280, ROOM = 4 * SIDE * SIDE };",
            # The largest size is past the thresholds of the tests at launch.
            f"n = n < 67 ? n : {self.draw.pick('67', '260') if other == '2' else '21'};",
            f"int m = n + {self.draw.pick('0', '1', '6')}, side = n % 7;",
            f"int pitch = {self.draw.pick(*['SIDE'] * 6, 'n + 1', '0')};",
            "T (*data)[SIDE][SIDE] = malloc(ROOM * sizeof(T));",
            f"T (*r)[SIDE][SIDE] = data, (*p)[SIDE][SIDE] = data + {other};",
            "T *rf = (T *)r, *pf = (T *)p;",
            "unsigned long sum = 0;",
            "for (int i = 0; i < ROOM; i++) rf[i] = (T)(int)a[i % 9973];",
            "#pragma acc data copy(data[0:4])",
            f"#pragma acc kernels\n{{\n{nest}\n}}",
            "for (int i = 0; i < ROOM; i++) b[i % 9973] += rf[i] % 1000003 * (i % 7 + 1);",
            "c[0] = sum % 1000003;",
            "free(data);\n}\n",
        ]
        return "\n".join(lines)


def main() -> None:
    print_comparisons(read_seeds(__doc__), "sweep", lambda seed, name: Sweep(seed).function(name))


if __name__ == "__main__":
    main()
