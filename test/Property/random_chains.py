"""Prints a C program of random loops with running totals, and nests that need their neighbours.

Many are near misses, which must stay in order. The regions are `kernels` and nothing is called
independent, so the serial result is the only right one. The arithmetic wraps.
"""

from cases import Dice
from seeds import print_comparisons, read_seeds


class Chain:
    def __init__(self, seed: int) -> None:
        self.draw = Dice(seed)
        self.is_flat = self.draw.random() < 0.5
        self.is_tidy = self.draw.random() < 0.7

    def rarely(self, *choices: str) -> tuple[str, ...]:
        return () if self.is_tidy else choices

    def loop(self, index: str, limit: str) -> str:
        """Its index stays at least 4 away from the start of each array."""
        start = f"{self.draw.pick('int', 'int', 'long', 'unsigned')} {index}"
        return self.draw.pick(
            *[f"for ({start} = 4; {index} < {limit} + 4; {index}++)"] * 4,
            f"for ({start} = {limit} + 3; {index} >= 4; {index}--)",
            *self.rarely(f"for ({start} = 4; {index} < {limit} + 4; {index} += 2)"),
        )

    def near(self, index: str) -> str:
        return index + self.draw.pick("", "", " - 1", " - 1", " + 1", " - 2", " + 2", " - 3")

    def cell(self, array: str, row: str, column: str) -> str:
        if self.is_flat:
            return f"{array}f[({row}) * pitch + {column}]"
        return f"{array}[{row}][{column}]"

    def neighbour(self, array: str) -> str:
        column = self.draw.pick(*[self.near("j")] * 9, *self.rarely("m + 8 - j", "i", "5"))
        return self.cell(array, self.near("i"), column)

    def cell_update(self) -> str:
        array = self.draw.pick("r", "r", "r", "p")
        own = self.cell(array, "i", "j")
        target = self.draw.pick(*[own] * 5, self.neighbour(array))
        value = f"{self.neighbour('r')} * 3u + {self.neighbour(self.draw.pick('r', 'p'))} + w"
        return self.draw.pick(
            *[f"{target} {self.draw.pick('=', '+=', '^=')} {value};"] * 4,
            f"if ({own} % 3) {target} = {value};",
            f"if ({own} % 3) {own} = {value}; else {own} = i;",
            f"if ({own} % 5 == 0) continue;",
            f"sum += {value};",
            *self.rarely(f"sum = sum * 3 + {own};", f"if ({own} % 97 == 0) break;", "w++;"),
        )

    def grid(self) -> str:
        left, above = self.cell("r", "i", "j - 1"), self.cell("r", "i - 1", "j")
        updates = [self.cell_update() for _ in range(self.draw.randint(0, 2))]
        updates.append(f"{self.cell('r', 'i', 'j')} += {left} * 5u + {above};")
        self.draw.shuffle(updates)
        weight = self.draw.pick("i", "7", self.cell("p", "i", "2"), *self.rarely("r[3][i]"))
        inner = f"{self.loop('j', 'm')} {{ {' '.join(updates)} }}"
        steps = self.draw.pick("", "", "for (int step = 0; step < 2; step++)")
        return f"{steps} {self.loop('i', 'n')} {{ T w = {weight}; {inner} }}"

    def share(self) -> str:
        return self.draw.pick(
            "pf[i]", "pf[i] % 7", "v", "rf[i]", *self.rarely("rf[i - 1]", "sum % 3")
        )

    def running_scalar(self) -> str:
        fold = self.draw.pick(
            "sum += {0};", "sum += {0};", "sum -= {0};", "sum ^= {0};", "sum *= {0};"
        )

        def statement() -> str:
            return self.draw.pick(
                *[fold.format(self.share())] * 2,
                f"if (v % 3) {fold.format(self.share())}",
                f"for (int k = 0; k < v % 3; k++) {fold.format('pf[i + k]')}",
                f"v += {self.share()};",
                "if (v % 5 == 0) continue;",
                "other += sum;",
                *self.rarely("sum = v;", "v += sum;", "sum |= 1;", "rf[i + 1] = sum;"),
            )

        parts = [statement() for _ in range(self.draw.randint(0, 2))]
        parts += [fold.format(self.share()), f"rf[i] {self.draw.pick('=', '+=')} sum + v;"]
        self.draw.shuffle(parts)
        return f"{self.loop('i', 'length')} {{ T v = pf[i]; {' '.join(parts)} }}"

    def running_element(self) -> str:
        last = self.draw.pick(*["rf[i - 1]"] * 4, "rf[i + 1]", *self.rarely("rf[i - 2]"))
        update = self.draw.pick(
            f"rf[i] = {last} {self.draw.pick('+', '-', '^')} pf[i];",
            f"rf[i] = pf[i] {self.draw.pick('+', '-')} {last} + rf[i];",
            f"rf[i] += {last};",
            f"rf[i] = {last} > pf[i] ? {last} : pf[i];",
            *self.rarely(f"rf[i] = {last} * 3 + pf[i];", f"if (pf[i] % 4) rf[i] += {last};"),
        )
        after = self.draw.pick("", "", "other += rf[i];", "pf[i] ^= rf[i];", "pf[i] += rf[i - 1];")
        return f"{self.loop('i', 'length')} {{ {update} {after} }}"

    def filter(self) -> str:
        keep = self.draw.pick(
            "rf[count++] = pf[i];",
            "rf[++count] += i;",
            "rf[count] = i; count++;",
            "rf[count] = i; rf[count + 1] = pf[i]; count += 2;",
            "rf[2 * count] = i; rf[2 * count + 1] = pf[i]; count++;",
            "rf[count++] = pf[i]; other += i;",
            *self.rarely(
                "rf[count] += i; rf[count + 1] = pf[i]; count++;",
                "rf[count++] = rf[i];",
                "rf[count / 2] += i; count++;",
                "rf[count] += i; if (i % 2) count++;",
                "rf[count] += i; if (i % 2) continue; count++;",
                "count++; rf[count] = rf[count - 1] + i;",
            ),
        )
        otherwise = self.draw.pick(
            "", "", "else pf[i] = count;", *self.rarely("else rf[count] += 1;")
        )
        return f"{self.loop('i', 'length')} {{ if (pf[i] % 3) {{ {keep} }} {otherwise} }}"

    def function(self, name: str) -> str:
        kinds = [*[self.grid] * 3, self.running_scalar, self.running_element, self.filter]
        nest = self.draw.choice(kinds)()
        element = self.draw.pick("unsigned", "unsigned", "unsigned long", "unsigned char")
        lines = [
            f"static void {name}(int n, double *a, double *b, double *c) {{",
            f"typedef {element} T;",
            "enum { SIDE = 120, ROOM = 2 * SIDE * SIDE };",
            f"int m = n + {self.draw.pick('0', '1', '33')}, length = n * n + n % 5;",
            f"int pitch = {self.draw.pick(*['SIDE'] * 6, 'm + 1', 'n / 2')};",
            "T (*data)[SIDE] = malloc(ROOM * sizeof(T));",
            f"T (*r)[SIDE] = data, (*p)[SIDE] = data + {self.draw.pick(*['SIDE'] * 7, '0', '1')};",
            "T *rf = (T *)r, *pf = (T *)p;",
            f"{self.draw.pick('unsigned', 'unsigned long')} sum = 5, other = 0;",
            f"{self.draw.pick('int', 'long', 'unsigned')} count = 2;",
            "for (int i = 0; i < ROOM; i++) rf[i] = (T)(int)a[i % 9973];",
            "#pragma acc data copy(data[0:2 * SIDE])",
            f"#pragma acc kernels\n{{\n{nest}\n}}",
            "for (int i = 0; i < ROOM; i++) b[i % 9973] += rf[i] % 1000003 * (i % 7 + 1);",
            "c[0] = sum % 1000003; c[1] = other % 1000003; c[2] = count;",
            "free(data);\n}\n",
        ]
        return "\n".join(lines)


def main() -> None:
    print_comparisons(read_seeds(__doc__), "chain", lambda seed, name: Chain(seed).function(name))


if __name__ == "__main__":
    main()
