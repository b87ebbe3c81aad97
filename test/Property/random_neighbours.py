"""Prints a C program of random light regions that directly follow each other.

Each region is right by itself. Its arrays are present or not, and two pointers may overlap.
"""

from cases import Dice
from seeds import print_comparisons, read_seeds

ARRAYS = ["p", "q", "r", "s"]
TOTALS = ["sum", "other"]


class Neighbours:
    def __init__(self, seed: int) -> None:
        self.draw = Dice(seed)
        self.is_square = self.draw.random() < 0.3
        self.overlaps = self.draw.random() < 0.25

    def header(self) -> tuple[str, str]:
        """The loops, and the position of their iteration."""
        index = self.draw.pick("i", "i", "k")
        start = self.draw.pick(f"int {index}", f"int {index}", index)
        limit = self.draw.pick(*["n"] * 7, "n - 1")
        outer = f"for ({start} = 0; {index} < {limit}; {index}++)"
        if self.is_square:
            return f"{outer} for (int j = 0; j < 7; j++)", f"{index} * pitch + j"
        return outer, index

    def region(self) -> str:
        loops, at = self.header()
        target, *sources = self.draw.sample(ARRAYS, 3)
        total, spare = self.draw.sample(TOTALS, 2)
        terms = [f"{name}[{at}{self.draw.pick(*[''] * 8, ' + 1')}]" for name in sources]
        value = f"{terms[0]} * 3u + {terms[1]} + {self.draw.pick('step', 'step', 'ROOM', spare)}"
        reduces = self.draw.random() < 0.25
        store = f"{total} += t;" if reduces else f"{target}[{at}] {self.draw.pick('=', '+=')} t;"
        used = sources if reduces else [target, *sources]
        named = [] if self.overlaps else self.draw.sample(used, self.draw.randint(0, 2))
        clauses = [f"copy({name}[0:ROOM])" for name in named]
        if self.overlaps or self.draw.random() < 0.4:
            construct = "kernels"
        else:
            construct = "parallel loop" + (f" reduction(+:{total})" if reduces else "")
        return f"#pragma acc {construct} {' '.join(clauses)}\n{loops} {{ T t = {value}; {store} }}"

    def function(self, name: str) -> str:
        absent = (
            [] if self.overlaps else self.draw.sample(ARRAYS, self.draw.choice([0, 0, 0, 1, 4]))
        )
        present = [f"copy({array}[0:ROOM])" for array in ARRAYS if array not in absent]
        if self.overlaps:
            present = ["copy(data[0:4 * ROOM])"]
        shift = self.draw.pick("0", "1") if self.overlaps else "3 * ROOM"
        lines = [
            f"static void {name}(int n, double *a, double *b, double *c) {{",
            "typedef unsigned T;",
            "enum { ROOM = 600 };",
            "T *data = malloc(4 * ROOM * sizeof(T));",
            f"T *p = data, *q = data + ROOM, *r = data + 2 * ROOM, *s = data + {shift};",
            "T sum = 1, other = 2;",
            "int i, k, pitch = 7 + n % 2;",
            "for (int e = 0; e < 4 * ROOM; e++) data[e] = (T)(int)a[e];",
            f"#pragma acc data {' '.join(present)}" if present else "",
            "for (int step = 0; step < 2; step++) {",
            *(self.region() for _ in range(self.draw.randint(2, 4))),
            "}",
            "for (int e = 0; e < 4 * ROOM; e++) b[e] = data[e];",
            "c[0] = sum, c[1] = other;",
            "free(data);\n}\n",
        ]
        return "\n".join(lines)


def main() -> None:
    seeds = read_seeds(__doc__)
    print_comparisons(seeds, "neighbours", lambda seed, name: Neighbours(seed).function(name))


if __name__ == "__main__":
    main()
