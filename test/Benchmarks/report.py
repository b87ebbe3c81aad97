"""Runs benchmark programs, and writes their times as a table, as JSON and as a chart."""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

import charts

# The first row of each of these counts towards the geometric mean.
SUITE = [
    *["triad", "dot", "jacobi", "stencil", "sgemm", "transpose", "matvec"],
    *["cg", "nbody", "kmeans", "bfs", "hotspot", "srad", "histogram"],
]


@dataclass
class Row:
    """Times are in milliseconds."""

    name: str
    openacc: float
    reference: float
    ceiling: float | None
    in_suite: bool = False
    gcc: float | None = None

    @property
    def ratio(self) -> float:
        return self.openacc / self.reference


def run(program: Path, **settings: str) -> list[Row]:
    done = subprocess.run(
        [program.resolve()],
        env=os.environ | settings,
        stdout=subprocess.PIPE,
        text=True,
        check=False,
    )
    if done.returncode != 0:
        sys.exit(f"report.py: error: {program} ended with status {done.returncode}")
    lines = (line.split("\t") for line in done.stdout.splitlines())
    return [Row(name, float(a), float(b), float(floor) or None) for name, a, b, floor in lines]


def measure(program: Path) -> list[Row]:
    rows = run(program)
    rows[0].in_suite = program.stem in SUITE
    peer = program.with_suffix(".gcc.exe")
    if peer.exists():
        libraries = f"{program.parent.resolve()}:{os.environ.get('LD_LIBRARY_PATH', '')}"
        rows[0].gcc = run(peer, BENCH_GCC="1", LD_LIBRARY_PATH=libraries)[0].openacc
    return rows


def table_line(row: Row) -> str:
    gcc = f"{row.gcc:.4g} ({row.gcc / row.reference:.1f})" if row.gcc else ""
    share = f"{row.ceiling / row.reference:.0%}" if row.ceiling else ""
    cells = [row.name, f"{row.openacc:.4g}", f"{row.reference:.4g}", f"{row.ratio:.2f}", gcc, share]
    return f"| {' | '.join(cells)} |"


def speeds_by_size(rows: list[Row]) -> dict[str, dict[int, float]]:
    speeds: dict[str, dict[int, float]] = {}
    for row in rows:
        if found := re.fullmatch(r"Product of size (\d+): (.*)", row.name):
            size = int(found[1])
            for name, time in (("cuBLAS", row.reference), (found[2], row.openacc)):
                speeds.setdefault(name, {})[size] = 2 * size**3 / time / 1e6
    return speeds


def write(rows: list[Row], gpu: str, directory: Path) -> None:
    suite = [row for row in rows if row.in_suite]
    lines = ["| Benchmark | OpenACC | Reference | Ratio | GCC | Ceiling |", "|---" * 6 + "|"]
    lines += map(table_line, sorted(rows, key=lambda row: not row.in_suite))
    directory.mkdir(parents=True, exist_ok=True)
    if suite:
        mean = statistics.geometric_mean(row.ratio for row in suite)
        title = f"Time over hand-written CUDA on an {gpu}: geometric mean {mean:.2f}"
        lines += ["", title]
        print(title)
        bars = [(row.name, row.ratio, row.gcc and row.gcc / row.reference) for row in suite]
        (directory / "chart.svg").write_text(charts.bars(bars, title))
    if speeds := speeds_by_size(rows):
        title = f"GFLOP/s of a product of square float matrices on an {gpu}"
        (directory / "sizes.svg").write_text(charts.curves(speeds, title))
    (directory / "table.md").write_text("\n".join(lines) + "\n")
    results = {"gpu": gpu, "rows": [asdict(row) for row in rows]}
    (directory / "results.json").write_text(json.dumps(results, indent=1) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suite", action="store_true", help="only print the suite's names")
    parser.add_argument("--into", type=Path, default=Path("results"), help="the output directory")
    parser.add_argument("programs", type=Path, nargs="*")
    given = parser.parse_args()
    if given.suite:
        print(*SUITE)
        return
    query = ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]
    gpu = subprocess.check_output(query, text=True).splitlines()[0]
    rows: list[Row] = []
    for program in sorted(given.programs, key=lambda path: [*SUITE, path.stem].index(path.stem)):
        measured = measure(program)
        print(*map(table_line, measured), sep="\n", flush=True)
        rows += measured
    write(rows, gpu, given.into)


if __name__ == "__main__":
    main()
