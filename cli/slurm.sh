#!/bin/sh
# Made by "orograph plan". Run it with sh on a login node; its arguments go to every sbatch.
# It submits the shared stage, the shards and a check, and waits for the check's verdict.
# The commands in single quotes are expanded by the jobs.
# shellcheck disable=SC2016
set -eu

folder='' stamps='' shards='' shared='' shard='' outputs=''

check='
status=0
for i in $(seq "$OROGRAPH_SHARDS"); do
    [ -f "$OROGRAPH_STAMPS/shard-$i" ] || { echo "shard $i did not finish" >&2; status=1; }
done
files=$(sh -c "$OROGRAPH_OUTPUTS") || exit 1
printf "%s\n" "$files" | while IFS= read -r file; do
    [ -f "$file" ] || { echo "$file is missing" >&2; exit 1; }
done || status=1
exit $status'

cd "$folder"
# A cluster may refuse the array for its size, and then nothing should be running.
refusal=$(sbatch --test-only "$@" --array="1-$shards" --wrap=true 2>&1) || {
    printf '%s\n' "$refusal" "nothing was submitted; an array of $shards shards needs a MaxArraySize above that" >&2
    exit 1
}
rm -f -- "$stamps"/shard-*
export OROGRAPH_SHARDS="$shards" OROGRAPH_STAMPS="$stamps" OROGRAPH_OUTPUTS="$outputs"
first=$(sbatch --parsable --job-name=orograph-shared "$@" --wrap="exec $shared")
array=$(sbatch --parsable --job-name=orograph-shard --requeue "$@" --array="1-$shards" \
    --dependency="afterok:${first%%;*}" --kill-on-invalid-dep=yes --wrap="exec $shard") ||
    { scancel "${first%%;*}"; exit 1; }
echo "submitted the shared stage as job $first and the shards as job $array" >&2
# After any outcome, since "sbatch --wait" takes a cancelled job for a success.
sbatch --quiet --wait --job-name=orograph-check "$@" --dependency="afterany:${array%%;*}" --wrap="$check"
