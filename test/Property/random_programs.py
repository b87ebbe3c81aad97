"""Prints a C program of random loop nests, each compared on the device and on the host.

The nests carry dependences, alias their arrays, and ask for arbitrary levels and placements. No
loop is declared independent, so the serial result is the only right one.
"""

import random

from seeds import print_comparisons, read_seeds

ARRAYS = ["p", "q", "r"]
SCALARS = ["t", "u", "sum", "top", "flag", "at"]
INDICES = ["i", "j", "k"]


class Nest:
    """One test case. Every value stays a small whole number, so that any order of sums is exact."""

    def __init__(self, seed: int) -> None:
        self.draw = random.Random(seed)
        # Tidy nests mostly use the element that belongs to the iteration, and so run in parallel.
        self.tidiness = self.draw.choice([0.3, 0.8, 0.95, 1.0])
        self.locals = 0

    def chance(self, probability: float) -> bool:
        return self.draw.random() < probability

    def subscript(self, indices: list[str]) -> str:
        own = indices[0] if indices else "0"
        for index in indices[1:]:
            own = f"({own}) * pitch + {index}"
        if self.chance(self.tidiness):
            return own
        one, other = (self.draw.choice([*indices, "n", "2"]) for _ in range(2))
        return self.draw.choice(
            [
                *(f"{own} {offset}" for offset in ["+ 1", "- 1", "+ pitch", "- n", "+ shift"]),
                f"{one} * n + {other}",
                f"{one} * (n + 1) - {other}",
                f"2 * {one} + 1",
                f"{one} / 2 + {other} % 3",
                f"n - {one}",
                f"({one} > 0 ? {one} - 1 : 0)",
                f"{one} + at",
            ]
        )

    def element(self, indices: list[str]) -> str:
        return f"{self.draw.choice(ARRAYS)}[{self.subscript(indices)}]"

    def value(self, indices: list[str], names: list[str]) -> str:
        terms = [self.element(indices), self.draw.choice([*indices, *names, "1"])]
        if self.chance(0.5):
            terms.append(self.element(indices))
        if not self.chance(self.tidiness):
            terms.append(self.draw.choice(SCALARS))
        return f"fmod({' + '.join(terms)}, 17)"

    def condition(self, indices: list[str]) -> str:
        index = self.draw.choice([*indices, "n"])
        return self.draw.choice(
            [f"{self.element(indices)} > 3", f"{index} % 3 == 1", f"{index} > 2 && {index} < n - 1"]
        )

    def directive(self) -> str:
        if self.chance(0.5):
            return ""
        levels = [level for level in ["gang", "worker", "vector"] if self.chance(0.4)]
        sizes = ["", "", "", "(2)", "(5)", "(32)", "(n + 1)"]
        clauses = " ".join(level + self.draw.choice(sizes) for level in levels)
        return f"#pragma acc loop {'seq' if self.chance(0.1) else 'auto ' + clauses}\n"

    def loop(self, indices: list[str], names: list[str]) -> str:
        index = INDICES[len(indices)]
        first = self.draw.choice(["0", "0", "0", "1", *indices])
        limit = self.draw.choice(["n", "n", "n", "n - 1", "3", "18", *indices])
        start = self.draw.choice(["int ", ""]) + index
        header = self.draw.choice(
            [
                *[f"{start} = {first}; {index} < {limit}; {index}++"] * 4,
                f"{start} = {first}; {index} <= {limit}; {index} += 2",
                f"{start} = {limit}; {index} > {first}; {index}--",
            ]
        )
        return f"{self.directive()}for ({header}) {self.block([*indices, index], names)}"

    def statement(self, indices: list[str], names: list[str]) -> str:
        """May add a variable to `names`, for the statements after it."""
        if len(indices) < len(INDICES) and self.chance([0.8, 0.5, 0.2][len(indices)]):
            return self.loop(indices, names)
        value = self.value(indices, names)
        kind = self.draw.randrange(16)
        if kind < 2:
            self.locals += 1
            names.append(f"v{self.locals}")
            return f"double {names[-1]} = {value};"
        if kind < 4:
            names.append(self.draw.choice(["t", "u"]))
            return f"{names[-1]} = {value};"
        if kind < 6:
            other = f" else {self.block(indices, names)}" if self.chance(0.3) else ""
            return f"if ({self.condition(indices)}) {self.block(indices, names)}{other}"
        if kind < 7 and indices:
            return f"if ({self.condition(indices)}) {self.draw.choice(['continue', 'break'])};"
        if kind < 11:
            updates = [
                f"sum += {value};",
                f"top = fmax(top, {value});",
                f"{self.draw.choice([*names, 'sum'])} += {self.element(indices)};",
                f"if ({self.condition(indices)}) flag = 1;",
                f"at = ({self.draw.choice([*indices, 'at'])} + 1) % 5;",
            ]
            return self.draw.choice(updates)
        return f"{self.element(indices)} = {value};"

    def block(self, indices: list[str], names: list[str]) -> str:
        visible = list(names)
        count = self.draw.choice([1, 1, 2, 3])
        return "{\n" + "".join(self.statement(indices, visible) + "\n" for _ in range(count)) + "}"

    def hints(self) -> str:
        clauses = ["sharedRO", "sharedRW", "sharedRW", "texture", "constant", "registerRW"]
        element = self.draw.choice(["[i]", "[(i) * pitch + j]"])
        chosen = [
            f"{clause}({array}{element if clause == 'registerRW' else ''})"
            for array in ARRAYS
            for clause in self.draw.sample(clauses, self.draw.choice([0, 1, 1, 2]))
        ]
        return f"#pragma openarc cuda {' '.join(chosen)}" if self.chance(0.5) else ""

    def function(self, name: str) -> str:
        bases = "abc" if self.chance(0.7) else [self.draw.choice("ab") for _ in ARRAYS]
        pointers = [
            f"*{array} = {base} + {self.draw.choice([600, 600, 601, 640])}"
            for array, base in zip(ARRAYS, bases, strict=True)
        ]
        construct = self.draw.choice(["kernels"] * 4 + ["parallel", "kernels num_gangs(3)"])
        stored = [f"c[{place}] = {s};" for place, s in enumerate(SCALARS + INDICES)]
        lines = [
            f"static void {name}(int n, double *a, double *b, double *c) {{",
            "n %= 23;",
            f"double {', '.join(pointers)}, t = 1, u = 2, sum = 3, top = 4;",
            f"int pitch = {self.draw.choice(['23', '23', 'n'])};",
            "int flag = 0, at = 0, i = 0, j = 0, k = 0;",
            f"int shift = {self.draw.choice(['0', '1', '-2', 'n', '900'])};",
            "#pragma acc data copy(a[0:CAPACITY], b[0:CAPACITY], c[0:CAPACITY])",
            f"#pragma acc {construct}",
            self.hints(),
            self.block([], []),
            *(line for line in stored if self.chance(0.4)),
            "}\n",
        ]
        return "\n".join(lines)


def main() -> None:
    seeds = read_seeds(__doc__)
    print_comparisons(seeds, "nest", lambda seed, name: Nest(seed).function(name))


if __name__ == "__main__":
    main()
