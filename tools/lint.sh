#!/usr/bin/env bash
# Runs the linters on every file that git knows. tools/check.sh must have configured build/.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

if ! { command -v clang-tidy-22 && command -v clang-format-22 && command -v shellcheck; } >/dev/null &&
  ! apt_install clang-tidy-22 clang-format-22 shellcheck; then
  conda_install linters clang-tools=22.1 shellcheck
fi
export PATH=$PATH:$deps/linters/bin:$deps/python/bin
if ! { command -v ruff && command -v mypy; } >/dev/null; then
  python3 -m venv "$deps/python" || { apt_install python3-venv && python3 -m venv "$deps/python"; }
  "$deps/python/bin/pip" install -q ruff mypy
fi

files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }
tidy() { xargs -0 -r -P "$(nproc)" -I{} clang-tidy --quiet {} "$@" 2> >(grep -v 'warnings\? generated' >&2); }
warnings=(-std=c++17 -Wall -Wextra -Werror -Iinclude)
toolkit=$(sed -n 's/^CUDAToolkit_BIN_DIR:PATH=//p' build/CMakeCache.txt)/..

format() { files '*.h' '*.c' '*.cpp' '*.cu' | xargs -0 clang-format --dry-run --Werror; }
# Like the build, this reads each folder of the translator as one file.
tidy_translator() {
  printf '%s\0' build/lib/CMakeFiles/*.dir/Unity/*.cxx | tidy -p build --checks=-bugprone-suspicious-include
}
tidy_sources() { files 'lib/Runtime/*.cpp' 'lib/Simulator/*.cpp' 'tools/*.cpp' 'test/Runtime/*.cpp' 'test/Fuzz/*.cpp' \
  'test/Unit/*.cpp' 'docs/examples/plugin/*.cpp' | tidy -p build; }
# The inputs in test/Diagnostics are wrong on purpose.
tidy_inputs() { files 'test/Execution/*.cpp' 'test/Gpu/*.cpp' | tidy -- "${warnings[@]}" -Wno-source-uses-openacc \
  -isystem "$toolkit/include"; }
tidy_benchmarks() {
  files '*.cu' | tidy -- "${warnings[@]}" --cuda-host-only --cuda-path="$toolkit" -nocudalib -Wno-unknown-cuda-version \
    -isystem "$toolkit/include/cccl" -isystem "$toolkit/targets/$(uname -m)-linux/include/cccl"
}
scripts() { files '*.sh' .ci/run | xargs -0 shellcheck -x; }
python_style() { ruff check -q . && ruff format -q --check .; }
python_types() { mypy --strict --no-error-summary test/Property test/Benchmarks tools/acc2cuda-tune; }

passed=0 failed=0
for linter in format tidy_translator tidy_sources tidy_inputs tidy_benchmarks scripts python_style python_types; do
  if "$linter"; then
    passed=$((passed + 1))
  else
    echo "FAIL: $linter"
    failed=$((failed + 1))
  fi
done
echo "$passed passed, $failed failed" | tee build/lint-summary
((failed == 0))
