#!/usr/bin/env bash
# Builds Roost in build/ and runs every test. Arguments go to ctest: tests/run.sh -R scheduler
# Tests on real game files run when ROOST_CORPUS names their folder, and are skipped otherwise.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=.ci/packages.sh
source "$root/.ci/packages.sh"
need_packages library command tests viewer

if [[ -n ${ROOST_CORPUS:-} ]]; then
    ROOST_CORPUS=$(realpath -e "$ROOST_CORPUS")
fi
[[ -f $root/build/CMakeCache.txt ]] || export CMAKE_GENERATOR=Ninja
cmake -S "$root" -B "$root/build" -DROOST_TESTS=ON --log-level=WARNING
cmake --build "$root/build" --parallel "$(nproc)"
ctest --test-dir "$root/build" --parallel "$(nproc)" --output-on-failure --no-tests=error "$@"
