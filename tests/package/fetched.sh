#!/usr/bin/env bash
# fetched.sh BUILD: builds a host that fetches this checkout's last commit. BUILD only generates its world.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

"$1/bin/roost" generate "$scratch/world" --cols 1 --rows 1
run_cmake_host "$scratch/world" -G Ninja -DROOST_GIT="file://$root" -DROOST_GIT_TAG="$(git -C "$root" rev-parse HEAD)"
if grep -iE '^[^/#]*(criterion|sdl2|epoxy|cjson|inih|tbb)[^=]*=' "$scratch/build/CMakeCache.txt"; then
    fail "the library alone looked for what only the tests, the viewer or the command need"
fi
