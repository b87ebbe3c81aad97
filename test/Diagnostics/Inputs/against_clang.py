"""Puts every clause on every directive, and compares acc2cuda's verdicts with Clang's."""

import itertools
import pathlib
import re
import subprocess
import sys

COMPUTE = ["parallel", "kernels", "serial"]
DIRECTIVES = {
    **{name: name for name in COMPUTE},
    **{f"{name} loop": f"{name} loop" for name in COMPUTE},
    "loop": "loop",
    "data": "data copy(y)",
    "enter data": "enter data copyin(y)",
    "exit data": "exit data delete(y)",
    "update": "update self(y)",
    "host_data": "host_data use_device(y)",
    "set": "set default_async(1)",
    **{name: name for name in ["init", "shutdown", "wait(1)"]},
}
WITH_VARIABLE = (
    "copy copyin copyout create present delete device host private firstprivate no_create"
)
CLAUSES = [
    *(f"{name}(x)" for name in WITH_VARIABLE.split()),
    *(f"{name}(p)" for name in ["deviceptr", "attach", "detach"]),
    *(
        f"{name}(1)"
        for name in ["if", "num_gangs", "num_workers", "vector_length", "collapse", "tile"]
    ),
    *["gang", "worker", "vector", "seq", "auto", "independent", "finalize", "if_present"],
    *["async", "wait", "default(present)", "reduction(+:x)", "device_type(nvidia)"],
    *["use_device(p)", "device_num(0)", "link(x)", "nohost"],
]


def refused_lines(command):
    errors = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    found = re.findall(r":(\d+):\d+: error: (.*)", errors)
    return {int(line) for line, message in found if "not supported yet" not in message}


def main():
    path = pathlib.Path(sys.argv[1])
    lines = ["void f(int x, int y, int *p) {"]
    for directive, clause in itertools.product(DIRECTIVES.values(), CLAUSES):
        lines += ["#pragma acc kernels"] if directive == "loop" else []
        lines += ["{", f"#pragma acc {directive} {clause}", "for (int i = 0; i < 1; i++) {} }"]
    path.write_text("\n".join([*lines, "}\n"]))
    ours = refused_lines(["acc2cuda", path, "--strict", "-o", "-", "--", "-ferror-limit=0"])
    theirs = refused_lines(["clang", "-fopenacc", "-fsyntax-only", "-ferror-limit=0", path])
    for line in sorted(ours ^ theirs):
        print("we refuse" if line in ours else "Clang refuses", lines[line - 1])
    print(f"{len(DIRECTIVES) * len(CLAUSES)} pairs, {len(ours ^ theirs)} differ")


main()
