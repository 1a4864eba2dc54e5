#!/usr/bin/env bash
# The frame tables of perf/bench.sh. Usage: frames.sh PATH_OF_ROOST
set -euo pipefail
roost=$1
here=$(dirname "$0")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

readonly WORK_FRAMES=2000
readonly FAST_HZ=240 # a 1 ms budget is then a quarter of each frame
readonly SCENARIOS=(teleport flight churn)
# A teleport is given time to complete, and the idle frames after it are skipped.
declare -rA PERIOD=([teleport]=2000 [flight]=60 [churn]=60)

# storm NAME FLAG...
storm() {
    local name=$1
    shift
    echo "storm: $name" >&2
    "$roost" storm --json "$@" >"$scratch/$name.json"
}

# fast_storm NAME WORLD SCENARIO FLAG...
fast_storm() {
    local name=$1 world=$2 scenario=$3
    shift 3
    storm "$name" --data "$scratch/$world" --map storm --scenario "$scenario" --period "${PERIOD[$scenario]}" \
        --budget-ms 1 --hz $FAST_HZ --skip-idle "$@"
}

# Runs the roost mode, lengthening the script until enough frames had work. `frames` holds the first guess,
# and then the length used.
long_storm() {
    local worked
    while true; do
        fast_storm "$@" --mode roost --frames "$frames"
        worked=$(jq '.runs[0].frames_with_work' "$scratch/$1.json")
        ((worked < WORK_FRAMES)) || return 0
        frames=$((frames * WORK_FRAMES * 12 / (worked * 10)))
    done
}

# table FUNCTION NAME...
table() {
    local function=$1 name
    shift
    for name in "$@"; do
        jq --arg name "${name#*-}" '.runs[] + {name: $name, scenario}' "$scratch/$name.json"
    done | jq -rs -L "$here" "include \"frames\"; $function"
    echo
}

"$roost" generate "$scratch/x1" >&2
"$roost" generate "$scratch/x10" --scale 10 >&2
sync # or writing the worlds back would compete with the first runs

rows=()
for scenario in "${SCENARIOS[@]}"; do
    frames=$((PERIOD[$scenario] * 5))
    long_storm "$scenario-roost" x1 "$scenario"
    fast_storm "$scenario-sync" x1 "$scenario" --mode sync --frames "$frames"
    fast_storm "$scenario-unbudgeted" x1 "$scenario" --mode unbudgeted --frames "$frames"
    long_storm "$scenario-roost, 4 workers" x1 "$scenario" --workers 4
    frames=$((PERIOD[$scenario] * 5))
    long_storm "$scenario-roost, scale 10" x10 "$scenario"
    rows+=("$scenario"-{roost,"roost, 4 workers","roost, scale 10",sync,unbudgeted})
done
echo "### Frames"
echo
echo "\`roost storm --budget-ms 1 --hz $FAST_HZ --skip-idle\`; each roost row has at least $WORK_FRAMES frames with work."
echo
table frame_table "${rows[@]}"

echo "### Ten times the placements"
echo
table scale_table {teleport,flight,churn}-roost{,", scale 10"}

echo "### The price of smoothness"
echo
echo "Teleports of 5 x 5 tiles at 60 Hz: \`roost storm --budget-ms 1\`."
echo
storm price-generated --data "$scratch/x1" --map storm --budget-ms 1 --period 2000 --frames 8000 --skip-idle
table price_table price-generated
if [[ -n ${ROOST_CORPUS:-} ]]; then
    echo "A real tile at 60 Hz and the default budget, from a warm page cache: jadeforest 34,28."
    echo
    storm price-warming --data "$ROOST_CORPUS/jadeforest" --map jadeforest --tile 34,28 --mode sync
    storm price-real --data "$ROOST_CORPUS/jadeforest" --map jadeforest --tile 34,28
    table price_table price-real
fi

echo "### Memory"
echo
for cap in 512 48; do
    storm "memory-$cap" --data "$scratch/x1" --map storm --mode roost --skip-idle --rest 5 --memory-mb $cap
done
table memory_table memory-512 memory-48
