#!/usr/bin/env bash
# run.sh [FILE] [ARGS]
# Builds acc2cuda, then translates, builds and runs FILE (default: the Jacobi example).
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"

source=${1:-$root/docs/examples/jacobi-3-data.c}
(($# == 0)) || shift
"$root/tools/build.sh"

bin=$root/build/bin
name=$(basename "$source")
program=$root/build/run/${name%.*}
mkdir -p "$root/build/run"
"$bin/acc2cuda" -Minfo=accel "$source" -o "$program.cu"
echo "The CUDA is in $program.cu" >&2
"$bin/acc2cuda-c++" -O2 "$program.cu" -o "$program"

if ! nvidia-smi -L >/dev/null 2>&1; then
  echo "There is no GPU, so the kernels run on the simulator." >&2
  program=$program.sim
  "$bin/acc2cuda-c++" -acc=sim -O2 "${program%.sim}.cu" -o "$program"
fi
exec "$program" "$@"
