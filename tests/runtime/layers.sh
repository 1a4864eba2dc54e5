#!/usr/bin/env bash
# Plants each kind of breach in a copy of runtime/, and expects the build's check of the layers to name it.
set -euo pipefail
runtime=$(cd "$(dirname "$0")/../../runtime" && pwd)
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cp -r "$runtime" "$scratch"

check() {
    cmake -DRUNTIME="$scratch/runtime" -P "$runtime/cmake/check_layers.cmake" 2>&1 | tr -s ' \n' ' '
}

# expect_refused FILE TEXT WORDS
expect_refused() {
    local output
    mkdir -p "$(dirname "$scratch/runtime/$1")"
    echo "$2" >"$scratch/runtime/$1"
    if output=$(check) || [[ $output != *"$1"*"$3"* ]]; then
        echo "$1: $2: not refused as it should be: $output" >&2
        exit 1
    fi
    rm "$scratch/runtime/$1"
}

check
expect_refused tasks/planted.c '#include "resources/resource.h"' 'a layer above'
expect_refused tasks/planted.h '#include <scene/tile.h>' 'a layer above'
expect_refused scene/sharing/planted.c '#include "../build/build_step.h"' 'a layer above'
expect_refused assets/planted.c 'void planted(roost_streamer *streamer);' 'only api/'
expect_refused unplaced/planted.c '' 'no place'
