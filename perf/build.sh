# shellcheck shell=bash
# Shared by the scripts beside it. Sets `root`, `build` and `roost`, and defines build_targets.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build-perf
# shellcheck disable=SC2034 # for the scripts that source this
roost=$build/bin/roost
# shellcheck source=.ci/packages.sh
source "$root/.ci/packages.sh"

# build_targets BENCH TARGET...    BENCH is ON or OFF. The folder is its own, so that it is always an
# optimized build, and the log goes to standard error, so that standard output holds only results.
build_targets() {
    local bench=$1
    shift
    [[ -f $build/CMakeCache.txt ]] || local -x CMAKE_GENERATOR=Ninja
    cmake -S "$root" -B "$build" -DROOST_BENCH="$bench" --log-level=WARNING >&2
    cmake --build "$build" --parallel "$(nproc)" --target "$@" >&2
}
