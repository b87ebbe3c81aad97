"""Compares seeded random programs on the simulator with their serial builds, and lists failures.

The generators take turns: a seed belongs to one of those chosen, and with that generator it always
gives the same case. The serial build is by plain cc or c++, which ignore the directives.
"""

from __future__ import annotations

import argparse
import collections
import concurrent.futures
import dataclasses
import functools
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import random_loops
from batches import HERE, Batch, Failure
from cases import Case, program
from random_closures import closures
from random_members import members
from random_objects import objects
from random_pointers import pointers
from random_reductions import reductions
from respelling import respelled

GENERATORS: dict[str, tuple[Callable[[int], Case], str]] = {
    "integers": (random_loops.integers, ".c"),
    "accesses": (random_loops.accesses, ".c"),
    "pointers": (pointers, ".c"),
    "reductions": (reductions, ".c"),
    "members": (members, ".c"),
    "objects": (objects, ".cpp"),
    "closures": (closures, ".cpp"),
}
PACK_RULE = """
cases: $(patsubst %.cu,%.checked,$(wildcard tests/random-*.cu))
\t@echo "$$(cat $(^:.checked=.log) | grep -c '^seed [0-9]* gives') cases matched"
"""


@dataclasses.dataclass
class Outcome:
    generator: str
    matched: int = 0
    fallbacks: int = 0
    failures: list[Failure] = dataclasses.field(default_factory=list)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("tools", type=Path, help="the directory that holds acc2cuda and its drivers")
    add("--generators", nargs="+", choices=GENERATORS, default=list(GENERATORS))
    add("--first", type=int, default=0, help="the first seed")
    add("--count", type=int, default=600, help="the number of cases in all")
    add("--jobs", type=int, default=1)
    add("--batch", type=int, default=150, help="the most cases in a file")
    add("--flag", action="append", default=[], help="for the driver, as in --flag=-gpu=noopt")
    add("--sanitize", action="store_true", help="check the serial build for undefined behaviour")
    add("--plain", action="store_true", help="do not respell with macros and comments")
    add("--keep", type=Path, help="write each failing case into this directory")
    add("--pack", type=Path, help="write the cases that pass into this pack, for `make -k cases`")
    return parser.parse_args()


def save(generator: str, batch: Batch, directory: Path) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    shutil.copy(HERE / "cases.h", directory)
    for failure in batch.failures:
        path = directory / f"{generator}-{failure.case.seed}{batch.source.suffix}"
        text = program([failure.case], batch.digests).text
        path.write_text(f"// {failure.kind}: {failure.detail}\n{text}")


def check(options: argparse.Namespace, work: tuple[str, range]) -> Outcome:
    generator, seeds = work
    generate, suffix = GENERATORS[generator]
    cases = [generate(seed) if options.plain else respelled(generate(seed)) for seed in seeds]
    outcome = Outcome(generator)
    name = f"{generator}-{seeds[0]}"
    with tempfile.TemporaryDirectory() as scratch:
        while cases:
            batch = Batch(cases, Path(scratch, name + suffix))
            batch.run_serially(options.sanitize)
            batch.simulate(options.tools, options.flag)
            if options.pack:
                batch.translate(options.tools, options.pack / "tests" / f"random-{name}.cu")
            cases = batch.take_fallbacks()
            if options.keep:
                save(generator, batch, options.keep)
            outcome.matched += len(batch.cases)
            outcome.fallbacks += len(cases)
            outcome.failures += batch.failures
            name += "-fallback"
    return outcome


def start_pack(pack: Path) -> None:
    """Adds to a pack from tools/pack-gpu.sh, or makes one that has only these tests."""
    root = HERE.parent.parent
    (pack / "tests").mkdir(parents=True, exist_ok=True)
    shutil.copy(HERE / "cases.h", pack / "tests")
    rules = (root / "test/gpu.mk").read_text()
    (pack / "Makefile").write_text(rules + PACK_RULE)
    for directory in (root / "include", root / "lib/Runtime"):
        if not (pack / directory.name).exists():
            shutil.copytree(directory, pack / directory.name)


def main() -> int:
    options = read_options()
    if options.pack:
        start_pack(options.pack)
    seeds = range(options.first, options.first + options.count)
    work = []
    for turn, generator in enumerate(options.generators):
        own = seeds[turn :: len(options.generators)]
        work += [(generator, own[i : i + options.batch]) for i in range(0, len(own), options.batch)]
    totals: collections.Counter[str] = collections.Counter()
    with concurrent.futures.ProcessPoolExecutor(options.jobs) as pool:
        work.sort(key=lambda item: item[1][0])
        for outcome in pool.map(functools.partial(check, options), work):
            for failure in sorted(outcome.failures, key=lambda failure: failure.case.seed):
                where = f"{outcome.generator} {failure.case.seed}"
                print(f"{where}: {failure.kind}: {failure.detail}".rstrip(": "), flush=True)
            totals.update(matched=outcome.matched, failed=len(outcome.failures))
            totals.update(fallbacks=outcome.fallbacks)
    print(
        f"{totals['matched']} matched, {totals['failed']} failed; "
        f"{totals['fallbacks']} were retried after a permitted refusal"
    )
    return 1 if totals["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
