#!/usr/bin/env bash
# Builds acc2cuda and runs every test. Arguments go to lit, as in `--filter=Diagnostics`.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"

"$root/tools/build.sh" -DACC2CUDA_TESTS=ON -DACC2CUDA_WERROR=ON
results=$root/build/test/results.json
rm -f "$results"
status=0
"$llvm/bin/lit" -sv --no-progress-bar -o "$results" "$root/build/test" "$@" || status=$?
count() { grep -cE "\"code\": \"($1)\"" "$results" || true; }
echo "$(count PASS) passed, $(count 'FAIL|UNRESOLVED|TIMEOUT|XPASS') failed" | tee "$root/build/test/summary"
exit "$status"
