#!/usr/bin/env bash
# execute.sh SOURCE SCRATCH [FLAGS]
# Runs a self-checking program on the simulator, in both thread orders, optimised and not. Then
# builds it with nvcc, and runs it on the GPU if there is one and on the host if not.
set -euxo pipefail
source=$1 program=$2.exe
shift 2
compiler=acc2cuda-cc
[[ $source == *.c ]] || compiler=acc2cuda-c++

for schedule in -gpu=noopt -acc; do
  "$compiler" -acc=sim "$schedule" "$source" -o "$program" "$@"
  ACC_DEVICE_TYPE=nvidia ACC2CUDA_SIM_ORDER=forward "$program"
  ACC_DEVICE_TYPE=nvidia ACC2CUDA_SIM_ORDER=reverse "$program"
done

"$compiler" "$source" -o "$program" "$@"
if nvidia-smi -L >/dev/null 2>&1; then
  export ACC_DEVICE_TYPE=nvidia
fi
"$program"
