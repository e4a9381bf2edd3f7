#!/usr/bin/env bash
# Builds a level as a Slurm job array with a dependent merge job. docs/clusters.md explains it.
#
#   cluster/slurm.sh LEVEL OUT COUNT [flags for scatter build]
#
# ONLY=3,17   runs just those shards again, then merges all COUNT
# CPUS=8      cores for each shard (default 1)
# SCATTER     the binary, where every node can see it (default: the one on PATH)
set -euo pipefail
if [ $# -lt 3 ]; then
  echo "usage: $0 LEVEL OUT COUNT [flags for scatter build]" >&2
  exit 2
fi
here=$(dirname "$0")
scatter=$(realpath "${SCATTER:-$(command -v scatter)}")
level=$(realpath "$1") out=$(realpath -m "$2") count=$3
shift 3
shards=$out.shards
mkdir -p "$shards"
logs=${shards//%/%%} # sbatch expands % in the name of a log

array=$(sbatch --parsable --array="${ONLY:-1-$count}" --cpus-per-task="${CPUS:-1}" --output="$logs/%a.log" \
  "$here/shard.sbatch" "$scatter" "$level" "$shards" "$count" "$@")
array=${array%%;*}
merge=$(sbatch --parsable --dependency="afterok:$array" --kill-on-invalid-dep=yes --cpus-per-task="${CPUS:-1}" \
  --output="$logs/merge.log" "$here/merge.sbatch" "$scatter" "$shards" "$count" "$out")
echo "Shards: job $array. Merge: job ${merge%%;*}. Logs: $shards"
