#!/usr/bin/env bash
# usage: trainer_bench.sh BUILD. The sanitizer's pass over the trainer, then a training step beside eager PyTorch.
set -euo pipefail
programs=$1/tests/bin

# NCCL probes the driver with calls that may fail, so only bad memory accesses count.
sanitize() { compute-sanitizer --error-exitcode 1 --report-api-errors no "$@" --gtest_brief=1; }

if [[ ! -x $programs/nccl_test ]]; then
  echo "CMake found no NCCL, or no LibTorch with CUDA: the trainer has NOT been tested" >&2
  exit 1
fi
sanitize "$programs/nccl_test"

if [[ ! -x $programs/gpu_device_test ]]; then
  echo "This build has only the kernels and the reducers: training has NOT been tested" >&2
  exit 0
fi
sanitize "$programs/gpu_device_test" --gtest_filter=Device.TakesACheckpointFromTheCpuAndGivesOneBack
python3 "$(dirname "$0")/trainer/against_pytorch.py" "$programs/training_step"
