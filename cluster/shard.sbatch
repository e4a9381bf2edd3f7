#!/usr/bin/env bash
#SBATCH --job-name=scatter-shard
#SBATCH --cpus-per-task=1
#SBATCH --requeue
# One task of the array that slurm.sh submits. Running it again is safe.
set -euo pipefail
scatter=$1 level=$2 shards=$3 count=$4
shift 4
exec "$scatter" build "$level" -o "$shards/$SLURM_ARRAY_TASK_ID" --shard "$SLURM_ARRAY_TASK_ID/$count" \
  --workers "${SLURM_CPUS_PER_TASK:-1}" "$@"
