#!/usr/bin/env bash
# Runs each benchmark beside its hand-written CUDA, checks both and prints the ratios.
# Arguments name the benchmarks to run (default: all). The table, the JSON and the charts go to
# build/gpu/results. With OFFLOAD_GCC=gcc-12 or the like, GCC's offloading is timed too.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"

if ! nvidia-smi -L >/dev/null 2>&1; then
  echo "bench.sh: error: there is no GPU; tools/pack-gpu.sh prepares a run on another machine" >&2
  exit 1
fi
"$root/tools/build.sh"
"$root/tools/pack-gpu.sh" >/dev/null
make --no-print-directory -C "$root/build/gpu" -j "$(nproc)" bench ${1:+"BENCHMARKS=$*"}
