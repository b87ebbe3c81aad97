# shellcheck shell=bash
# Sourced by the scripts that need a build with Clang's sanitizers.
# shellcheck source=tools/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

if [[ ! -d $("$llvm/bin/clang" -print-runtime-dir) && ! -d $("$llvm/bin/clang" -print-resource-dir)/lib ]]; then
  apt_install libclang-rt-22-dev
fi
# LLVM's own libraries are not instrumented, and the runtime keeps its tables to the end.
export ASAN_OPTIONS=allow_user_poisoning=0:detect_container_overflow=0:detect_leaks=0:allocator_may_return_null=1
# Frames on the heap make the simulator's fibers many times slower, and one test faults on purpose.
ASAN_OPTIONS+=:detect_stack_use_after_return=0:handle_segv=0

# build_with SANITIZERS DIR TARGET...
build_with() {
  cmake -S "$root" -B "$2" -G Ninja --log-level=WARNING -DCMAKE_PREFIX_PATH="$llvm" -DACC2CUDA_TESTS=ON \
    -DCMAKE_C_COMPILER="$llvm/bin/clang" -DCMAKE_CXX_COMPILER="$llvm/bin/clang++" -DACC2CUDA_SANITIZE="$1" >&2
  cmake --build "$2" --target "${@:3}" >&2
}
