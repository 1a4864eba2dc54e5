#!/usr/bin/env bash
# Measures Roost beside its peers, and prints the Markdown tables of docs/performance.md.
# Usage: perf/bench.sh [SECTION...]    Real game files are measured too when ROOST_CORPUS names their folder.
set -euo pipefail
# shellcheck source=perf/build.sh
source "$(dirname "$0")/build.sh"
# shellcheck source=perf/bench/storms.sh
source "$root/perf/bench/storms.sh"
# shellcheck source=perf/bench/frames.sh
source "$root/perf/bench/frames.sh"
# shellcheck source=perf/bench/waits.sh
source "$root/perf/bench/waits.sh"

# A section is a function section_NAME of those scripts, or the program of bench/NAME.c.
all_sections=(price frames scale streaming slow busy memory defaults)
for source in "$root"/perf/bench/*.c; do
    all_sections+=("$(basename "$source" .c)")
done
sections=("$@")
((${#sections[@]})) || sections=("${all_sections[@]}")
targets=()
for section in "${sections[@]}"; do
    if [[ " ${all_sections[*]} " != *" $section "* ]]; then
        echo "$section: not a section. Usage: $0 [SECTION...], from: ${all_sections[*]}" >&2
        exit 2
    fi
    if [[ -f $root/perf/bench/$section.c ]]; then targets+=("bench_$section"); else targets+=(roost_command); fi
done
if [[ -n ${ROOST_CORPUS:-} ]]; then
    ROOST_CORPUS=$(realpath -e "$ROOST_CORPUS")
fi

need_packages library command bench
build_targets ON "${targets[@]}"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

section_models() {
    command -v npm >/dev/null || need_packages node
    [[ -d $build/peers/node_modules/@wowserhq/format ]] ||
        npm install --prefix "$build/peers" --ignore-scripts --no-audit --no-fund @wowserhq/format@0.28 >&2
    NODE_PATH=$build/peers/node_modules "$build/bin/bench_models" node "$root/perf/bench/peer/wowserhq.js"
}

echo "Measured on $(sed -n 's/^model name[^:]*: //p' /proc/cpuinfo | head -n 1), $(nproc) cores."
for section in "${sections[@]}"; do
    echo
    echo "section: $section, at $SECONDS s" >&2
    if declare -F "section_$section" >/dev/null; then "section_$section"; else "$build/bin/bench_$section"; fi
done
