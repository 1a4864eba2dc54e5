#!/usr/bin/env bash
# The sections of perf/bench.sh that run storms.
# Usage: frames.sh PATH_OF_ROOST frames|content|price|memory|defaults
set -euo pipefail
roost=$1
here=$(dirname "$0")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

readonly WORK_FRAMES=2000
readonly FAST_HZ=240 # a 1 ms budget is then a quarter of each frame
readonly SCENARIOS=(teleport flight churn)
readonly UNTHROTTLED=(--mode sync --sync-loads off)
# A teleport is given time to complete, and the idle frames after it are skipped.
declare -rA PERIOD=([teleport]=2000 [flight]=60 [churn]=60)

# Clock ticks in all, and those in which a hypervisor ran something else although this machine had work.
ticks() {
    awk '/^cpu / { print "[" $2 + $3 + $4 + $5 + $6 + $7 + $8 + $9 ", " $9 "]" }' /proc/stat
}

# storm NAME FLAG...
storm() {
    local name=$1 before
    shift
    echo "storm: $name" >&2
    before=$(ticks)
    "$roost" storm --json "$@" >"$scratch/run"
    jq --argjson from "$before" --argjson to "$(ticks)" '.stolen = ($to[1] - $from[1]) / ($to[0] - $from[0] + 1)' \
        "$scratch/run" >"$scratch/$name.json"
}

# fast_storm NAME WORLD SCENARIO FLAG...    WORLD is one that `generate` made, or shadowmoon.
fast_storm() {
    local name=$1 world=$2 scenario=$3
    local -a where=(--data "$scratch/$world" --map storm)
    [[ $world != shadowmoon ]] || where=(--data "$ROOST_CORPUS/shadowmoon" --map shadowmoonvalley2)
    shift 3
    storm "$name" "${where[@]}" --scenario "$scenario" --period "${PERIOD[$scenario]}" \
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
        jq --arg name "${name#*-}" '.runs[] + {name: $name, scenario, stolen}' "$scratch/$name.json"
    done | jq -rs -L "$here" "include \"frames\"; $function"
    echo
}

# generate SCALE
generate() {
    "$roost" generate "$scratch/x$1" --scale "$1" >&2
    sync -f "$scratch" # or writing the world back would compete with the first runs
}

# One scenario at one scale, in every mode. Adds to `rows`.
measure() {
    local scenario=$1 scale=$2 mode frames=$((PERIOD[$1] * 5))
    local world=x$scale at=", scale $scale"
    ((scale > 1)) || at=
    long_storm "$scenario-roost$at" "$world" "$scenario"
    for mode in sync unbudgeted; do
        fast_storm "$scenario-$mode$at" "$world" "$scenario" --mode $mode --frames "$frames"
    done
    fast_storm "$scenario-sync, unthrottled$at" "$world" "$scenario" "${UNTHROTTLED[@]}" --frames "$frames"
    long_storm "$scenario-roost, 4 workers$at" "$world" "$scenario" --workers 4
    rows+=("$scenario"-{roost,"roost, 4 workers",sync,"sync, unthrottled",unbudgeted}"$at")
}

