#!/usr/bin/env bash
# Fuzzes each parser for SECONDS under ASan and UBSan, from generated seeds. It needs clang.
# An input that fails is kept in build-fuzz; give it to build-fuzz/bin/fuzz_TARGET to see the failure again.
set -euo pipefail
if [[ ! ${1-} =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 SECONDS [TARGET...]" >&2
    exit 2
fi
seconds=$1
shift
cd "$(dirname "$0")/../.."
build="build-fuzz"
targets=("$@")
((${#targets[@]})) || mapfile -t targets < <(basename -s .c tests/fuzz/*.c)

CC=clang CXX=clang++ cmake -S . -B $build -G Ninja --log-level=ERROR -DROOST_TESTS=ON -DROOST_FUZZ=ON \
    -DROOST_SANITIZE=address,undefined >/dev/null
cmake --build $build --target fuzzers
inputs=$(mktemp -d)
trap 'rm -rf "$inputs"' EXIT
$build/bin/fuzz_seeds "$inputs"

fuzz() {
    local log=$build/$1.log
    if ! "$build/bin/fuzz_$1" "$inputs/$1" -max_total_time="$seconds" -seed="${FUZZ_SEED:-1}" \
        -timeout=20 -artifact_prefix="$build/$1-" 2>"$log"; then
        tail -n 60 "$log" >&2
        return 1
    fi
    echo "$1: $(tail -n 1 "$log")"
}
export -f fuzz
export build inputs seconds
# shellcheck disable=SC2016 # for the shell that xargs starts
printf '%s\n' "${targets[@]}" | xargs -n 1 -P "$(nproc)" bash -c 'fuzz "$1"' fuzz
