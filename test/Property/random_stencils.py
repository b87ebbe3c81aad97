"""Prints a C program of random stencils of wide radius, on one or several fields.

The rows are aligned or not, the bounds are ragged, and two fields may overlap.
"""

from cases import Dice
from seeds import print_comparisons, read_seeds


class Stencil:
    def __init__(self, seed: int) -> None:
        self.draw = Dice(seed)
        self.kind = self.draw.pick("float", "float", "double", "int")
        self.radius = self.draw.randint(2, 5)
        self.has_planes = self.draw.random() < 0.3
        self.has_rows = self.draw.random() < 0.3

    def at(self, field: str, down: str, across: str) -> str:
        row = f"{'z * 24 + ' if self.has_planes else ''}y + {down}"
        if self.has_rows:
            return f"{field}[{row}][x + {across}]"
        return f"{field}[({row}) * pitch + x + {across}]"

    def body(self) -> str:
        def offset() -> str:
            return str(self.draw.randint(-self.radius, self.radius))

        terms = [self.at("p", "0", str(side * self.radius)) for side in (-1, 1)]
        for _ in range(self.draw.randint(0, 5)):
            terms.append(self.at(self.draw.pick("p", "q"), offset(), offset()))
        lines = [f"{self.kind} sum = {' + '.join(terms)};"]
        if self.draw.random() < 0.5:
            pair = f"{self.at('q', '0', '-k')} - {self.at('q', 'k', self.draw.pick('0', 'k'))}"
            lines.append(f"for (int k = 1; k <= {self.radius}; k++) sum += k * ({pair});")
        guard = self.draw.pick("", "", "if ((x + y) % 3 != 0) ")
        target = self.at("r", "0", self.draw.pick("0", "0", "1", "-2"))
        return "\n".join([*lines, f"{guard}{target} {self.draw.pick('=', '+=')} sum;"])

    def function(self, name: str) -> str:
        is_long = self.draw.random() < 0.6
        pitch = (1100 if is_long else 96) + self.draw.pick(0, 0, 0, 0, 4, 1)
        first = self.draw.randint(5, 9) if is_long else 8
        width = "1030 + n % 7" if is_long else "64 + n / 32 * 4"
        pointer = f"{self.kind} (*{{}})[{pitch}]" if self.has_rows else f"{self.kind} *{{}}"
        starts = ["0", f"ROOM + {self.draw.pick(0, 0, 0, 0, 1)}", "2 * ROOM + 4"]
        overlaps = self.draw.random() < 0.15
        loops = ["for (int z = 0; z < 2; z++)"] * self.has_planes + [
            "for (int y = 5; y < 13 + n % 6; y++)",
            f"for (int x = {self.draw.pick(str(first), 'first')}; x < first + {width}; x++)",
        ]
        lines = [
            f"static void {name}(int n, double *a, double *b, double *c) {{",
            f"enum {{ ROOM = 48 * {pitch} }};",
            f"int pitch = {pitch}, first = {first};",
            f"{self.kind} *data = malloc((3 * ROOM + 4) * sizeof *data);",
            "for (int e = 0; e < 3 * ROOM + 4; e++) data[e] = (int)a[e % 9973] % 4;",
            *(
                f"{pointer.format(field)} = (void *)(data + {start});"
                for field, start in zip("pqr", starts)
            ),
            "q = p;" if overlaps else "",
            "#pragma acc data copy(data[0:3 * ROOM + 4])",
            "#pragma acc " + self.draw.pick("kernels", f"parallel loop collapse({len(loops)})"),
            *loops,
            f"{{\n{self.body()}\n}}",
            "for (int e = 0; e < 3 * ROOM + 4; e++) b[e % 9973] += data[e] * (e % 13 + 1);",
            "c[0] = pitch;",
            "free(data);\n}\n",
        ]
        return "\n".join(lines)


def main() -> None:
    seeds = read_seeds(__doc__)
    print_comparisons(seeds, "stencil", lambda seed, name: Stencil(seed).function(name))


if __name__ == "__main__":
    main()
