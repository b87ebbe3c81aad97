#!/usr/bin/env bash
# Installs what is missing and builds acc2cuda into build/. Arguments go to CMake.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"

if [[ ! -f $root/build/build.ninja || $# -gt 0 ]]; then
  cmake -S "$root" -B "$root/build" -G Ninja --log-level=WARNING -DCMAKE_PREFIX_PATH="$llvm" \
    -DCMAKE_C_COMPILER="$llvm/bin/clang" -DCMAKE_CXX_COMPILER="$llvm/bin/clang++" "$@" >&2
fi
cmake --build "$root/build" >&2
