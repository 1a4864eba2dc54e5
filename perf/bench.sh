#!/usr/bin/env bash
# Measures Roost beside its peers, and prints the Markdown tables of docs/performance.md.
# Usage: perf/bench.sh [SECTION...]    Real game files are measured too when ROOST_CORPUS names their folder.
set -euo pipefail
# shellcheck source=perf/build.sh
source "$(dirname "$0")/build.sh"

all_sections=(frames content price memory defaults models terrain buildings queries archives jobs main_thread)
sections=("$@")
((${#sections[@]})) || sections=("${all_sections[@]}")
targets=()
for section in "${sections[@]}"; do
    if [[ " ${all_sections[*]} " != *" $section "* ]]; then
        echo "$section: not a section. Usage: $0 [SECTION...], from: ${all_sections[*]}" >&2
        exit 2
    fi
    case $section in
    frames | content | price | memory | defaults) targets+=(roost_command) ;;
    *) targets+=("bench_$section") ;;
    esac
done
if [[ -n ${ROOST_CORPUS:-} ]]; then
    ROOST_CORPUS=$(realpath -e "$ROOST_CORPUS")
fi

need_packages library command bench
build_targets ON "${targets[@]}"

run_models() {
    command -v npm >/dev/null || need_packages node
    [[ -d $build/peers/node_modules/@wowserhq/format ]] ||
        npm install --prefix "$build/peers" --ignore-scripts --no-audit --no-fund @wowserhq/format@0.28 >&2
    NODE_PATH=$build/peers/node_modules "$build/bin/bench_models" node "$root/perf/bench/peer/wowserhq.js"
}

echo "Measured on $(sed -n 's/^model name[^:]*: //p' /proc/cpuinfo | head -n 1), $(nproc) cores."
for section in "${sections[@]}"; do
    echo
    case $section in
    frames | content | price | memory | defaults) "$root/perf/bench/frames.sh" "$roost" "$section" ;;
    models) run_models ;;
    *) "$build/bin/bench_$section" ;;
    esac
done
