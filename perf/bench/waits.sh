# shellcheck shell=bash
# The sections of perf/bench.sh about how long a view takes. They need storms.sh.

ROUNDS=3      # the two sides take turns, and the median of each counts
WAIT_HZ=1000 # so that a wait is not rounded up to long frames

# compare GROUP WORLD "FLAGS OF THE BASELINE" "FLAGS OF THE OTHER" FLAG...: one view, both ways.
compare() {
    local round baseline other
    read -ra baseline <<<"$3"
    read -ra other <<<"$4"
    for ((round = 0; round < ROUNDS; round++)); do
        storm "$1:baseline" "$2" --frames 1 "${baseline[@]}" "${@:5}"
        storm "$1:other" "$2" --frames 1 "${other[@]}" "${@:5}"
    done
}

most_real_world() {
    if has_corpus; then echo shadowmoon; else echo real; fi
}

section_streaming() {
    local world hz way worlds=(real.mpq)
    ! has_corpus || worlds=(shadowmoon.mpq real.mpq)
    paragraphs "### Texture streaming" \
        "All content from an MPQ with zlib and 4 KB sectors; the median of $ROUNDS runs. At 60 Hz, each step of a chain of files
waits for a frame, so the rows at $WAIT_HZ Hz show the work itself."
    for world in "${worlds[@]}"; do
        warm_up "$world"
    done
    for world in "${worlds[@]}"; do
        for hz in $WAIT_HZ 60; do
            compare "${TITLE[$world]}, $hz Hz" "$world" "" "--texture-streaming on" --hz "$hz"
        done
    done
    table first_view_table
    paragraphs "Standing amid 5 x 5 tiles of real weight: \`--scenario stand --at 32,32\`."
    local -a stand=(real --scenario stand --at "32,32" --hz "$WAIT_HZ")
    storm ":off" "${stand[@]}"
    for way in base-level swap; do
        storm ":on, by $way" "${stand[@]}" --texture-streaming on --refine-by $way
    done
    table texture_table
}

section_slow() {
    local world
    world=$(most_real_world)
    paragraphs "### A slow source" \
        "All content with \`--read-ms 10 --hz $FAST_HZ\`; the median of $ROUNDS runs."
    warm_up "$world"
    compare "${TITLE[$world]}" "$world" "--workers 16" "" --read-ms 10 --hz "$FAST_HZ"
    table slow_table
}

section_busy() {
    local world frames teleports=28
    world=$(most_real_world)
    has_corpus || teleports=10
    frames=$(first_frames teleport $teleports)
    paragraphs "### A busy host" \
        "${TITLE[$world]}: teleports with all content at $FAST_HZ Hz and the default budget of 2 ms, while \`--busy-threads all\`
spins on every core. Each row has the longest wait of $WORK_FRAMES frames with work, but \`low\` teleports only once. The aims are
at most 4 x the idle time, and a CPU p99 within 1.1 x the budget."
    warm_up "$world"
    long_storm ":idle" "$world" teleport --budget-ms 2
    frames=$((frames * 2 / 3)) # each teleport then takes more frames
    long_storm ":busy" "$world" teleport --budget-ms 2 --busy-threads all
    fast_storm ":busy" "$world" teleport --budget-ms 2 --busy-threads all --worker-priority low --frames 1
    table busy_table
}
