#!/usr/bin/env bash
# Teleports inside Godot, with a real renderer on a virtual display, and prints the table of docs/godot.md.
# Usage: perf/godot.sh [RENDERER [SECONDS]]    It uses the real tiles of shadowmoon when ROOST_CORPUS is set.
set -euo pipefail
# shellcheck source=examples/godot/build.sh
source "$(dirname "$0")/../examples/godot/build.sh"

renderer=${1:-gl_compatibility}
seconds=${2:-75}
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

# measure MODE SECONDS: a process of its own, so that each mode makes its own shaders.
measure() {
    on_virtual_display --path "$project" --rendering-method "$renderer" --resolution 320x180 \
        --script bench/teleport.gd -- "$data" "$1" "$2" "$scratch/$1.json" >"$scratch/log" 2>&1 ||
        { cat "$scratch/log" >&2 && exit 1; }
}

measure sync 0 # fills the page cache, and the shader caches of Godot and its driver
measure sync $((seconds / 5))
measure roost "$seconds"

jq -rn --arg world "$world" --slurpfile roost "$scratch/roost.json" --slurpfile sync "$scratch/sync.json" '
    def rank(share): sort | .[(length * share | ceil) - 1];
    def shown: . * 100 | round / 100;
    def row(name): [name, (.arrivals | length), (.cpu | length), (.arrivals | max),
        (.cpu, .wall, .frame_cpu, .frame_wall | rank(0.99), max | shown), (.rest_wall | rank(0.5) | shown)];
    $roost[0] as $roost | $sync[0] as $sync |
    if [$roost.tiles, $roost.placements] != [$sync.tiles, $sync.placements] or $roost.placements == 0
    then error("the two modes did not load the same world") else . end |
    "Teleports to \($world): \($roost.tiles) tiles and \($roost.placements) placements, with \($roost.renderer) on \($roost.adapter).",
    "",
    (["Mode", "Visits", "Frames with work", "Frames to settle", "Add-on CPU p99, ms", "Add-on CPU worst, ms",
      "Add-on wall p99, ms", "Add-on wall worst, ms", "Frame CPU p99, ms", "Frame CPU worst, ms",
      "Frame wall p99, ms", "Frame wall worst, ms", "Frame wall at rest, ms"],
     [range(13) | "---"], ($roost | row("2 ms budget")), ($sync | row("All at once"))
     | "| \(map(tostring) | join(" | ")) |"),
    "",
    "CPU p99 over the budget: \($roost.cpu | rank(0.99) / 2 | shown) x; the target is at most 1.25 x.",
    "Worst frame over that of all at once: \(($roost.cpu | max) / ($sync.cpu | max) * 1000 | round / 1000) x; the target is at most 0.1 x."'