part_frames() {
    local scale scenario rows=()
    generate 10
    for scale in 1 10; do
        for scenario in "${SCENARIOS[@]}"; do measure "$scenario" $scale; done
    done
    cat <<TEXT
### Frames

\`roost storm --budget-ms 1 --hz $FAST_HZ --skip-idle\`, with \`--period ${PERIOD[teleport]}\` for teleports so that each
completes. One worker unless stated. Each roost row has at least $WORK_FRAMES frames with work, and the other modes
play the same script. "Complete in" is the longest wait of a tile that was not cancelled. "Stolen" is the share of
the run in which a hypervisor kept the cores from this machine, which shows in wall time and not in CPU time.

TEXT
    table frame_table "${rows[@]}"
    cat <<TEXT
### Ten times the placements

From the one-worker roost runs. Time includes the renderer's copies; bytes are all that Roost holds for the
settled scene, its cache included.

TEXT
    table scale_table {teleport,flight,churn}-roost{,", scale 10"}
}

# measure_content WORLD SCENARIO: one scenario with all content. Adds to `rows`.
measure_content() {
    local world=$1 scenario=$2 frames=$((PERIOD[$2] * 5))
    local name=$1.$2
    long_storm "$name-roost" "$world" "$scenario" --content all
    fast_storm "$name-sync" "$world" "$scenario" --content all --mode sync --frames "$frames"
    fast_storm "$name-sync, unthrottled" "$world" "$scenario" --content all "${UNTHROTTLED[@]}" --frames "$frames"
    rows+=("$name"-{roost,sync,"sync, unthrottled"})
}

part_content() {
    local scenario rows=()
    for scenario in "${SCENARIOS[@]}"; do measure_content x1 "$scenario"; done
    cat <<TEXT
### Frames with all content

\`roost storm --content all --budget-ms 1 --hz $FAST_HZ --skip-idle\` with one worker, and \`--period ${PERIOD[teleport]}\`
for teleports. Each roost row has at least $WORK_FRAMES frames with work, and sync plays the same script.
The generated world:

TEXT
    table frame_table "${rows[@]}"
    [[ -n ${ROOST_CORPUS:-} && -d $ROOST_CORPUS/shadowmoon ]] || return 0
    rows=()
    # Only a teleport empties the cache, and so loads a map this small again and again.
    measure_content shadowmoon teleport
    printf '%s\n\n' "The four real tiles of shadowmoon:"
    table frame_table "${rows[@]}"
}

# price NAME FLAG...: one table of the three modes, and of sync without its limit.
price() {
    storm "$@"
    storm "$1 unthrottled" "${@:2}" "${UNTHROTTLED[@]}"
    table price_table "$1" "$1 unthrottled"
}

part_price() {
    local -a world=(--data "$scratch/x1" --map storm --budget-ms 1)
    printf '%s\n\n' "### The price of smoothness" \
        "The default storm: \`roost storm --budget-ms 1\`. \`sync\` loads 16 files a frame; unthrottled, with
\`--sync-loads off\`, it loads all that is asked in the frame that asks."
    price default "${world[@]}"
    printf '%s\n\n' "With time for every teleport to complete: add \`--period 2000 --frames 8000 --skip-idle\`."
    price unhurried "${world[@]}" --period 2000 --frames 8000 --skip-idle
    [[ -n ${ROOST_CORPUS:-} ]] || return 0
    local -a tile=(--data "$ROOST_CORPUS/jadeforest" --map jadeforest --tile "34,28")
    printf '%s\n\n' "A real tile at 60 Hz and the default budget, from a warm page cache: jadeforest 34,28."
    storm warming "${tile[@]}" --mode sync
    price real "${tile[@]}"
}

part_memory() {
    local cap
    printf '%s\n\n' "### Memory" "\`roost storm --mode roost --skip-idle --rest 5 --memory-mb N\`."
    for cap in 512 48; do
        storm "memory-$cap" --data "$scratch/x1" --map storm --mode roost --skip-idle --rest 5 --memory-mb $cap
    done
    table memory_table memory-512 memory-48
}

# sweep WORLD "SETTING..." "VALUE..." FLAG...: adds to `rows`.
sweep() {
    local data=$1 settings values value setting flags
    read -ra settings <<<"$2"
    read -ra values <<<"$3"
    for value in "${values[@]}"; do
        flags=()
        for setting in "${settings[@]}"; do flags+=("--$setting" "$value"); done
        rows+=("sweep-${settings[0]//-/_}${settings[1]:+ and the others} $value")
        fast_storm "${rows[-1]}" "$data" teleport --mode roost --frames 8000 "${flags[@]}" "${@:4}"
    done
}

part_defaults() {
    local rows=()
    generate 10
    sweep x10 static-batch-limit "64 512 4096"
    sweep x1 animated-batch-limit "4 32 1024" --animate '*'
    sweep x1 upload-mb "1 4 16 64" --budget-ms 2
    sweep x1 "permits-build permits-mailbox permits-upload permits-release" "64 256 1024 16384" --budget-ms 2
    cat <<TEXT
### Defaults

Four teleports as above: static batches at scale 10, animated ones with \`--animate '*'\`, and the rest at the
default budget of 2 ms.

TEXT
    table sweep_table "${rows[@]}"
}

generate 1
case $2 in
frames) part_frames ;;
content) part_content ;;
price) part_price ;;
memory) part_memory ;;
defaults) part_defaults ;;
esac
