# shellcheck shell=bash disable=SC2154 # the keys of PERIOD pass for variables
# The sections of perf/bench.sh about frame times and memory. They need storms.sh.

SCENARIOS=(teleport flight churn)

# first_frames SCENARIO TELEPORTS: a first guess at a script that has enough frames with work.
first_frames() {
    case $1 in
    teleport) echo $((PERIOD[teleport] * $2 * WORK_FRAMES / 1000)) ;;
    flight) echo $((WORK_FRAMES * 2)) ;;
    churn) echo "$WORK_FRAMES" ;;
    esac
}

# measure_modes WORLD SCENARIO TELEPORTS
measure_modes() {
    local world=$1 scenario=$2 frames
    frames=$(first_frames "$scenario" "$3")
    long_storm "$scenario:roost" "$world" "$scenario"
    local script=$frames
    long_storm "$scenario:roost, streaming" "$world" "$scenario" --texture-streaming on
    if [[ $world == real ]]; then
        long_storm "$scenario:roost, 4 workers" "$world" "$scenario" --workers 4
        fast_storm "$scenario:unbudgeted" "$world" "$scenario" --mode unbudgeted --frames "$script"
    fi
    fast_storm "$scenario:sync" "$world" "$scenario" --mode sync --frames "$script"
    [[ $scenario != churn ]] || script=$((script / 10)) # each of its frames loads three tiles
    fast_storm "$scenario:sync, unthrottled" "$world" "$scenario" "${UNTHROTTLED[@]}" --frames "$script"
}

section_frames() {
    local scenario frames
    paragraphs "### Frames" \
        "\`roost storm --weight real --content all --budget-ms 1 --hz $FAST_HZ --skip-idle\`, with \`--period ${PERIOD[teleport]}\` for
teleports so that each completes, and ${PERIOD[flight]} for flight. Each roost row has at least $WORK_FRAMES frames with work. The
other modes play the script of the first row, or a tenth of it in unthrottled churn. \"Complete in\" is the longest wait
of a tile that was not cancelled. \"Stolen\" is the share of the run in which a hypervisor kept the cores from this
machine, which shows in wall time and not in CPU time. The aim is a CPU p99 within 1.1 x the budget."
    for scenario in "${SCENARIOS[@]}"; do measure_modes real "$scenario" 7; done
    table frame_table
    has_corpus || return 0
    # Only a teleport empties the cache, and so loads a map this small again and again.
    measure_modes shadowmoon teleport 18
    frames=$(first_frames teleport 18)
    long_storm "teleport:roost, all animated" shadowmoon teleport --animate '*'
    paragraphs "The four real tiles of shadowmoon. \"All animated\" adds \`--animate '*'\`."
    table frame_table
}

section_scale() {
    local scenario frames
    paragraphs "### Ten times the placements" \
        "The models of the light world, in storms like those of the frames, and again with \`--scale 10\`. Time includes the
renderer's copies; bytes are all that Roost holds for the settled scene, its cache included."
    for scenario in "${SCENARIOS[@]}"; do
        frames=$(first_frames "$scenario" 36)
        long_storm "$scenario:roost" light "$scenario"
        frames=$(first_frames "$scenario" 6)
        long_storm "$scenario:roost, scale 10" dense "$scenario"
    done
    table frame_table scale_table
}

# price WORLD FLAG...
price() {
    storm ":roost" "$@"
    storm ":roost, streaming" "$@" --texture-streaming on
    storm ":sync" "$@" --mode sync
    storm ":sync, unthrottled" "$@" "${UNTHROTTLED[@]}"
    storm ":unbudgeted" "$@" --mode unbudgeted
    table price_table
}

section_price() {
    paragraphs "### The price of smoothness" \
        "Three teleports at 60 Hz, each to 5 x 5 new tiles: \`roost storm --weight real --content all --budget-ms 1
--period 2000 --frames 6000 --skip-idle\`. \`sync\` loads 16 files a frame; unthrottled, with \`--sync-loads off\`, it
loads all that is asked in the frame that asks. Streaming is \`--texture-streaming on\`."
    price real --budget-ms 1 --period 2000 --frames 6000 --skip-idle
    has_corpus || return 0
    paragraphs "The four real tiles of shadowmoon, at 60 Hz and the default budget, from a warm page cache."
    warm_up shadowmoon
    price shadowmoon --frames 1
}

section_memory() {
    local cap
    paragraphs "### Memory" \
        "Four teleports on the world of real weight, with all content and \`--rest 5\`. Resident memory is read before and
after each frame, and leaves out the pools of the storm's renderer. The aim for its peak is 1.25 x \`memory_mb\` + 16 MB."
    local -a script=(real teleport --budget-ms 2 --frames $((PERIOD[teleport] * 4)) --rest 5)
    fast_storm ":default" "${script[@]}"
    for cap in 512 64; do
        fast_storm ":$cap" "${script[@]}" --workers 8 --memory-mb $cap
    done
    table memory_table
}

# sweep WORLD "SETTING..." "VALUE..." FLAG...
sweep() {
    local settings values value setting flags
    read -ra settings <<<"$2"
    read -ra values <<<"$3"
    for value in "${values[@]}"; do
        flags=()
        for setting in "${settings[@]}"; do flags+=("--$setting" "$value"); done
        fast_storm ":${settings[0]//-/_}${settings[1]:+ and the others} $value" "$1" teleport \
            --frames $((PERIOD[teleport] * 4)) "${flags[@]}" "${@:4}"
    done
}

section_defaults() {
    paragraphs "### Defaults" \
        "Four teleports among the models of the light world: static batches at scale 10, animated ones with \`--animate '*'\`,
and the rest at the default budget of 2 ms."
    sweep dense static-batch-limit "64 512 4096"
    sweep light animated-batch-limit "4 32 1024" --animate '*'
    sweep light upload-mb "1 4 16 64" --budget-ms 2
    sweep light "permits-build permits-mailbox permits-upload permits-release" "64 256 1024 16384" --budget-ms 2
    table sweep_table
}
