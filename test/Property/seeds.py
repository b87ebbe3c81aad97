"""The command line that both generators have."""

import argparse


def read_seeds(description: str | None) -> range:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("first", type=int, help="the seed of the first nest")
    parser.add_argument("count", type=int, help="the number of nests")
    given = parser.parse_args()
    return range(given.first, given.first + given.count)
