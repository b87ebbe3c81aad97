"""Builds a variant of the user's program, and runs it."""

from __future__ import annotations

import contextlib
import json
import os
import signal
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from space import label_of

# By the size of a number. The order of a sum may change with the schedule.
TOLERANCES = {4: 1e-5, 8: 1e-11}


class Failure(Exception):
    """A build or a run has failed, or has run out of time."""


def execute(command: list[str], seconds: float | None, **variables: str) -> str:
    """Returns the standard output."""
    with subprocess.Popen(
        command,
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            output, errors = process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            raise Failure("it ran out of time") from None
        finally:
            # A compiler has children of its own.
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    if process.returncode != 0:
        last_lines = "".join("\n  " + line for line in errors.splitlines()[-10:])
        raise Failure(f"it ended with status {process.returncode}{last_lines}")
    return output


@dataclass
class Compiler:
    driver: Path
    arguments: list[str]

    def build(self, program: Path, option: str, seconds: float | None) -> str:
        return execute([str(self.driver), *self.arguments, option, "-o", str(program)], seconds)


@dataclass
class Run:
    device: str
    wall_seconds: float
    # Of one launch, by the kernel's label.
    seconds: dict[str, float]
    # What the first runs of each region left in each variable.
    results: dict[tuple[str, int], dict[str, Any]]

    def differences(self, other: Run, tolerance: float | None) -> set[tuple[str, int]]:
        def agree(ours: dict[str, Any], theirs: dict[str, Any]) -> bool:
            limit = TOLERANCES[ours["precision"]] if tolerance is None else tolerance
            return ours["hash"] == theirs["hash"] and all(
                a == b or (None not in a + b and abs(a[0] - b[0]) <= limit * a[1])
                for a, b in zip(ours["sums"], theirs["sums"])
            )

        shared = self.results.keys() & other.results.keys()
        unshared = self.results.keys() ^ other.results.keys()
        return unshared | {
            key for key in shared if not agree(self.results[key], other.results[key])
        }


def run(program: Path, arguments: list[str], seconds: float) -> Run:
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        profile = Path(scratch, "profile.json")
        execute(
            [str(program.resolve()), *arguments],
            seconds,
            ACC_DEVICE_TYPE="nvidia",
            ACC2CUDA_TIME=str(profile),
            ACC2CUDA_CHECK="digest,runs=2",
        )
        if not profile.exists():
            raise Failure("it left no profile, so it ran no region or did not end through exit")
        stored = json.loads(profile.read_text(errors="replace"))
    totals: dict[str, float] = defaultdict(float)
    launches: Counter[str] = Counter()
    seen: Counter[str] = Counter()
    results = {}
    for site in stored["sites"]:
        for kernel in site["kernels"]:
            label = label_of(Path(site["file"]).name, kernel["name"].removesuffix("_aliased"))
            totals[label] += kernel["seconds"]
            launches[label] += kernel["launches"]
        for result in site["results"]:
            name = f"'{result['name']}' at {site['file']}:{site['line']}"
            seen[name] += 1
            results[name, seen[name]] = result
    each = {label: total / launches[label] for label, total in totals.items()}
    return Run(stored["device"], time.monotonic() - start, each, results)
