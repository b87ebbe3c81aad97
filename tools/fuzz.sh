#!/usr/bin/env bash
# fuzz.sh directive|schedule|ir [SECONDS]
# Runs libFuzzer on the reader of directives, schedules or the IR, for 20 minutes by default.
set -euo pipefail
# shellcheck source=tools/instrumented.sh
source "$(dirname "$0")/instrumented.sh"

[[ ${1:-} =~ ^(directive|schedule|ir)$ ]] || { echo "usage: fuzz.sh directive|schedule|ir [SECONDS]" >&2 && exit 1; }
fuzzer=${1^}Fuzzer
build=$root/build-address
build_with address,undefined,fuzzer-no-link "$build" "$fuzzer" acc2cuda acc2cuda-opt
mkdir -p "$build/fuzz-$1/corpus"
cd "$build/fuzz-$1"

if [[ $1 == directive ]]; then
  grep -rhoP '#pragma acc \K.*?(?= //|$)' "$root/test" | sort -u | split -l 1 -a 4 - corpus/seed
elif [[ $1 == ir ]]; then
  longest=8000
  for source in "$root"/test/Passes/*.c; do
    name=$(basename "$source" .c)
    "$build/bin/acc2cuda" "$source" --emit-ir -o "corpus/$name"
    "$build/bin/acc2cuda-opt" "corpus/$name" --through="$name" -o "corpus/after-$name"
  done
else
  cp "$root/test/Benchmarks/transpose.c" input.c
  knobs=$("$build/bin/acc2cuda" input.c --list-knobs -o /dev/null | sed -E 's/\{"options":[^}]*"value":([0-9]+)\}/\1/g')
  echo "{\"format\":\"acc2cuda schedule\",\"version\":1,\"kernels\":[${knobs//$'\n'/,}]}" >corpus/seed
fi
"$build/bin/$fuzzer" corpus -max_total_time="${2:-1200}" -max_len="${longest:-600}" -timeout=30 -close_fd_mask=3 -print_final_stats=1
