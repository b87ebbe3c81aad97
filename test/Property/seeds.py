"""The command line of the generators, and the program that they print."""

import argparse
from collections.abc import Callable


def read_seeds(description: str | None) -> range:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("first", type=int, help="the seed of the first nest")
    parser.add_argument("count", type=int, help="the number of nests")
    given = parser.parse_args()
    return range(given.first, given.first + given.count)


def print_comparisons(seeds: range, stem: str, function: Callable[[int, str], str]) -> None:
    """Prints a program that compares one function for each seed with its serial run."""
    print('#include "check.h"\n#include <math.h>\n')
    for seed in seeds:
        print(function(seed, f"{stem}{seed}"))
    print("int main(void) {", *(f"COMPARE({stem}{seed});" for seed in seeds), sep="\n")
    print("return finish();\n}")
