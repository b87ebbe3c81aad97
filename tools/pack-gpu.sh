#!/usr/bin/env bash
# Translates the execution tests and the benchmarks into DIR (default: build/gpu), together with
# the runtime's source and a Makefile. DIR then works on a machine that has nvcc and no LLVM.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
pack=${1:-$root/build/gpu}
translator=$root/build/bin/acc2cuda

if [[ -n $(ls -A "$pack" 2>/dev/null) && ! -f $pack/Runtime/Device.h ]]; then
  echo "pack-gpu.sh: error: '$pack' is neither empty nor an earlier pack" >&2
  exit 1
fi
[[ -x $translator ]] || "$root/tools/build.sh"
rm -rf "$pack"/{include,Runtime,tests,gpu,benchmarks}
mkdir -p "$pack"/{tests,gpu,benchmarks}
cp -R "$root/include" "$root/lib/Runtime" "$pack"
cp "$root/test/gpu.mk" "$pack/Makefile"
cp "$root"/test/Execution/*.h "$pack/tests"
cp "$root"/test/Benchmarks/*.{h,cu,py} "$pack/benchmarks"

# Each copy is translated in place, so that it finds its headers in the pack.
translate() {
  local source=$1 output=$2 copy
  copy=$(dirname "$output")/$(basename "$source")
  shift 2
  cp "$source" "$copy"
  "$translator" "$copy" -o "$output" "$@"
}

shopt -s nullglob
for source in "$root"/test/Execution/*.{c,cpp} "$root"/docs/examples/*.{c,cpp}; do
  name=$(basename "${source%.*}")
  translate "$source" "$pack/tests/$name.cu"
  translate "$source" "$pack/tests/$name-O0.cu" -O0
done
cp "$root"/test/Gpu/*.{h,sh} "$pack/gpu"
cuda=$(sed -n 's/^CUDAToolkit_BIN_DIR:PATH=//p' "$root/build/CMakeCache.txt")/..
for source in "$root"/test/Gpu/*.cpp; do
  translate "$source" "$pack/gpu/$(basename "${source%.*}").cu" -- -isystem "$cuda/include" \
    -isystem "$cuda/targets/$(uname -m)-linux/include"
done
for source in "$root"/test/Benchmarks/*.{c,cpp}; do
  translate "$source" "$pack/benchmarks/$(basename "${source%.*}").acc.cu"
done
"$translator" "$pack/benchmarks/sizes.c" --multicore -o "$pack/benchmarks/sizes.cores.cpp" \
  -- -DPRODUCT=productOnCores

# The other machine needs no such compiler, so GCC's versions go there as libraries.
if [[ -n ${OFFLOAD_GCC:-} ]]; then
  for name in $(python3 "$pack/benchmarks/report.py" --suite); do
    # The ptxas of CUDA 13 refuses what GCC gives it to check.
    PATH=/usr/bin:/bin "$OFFLOAD_GCC" -O3 -fopenacc -foffload=nvptx-none -fcf-protection=none -fno-stack-protector \
      -foffload-options=nvptx-none=-misa=sm_80 -foffload-options=-lm -foffload-options=-latomic \
      -shared -fPIC -Wl,-z,notext "$pack/benchmarks/$name.c" -lm -o "$pack/benchmarks/$name.gcc.so"
  done
  for library in libgomp.so.1 libgomp-plugin-nvptx.so.1; do
    cp -L "$("$OFFLOAD_GCC" -print-file-name=$library)" "$pack/benchmarks"
  done
fi
echo "On a machine with a GPU: make -C $pack -j check, then likewise sanitize, then make -C $pack bench"
