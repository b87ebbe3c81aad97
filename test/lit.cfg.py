# ruff: noqa: F821
"""Configures lit. Every file with a RUN line below this directory is a test."""

import os

import lit.formats

here = os.path.dirname(__file__)

config.name = "acc2cuda"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".test"]
config.excludes = ["Benchmarks", "Fuzz", "Gpu", "Inputs"]
config.test_source_root = here
config.test_exec_root = os.path.join(config.build_dir, "test")
config.environment["PATH"] = os.pathsep.join(
    [os.path.join(config.build_dir, "bin"), *config.tool_dirs, os.environ["PATH"]]
)
config.substitutions += [
    ("%execute", os.path.join(here, "execute.sh")),
    ("%verify", "acc2cuda %s -o /dev/null -- -Xclang -verify"),
    ("%opt", "acc2cuda %s --emit-ir -o - | acc2cuda-opt"),
    ("%examples", os.path.join(here, "..", "docs", "examples")),
    ("%checks", os.path.join(here, "Execution")),
    ("%build", config.build_dir),
]
config.recursiveExpansionLimit = 2
