"""Builds and runs a batch of cases, and tells which of them fail and why."""

from __future__ import annotations

import dataclasses
import itertools
import os
import re
import resource
import subprocess
from collections.abc import Sequence
from pathlib import Path

from cases import Case, program

HERE = Path(__file__).resolve().parent
SANITIZERS = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
SECONDS_FOR_COMMAND = 1200
PERMITTED_REFUSAL = re.compile(r"data clause|\bcopy(in)?\(")


@dataclasses.dataclass(frozen=True)
class Failure:
    case: Case
    kind: str
    detail: str


def limit_memory() -> None:
    """A wrong extent can make the simulator fill many gigabytes."""
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


def execute(command: Sequence[str | Path], **environment: str) -> tuple[bool, str]:
    """Returns whether the command succeeded, and all that it printed."""
    # AddressSanitizer reserves terabytes of addresses.
    path = Path(command[0])
    is_limited = path.suffix == ".sim" and b"__asan_report" not in path.read_bytes()
    try:
        result = subprocess.run(
            command,
            env={**os.environ, "LC_ALL": "C", **environment},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=SECONDS_FOR_COMMAND,
            preexec_fn=limit_memory if is_limited else None,
        )
    except subprocess.TimeoutExpired:
        return False, f"error: {command[0]} did not end"
    return result.returncode == 0, result.stdout.decode(errors="replace")


def first_error(output: str) -> str:
    found = re.search(r"((runtime )?error|ERROR): .*", output)
    return found[0] if found else output.strip().partition("\n")[0]


class Batch:
    """Cases leave `cases` for `failures` as they fail."""

    def __init__(self, cases: Sequence[Case], source: Path) -> None:
        self.cases, self.source = list(cases), source
        self.serial, self.simulated = source.with_suffix(".serial"), source.with_suffix(".sim")
        self.compiler = "cc" if source.suffix == ".c" else "c++"
        self.digests: dict[int, int] = {}
        self.failures: list[Failure] = []

    def fail(self, seed: int, kind: str, detail: str) -> None:
        self.failures += [Failure(case, kind, detail) for case in self.cases if case.seed == seed]
        self.cases = [case for case in self.cases if case.seed != seed]

    def blame(self, command: Sequence[str | Path], cases: list[Case]) -> dict[int, str]:
        """Compiles, and returns the errors by seed. It halves the cases if no error has a line."""
        written = program(cases, self.digests)
        self.source.write_text(written.text)
        succeeded, output = execute(command)
        if succeeded:
            return {}
        blamed: dict[int, str] = {}
        for line, message in re.findall(rf"{self.source.name}:(\d+):(?:\d+:)? (error: .*)", output):
            if (seed := written.seed_at(int(line))) is not None:
                blamed.setdefault(seed, message)
        if not blamed and len(cases) > 1:
            half = len(cases) // 2
            blamed = self.blame(command, cases[:half]) or self.blame(command, cases[half:])
        return blamed or {case.seed: first_error(output) for case in cases}

    def build(self, command: Sequence[str | Path], kind: str) -> None:
        while self.cases and (
            blamed := self.blame([*command, f"-I{HERE}", self.source], self.cases)
        ):
            for seed, message in blamed.items():
                self.fail(seed, kind, message)

    def run(self, executable: Path, **environment: str) -> dict[int, tuple[str, str]]:
        """Notes the digests, and returns the kind and the message of each failure."""
        _, output = execute([executable], **environment)
        failures = {case.seed: ("did not run", first_error(output)) for case in self.cases}
        start = 0
        for verdict in re.finditer(r"seed (\d+) (?:gives (\d+)|fails: (.*))\n", output):
            seed = int(verdict[1])
            if verdict[2]:
                self.digests[seed] = int(verdict[2])
                failures.pop(seed, None)
            else:
                failures[seed] = (verdict[3], first_error(output[start : verdict.start()]))
            start = verdict.end()
        return failures

    def run_serially(self, sanitizes: bool) -> None:
        """A failure here is the generator's fault."""
        flags = SANITIZERS if sanitizes else []
        self.build(
            [self.compiler, "-w", *flags, "-o", self.serial, "-Wl,--no-as-needed", "-lm"],
            "invalid case",
        )
        if self.cases:
            for seed, (kind, detail) in self.run(
                self.serial, ASAN_OPTIONS="detect_leaks=0"
            ).items():
                self.fail(seed, "invalid case", detail or kind)

    def first_difference(self, seed: int, environment: dict[str, str]) -> str:
        actual, expected = (
            re.findall(r"(?m)^(.*\]) is (\S+)$", execute([executable, str(seed)], **environment)[1])
            for executable in (self.simulated, self.serial)
        )
        for found, wanted in itertools.zip_longest(actual, expected, fillvalue=("", "missing")):
            if found != wanted:
                return f"{wanted[0]} is {found[1]}, not {wanted[1]}"
        return "only after the cases before it"

    def simulate(self, tools: Path, flags: Sequence[str]) -> None:
        driver = tools / f"acc2cuda-{self.compiler}"
        self.build([driver, "-acc=sim", *flags, "-o", self.simulated], "not compiled")
        for order in ("forward", "reverse"):
            environment = {"ACC_DEVICE_TYPE": "nvidia", "ACC2CUDA_SIM_ORDER": order}
            failures = self.run(self.simulated, **environment) if self.cases else {}
            for seed, (kind, detail) in failures.items():
                if kind == "wrong result":
                    detail = self.first_difference(seed, environment)
                self.fail(seed, kind, detail)

    def translate(self, tools: Path, output: Path) -> None:
        self.build([tools / "acc2cuda", "-o", output], "not compiled")

    def take_fallbacks(self) -> list[Case]:
        """Withdraws the failures that are permitted refusals, and returns their fallbacks."""
        fallbacks = {
            failure: Case(failure.case.seed, failure.case.fallback)
            for failure in self.failures
            if failure.case.fallback and PERMITTED_REFUSAL.search(failure.detail)
        }
        self.failures = [failure for failure in self.failures if failure not in fallbacks]
        return list(fallbacks.values())
