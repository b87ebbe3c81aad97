"""A generated case, the dice that make it, and the program that holds a batch of cases."""

from __future__ import annotations

import dataclasses
import random
from collections.abc import Mapping, Sequence
from typing import TypeVar

Item = TypeVar("Item")
PLACES = ["OnHeap", "BeforeGuardPage", "AfterGuardPage", "AfterNeighbour"]


class Dice(random.Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def pick(self, *choices: Item) -> Item:
        return self.choice(choices)

    def weighted(self, weights: Mapping[Item, float]) -> Item:
        return self.choices(list(weights), list(weights.values()))[0]


@dataclasses.dataclass(frozen=True)
class Case:
    """The text defines `void run@(void)`. Each `@` makes a name unique in its batch."""

    seed: int
    text: str
    # The compiler may ask for a clause where no safe extent exists. It then gets this text.
    fallback: str | None = None


def new_array(element: str, name: str, place: str, first: str, count: str, fill: str) -> str:
    """Declares a pointer to an array of cases.h. `fill` is its salt and its limit."""
    kind = "Real" if element in ("float", "double") else "Whole"
    arguments = f"{place}, {kind}, sizeof({element}), {first}, {count}, {fill}"
    return f"{element} *{name} = ({element} *)newArray({arguments});"


@dataclasses.dataclass(frozen=True)
class Program:
    text: str
    lines: dict[int, range]

    def seed_at(self, line: int) -> int | None:
        return next((seed for seed, lines in self.lines.items() if line in lines), None)


def program(cases: Sequence[Case], digests: Mapping[int, int]) -> Program:
    parts = ['#include "cases.h"\n#include <math.h>\n']
    lines = {}
    line = 3
    for case in cases:
        parts.append(f"\n// Seed {case.seed}\n{case.text.replace('@', f'_{case.seed}')}\n")
        lines[case.seed] = range(line, line + parts[-1].count("\n"))
        line = lines[case.seed].stop
    parts.append("\nint main(int argc, char **argv) {\nstatic const struct Case cases[] = {\n")
    parts += [f"{{{c.seed}, run_{c.seed}, {digests.get(c.seed, 0)}ULL}},\n" for c in cases]
    parts.append(f"}};\nreturn runCases(cases, {len(cases)}, argc > 1 ? argv[1] : 0);\n}}\n")
    return Program("".join(parts), lines)
