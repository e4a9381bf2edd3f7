#!/usr/bin/env bash
#SBATCH --job-name=scatter-merge
# Joins the shards once the array that slurm.sh submits has ended well.
set -euo pipefail
scatter=$1 shards=$2 count=$3 out=$4
folders=()
for ((i = 1; i <= count; i++)); do folders+=("$shards/$i"); done
exec "$scatter" merge "${folders[@]}" -o "$out" --workers "${SLURM_CPUS_PER_TASK:-1}"
