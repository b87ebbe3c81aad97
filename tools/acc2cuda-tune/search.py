"""Times variants until the budget is spent, and keeps the best setting of each kernel."""

from __future__ import annotations

import json
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from programs import Compiler, Failure, Run, run
from space import Kernel, Variant, schedule_text, take_variants

CORES = len(os.sched_getaffinity(0))


class Clock:
    def __init__(self, budget: float | None) -> None:
        self.start = time.monotonic()
        self.budget = budget

    def spent(self) -> float:
        return time.monotonic() - self.start

    def left(self) -> float:
        # Popen cannot wait for ever with a number.
        return (self.budget or 1e6) - self.spent()

    def say(self, text: str) -> None:
        print(f"[{self.spent():4.0f} s] {text}", file=sys.stderr, flush=True)


class Workshop:
    """Builds the default program and its variants, in one directory."""

    def __init__(self, compiler: Compiler, directory: Path, clock: Clock) -> None:
        self.compiler, self.directory, self.clock = compiler, directory, clock
        self.built = 0
        clock.say("building the default")
        try:
            listing = compiler.build(directory / "default", "--list-knobs", clock.left())
        except Failure as failure:
            raise Failure(f"the program was not built: {failure}") from None
        self.build_seconds = clock.spent()
        # A header's kernels are listed for each file that has them.
        found = (Kernel(json.loads(line)) for line in listing.splitlines() if line.startswith("{"))
        self.kernels = list({kernel.label: kernel for kernel in found}.values())

    def build(self, variants: list[Variant]) -> dict[Path, Variant]:
        def build_one(program: Path, variant: Variant) -> bool:
            schedule = program.with_suffix(".json")
            schedule.write_text(schedule_text(self.kernels, variant))
            try:
                self.compiler.build(program, f"--schedule={schedule}", self.clock.left())
            except Failure as failure:
                self.clock.say(f"{program.name} was not built: {failure}")
            return program.exists()

        first, self.built = self.built + 1, self.built + len(variants)
        programs = [self.directory / f"variant-{number}" for number in range(first, self.built + 1)]
        self.clock.say(f"building {len(variants)} more")
        with ThreadPoolExecutor(CORES) as pool:
            outcomes = list(pool.map(build_one, programs, variants))
        return {
            program: variant for program, variant, ok in zip(programs, variants, outcomes) if ok
        }


class Trial:
    """Runs programs, and gives each kernel its times."""

    def __init__(
        self,
        default: Path,
        kernels: list[Kernel],
        arguments: list[str],
        tolerance: float | None,
        clock: Clock,
    ) -> None:
        self.default, self.arguments, self.tolerance, self.clock = (
            default,
            arguments,
            tolerance,
            clock,
        )
        clock.say("running the default twice")
        try:
            self.first, second = (run(default, arguments, clock.left()) for _ in range(2))
        except Failure as failure:
            raise Failure(f"the program failed: {failure}") from None
        self.run_seconds = second.wall_seconds
        self.kernels = [kernel for kernel in kernels if kernel.label in self.first.seconds]
        clock.say(f"{len(self.kernels)} kernels to tune on {self.first.device}")
        self.unsteady = self.first.differences(second, tolerance)
        for name in sorted({name for name, _ in self.unsteady}):
            clock.say(f"warning: {name} differs from run to run, so it cannot be checked")
        if self.kernels and len(self.unsteady) >= len(self.first.results):
            raise Failure("no result can be checked; fix the program's input, or raise --tolerance")
        self.record({}, self.first)
        self.record({}, second)

    def record(self, variant: Variant, outcome: Run) -> None:
        for kernel in self.kernels:
            if kernel.label in outcome.seconds:
                kernel.samples.setdefault(variant.get(kernel.label, ()), []).append(
                    outcome.seconds[kernel.label]
                )

    def has_time(self, runs: int, seconds: float = 0) -> bool:
        return self.clock.left() > 1.3 * (runs * self.run_seconds + seconds)

    def measure(self, program: Path, variant: Variant) -> bool:
        try:
            outcome = run(
                program, self.arguments, min(self.clock.left(), 5 * self.run_seconds + 10)
            )
            if wrong := self.first.differences(outcome, self.tolerance) - self.unsteady:
                raise Failure(f"{min(wrong)[0]} has another value")
        except Failure as failure:
            self.clock.say(f"{program.name} is rejected: {failure}")
            return False
        self.record(variant, outcome)
        faster = sum(bool(kernel.best()) for kernel in self.kernels)
        self.clock.say(
            f"{program.name} has run; {faster} of {len(self.kernels)} kernels are faster so far"
        )
        return True

    def winners(self) -> Variant:
        return {kernel.label: kernel.best() for kernel in self.kernels if kernel.best()}


def search(workshop: Workshop, trial: Trial) -> Variant:
    """Later variants combine the changes that have paid. The result is then timed as a whole."""
    ending, build_seconds = 4, workshop.build_seconds
    while trial.has_time(ending + 1, build_seconds + workshop.build_seconds):
        spare = trial.clock.left() / 1.3 - build_seconds - workshop.build_seconds
        variants = take_variants(
            trial.kernels, min(CORES, max(1, int(spare / trial.run_seconds) - ending))
        )
        if not variants:
            break
        start = trial.clock.spent()
        programs = workshop.build(variants)
        build_seconds = trial.clock.spent() - start
        for program, variant in programs.items():
            if trial.has_time(ending + 1, workshop.build_seconds):
                trial.measure(program, variant)
    chosen = trial.winners()
    # The least of many samples was partly lucky, so the winners start afresh.
    for kernel in trial.kernels:
        kernel.samples = {(): kernel.samples[()]}
    for program in workshop.build([chosen]) if chosen else ():
        for each, variant in [(program, chosen), (trial.default, {}), (program, chosen)]:
            if trial.has_time(1) and not trial.measure(each, variant):
                return {}
    return trial.winners()


def time_prepared(programs: dict[Path, Variant], trial: Trial) -> Variant:
    """Nothing can be built here, so a winner counts once its own variant has won again."""
    passed = {}
    for program, variant in programs.items():
        wanted = any(variant.get(kernel.label) for kernel in trial.kernels)
        if (
            wanted
            and trial.has_time(1 + len(set(trial.winners().values())))
            and trial.measure(program, variant)
        ):
            passed[program] = variant
    confirmed: Variant = {}
    for program, variant in passed.items():
        own = {
            label: setting
            for label, setting in trial.winners().items()
            if variant.get(label) == setting
        }
        if own and trial.has_time(1) and trial.measure(program, variant):
            confirmed |= own
    return {
        kernel.label: confirmed[kernel.label]
        for kernel in trial.kernels
        if kernel.label in confirmed and kernel.is_gain(confirmed[kernel.label])
    }
