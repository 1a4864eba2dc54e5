# shellcheck shell=bash
# For the scripts that build hosts outside the checkout. They work in a folder that is removed at their end.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$root/tests/package/host/CMakeLists.txt" "$root/examples/minimal.c" "$scratch"

fail() {
    echo "$0: $*" >&2
    exit 1
}

# run_cmake_host WORLD [CMAKE_OPTION...]
run_cmake_host() {
    cmake -S "$scratch" -B "$scratch/build" --log-level=WARNING "${@:2}"
    cmake --build "$scratch/build" --parallel "$(nproc)" >"$scratch/build.log" 2>&1 ||
        fail "the host did not build: $(tail -n 30 "$scratch/build.log")"
    "$scratch/build/host" "$1"
}

# run_pkg_config_host WORLD
run_pkg_config_host() {
    local -a flags
    read -ra flags <<<"$(pkg-config --cflags --libs roost)"
    "${CC:-cc}" "$scratch/minimal.c" "${flags[@]}" -o "$scratch/pkg_config_host"
    "$scratch/pkg_config_host" "$1"
}
