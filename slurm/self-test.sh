#!/bin/bash
# Checks and times training on a job's ranks; see docs/gpu.md. Load your modules first, and give sbatch the resources:
#   sbatch --nodes=2 --ntasks-per-node=4 --gpus-per-node=4 slurm/self-test.sh build/bin/phasecast --device gpu
#   sbatch --nodes=2 --ntasks-per-node=16 slurm/self-test.sh build/bin/phasecast --device cpu --batch 2
#SBATCH --job-name=phasecast-self-test
#SBATCH --output=phasecast-self-test.%j.txt
#SBATCH --time=20
set -euo pipefail

program=${1:?usage: sbatch RESOURCES self-test.sh PHASECAST [OPTIONS]}
export NCCL_DEBUG=${NCCL_DEBUG:-WARN}
# With the wrong --mpi each rank would pass alone, unless it is told how many there are.
# shellcheck disable=SC2016  # Only a step is sure to have SLURM_NTASKS.
exec srun --mpi="${SLURM_MPI_TYPE:-pmix}" --kill-on-bad-exit=1 \
  bash -c 'PHASECAST_RANKS=$SLURM_NTASKS exec "$@"' rank "$program" self-test "${@:2}"
