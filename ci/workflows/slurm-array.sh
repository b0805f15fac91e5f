#!/usr/bin/env bash
# Checks a suite as a Slurm array, then merges the reports. Run it on a file system that the nodes share.
# Usage: slurm-array.sh SHARDS ARGUMENTS_OF_REFINES_TEST...
set -euo pipefail

if [ -n "${SLURM_ARRAY_TASK_ID:-}" ]; then
  exec refines test "$@" --jobs="$SLURM_CPUS_PER_TASK" --format=json \
    --shard="$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" >"$REPORTS/$SLURM_ARRAY_TASK_ID.jsonl"
fi

shards=$1
shift
REPORTS=$(mktemp --directory refines-shards.XXXXXX)
export REPORTS
# A task fails when it finds a miscompilation. The merge judges that, and refuses a shard that was cut short.
sbatch --wait --array="1-$shards" --cpus-per-task=8 --mem=16G --output="$REPORTS/%a.log" "$0" "$@" || true
refines merge "$REPORTS"/*.jsonl
