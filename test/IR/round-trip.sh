#!/usr/bin/env bash
# round-trip.sh SCRATCH SOURCE...
# Checks the text of each program's IR. One that the translator refuses has none, and is left out.
set -euo pipefail
ir=$1.ir
shift
passes=$(acc2cuda-opt --list-passes | cut -d' ' -f1 | paste -sd,)
checked=0
for source; do
  acc2cuda "$source" -I "$(dirname "$0")/../Execution" --emit-ir -o "$ir" 2>/dev/null || continue
  echo "$source"
  acc2cuda-opt "$ir" | cmp - "$ir"
  # A pass may find an error in the program, which then has the program's line.
  acc2cuda-opt "$ir" --check-text --passes="$passes" -o /dev/null 2>"$ir.log" ||
    { [[ $source == */Diagnostics/* ]] && ! grep -qE '^acc2cuda-opt|internal error|Stack dump' "$ir.log"; } ||
    { cat "$ir.log" && exit 1; }
  checked=$((checked + 1))
done
((4 * checked > 3 * $#))
