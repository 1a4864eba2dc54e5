#!/usr/bin/env bash
# Teleports inside Godot, with a real renderer on a virtual display, and prints the table of docs/godot.md.
# Usage: perf/godot.sh [RENDERER [SECONDS]]    It uses the real tiles of shadowmoon when ROOST_CORPUS is set.
set -euo pipefail
# shellcheck source=examples/godot/build.sh
source "$(dirname "$0")/../examples/godot/build.sh"

renderer=${1:-gl_compatibility}
seconds=${2:-80}
if [[ ! $renderer =~ ^(gl_compatibility|forward_plus|mobile)$ || ! $seconds =~ ^[0-9]+$ ]]; then
    echo "Usage: $0 [gl_compatibility | forward_plus | mobile [SECONDS]]" >&2
    exit 2
fi
need_packages godot
build_addon roost_godot bench_godot
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
if [[ -n ${ROOST_CORPUS-} ]]; then
    data=$(realpath -e "$ROOST_CORPUS/shadowmoon") world="the real tiles of shadowmoon"
else
    data=$scratch/world world="generated tiles of real weight"
    generate_world "$data" --weight real --cols 2 --rows 2
fi

# measure MODE SECONDS LEAST_VISITS: a process of its own, so that each mode makes its own shaders.
measure() {
    on_virtual_display --path "$project" --rendering-method "$renderer" --resolution 320x180 \
        --script bench/teleport.gd -- "$data" "$@" "$scratch/$1.json" >"$scratch/log" 2>&1 ||
        { cat "$scratch/log" >&2 && exit 1; }
}

measure sync 0 1 # fills the page cache, and the shader caches of Godot and its driver
measure sync $((seconds / 8)) 2
measure roost "$seconds" 2

jq -rn --arg world "$world" --slurpfile roost "$scratch/roost.json" --slurpfile sync "$scratch/sync.json" '
    def rank(share): sort | .[(length * share | ceil) - 1];
    def shown: . * 100 | round / 100;
    def figures: {
        "Visits": (.arrivals | length), "Frames with work": (.cpu | length), "Frames to settle": (.arrivals | max),
        "Add-on, CPU p99, ms": (.cpu | rank(0.99)), "Add-on, worst CPU, ms": (.cpu | max),
        "Add-on, wall p99, ms": (.wall | rank(0.99)), "Add-on, worst wall, ms": (.wall | max),
        "Whole frame, worst CPU in the first visit, ms": (.frame_cpu[:.first_visit_frames] | max),
        "Whole frame, worst CPU in later visits, ms": (.frame_cpu[.first_visit_frames:] | max),
        "Whole frame, CPU at rest, ms": (.rest_cpu | rank(0.5)),
        "Whole frame, worst wall in the first visit, ms": (.frame_wall[:.first_visit_frames] | max),
        "Whole frame, worst wall in later visits, ms": (.frame_wall[.first_visit_frames:] | max),
        "Whole frame, wall at rest, ms": (.rest_wall | rank(0.5))};
    $roost[0] as $roost | $sync[0] as $sync |
    if [$roost.tiles, $roost.placements] != [$sync.tiles, $sync.placements] or $roost.placements == 0
    then error("the two modes did not load the same world") else . end |
    "Teleports to \($world): \($roost.tiles) tiles and \($roost.placements) placements, with \($roost.renderer) on \($roost.adapter).",
    "",
    "| | 2 ms budget | All at once |", "| --- | --- | --- |",
    ($roost | figures | to_entries[] | .key as $key | "| \($key) | \(.value | shown) | \($sync | figures[$key] | shown) |"),
    "",
    "CPU p99 over the budget: \($roost.cpu | rank(0.99) / 2 | shown) x; the target is at most 1.25 x.",
    "Worst frame over that of all at once: \(($roost.cpu | max) / ($sync.cpu | max) * 1000 | round / 1000) x; the target is at most 0.1 x."'
